CREATE TABLE model_replies (
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  digest TEXT NOT NULL, -- of the model and all that it was asked
  reply TEXT NOT NULL,
  replied_at BIGINT NOT NULL,
  PRIMARY KEY (owner_id, digest)
);

-- JSON: the result with the agents' review. `result` keeps the tests alone, for later runs.
ALTER TABLE graded_submissions ADD COLUMN reviewed TEXT;
