-- name: ListProjects :many
SELECT * FROM projects WHERE NOT removed ORDER BY position;

-- name: GetProjectByPath :one
SELECT * FROM projects WHERE path = ?;

-- name: InsertProject :one
INSERT INTO projects (id, name, path, folder, position, owner_token, created_at)
VALUES (?, ?, ?, ?, (SELECT COALESCE(MAX(position), 0) + 1 FROM projects), ?, ?)
RETURNING *;

-- name: UpdateProject :exec
UPDATE projects SET
  name = ?, path = ?, position = ?, group_id = ?, default_agent = ?, default_model = ?, default_effort = ?,
  trusted = ?, removed = ?
WHERE id = ?;

-- name: ListGroups :many
SELECT * FROM project_groups ORDER BY position;

-- name: DeleteGroups :exec
DELETE FROM project_groups;

-- name: InsertGroup :exec
INSERT INTO project_groups (id, name, position, collapsed) VALUES (?, ?, ?, ?);

-- name: GetConfig :one
SELECT value FROM global_config WHERE key = ?;

-- name: SetConfig :exec
INSERT OR REPLACE INTO global_config (key, value) VALUES (?, ?);

-- name: ListRemovedProjects :many
SELECT * FROM projects WHERE removed;
