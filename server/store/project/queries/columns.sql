-- name: ListColumns :many
SELECT * FROM swimlanes ORDER BY position;

-- name: InsertColumn :exec
INSERT INTO swimlanes (id, name, role, position, color, icon, permission_mode, auto_spawn, created_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);
