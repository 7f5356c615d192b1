-- For a database that comes from a backup or an archive, and is not open yet.

-- name: SuspendOpenSessions :exec
UPDATE sessions SET status = 'suspended', token_hash = '', ended_at = ? WHERE status IN ('queued', 'running');

-- name: FailPendingEffects :exec
UPDATE task_effects SET status = 'failed', error = ? WHERE status = 'pending';

-- name: FailOpenMessages :exec
UPDATE session_messages_sent SET status = 'failed' WHERE status IN ('queued', 'typing');

-- name: ClearProgress :exec
UPDATE tasks SET progress = '' WHERE progress != '';

-- name: RaiseTaskNumber :exec
UPDATE project_meta SET value = MAX(CAST(value AS INTEGER), CAST(sqlc.arg(number) AS INTEGER)) WHERE key = 'display_id_high_water';

-- name: NameTask :exec
UPDATE tasks SET title = ?, archived_at = ? WHERE id = ?;

-- name: SetTaskWork :exec
UPDATE tasks SET worktree_path = ?, branch_name = ?, restore_checkpoint_id = ?, deleted_at = '' WHERE id = ?;

-- name: ListWorkBranches :many
SELECT DISTINCT branch_name FROM tasks WHERE branch_name != '' AND (restore_checkpoint_id != '' OR own_branch = branch_name);

-- name: ListNamedBranches :many
SELECT branch_name FROM tasks UNION SELECT base_branch FROM tasks UNION SELECT resolved_base_branch FROM tasks;

-- name: ListAllCheckpointIDs :many
SELECT id FROM checkpoints;

-- name: ListAllSessionIDs :many
SELECT id FROM sessions;

-- name: ListAllTaskIDs :many
SELECT id FROM tasks;

-- name: ListAttachmentNames :many
SELECT id, filename FROM task_attachments UNION ALL SELECT id, filename FROM backlog_attachments;

-- name: MoveTaskAttachments :exec
UPDATE task_attachments SET file_path = CAST(sqlc.arg(folder) AS TEXT) || '/' || id || '/' || filename;

-- name: MoveItemAttachments :exec
UPDATE backlog_attachments SET file_path = CAST(sqlc.arg(folder) AS TEXT) || '/' || id || '/' || filename;

-- name: MoveCheckouts :exec
UPDATE tasks SET worktree_path = CASE WHEN worktree_path = sqlc.arg(old_repository) THEN CAST(sqlc.arg(new_repository) AS TEXT) ELSE '' END;

-- name: ForgetConversations :exec
UPDATE sessions SET transcript_path = '';

-- name: RenameTaskBranches :exec
UPDATE tasks SET branch_name = sqlc.arg(new_name), own_branch = sqlc.arg(new_name) WHERE branch_name = sqlc.arg(old_name);

-- name: RenameUndoBranches :exec
UPDATE task_effects SET undo_json = json_set(undo_json, '$.branch', CAST(sqlc.arg(new_name) AS TEXT), '$.ownBranch', CAST(sqlc.arg(new_name) AS TEXT))
WHERE json_extract(NULLIF(undo_json, ''), '$.branch') = CAST(sqlc.arg(old_name) AS TEXT);

-- name: RenameCheckpointBranches :exec
UPDATE checkpoints SET branch_name = sqlc.arg(new_name) WHERE branch_name = sqlc.arg(old_name);
