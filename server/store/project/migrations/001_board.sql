-- Text that is absent is stored as '', never as NULL. Times are RFC 3339 in UTC.

-- +goose Up
CREATE TABLE project_meta (
  key TEXT PRIMARY KEY,
  value INTEGER NOT NULL
);
INSERT INTO project_meta VALUES ('display_id_high_water', 0);

CREATE TABLE swimlanes (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  role TEXT NOT NULL,
  position INTEGER NOT NULL,
  color TEXT NOT NULL,
  icon TEXT NOT NULL,
  permission_mode TEXT NOT NULL,
  auto_spawn BOOLEAN NOT NULL,
  created_at TEXT NOT NULL
);

CREATE TABLE tasks (
  id TEXT PRIMARY KEY,
  display_id INTEGER NOT NULL UNIQUE,
  title TEXT NOT NULL,
  description TEXT NOT NULL,
  swimlane_id TEXT NOT NULL REFERENCES swimlanes(id),
  -- Sparse, so that a move rewrites one row.
  position INTEGER NOT NULL,
  priority INTEGER NOT NULL,
  labels TEXT NOT NULL,
  agent_override TEXT NOT NULL,
  session_id TEXT NOT NULL DEFAULT '',
  paused BOOLEAN NOT NULL DEFAULT FALSE,
  worktree_path TEXT NOT NULL DEFAULT '',
  branch_name TEXT NOT NULL,
  -- The branch that Kango named for the task, and so may delete.
  own_branch TEXT NOT NULL DEFAULT '',
  base_branch TEXT NOT NULL,
  resolved_base_branch TEXT NOT NULL DEFAULT '',
  -- The saved work that the task's next worktree gets back.
  restore_checkpoint_id TEXT NOT NULL DEFAULT '',
  progress TEXT NOT NULL DEFAULT '',
  error TEXT NOT NULL DEFAULT '',
  request_id TEXT NOT NULL UNIQUE,
  -- The agent session that filed the task, if one did.
  created_by TEXT NOT NULL,
  created_at TEXT NOT NULL,
  -- A deleted task keeps its row, which leads to its saved work.
  deleted_at TEXT NOT NULL DEFAULT ''
);
CREATE INDEX tasks_by_creator ON tasks (created_by, created_at);
CREATE INDEX tasks_by_branch ON tasks (branch_name);

-- What is still to be done, or was done, for each move, start, pause and delete.
CREATE TABLE task_effects (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id TEXT NOT NULL REFERENCES tasks(id),
  kind TEXT NOT NULL,
  from_swimlane_id TEXT NOT NULL,
  from_position INTEGER NOT NULL,
  to_swimlane_id TEXT NOT NULL,
  -- For the agent in the new column.
  message TEXT NOT NULL,
  discard BOOLEAN NOT NULL,
  -- The agent session that asked, if one did.
  caller_session_id TEXT NOT NULL,
  status TEXT NOT NULL DEFAULT 'pending',
  error TEXT NOT NULL DEFAULT '',
  request_id TEXT NOT NULL UNIQUE,
  created_at TEXT NOT NULL
);
CREATE INDEX task_effects_pending ON task_effects (task_id, id) WHERE status = 'pending';

CREATE TABLE checkpoints (
  id TEXT PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks(id),
  ref TEXT NOT NULL,
  folder TEXT NOT NULL,
  -- Empty if HEAD was detached.
  branch_name TEXT NOT NULL,
  reason TEXT NOT NULL,
  created_at TEXT NOT NULL
);
CREATE INDEX checkpoints_by_task ON checkpoints (task_id, created_at);

-- One row for each run of an agent program. Its id is also its terminal's.
CREATE TABLE sessions (
  id TEXT PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks(id),
  session_type TEXT NOT NULL,
  agent_session_id TEXT NOT NULL,
  transcript_path TEXT NOT NULL,
  command TEXT NOT NULL DEFAULT '',
  cwd TEXT NOT NULL,
  permission_mode TEXT NOT NULL,
  prompt TEXT NOT NULL DEFAULT '',
  status TEXT NOT NULL,
  -- While it runs: what the agent is doing, and whether it has ever said so itself.
  phase TEXT NOT NULL DEFAULT '',
  reports BOOLEAN NOT NULL DEFAULT FALSE,
  detail TEXT NOT NULL DEFAULT '',
  token_hash TEXT NOT NULL DEFAULT '',
  pid INTEGER NOT NULL DEFAULT 0,
  -- The last host event applied, so that one sent again changes nothing.
  last_event INTEGER NOT NULL DEFAULT 0,
  exit_code INTEGER,
  queued_at TEXT NOT NULL,
  started_at TEXT NOT NULL DEFAULT '',
  ended_at TEXT NOT NULL DEFAULT ''
);
CREATE INDEX sessions_by_task ON sessions (task_id);

CREATE TABLE session_messages_sent (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id TEXT NOT NULL REFERENCES tasks(id),
  -- The session that it was typed into.
  session_id TEXT NOT NULL DEFAULT '',
  text TEXT NOT NULL,
  -- The agent session that sent it, if one did.
  caller_session_id TEXT NOT NULL,
  status TEXT NOT NULL DEFAULT 'queued',
  request_id TEXT NOT NULL UNIQUE,
  created_at TEXT NOT NULL
);
CREATE INDEX messages_by_task ON session_messages_sent (task_id, status);
