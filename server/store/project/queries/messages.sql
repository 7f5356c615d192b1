-- name: InsertMessage :exec
INSERT INTO session_messages_sent (task_id, text, caller, request_id, created_at)
VALUES (?, ?, ?, ?, ?) ON CONFLICT (request_id) DO NOTHING;

-- name: GetMessageByRequest :one
SELECT * FROM session_messages_sent WHERE request_id = ?;

-- name: NextMessage :one
SELECT * FROM session_messages_sent WHERE task_id = ? AND status IN ('queued', 'typing') ORDER BY id LIMIT 1;

-- name: CountQueuedMessages :one
SELECT COUNT(*) FROM session_messages_sent WHERE task_id = ? AND status = 'queued';

-- name: ListTypedMessages :many
SELECT * FROM session_messages_sent
WHERE task_id = ? AND session_id = ? AND status IN ('typing', 'unconfirmed') ORDER BY id;

-- name: SetMessageStatus :exec
UPDATE session_messages_sent SET status = ?, session_id = ? WHERE id = ?;

-- name: FinishTyping :exec
UPDATE session_messages_sent SET status = ? WHERE task_id = ? AND status = 'typing';

-- name: FailQueuedMessages :exec
UPDATE session_messages_sent SET status = 'failed' WHERE task_id = ? AND status = 'queued';
