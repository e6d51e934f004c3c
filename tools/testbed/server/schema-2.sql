-- The modeller's unfinished scenario.
CREATE TABLE drafts (account INTEGER PRIMARY KEY, scenario JSON_TEXT NOT NULL);

ALTER TABLE reports ADD name TEXT;
ALTER TABLE reports ADD made REAL;

-- The version that its worker speaks, and the public key that the worker shows to ants.
ALTER TABLE resources ADD protocol INTEGER NOT NULL DEFAULT 1;
ALTER TABLE resources ADD fingerprint TEXT;

-- The pattern that each argument must match. '' allows none, and NULL is for a worker that has not
-- said.
ALTER TABLE offers ADD arguments TEXT;

-- The plan first made for a job that had to be placed again.
ALTER TABLE jobs ADD first_resource INTEGER;
ALTER TABLE jobs ADD first_predicted REAL;
ALTER TABLE jobs ADD first_predicted_finish REAL;

ALTER TABLE jobs ADD missed INTEGER AS (
  deadline IS NOT NULL AND (state IN ('failed', 'rejected') OR
                            state = 'completed' AND finished > deadline));

DROP TRIGGER job_moved;
CREATE TRIGGER job_moved AFTER UPDATE OF state ON jobs BEGIN
  SELECT raise(ABORT, 'a job ends only once') WHERE old.finished IS NOT NULL;
  UPDATE totals SET jobs = jobs - 1 WHERE account = old.account AND state = old.state;
  INSERT INTO totals VALUES (
      new.account, new.state, 1,
      iif(new.state = 'completed', new.started - new.submitted, 0),
      iif(new.state = 'completed', new.finished - new.started, 0),
      new.missed)
    ON CONFLICT DO UPDATE SET jobs = jobs + 1, wait = wait + excluded.wait,
                              run = run + excluded.run, misses = misses + excluded.misses;
  UPDATE resources SET revision = revision + 1 WHERE id = old.resource AND new.ticket IS NULL;
END;

-- The hops that an ant could not make, between resources by name.
CREATE TABLE unreached (
  search INTEGER, sender TEXT, neighbour TEXT, reason TEXT NOT NULL,
  PRIMARY KEY (search, sender, neighbour)) WITHOUT ROWID;

-- What it cost to have ants find the resources of a batch.
CREATE TABLE discoveries (
  id INTEGER PRIMARY KEY,
  time REAL NOT NULL,
  jobs INTEGER NOT NULL,
  first_job INTEGER NOT NULL,
  last_job INTEGER NOT NULL,
  home TEXT NOT NULL,
  ants INTEGER NOT NULL,
  lost INTEGER NOT NULL, -- ants that were not back in time
  messages INTEGER NOT NULL,
  seconds REAL NOT NULL,
  unreached JSON_TEXT NOT NULL,
  matching INTEGER NOT NULL, -- resources that could run a job of the batch
  missed JSON_TEXT NOT NULL, -- the names of those that were not found
  fallbacks INTEGER NOT NULL, -- jobs for which nothing was found
  makespan REAL,
  registry_makespan REAL);

-- A job's choice is the resources that could take it when it was placed, as they were then.
CREATE TABLE choices (id INTEGER PRIMARY KEY, resources JSON_TEXT NOT NULL UNIQUE);
ALTER TABLE jobs ADD choice INTEGER;
ALTER TABLE jobs ADD batch_interval REAL; -- the setting at that time

CREATE VIEW choice_members AS
  SELECT choices.id AS choice, json_extract(value, '$[0]') AS resource,
         json_extract(value, '$[1]') AS name, json_extract(value, '$[2]') AS pes,
         json_extract(value, '$[3]') AS mips, json_extract(value, '$[4]') AS price
  FROM choices, json_each(resources);

-- Of the jobs placed so far, it is known only what their ETC rows name, or else who offers or has
-- run their application.
CREATE TEMP TABLE placed AS
  SELECT id AS job, application, resource,
         (SELECT json_group_array(key) FROM json_each(times)) AS names
  FROM jobs WHERE resource IS NOT NULL;
CREATE TEMP TABLE guesses AS
  SELECT application, names, (
    SELECT json_group_array(json_array(id, name, pes, mips, price)) FROM resources
    WHERE name IN (SELECT value FROM json_each(names)) OR names = '[]' AND id IN (
      SELECT resource FROM offers WHERE application = kinds.application UNION
      SELECT resource FROM placed WHERE application = kinds.application)) AS resources
  FROM (SELECT DISTINCT application, names FROM placed) AS kinds;
INSERT INTO choices (resources) SELECT DISTINCT resources FROM guesses;
UPDATE jobs SET choice = choices.id
  FROM placed JOIN guesses USING (application, names) JOIN choices USING (resources)
  WHERE job = jobs.id;
DROP TABLE placed;
DROP TABLE guesses;
