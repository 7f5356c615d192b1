-- name: ListProjects :many
SELECT * FROM projects ORDER BY position;

-- name: InsertProject :one
INSERT INTO projects (id, name, path, position, trusted, owner_token, created_at)
VALUES (?, ?, ?, (SELECT COALESCE(MAX(position), 0) + 1 FROM projects), ?, ?, ?)
RETURNING *;

-- name: TrustProject :exec
UPDATE projects SET trusted = TRUE WHERE id = ?;

-- name: GetConfig :one
SELECT value FROM global_config WHERE key = ?;

-- name: SetConfig :exec
INSERT OR REPLACE INTO global_config (key, value) VALUES (?, ?);
