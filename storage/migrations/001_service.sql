CREATE TABLE users (
  name text PRIMARY KEY,
  worker boolean NOT NULL DEFAULT false,
  revoked boolean NOT NULL DEFAULT false,
  token_hash bytea UNIQUE
);

-- The administrator's token is in a file of the server's, not here.
INSERT INTO users (name) VALUES ('admin');

CREATE TABLE agents (
  name text COLLATE "C" PRIMARY KEY,
  owner text NOT NULL REFERENCES users,
  latest integer NOT NULL
);
CREATE INDEX ON agents (owner);

-- Only run_output ever changes. A lent agent has an empty upload.
CREATE TABLE versions (
  agent text COLLATE "C" REFERENCES agents,
  version integer,
  created timestamptz NOT NULL DEFAULT now(),
  request_id bytea NOT NULL,
  upload_hash bytea NOT NULL,
  upload bytea NOT NULL,
  build_output bytea NOT NULL,
  run_output bytea NOT NULL DEFAULT '',
  PRIMARY KEY (agent, version),
  UNIQUE (agent, request_id)
);
ALTER TABLE versions ALTER upload SET STORAGE EXTERNAL;

-- The log is run_file and the chunks' frames. All else follows from it.
CREATE TABLE tournaments (
  id integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  owner text NOT NULL REFERENCES users,
  request_id bytea NOT NULL,
  created timestamptz NOT NULL DEFAULT now(),
  title text NOT NULL,
  -- These two are the numbers of service.proto's enums.
  origin smallint NOT NULL,
  state smallint NOT NULL DEFAULT 1,
  size integer NOT NULL,
  finished integer NOT NULL DEFAULT 0,
  played_micros bigint NOT NULL DEFAULT 0,
  bytes bigint NOT NULL,
  run_file bytea NOT NULL,
  -- Once it is over: its JSON route, and a GetTournamentResponse.
  description bytea,
  result bytea,
  UNIQUE (owner, request_id)
);
CREATE INDEX ON tournaments (id) WHERE state = 1;
CREATE INDEX ON tournaments (id) WHERE origin <> 2;

CREATE TABLE entrants (
  agent text COLLATE "C" REFERENCES agents,
  tournament integer REFERENCES tournaments,
  PRIMARY KEY (agent, tournament)
);

-- A run of finished matches. A row for each match would be several times slower
-- to store than to play.
CREATE TABLE chunks (
  tournament integer REFERENCES tournaments,
  first_match integer NOT NULL,
  last_match integer,
  -- To search by: the agents who played, lost and faulted in any of them.
  agents integer[] NOT NULL,
  losers integer[] NOT NULL,
  faulters integer[] NOT NULL,
  -- A ListMatchesResponse.
  results bytea NOT NULL,
  frames bytea NOT NULL,
  PRIMARY KEY (tournament, last_match),
  CONSTRAINT each_match_once EXCLUDE USING gist (
    int8range((tournament::bigint << 32) + first_match,
              (tournament::bigint << 32) + last_match, '[]') WITH &&)
);
ALTER TABLE chunks ALTER frames SET STORAGE EXTERNAL, ALTER results SET STORAGE EXTERNAL;
CREATE INDEX ON chunks (tournament, last_match) WHERE faulters <> '{}';

-- The ladder's matches between two versions. Each pair has a row for each side.
CREATE TABLE ladder (
  version text,
  opponent text,
  matches bigint NOT NULL,
  wins bigint NOT NULL,
  PRIMARY KEY (version, opponent)
);
