-- name: ListTaskAttachments :many
SELECT * FROM task_attachments WHERE task_id = ? ORDER BY rowid;

-- name: InsertTaskAttachment :exec
INSERT INTO task_attachments (id, task_id, filename, file_path, media_type, size_bytes, created_at) VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: ListItemAttachments :many
SELECT * FROM backlog_attachments WHERE backlog_task_id = ? ORDER BY rowid;

-- name: InsertItemAttachment :exec
INSERT INTO backlog_attachments (id, backlog_task_id, filename, file_path, media_type, size_bytes, created_at) VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: GetAttachment :one
SELECT * FROM task_attachments WHERE task_attachments.id = sqlc.arg(id)
UNION ALL
SELECT * FROM backlog_attachments WHERE backlog_attachments.id = sqlc.arg(id);

-- name: DeleteTaskAttachment :exec
DELETE FROM task_attachments WHERE id = ?;

-- name: DeleteItemAttachment :exec
DELETE FROM backlog_attachments WHERE id = ?;
