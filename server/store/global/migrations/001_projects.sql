-- Text that is absent is stored as '', never as NULL. Times are RFC 3339 in UTC.

-- +goose Up
CREATE TABLE projects (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  path TEXT NOT NULL UNIQUE,
  -- Names the project's folders in the data folder, and never changes.
  folder TEXT NOT NULL,
  position INTEGER NOT NULL,
  group_id TEXT NOT NULL DEFAULT '',
  default_agent TEXT NOT NULL DEFAULT '',
  default_model TEXT NOT NULL DEFAULT '',
  default_effort TEXT NOT NULL DEFAULT '',
  trusted BOOLEAN NOT NULL DEFAULT FALSE,
  -- A removed project keeps its row and its board, for when it is added again.
  removed BOOLEAN NOT NULL DEFAULT FALSE,
  -- Kept readable because `kango mcp config` prints the same one each time.
  owner_token TEXT NOT NULL,
  created_at TEXT NOT NULL
);

CREATE TABLE project_groups (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  position INTEGER NOT NULL,
  collapsed BOOLEAN NOT NULL
);

CREATE TABLE global_config (
  key TEXT PRIMARY KEY,
  value TEXT NOT NULL
);

CREATE TABLE tokens (
  name TEXT PRIMARY KEY COLLATE NOCASE,
  hash TEXT NOT NULL,
  project_id TEXT NOT NULL,
  read_only BOOLEAN NOT NULL,
  created_at TEXT NOT NULL
);

-- The last day's tasks and backlog items from each agent session and named token.
CREATE TABLE creations (
  caller TEXT NOT NULL,
  count INTEGER NOT NULL,
  created_at TEXT NOT NULL
);
CREATE INDEX creations_by_caller ON creations (caller);
CREATE INDEX creations_by_time ON creations (created_at);

-- Ports belong to the machine, so their reservations span all projects.
CREATE TABLE dev_ports (
  port INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL
);
