-- name: ListDevPorts :many
SELECT * FROM dev_ports ORDER BY port;

-- name: InsertDevPort :exec
INSERT OR REPLACE INTO dev_ports (port, task_id) VALUES (?, ?);

-- name: DeleteDevPorts :exec
DELETE FROM dev_ports WHERE task_id = ?;
