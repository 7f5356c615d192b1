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
  restore_checkpoint_id = ?, setup_output = ?, pr_number = ?, pr_url = ?, progress = ?, error = ?,
  updated_at = ?, archived_at = ?, deleted_at = ?
WHERE id = ?;

-- name: GetTaskByNumber :one
SELECT * FROM tasks WHERE display_id = ?;

-- name: LastTaskChange :one
SELECT CAST(COALESCE(MAX(updated_at), '') AS TEXT) FROM tasks;

-- name: ListTaskIDsDeletedBefore :many
SELECT id FROM tasks WHERE deleted_at != '' AND deleted_at < ?;

-- name: ListTaskIDsWithFiles :many
SELECT id FROM tasks
WHERE worktree_path != '' OR id IN (SELECT task_id FROM checkpoints UNION SELECT task_id FROM sessions UNION SELECT task_id FROM task_attachments)
ORDER BY display_id;

-- name: PurgeEffects :exec
DELETE FROM task_effects WHERE task_id = ?;

-- name: PurgeCheckpoints :exec
DELETE FROM checkpoints WHERE task_id = ?;

-- name: PurgeMessages :exec
DELETE FROM session_messages_sent WHERE task_id = ?;

-- name: PurgeSessions :exec
DELETE FROM sessions WHERE task_id = ?;

-- name: PurgeAttachments :exec
DELETE FROM task_attachments WHERE task_id = ?;

-- name: PurgeTask :exec
DELETE FROM tasks WHERE id = ?;

-- name: IsUsed :one
SELECT CAST(EXISTS (SELECT 1 FROM tasks) OR EXISTS (SELECT 1 FROM backlog_tasks) AS BOOLEAN);
