-- Text that is absent is stored as '', never as NULL. Times are RFC 3339 in UTC.

-- +goose Up
CREATE TABLE project_meta (
  key TEXT PRIMARY KEY,
  value TEXT NOT NULL
);
INSERT INTO project_meta VALUES ('display_id_high_water', '0'), ('default_base_branch', ''), ('board_underlay', '');

CREATE TABLE swimlanes (
  id TEXT PRIMARY KEY,
  -- Its id in the board file. Two clones of one repository share it, so it cannot be the key.
  file_id TEXT NOT NULL,
  name TEXT NOT NULL,
  description TEXT NOT NULL,
  role TEXT NOT NULL,
  position INTEGER NOT NULL,
  color TEXT NOT NULL,
  icon TEXT NOT NULL,
  is_archived BOOLEAN NOT NULL,
  is_ghost BOOLEAN NOT NULL,
  auto_spawn BOOLEAN NOT NULL,
  permission_mode TEXT NOT NULL,
  agent_override TEXT NOT NULL,
  model_override TEXT NOT NULL,
  effort_override TEXT NOT NULL,
  handoff_context BOOLEAN NOT NULL,
  session_target TEXT NOT NULL,
  session_spawn_strategy TEXT NOT NULL,
  plan_exit_target_id TEXT NOT NULL
);

CREATE TABLE column_automations (
  id TEXT PRIMARY KEY,
  swimlane_id TEXT NOT NULL REFERENCES swimlanes(id),
  name TEXT NOT NULL,
  type TEXT NOT NULL,
  "trigger" TEXT NOT NULL,
  position INTEGER NOT NULL,
  enabled BOOLEAN NOT NULL,
  condition TEXT NOT NULL,
  final_line TEXT NOT NULL,
  max_runs INTEGER NOT NULL,
  -- The type's own fields. A webhook's address and headers are apart, where queries cannot read them.
  config_json TEXT NOT NULL,
  secrets_json TEXT NOT NULL
);

CREATE TABLE board_profiles (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  description TEXT NOT NULL,
  position INTEGER NOT NULL,
  columns_json TEXT NOT NULL
);

CREATE TABLE shortcuts (
  id TEXT PRIMARY KEY,
  label TEXT NOT NULL,
  icon TEXT NOT NULL,
  command TEXT NOT NULL,
  display TEXT NOT NULL,
  position INTEGER NOT NULL
);

-- The scripts, webhooks, shortcuts and bypasses that the owner has seen, by a hash of their content.
CREATE TABLE approvals (digest TEXT PRIMARY KEY);

CREATE TABLE label_colors (
  label TEXT PRIMARY KEY,
  color TEXT NOT NULL
);

CREATE TABLE tasks (
  id TEXT PRIMARY KEY,
  display_id INTEGER NOT NULL UNIQUE,
  title TEXT NOT NULL,
  description TEXT NOT NULL,
  swimlane_id TEXT NOT NULL REFERENCES swimlanes(id) DEFERRABLE INITIALLY DEFERRED,
  -- Sparse, so that a move rewrites one row.
  position INTEGER NOT NULL,
  priority INTEGER NOT NULL DEFAULT 0,
  labels TEXT NOT NULL DEFAULT '[]',
  agent_override TEXT NOT NULL DEFAULT '',
  model_override TEXT NOT NULL DEFAULT '',
  effort_override TEXT NOT NULL DEFAULT '',
  permission_mode TEXT NOT NULL DEFAULT '',
  bypass_approved BOOLEAN NOT NULL DEFAULT FALSE,
  -- The run mode agent_override, and whether it has filled in the pins that were not given.
  pinned BOOLEAN NOT NULL DEFAULT FALSE,
  frozen BOOLEAN NOT NULL DEFAULT FALSE,
  profile_id TEXT NOT NULL DEFAULT '',
  auto_command TEXT NOT NULL DEFAULT '',
  session_id TEXT NOT NULL DEFAULT '',
  paused BOOLEAN NOT NULL DEFAULT FALSE,
  use_worktree BOOLEAN NOT NULL DEFAULT TRUE,
  -- Where its agent works: a worktree, or the project's own folder.
  worktree_path TEXT NOT NULL DEFAULT '',
  branch_name TEXT NOT NULL DEFAULT '',
  -- The branch that Kango named for the task, and so may delete.
  own_branch TEXT NOT NULL DEFAULT '',
  base_branch TEXT NOT NULL DEFAULT '',
  resolved_base_branch TEXT NOT NULL DEFAULT '',
  -- The checkpoint that the task gets back if it has no worktree: its latest, until it is reset.
  restore_checkpoint_id TEXT NOT NULL DEFAULT '',
  setup_output TEXT NOT NULL DEFAULT '',
  pr_number INTEGER NOT NULL DEFAULT 0,
  pr_url TEXT NOT NULL DEFAULT '',
  progress TEXT NOT NULL DEFAULT '',
  error TEXT NOT NULL DEFAULT '',
  request_id TEXT NOT NULL UNIQUE,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL DEFAULT '',
  archived_at TEXT NOT NULL DEFAULT '',
  -- A deleted task keeps its row, which leads to its saved work.
  deleted_at TEXT NOT NULL DEFAULT ''
);
CREATE INDEX tasks_by_column ON tasks (swimlane_id);
CREATE INDEX tasks_by_branch ON tasks (branch_name);
CREATE INDEX tasks_by_pr ON tasks (pr_number);

CREATE TABLE task_attachments (
  id TEXT PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks(id),
  filename TEXT NOT NULL,
  file_path TEXT NOT NULL,
  media_type TEXT NOT NULL,
  size_bytes INTEGER NOT NULL,
  created_at TEXT NOT NULL
);
CREATE INDEX attachments_by_task ON task_attachments (task_id);

CREATE TABLE backlog_tasks (
  id TEXT PRIMARY KEY,
  title TEXT NOT NULL,
  description TEXT NOT NULL,
  priority INTEGER NOT NULL,
  labels TEXT NOT NULL,
  position INTEGER NOT NULL,
  request_id TEXT NOT NULL UNIQUE,
  created_at TEXT NOT NULL
);
CREATE INDEX backlog_by_position ON backlog_tasks (position);

CREATE TABLE backlog_attachments (
  id TEXT PRIMARY KEY,
  backlog_task_id TEXT NOT NULL REFERENCES backlog_tasks(id) ON DELETE CASCADE,
  filename TEXT NOT NULL,
  file_path TEXT NOT NULL,
  media_type TEXT NOT NULL,
  size_bytes INTEGER NOT NULL,
  created_at TEXT NOT NULL
);
CREATE INDEX attachments_by_item ON backlog_attachments (backlog_task_id);

-- What is still to be done, or was done, for each request that changes a task.
CREATE TABLE task_effects (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id TEXT NOT NULL REFERENCES tasks(id),
  kind TEXT NOT NULL,
  from_swimlane_id TEXT NOT NULL,
  from_position INTEGER NOT NULL,
  to_swimlane_id TEXT NOT NULL,
  -- Set for a transfer, whose column is on that project's board.
  to_project_id TEXT NOT NULL,
  -- For the agent in the new column.
  message TEXT NOT NULL,
  discard BOOLEAN NOT NULL,
  -- The checkpoint to rewind to, the branch to switch to, or the reason for a checkpoint.
  argument TEXT NOT NULL,
  -- The id of the effect that this one reverses, or 0.
  undoes INTEGER NOT NULL,
  -- What the effect took away, as JSON, stored before it did.
  undo_json TEXT NOT NULL DEFAULT '',
  -- Who asked: an agent session's id, a token's name after "token:", or '' for the owner.
  caller TEXT NOT NULL,
  status TEXT NOT NULL DEFAULT 'pending',
  error TEXT NOT NULL DEFAULT '',
  request_id TEXT NOT NULL UNIQUE,
  created_at TEXT NOT NULL
);
CREATE INDEX task_effects_by_task ON task_effects (task_id);
CREATE INDEX task_effects_pending ON task_effects (task_id, id) WHERE status = 'pending';

CREATE TABLE checkpoints (
  id TEXT PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks(id),
  number INTEGER NOT NULL,
  -- The turn that it ended, or 0.
  turn INTEGER NOT NULL,
  -- The checkpoint that the files were last like, if any.
  parent_id TEXT NOT NULL,
  -- It is of the project's own folder, and so cannot be rewound to.
  in_place BOOLEAN NOT NULL,
  -- Empty if HEAD was detached.
  branch_name TEXT NOT NULL,
  reason TEXT NOT NULL,
  created_at TEXT NOT NULL
);
CREATE INDEX checkpoints_by_task ON checkpoints (task_id, number);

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
  model TEXT NOT NULL,
  effort TEXT NOT NULL,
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
  ended_at TEXT NOT NULL DEFAULT '',
  -- The effect that has reset its task since, so that its conversation is not resumed, or 0.
  retired_by INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX sessions_by_task ON sessions (task_id);

CREATE TABLE session_messages_sent (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  task_id TEXT NOT NULL REFERENCES tasks(id),
  -- The session that it was typed into.
  session_id TEXT NOT NULL DEFAULT '',
  text TEXT NOT NULL,
  -- As in task_effects.
  caller TEXT NOT NULL,
  status TEXT NOT NULL DEFAULT 'queued',
  request_id TEXT NOT NULL UNIQUE,
  created_at TEXT NOT NULL
);
CREATE INDEX messages_by_task ON session_messages_sent (task_id, status);
