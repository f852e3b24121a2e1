-- A run that other workers may help with, for as long as its tests are running.
CREATE TABLE spreads (
  id TEXT PRIMARY KEY,
  run_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  terms TEXT NOT NULL -- JSON, with the spec's files
);

CREATE TABLE batches (
  spread_id TEXT NOT NULL REFERENCES spreads (id) ON DELETE CASCADE,
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  number BIGINT NOT NULL,
  seat TEXT NOT NULL, -- the subject of its helper's lease
  orders TEXT NOT NULL, -- JSON, with the students' files
  results TEXT, -- JSON
  PRIMARY KEY (spread_id, number)
);
