-- JSON that is too large for a result: a submission's text files, or a run's similar ones.
CREATE TABLE exhibits (
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  key TEXT NOT NULL,
  content TEXT NOT NULL,
  PRIMARY KEY (owner_id, key)
);

-- A log. `scope` is the assignment or the spec, so that a change outlives the run it was made in.
CREATE TABLE staff_changes (
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  scope TEXT NOT NULL,
  submission_id TEXT NOT NULL,
  version BIGINT NOT NULL,
  change TEXT NOT NULL, -- JSON
  PRIMARY KEY (owner_id, scope, submission_id, version)
);

CREATE TABLE run_shares (
  run_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  owner_id BIGINT NOT NULL REFERENCES owners (id), -- the reviewer
  share TEXT NOT NULL, -- JSON
  PRIMARY KEY (run_id, owner_id)
);

-- Written before each grade is sent.
CREATE TABLE postings (
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  scope TEXT NOT NULL,
  submission_id TEXT NOT NULL,
  run_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  posting TEXT NOT NULL, -- JSON
  posted_at BIGINT NOT NULL,
  PRIMARY KEY (owner_id, scope, submission_id, run_id)
);
