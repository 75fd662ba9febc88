-- A user who is known by an email address has an alias for a name, since names are public.
ALTER TABLE users ADD email text UNIQUE;

CREATE TABLE contests (
  name text PRIMARY KEY,
  created timestamptz NOT NULL DEFAULT clock(),
  -- A ContestSettings of contest.proto, with every default filled in and no secret.
  settings bytea NOT NULL,
  -- From the settings, for queries.
  baselines text[] NOT NULL,
  secret bytea NOT NULL,
  -- A final has begun, so the secret is used up.
  frozen boolean NOT NULL DEFAULT false,
  published boolean NOT NULL DEFAULT false
);

-- A team's account is a user with no token, named CONTEST/TEAM. It owns the team's
-- agent, submissions and tournaments, and has the team's limits and share.
CREATE TABLE teams (
  account text PRIMARY KEY REFERENCES users ON DELETE CASCADE,
  contest text NOT NULL REFERENCES contests,
  name text NOT NULL,
  agent text COLLATE "C" NOT NULL UNIQUE REFERENCES agents,
  -- A version of the agent, or 0.
  picked integer NOT NULL DEFAULT 0,
  -- Its versions that the final has had. The last one counts.
  played integer[] NOT NULL DEFAULT '{}',
  -- Its own deadline, in RFC 3339.
  extended text NOT NULL DEFAULT '',
  -- The reason.
  disqualified text NOT NULL DEFAULT '',
  UNIQUE (contest, name)
);

-- A member with no team is an assistant.
CREATE TABLE members (
  member text REFERENCES users ON DELETE CASCADE,
  contest text REFERENCES contests ON DELETE CASCADE,
  team text REFERENCES teams ON DELETE CASCADE,
  real_name text NOT NULL,
  email text NOT NULL,
  PRIMARY KEY (member, contest)
);
CREATE INDEX ON members (contest);
CREATE INDEX ON members (team);

-- A contest's history. Rows are only added.
CREATE TABLE acts (
  id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
  contest text NOT NULL REFERENCES contests ON DELETE CASCADE,
  at timestamptz NOT NULL DEFAULT clock(),
  actor text NOT NULL,
  text text NOT NULL
);
CREATE INDEX ON acts (contest, id);

-- Each team, with the version that counts. Uploads may be judged out of order, so
-- that need not be the highest.
CREATE VIEW entries AS
SELECT teams.*, version, created AS handed_in
FROM teams LEFT JOIN LATERAL (
  SELECT version, created FROM submissions
  WHERE owner = account AND state = 3 AND picked IN (0, version)
  ORDER BY id DESC LIMIT 1) counting ON true;

ALTER TABLE tournaments
  ADD contest text NOT NULL DEFAULT '',
  ADD hidden boolean NOT NULL DEFAULT false,
  -- In hex.
  ADD commitment text NOT NULL DEFAULT '';
-- 'B@' begins that field in the encoding of a Summary.
UPDATE tournaments
SET commitment = coalesce(substring(encode(report, 'escape') FROM 'B@([0-9a-f]{64})'), '')
WHERE origin <> 2;
CREATE INDEX ON tournaments (commitment) WHERE origin <> 2;
CREATE INDEX ON tournaments (contest, origin, id);
