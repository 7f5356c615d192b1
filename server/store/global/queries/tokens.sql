-- name: ListTokens :many
SELECT * FROM tokens ORDER BY name;

-- name: InsertToken :one
INSERT INTO tokens (name, hash, project_id, read_only, created_at) VALUES (?, ?, ?, ?, ?)
ON CONFLICT (name) DO NOTHING
RETURNING *;

-- name: DeleteToken :one
DELETE FROM tokens WHERE name = ? RETURNING hash;

-- name: ForgetCreations :exec
DELETE FROM creations WHERE created_at < ?;

-- name: CountCreations :one
SELECT CAST(COALESCE(SUM(count), 0) AS INTEGER) FROM creations WHERE caller = ?;

-- name: InsertCreation :exec
INSERT INTO creations (caller, count, created_at) VALUES (?, ?, ?);

-- name: DeleteTokens :exec
DELETE FROM tokens;
