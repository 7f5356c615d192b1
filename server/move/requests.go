package move

import (
	"context"
	"slices"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

// order is a request that ends in an effect.
type order struct {
	kind      db.EffectKind
	task      string
	requestID string
	discard   bool
	wait      bool
	// evenDeleted lets the order name a deleted task.
	evenDeleted bool
	// commit checks the request against the task, changes the task, and may fill in the effect.
	// It returns false if there is nothing more to do.
	commit func(*board.Tx, db.Task, *db.InsertEffectParams) (bool, error)
}

// place commits an order, or finds that its request id was committed before, and returns the task's id.
func (e *Engine) place(ctx context.Context, project *board.Project, o order) (string, error) {
	effect, err := e.placeEffect(ctx, project, o)
	return effect.TaskID, err
}

func (e *Engine) placeEffect(ctx context.Context, project *board.Project, o order) (effect db.TaskEffect, err error) {
	if o.discard && auth.From(ctx).Kind != auth.Owner {
		return effect, fault.Denied("only the owner may discard unsaved work")
	}
	err = project.Write(ctx, func(tx *board.Tx) (err error) {
		if effect, err = tx.GetEffectByRequest(ctx, o.requestID); !store.Missing(err) {
			return err
		}
		task, err := changeableTask(ctx, project, tx, o)
		if err != nil {
			return err
		}
		params := board.NewEffect(ctx, o.kind, task, o.requestID)
		params.Discard = o.discard
		more, err := o.commit(tx, task, &params)
		if err != nil {
			return err
		}
		if more {
			effect, err = tx.AddEffect(ctx, params)
			return err
		}
		// The row is still needed, as the record that this request id has been served.
		if effect, err = tx.InsertEffect(ctx, params); err != nil {
			return err
		}
		effect.Status = db.EffectDone
		return tx.FinishEffect(ctx, effect.Status, "", effect.ID)
	})
	if err != nil {
		return effect, err
	}
	if effect.Status == db.EffectPending {
		e.wake(project, effect.TaskID)
		if cancelsStart(project, effect) {
			e.interrupt(effect)
		}
	}
	if o.wait && !endsCaller(ctx, project, effect) {
		err = e.await(ctx, project, effect)
	}
	return effect, err
}

// endsCaller reports whether an effect may stop the agent that asks for it, which so cannot wait for it.
func endsCaller(ctx context.Context, project *board.Project, effect db.TaskEffect) bool {
	caller := auth.From(ctx)
	return caller.Kind == auth.Session && project.Card(effect.TaskID).GetSession().GetId() == caller.Name &&
		(deletes(effect) || effect.Kind == db.EffectMove || effect.Kind == db.EffectPause)
}

func changeableTask(ctx context.Context, project *board.Project, tx *board.Tx, o order) (db.Task, error) {
	task, err := project.AnyTask(ctx, o.task)
	if err != nil {
		return task, err
	}
	if task.DeletedAt != "" && !o.evenDeleted {
		return task, fault.NotFound("task %d is deleted; `kango task undo %[1]d` brings it back", task.DisplayID)
	}
	pending, err := tx.ListPendingEffects(ctx, task.ID)
	if err == nil && slices.ContainsFunc(pending, deletes) {
		err = fault.Refused("task %d is being taken off the board", task.DisplayID)
	}
	return task, err
}

// Move puts a task in a column, or at another slot of its own.
func (e *Engine) Move(ctx context.Context, project *board.Project, request *pb.MoveTaskRequest) (string, error) {
	return e.place(ctx, project, order{
		kind: db.EffectMove, task: request.GetTask(), requestID: request.GetRequestId(), discard: request.GetDiscard(), wait: request.GetWait(),
		commit: func(tx *board.Tx, task db.Task, effect *db.InsertEffectParams) (bool, error) {
			column, err := project.Destination(request.GetColumn(), task.SwimlaneID)
			if err != nil {
				return false, err
			}
			stays := column.GetId() == task.SwimlaneID
			if effect.Message, err = handOff(request.GetMessage(), project.ColumnFor(column.GetId(), task.ProfileID), stays); err != nil {
				return false, err
			}
			if stays && request.Position == nil {
				// Naming the column again retries a move that failed, and waits for one under way.
				return task.Error != "" || task.Progress != "", nil
			}
			rank, err := tx.Rank(ctx, column.GetId(), task.ID, request.Position)
			if err != nil {
				return false, err
			}
			effect.ToSwimlaneID = column.GetId()
			return !stays, tx.EditTask(ctx, task.ID, func(task *db.Task) { task.SwimlaneID, task.Position = column.GetId(), rank })
		},
	})
}

func handOff(message string, column *pb.Column, stays bool) (string, error) {
	switch {
	case message == "":
		return "", nil
	case stays:
		return "", fault.Refused("the task is in %s already, so no agent arrives to read the message; send it as a message instead", column.GetName())
	case !column.GetAutoSpawn():
		return "", fault.Refused("%s runs no agent that could read the message; move the task without one", column.GetName())
	default:
		return check.Message(message)
	}
}

// Start starts or resumes a task's agent, and returns once it runs or is queued.
func (e *Engine) Start(ctx context.Context, project *board.Project, request *pb.StartAgentRequest) (string, error) {
	change := new(pb.TaskChange)
	if request.GetAgent() != "" {
		change.Agent = &request.Agent
	}
	edit, err := project.PrepareEdit(ctx, db.Task{}, change)
	if err != nil {
		return "", err
	}
	return e.place(ctx, project, order{
		kind: db.EffectStart, task: request.GetTask(), requestID: request.GetRequestId(), wait: true,
		commit: func(tx *board.Tx, task db.Task, _ *db.InsertEffectParams) (bool, error) {
			if err := RequireAgentColumn(project, project.Card(task.ID)); err != nil {
				return false, err
			}
			_, err := edit.Apply(ctx, tx, task)
			return true, err
		},
	})
}

// Pause suspends a task's agent until Start.
func (e *Engine) Pause(ctx context.Context, project *board.Project, request *pb.PauseAgentRequest) (string, error) {
	return e.place(ctx, project, order{
		kind: db.EffectPause, task: request.GetTask(), requestID: request.GetRequestId(), wait: true,
		commit: func(_ *board.Tx, task db.Task, _ *db.InsertEffectParams) (bool, error) {
			return true, RequireAgentColumn(project, project.Card(task.ID))
		},
	})
}

// RequireAgentColumn refuses a task whose column runs no agent for it.
func RequireAgentColumn(project *board.Project, card *pb.Task) error {
	if column := project.ColumnFor(card.GetColumnId(), card.GetProfileId()); !column.GetAutoSpawn() {
		return fault.Refused("task %d is in %s, which runs no agent; move it to a column that does", card.GetNumber(), column.GetName())
	}
	return nil
}
