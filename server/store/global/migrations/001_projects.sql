-- +goose Up
CREATE TABLE projects (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  path TEXT NOT NULL UNIQUE,
  position INTEGER NOT NULL,
  trusted BOOLEAN NOT NULL,
  -- Kept readable because `kango mcp config` prints the same one each time.
  owner_token TEXT NOT NULL,
  created_at TEXT NOT NULL
);

CREATE TABLE global_config (
  key TEXT PRIMARY KEY,
  value TEXT NOT NULL
);
