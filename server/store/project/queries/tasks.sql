-- name: NextTaskNumber :one
UPDATE project_meta SET value = value + 1 WHERE key = 'display_id_high_water' RETURNING CAST(value AS INTEGER);

-- name: InsertTask :exec
INSERT INTO tasks (id, display_id, title, description, swimlane_id, position, request_id, created_at)
VALUES (?, ?, '', '', ?, 0, ?, ?);

-- name: GetTask :one
SELECT * FROM tasks WHERE id = ?;

-- name: GetTaskIDByRequest :one
SELECT id FROM tasks WHERE request_id = ?;

-- name: ListTaskIDsByBranch :many
SELECT id FROM tasks WHERE branch_name = ? AND deleted_at = '';

-- name: ListTaskIDsByPR :many
SELECT id FROM tasks WHERE pr_number = ? AND deleted_at = '';

-- name: ListTasksAfter :many
SELECT * FROM tasks WHERE display_id > ? AND deleted_at = '' ORDER BY display_id LIMIT 500;

-- name: SetTaskPosition :exec
UPDATE tasks SET position = ? WHERE id = ?;

-- name: UpdateTask :exec
UPDATE tasks SET
  title = ?, description = ?, swimlane_id = ?, position = ?, priority = ?, labels = ?,
  agent_override = ?, model_override = ?, effort_override = ?, permission_mode = ?, bypass_approved = ?,
  pinned = ?, frozen = ?, profile_id = ?, auto_command = ?, session_id = ?, paused = ?,
  use_worktree = ?, worktree_path = ?, branch_name = ?, own_branch = ?, base_branch = ?, resolved_base_branch = ?,
  restore_checkpoint_id = ?, pr_number = ?, pr_url = ?, progress = ?, error = ?,
  updated_at = ?, archived_at = ?, deleted_at = ?
WHERE id = ?;
