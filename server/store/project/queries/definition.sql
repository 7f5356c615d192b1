-- name: ListColumns :many
SELECT * FROM swimlanes ORDER BY position;

-- name: InsertColumn :exec
INSERT INTO swimlanes (
  id, file_id, name, description, role, position, color, icon, is_archived, is_ghost, auto_spawn, permission_mode,
  agent_override, model_override, effort_override, handoff_context, session_target, session_spawn_strategy, plan_exit_target_id
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: DeleteColumns :exec
DELETE FROM swimlanes;

-- name: RehomeDeletedTasks :exec
UPDATE tasks SET swimlane_id = ? WHERE deleted_at != '' AND swimlane_id NOT IN (SELECT id FROM swimlanes);

-- name: ListAutomations :many
SELECT * FROM column_automations ORDER BY position;

-- name: InsertAutomation :exec
INSERT INTO column_automations (
  id, swimlane_id, name, type, "trigger", position, enabled, condition, final_line, max_runs, config_json, secrets_json
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: DeleteAutomations :exec
DELETE FROM column_automations;

-- name: ListProfiles :many
SELECT * FROM board_profiles ORDER BY position;

-- name: InsertProfile :exec
INSERT INTO board_profiles (id, name, description, position, columns_json) VALUES (?, ?, ?, ?, ?);

-- name: DeleteProfiles :exec
DELETE FROM board_profiles;

-- name: ListShortcuts :many
SELECT * FROM shortcuts ORDER BY position;

-- name: InsertShortcut :exec
INSERT INTO shortcuts (id, label, icon, command, display, position) VALUES (?, ?, ?, ?, ?, ?);

-- name: DeleteShortcuts :exec
DELETE FROM shortcuts;

-- name: GetMeta :one
SELECT value FROM project_meta WHERE key = ?;

-- name: SetMeta :exec
UPDATE project_meta SET value = ? WHERE key = ?;

-- name: ListApprovals :many
SELECT digest FROM approvals;

-- name: InsertApproval :exec
INSERT OR IGNORE INTO approvals (digest) VALUES (?);

-- name: DeleteApprovals :exec
DELETE FROM approvals;

-- name: ListLabelColors :many
SELECT * FROM label_colors;

-- name: SetLabelColor :exec
INSERT OR REPLACE INTO label_colors (label, color) VALUES (?, ?);

-- name: DeleteLabelColor :exec
DELETE FROM label_colors WHERE label = ?;
