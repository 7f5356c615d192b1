-- name: ListItems :many
SELECT * FROM backlog_tasks ORDER BY position;

-- name: CountItems :one
SELECT COUNT(*) FROM backlog_tasks;

-- name: ListItemsByIDRange :many
SELECT * FROM backlog_tasks WHERE id >= sqlc.arg(low) AND id < sqlc.arg(high) LIMIT 2;

-- name: GetItemByRequest :one
SELECT * FROM backlog_tasks WHERE request_id = ?;

-- name: InsertItem :exec
INSERT INTO backlog_tasks (id, title, description, priority, labels, position, request_id, created_at)
VALUES (?, ?, ?, ?, ?, (SELECT COALESCE(MAX(position), 0) + 1 FROM backlog_tasks), ?, ?);

-- name: UpdateItem :exec
UPDATE backlog_tasks SET title = ?, description = ?, priority = ?, labels = ? WHERE id = ?;

-- name: SetItemPosition :exec
UPDATE backlog_tasks SET position = ? WHERE id = ?;

-- name: DeleteItem :exec
DELETE FROM backlog_tasks WHERE id = ?;
