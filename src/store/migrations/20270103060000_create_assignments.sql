-- assignments.cpp then fills these from the tables that the next migration drops.

-- One piece of coursework, however often it is graded. Erasing it erases all that refers to it.
CREATE TABLE assignments (
  id TEXT PRIMARY KEY,
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  canvas_origin TEXT,
  canvas_course_id BIGINT,
  canvas_assignment_id BIGINT
);

CREATE TABLE runs (
  id TEXT PRIMARY KEY REFERENCES tasks (id) ON DELETE CASCADE,
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  assignment_id TEXT NOT NULL REFERENCES assignments (id) ON DELETE CASCADE,
  title TEXT NOT NULL,
  spec_folder TEXT, -- percent-encoded; null for an upload
  test_names TEXT, -- JSON
  only_student TEXT, -- their ids, unless the whole class was graded
  number BIGINT, -- among the owner's, in the order of their ending; null until then
  summary TEXT, -- JSON
  similarity_key TEXT, -- a digest of all that the next two depend on
  similarity TEXT, -- JSON
  similar_files TEXT -- JSON: which rows of `files` hold the code of the pairs
);
CREATE INDEX runs_by_assignment ON runs (assignment_id, number);
CREATE INDEX runs_by_owner ON runs (owner_id, number);

CREATE TABLE files (
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  digest TEXT NOT NULL,
  bytes {{bytes}} NOT NULL,
  PRIMARY KEY (owner_id, digest)
);

-- What a student handed in once.
CREATE TABLE attempts (
  assignment_id TEXT NOT NULL REFERENCES assignments (id) ON DELETE CASCADE,
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  student_id TEXT NOT NULL,
  source TEXT NOT NULL, -- known without fetching or unpacking it
  work TEXT NOT NULL, -- a digest of the files' names and bytes
  contents TEXT, -- a digest of their bytes alone; null if some were not kept
  status TEXT NOT NULL, -- queued, until a run has its result; then tested
  received_at BIGINT NOT NULL,
  manifest TEXT NOT NULL, -- JSON: which rows of `files` it holds
  PRIMARY KEY (assignment_id, student_id, source)
);

CREATE TABLE results (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  student_id TEXT NOT NULL,
  source TEXT, -- these three are the attempt's, and null if it could not be read
  work TEXT,
  contents TEXT,
  conditions TEXT, -- a digest of the toolchain and the build; null if it must not be used again
  digest TEXT, -- of all that it depends on
  tested_at BIGINT NOT NULL,
  attempt TEXT NOT NULL, -- JSON: whose it is, and how it stood in Canvas
  report TEXT NOT NULL, -- JSON
  PRIMARY KEY (run_id, student_id)
);
CREATE INDEX results_by_work ON results (owner_id, student_id, work);

-- A model's scores.
CREATE TABLE proposals (
  run_id TEXT NOT NULL,
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  student_id TEXT NOT NULL,
  proposal TEXT NOT NULL, -- JSON
  PRIMARY KEY (run_id, student_id),
  FOREIGN KEY (run_id, student_id) REFERENCES results (run_id, student_id) ON DELETE CASCADE
);

-- Staff's decisions, as a log for each student.
CREATE TABLE marks (
  assignment_id TEXT NOT NULL REFERENCES assignments (id) ON DELETE CASCADE,
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  student_id TEXT NOT NULL,
  version BIGINT NOT NULL,
  run_id TEXT NOT NULL,
  work TEXT NOT NULL,
  mark TEXT NOT NULL, -- JSON
  PRIMARY KEY (assignment_id, student_id, version)
);

CREATE TABLE shares (
  assignment_id TEXT NOT NULL REFERENCES assignments (id) ON DELETE CASCADE,
  owner_id BIGINT NOT NULL REFERENCES owners (id), -- the reviewer
  share TEXT NOT NULL, -- JSON
  PRIMARY KEY (assignment_id, owner_id)
);

ALTER TABLE postings RENAME COLUMN scope TO canvas_assignment;
CREATE INDEX postings_by_run ON postings (run_id, submission_id);
-- A reply may quote a student's work, so it is erased with that.
ALTER TABLE model_replies ADD COLUMN assignment_id TEXT;

ALTER TABLE uploads ADD COLUMN digest TEXT;
CREATE TABLE upload_parts (
  upload_id TEXT NOT NULL REFERENCES uploads (id) ON DELETE CASCADE,
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  start BIGINT NOT NULL,
  bytes {{bytes}} NOT NULL,
  PRIMARY KEY (upload_id, start)
);

DELETE FROM spreads;
ALTER TABLE spreads RENAME TO distributed_runs;
ALTER TABLE batches RENAME COLUMN spread_id TO offer_id;
ALTER TABLE batches RENAME COLUMN orders TO items;
