ALTER TABLE tasks ADD COLUMN kind TEXT;
-- The credentials that a worker needs for it. Null if it is run by the command that made it.
ALTER TABLE tasks ADD COLUMN runs_on TEXT;
ALTER TABLE tasks ADD COLUMN state TEXT; -- JSON: where to carry on
ALTER TABLE tasks ADD COLUMN progress TEXT; -- JSON
ALTER TABLE tasks ADD COLUMN error_code TEXT;
ALTER TABLE tasks ADD COLUMN started_at BIGINT;
ALTER TABLE tasks ADD COLUMN interruptions BIGINT NOT NULL DEFAULT 0;
UPDATE tasks SET kind = 'grade' WHERE subject LIKE 'grade %';
CREATE INDEX tasks_by_status ON tasks (status, kind, submitted_at);
CREATE INDEX tasks_by_owner ON tasks (owner_id, kind, submitted_at);

ALTER TABLE workspaces ADD COLUMN task_id TEXT; -- that made it

CREATE TABLE accounts (
  owner_id BIGINT PRIMARY KEY REFERENCES owners (id),
  name TEXT NOT NULL,
  secrets TEXT NOT NULL -- JSON, encrypted
);

-- Sessions and API tokens.
CREATE TABLE logins (
  id TEXT PRIMARY KEY,
  digest TEXT NOT NULL UNIQUE, -- of the secret that the client holds
  owner_id BIGINT NOT NULL REFERENCES accounts (owner_id),
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  expires_at BIGINT NOT NULL
);
CREATE INDEX logins_by_owner ON logins (owner_id);

CREATE TABLE spending (
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  day BIGINT NOT NULL, -- since 1970
  resource TEXT NOT NULL,
  amount BIGINT NOT NULL,
  PRIMARY KEY (owner_id, day, resource)
);

CREATE TABLE scorecards (
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  agent_id TEXT NOT NULL,
  capability_family TEXT NOT NULL,
  success_count BIGINT NOT NULL,
  failure_count BIGINT NOT NULL,
  blocked_count BIGINT NOT NULL,
  last_status TEXT NOT NULL,
  last_tool_name TEXT NOT NULL,
  last_task_id TEXT,
  last_step_id TEXT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (owner_id, agent_id, capability_family)
);

CREATE TABLE uploads (
  id TEXT PRIMARY KEY,
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  name TEXT NOT NULL,
  size BIGINT NOT NULL,
  uploaded_at BIGINT NOT NULL
);

CREATE TABLE upload_pieces (
  upload_id TEXT NOT NULL REFERENCES uploads (id) ON DELETE CASCADE,
  owner_id BIGINT NOT NULL REFERENCES owners (id),
  start BIGINT NOT NULL,
  bytes TEXT NOT NULL, -- base64
  PRIMARY KEY (upload_id, start)
);
