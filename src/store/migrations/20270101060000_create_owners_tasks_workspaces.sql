-- Times are milliseconds since 1970. Columns that hold JSON say so.

CREATE TABLE owners (
  id {{serial_key}},
  canvas_host TEXT NOT NULL,
  canvas_user_id BIGINT NOT NULL,
  UNIQUE (canvas_host, canvas_user_id)
);

CREATE TABLE leases (
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  subject TEXT NOT NULL,
  token TEXT NOT NULL,
  process TEXT NOT NULL,
  expires_at BIGINT NOT NULL,
  PRIMARY KEY (owner_id, subject)
);

CREATE TABLE tasks (
  id TEXT PRIMARY KEY,
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  subject TEXT NOT NULL,
  status TEXT NOT NULL,
  request TEXT NOT NULL, -- JSON
  result TEXT, -- JSON
  error TEXT,
  submitted_at BIGINT NOT NULL,
  ended_at BIGINT
);
CREATE INDEX tasks_by_subject ON tasks (owner_id, subject);

CREATE TABLE task_steps (
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  step_id TEXT NOT NULL,
  attempt BIGINT NOT NULL,
  status TEXT NOT NULL,
  result TEXT, -- JSON
  error TEXT,
  started_at BIGINT NOT NULL,
  ended_at BIGINT,
  PRIMARY KEY (task_id, step_id, attempt)
);

CREATE TABLE workspaces (
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  course_id BIGINT NOT NULL,
  assignment_id BIGINT NOT NULL,
  destination TEXT NOT NULL,
  copy_number BIGINT NOT NULL,
  place TEXT NOT NULL, -- the repository or page, once it exists
  outcome TEXT, -- JSON, once it is whole
  PRIMARY KEY (owner_id, course_id, assignment_id, destination, copy_number)
);
