-- name: InsertEffect :one
INSERT INTO task_effects (
  task_id, kind, from_swimlane_id, from_position, to_swimlane_id, to_project_id, message, discard, argument, undoes,
  caller, request_id, created_at
) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
RETURNING *;

-- name: GetEffect :one
SELECT * FROM task_effects WHERE id = ?;

-- name: GetEffectByRequest :one
SELECT * FROM task_effects WHERE request_id = ?;

-- name: ListPendingEffects :many
SELECT * FROM task_effects WHERE task_id = ? AND status = 'pending' ORDER BY id;

-- name: ListTasksWithPendingEffects :many
SELECT DISTINCT task_id FROM task_effects WHERE status = 'pending';

-- name: FinishEffect :exec
UPDATE task_effects SET status = ?, error = ? WHERE id = ?;

-- name: SetEffectUndo :exec
UPDATE task_effects SET undo_json = ? WHERE id = ?;

-- name: ListFinishedEffects :many
SELECT * FROM task_effects WHERE task_id = ? AND status != 'pending' AND kind != 'checkpoint' ORDER BY id DESC LIMIT 1000;

-- name: InsertCheckpoint :exec
INSERT INTO checkpoints (id, task_id, number, turn, parent_id, in_place, branch_name, reason, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: GetCheckpoint :one
SELECT * FROM checkpoints WHERE id = ?;

-- name: ListCheckpoints :many
SELECT * FROM checkpoints WHERE task_id = ? ORDER BY number DESC;

-- name: DeleteCheckpoint :exec
DELETE FROM checkpoints WHERE id = ?;
