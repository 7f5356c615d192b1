-- name: NextTaskNumber :one
UPDATE project_meta SET value = value + 1 WHERE key = 'display_id_high_water' RETURNING value;

-- name: InsertTask :one
INSERT INTO tasks (
  id, display_id, title, description, swimlane_id, position, priority, labels, agent_override,
  branch_name, base_branch, request_id, created_by, created_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
RETURNING *;

-- name: GetTask :one
SELECT * FROM tasks WHERE id = ?;

-- name: GetTaskIDByNumber :one
SELECT id FROM tasks WHERE display_id = ?;

-- name: GetTaskIDByRequest :one
SELECT id FROM tasks WHERE request_id = ?;

-- name: ListTaskIDsByBranch :many
SELECT id FROM tasks WHERE branch_name = ? AND deleted_at = '';

-- name: ListTasksAfter :many
SELECT * FROM tasks WHERE display_id > ? AND deleted_at = '' ORDER BY display_id LIMIT 500;

-- name: CountTasksCreatedSince :one
SELECT COUNT(*) FROM tasks WHERE created_by = ? AND created_at > ?;

-- name: SetTaskPosition :exec
UPDATE tasks SET position = ? WHERE id = ?;

-- name: UpdateTask :exec
UPDATE tasks SET
  swimlane_id = ?, position = ?, agent_override = ?, session_id = ?, paused = ?, worktree_path = ?,
  branch_name = ?, own_branch = ?, resolved_base_branch = ?, restore_checkpoint_id = ?,
  progress = ?, error = ?, deleted_at = ?
WHERE id = ?;
