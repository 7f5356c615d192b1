package move

import (
	"cmp"
	"context"
	"fmt"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

func always(*board.Tx, db.Task, *db.InsertEffectParams) (bool, error) { return true, nil }

// Delete removes a task once its work is saved.
func (e *Engine) Delete(ctx context.Context, project *board.Project, request *pb.DeleteTaskRequest) error {
	_, err := e.place(ctx, project, order{
		kind: db.EffectDelete, task: request.GetTask(), requestID: request.GetRequestId(), discard: request.GetDiscard(), wait: true, commit: always,
	})
	return err
}

// successorID is the request id of the item or task that takes a task's place.
func successorID(effect db.TaskEffect) string {
	return fmt.Sprintf("after-%s-%d", effect.TaskID, effect.ID)
}

// Demote replaces a task with a backlog item.
func (e *Engine) Demote(ctx context.Context, project *board.Project, request *pb.DemoteTaskRequest) (*pb.DemoteTaskResponse, error) {
	effect, err := e.placeEffect(ctx, project, order{kind: db.EffectDemote, task: request.GetTask(), requestID: request.GetRequestId(), wait: true, commit: always})
	if err != nil {
		return nil, err
	}
	item, err := project.ItemByRequest(ctx, successorID(effect))
	return &pb.DemoteTaskResponse{Item: item}, err
}

// Transfer replaces a task in To Do with one on another project's board.
func (e *Engine) Transfer(ctx context.Context, project *board.Project, request *pb.TransferTaskRequest) (*pb.TransferTaskResponse, error) {
	target, err := e.projects.Find(ctx, request.GetTargetProject())
	if err != nil {
		return nil, err
	}
	if target == project {
		return nil, fault.Invalid("the task is in %s already; name another project as the target", project.GetName())
	}
	column, err := target.ColumnForNewTask(request.GetColumn())
	if err != nil {
		return nil, err
	}
	effect, err := e.placeEffect(ctx, project, order{
		kind: db.EffectTransfer, task: request.GetTask(), requestID: request.GetRequestId(), wait: true,
		commit: func(_ *board.Tx, task db.Task, effect *db.InsertEffectParams) (bool, error) {
			if todo := project.ColumnWithRole(pb.ColumnRole_COLUMN_ROLE_TODO); task.SwimlaneID != todo.GetId() {
				return false, fault.Refused("only a task in %s can change projects; move task %d there first", todo.GetName(), task.DisplayID)
			}
			effect.ToProjectID, effect.ToSwimlaneID = target.ID, column.GetId()
			return true, nil
		},
	})
	if err != nil {
		return nil, err
	}
	made, err := created(ctx, target, successorID(effect))
	return &pb.TransferTaskResponse{Task: made.GetTask()}, err
}

// delete takes a task off the board, after making whatever takes its place.
func (j job) delete(ctx context.Context, task db.Task) error {
	if task.DeletedAt != "" {
		return nil
	}
	if j.effect.Kind == db.EffectTransfer {
		if err := j.copyToTarget(ctx, task); err != nil {
			return err
		}
	}
	return j.reset(ctx, "Delete", true, func(tx *board.Tx) error {
		if j.effect.Kind == db.EffectDemote {
			if err := tx.Demote(ctx, task, successorID(j.effect)); err != nil {
				return err
			}
		}
		return tx.EditTask(ctx, task.ID, func(task *db.Task) { task.DeletedAt = store.Now() })
	})
}

func (j job) copyToTarget(ctx context.Context, task db.Task) error {
	target, err := j.projects.Find(ctx, j.effect.ToProjectID)
	if err != nil {
		return err
	}
	err = target.CopyTask(ctx, j.project, task, j.effect.ToSwimlaneID, successorID(j.effect), func(tx *board.Tx, made db.Task) error {
		_, err := arrive(ctx, target, tx, made)
		return err
	})
	return cmp.Or(err, j.wakeAll(target))
}

// Purge destroys all that is kept of a deleted task.
func (e *Engine) Purge(ctx context.Context, project *board.Project, taskID string) error {
	return project.Purge(ctx, taskID, func(sessionID string) error { return e.sessions.Forget(ctx, sessionID) })
}
