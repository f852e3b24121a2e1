CREATE TABLE graded_submissions (
  run_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  submission_id TEXT NOT NULL,
  digest TEXT, -- of all that the result depends on; null if it must not be used again
  result TEXT NOT NULL, -- JSON
  graded_at BIGINT NOT NULL,
  PRIMARY KEY (run_id, submission_id)
);
CREATE INDEX graded_submissions_by_digest ON graded_submissions (owner_id, digest);
