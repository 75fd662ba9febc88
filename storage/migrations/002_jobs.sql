-- Every lease, wait and share goes by this one clock, which tests replace.
CREATE FUNCTION clock() RETURNS timestamptz LANGUAGE sql STABLE AS 'SELECT now()';

-- What is shown of a tournament is rendered from a Report, of report.proto. One
-- from before has no rows, and gets them when it is first asked for. A tournament
-- has no owner once that user is deleted, and the state 0 while it is imported.
ALTER TABLE tournaments DROP description, ALTER owner DROP NOT NULL,
  ALTER created SET DEFAULT clock();
ALTER TABLE tournaments RENAME result TO report;
CREATE INDEX ON tournaments (id) WHERE origin = 2;
CREATE INDEX ON tournaments (created) WHERE origin = 2;
CREATE INDEX ON tournaments (created) WHERE state = 0;

ALTER TABLE entrants ADD ladder boolean NOT NULL DEFAULT false;
UPDATE entrants SET ladder = true FROM tournaments WHERE id = tournament AND origin = 2;
CREATE INDEX ON entrants (agent, tournament) WHERE NOT ladder;
CREATE INDEX ON entrants (tournament);

-- No number is used twice, since logs name versions by theirs. `latest` is 0 once
-- all are deleted, and the name is free again once its owner is.
ALTER TABLE agents ADD numbered integer, ALTER owner DROP NOT NULL;
UPDATE agents SET numbered = latest;
ALTER TABLE agents ALTER numbered SET NOT NULL;

CREATE TABLE submissions (
  id integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  owner text NOT NULL REFERENCES users ON DELETE CASCADE,
  name text COLLATE "C" NOT NULL,
  created timestamptz NOT NULL DEFAULT clock(),
  -- These two are the numbers of service.proto's enums. It is 1 until it is judged.
  state smallint NOT NULL DEFAULT 1,
  failed_step smallint NOT NULL DEFAULT 0,
  version integer NOT NULL DEFAULT 0,
  -- Once a worker has found that it needs one.
  runtime text NOT NULL DEFAULT '',
  request_id bytea NOT NULL,
  upload_hash bytea NOT NULL,
  -- Only until it is judged.
  upload bytea NOT NULL DEFAULT '',
  -- Only if it makes no version.
  output bytea NOT NULL DEFAULT '',
  UNIQUE (name, request_id, upload_hash, owner)
);
ALTER TABLE submissions ALTER upload SET STORAGE EXTERNAL;
CREATE INDEX ON submissions (owner, id);
INSERT INTO submissions (owner, name, created, state, version, request_id, upload_hash)
SELECT owner, name, created, 3, version, request_id, upload_hash
FROM versions JOIN agents ON name = agent WHERE upload_hash <> '' ORDER BY created;

-- run_output is no longer written. It has what was printed before this migration.
ALTER TABLE versions
  DROP request_id,
  ADD runtime text NOT NULL DEFAULT '',
  -- What it took in its check.
  ADD mebibytes integer NOT NULL DEFAULT 64,
  ADD set_aside text NOT NULL DEFAULT '',
  ADD set_aside_until timestamptz;

-- The end of what a version printed in a tournament.
CREATE TABLE outputs (
  agent text COLLATE "C",
  version integer,
  tournament integer REFERENCES tournaments ON DELETE CASCADE,
  -- Each has its own quota: the ladder's, a rival's, its owner's, the administrator's.
  kind smallint NOT NULL,
  output bytea NOT NULL,
  PRIMARY KEY (agent, version, tournament),
  FOREIGN KEY (agent, version) REFERENCES versions ON DELETE CASCADE
);
CREATE INDEX ON outputs (tournament);

-- A running tournament, or a submission that is yet to be judged. Whatever changes
-- a task's leases or jobs locks this row first.
CREATE TABLE tasks (
  id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  tournament integer UNIQUE REFERENCES tournaments ON DELETE CASCADE,
  submission integer UNIQUE REFERENCES submissions ON DELETE CASCADE,
  -- Leases that have failed since any made progress, those of them that could not
  -- build an agent, and the last one's cause.
  failures integer NOT NULL DEFAULT 0,
  failed_builds integer NOT NULL DEFAULT 0,
  trouble text NOT NULL DEFAULT '',
  not_before timestamptz NOT NULL DEFAULT '1970-01-01',
  -- The rest is for a tournament. Its first so many matches have had jobs,
  scheduled integer NOT NULL DEFAULT 0,
  -- and its report was made after this many had finished.
  reported integer NOT NULL DEFAULT -1,
  counted_until timestamptz,
  cancelled boolean NOT NULL DEFAULT false,
  damage text NOT NULL DEFAULT '',
  retired integer[] NOT NULL DEFAULT '{}',
  -- A line each.
  notices text NOT NULL DEFAULT '',
  CHECK ((tournament IS NULL) <> (submission IS NULL))
);
INSERT INTO tasks (tournament) SELECT id FROM tournaments WHERE state = 1 ORDER BY id;

-- The token fences: a report counts only in a transaction that finds its row.
CREATE TABLE leases (
  token bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  task bigint NOT NULL REFERENCES tasks ON DELETE CASCADE,
  renewed timestamptz NOT NULL DEFAULT clock(),
  -- Its worker has built all the agents.
  playing boolean NOT NULL DEFAULT false
);
CREATE INDEX ON leases (task);

-- Consecutive matches that are yet to be stored, or a submission's build and check.
CREATE TABLE jobs (
  id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  task bigint NOT NULL REFERENCES tasks ON DELETE CASCADE,
  lease bigint REFERENCES leases ON DELETE SET NULL,
  first_match integer NOT NULL DEFAULT 0,
  last_match integer NOT NULL DEFAULT 0,
  -- The agent in each seat of each match, in two bytes.
  seatings bytea NOT NULL DEFAULT ''
);
CREATE INDEX ON jobs (task, first_match);
CREATE INDEX ON jobs (lease);

-- A running tournament's chunks in the order of their arrival, for servers to follow.
CREATE TABLE arrivals (
  task bigint REFERENCES tasks ON DELETE CASCADE,
  -- The tournament's finished matches, with this chunk's.
  finished integer,
  first_match integer NOT NULL,
  -- A Results of report.proto. If it is empty, the chunk is to be replayed.
  results bytea NOT NULL DEFAULT '',
  PRIMARY KEY (task, finished)
);
ALTER TABLE arrivals ALTER results SET STORAGE EXTERNAL;
INSERT INTO arrivals (task, finished, first_match)
SELECT tasks.id, sum(last_match - first_match + 1) OVER (PARTITION BY tasks.id ORDER BY last_match),
       first_match
FROM chunks JOIN tasks USING (tournament);

-- The seconds of cores that a user's work had lately used. The ladder's owner is ''.
CREATE TABLE shares (
  owner text PRIMARY KEY,
  used double precision NOT NULL,
  at timestamptz NOT NULL
);

-- Those of the last hour, for the limit on them.
CREATE TABLE uploads (
  owner text NOT NULL REFERENCES users ON DELETE CASCADE,
  at timestamptz NOT NULL DEFAULT clock()
);
CREATE INDEX ON uploads (owner);

-- The server that each lent agent, as NAME@VERSION, is connected to.
CREATE TABLE connections (
  agent text PRIMARY KEY,
  server text NOT NULL,
  renewed timestamptz NOT NULL
);

-- What workers have offered. '' stands for a sandbox outside any server.
CREATE TABLE runtimes (
  name text PRIMARY KEY,
  offered timestamptz NOT NULL
);

-- Each choice of rules and seats has a ladder of its own. `wins` counts finishing
-- ahead of the opponent, and `firsts` finishing ahead of all.
ALTER TABLE ladder ADD settings text NOT NULL DEFAULT 'classic, 2 seats', ADD firsts bigint;
UPDATE ladder SET firsts = wins;
ALTER TABLE ladder ALTER firsts SET NOT NULL, ALTER settings DROP DEFAULT,
  DROP CONSTRAINT ladder_pkey, ADD PRIMARY KEY (settings, version, opponent);

-- The ladder's matches that a version was entered in, rated or not.
CREATE TABLE ladder_entries (
  settings text,
  version text,
  matches bigint NOT NULL,
  PRIMARY KEY (settings, version)
);
