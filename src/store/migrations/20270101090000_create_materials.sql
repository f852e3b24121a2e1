-- Ingested documents and module items. The search index is rebuilt from these.
CREATE TABLE materials (
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  course_id BIGINT NOT NULL,
  shelf TEXT NOT NULL,
  key TEXT NOT NULL,
  revision TEXT NOT NULL,
  source TEXT NOT NULL, -- JSON
  passages TEXT NOT NULL, -- JSON
  stored_at BIGINT NOT NULL,
  PRIMARY KEY (owner_id, course_id, shelf, key)
);

CREATE TABLE module_readings (
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  course_id BIGINT NOT NULL,
  outline TEXT NOT NULL, -- a digest of the list of modules
  warnings TEXT NOT NULL, -- JSON
  read_at BIGINT NOT NULL,
  PRIMARY KEY (owner_id, course_id)
);

-- Whose a Canvas token is, so that what is cached can be found with no request.
CREATE TABLE known_tokens (
  digest TEXT PRIMARY KEY,
  owner_id BIGINT NOT NULL REFERENCES owners (id)
);
