-- name: InsertSession :one
INSERT INTO sessions (id, task_id, session_type, agent_session_id, transcript_path, cwd, permission_mode, model, effort, status, queued_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'queued', ?)
RETURNING *;

-- name: GetSession :one
SELECT * FROM sessions WHERE id = ?;

-- name: ListOpenSessions :many
SELECT * FROM sessions WHERE status IN ('queued', 'running');

-- name: ListSessionIDs :many
SELECT id FROM sessions WHERE task_id = ?;

-- name: UpdateSession :exec
UPDATE sessions SET
  agent_session_id = ?, transcript_path = ?, command = ?, prompt = ?, status = ?, phase = ?, reports = ?,
  detail = ?, token_hash = ?, pid = ?, last_event = ?, exit_code = ?, started_at = ?, ended_at = ?
WHERE id = ?;

-- name: GetLastSessionOfAgent :one
SELECT * FROM sessions WHERE task_id = ? AND session_type = ? AND retired_by = 0 ORDER BY queued_at DESC LIMIT 1;

-- name: RetireSessions :exec
UPDATE sessions SET retired_by = ? WHERE task_id = ? AND retired_by = 0;

-- name: ReviveSessions :exec
UPDATE sessions SET retired_by = 0 WHERE retired_by = ? AND task_id = ?;
