-- What is shown of a tournament that is over is rendered from a Report, of
-- report.proto. One from before has no rows, and is made again from the log when
-- it is first asked for.
ALTER TABLE tournaments DROP description;
ALTER TABLE tournaments RENAME result TO report;
