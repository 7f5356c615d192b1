package move

import (
	"cmp"
	"context"
	"slices"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
	db "github.com/kango/kango/server/store/project"
)

// cancelsStart reports whether an effect leaves its task with no use for an agent.
func cancelsStart(project *board.Project, effect db.TaskEffect) bool {
	return deletes(effect) || effect.Kind == db.EffectPause ||
		effect.Kind == db.EffectMove && !project.ColumnFor(effect.ToSwimlaneID, project.Card(effect.TaskID).GetProfileId()).GetAutoSpawn()
}

// cancelled reports whether a later request has made this start pointless.
func (j job) cancelled(ctx context.Context) (bool, error) {
	pending, err := j.project.Read.ListPendingEffects(ctx, j.effect.TaskID)
	return slices.ContainsFunc(pending, func(later db.TaskEffect) bool { return later.ID > j.effect.ID && cancelsStart(j.project, later) }), err
}

// interruptible returns a context that interrupt ends, and what to call when it is no longer needed.
func (j job) interruptible(ctx context.Context, taskID string) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	j.mu.Lock()
	defer j.mu.Unlock()
	j.starts[taskID] = start{j.effect.ID, cancel}
	return ctx, func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		delete(j.starts, taskID)
		cancel()
	}
}

// start is a checkout under way.
type start struct {
	effectID int64
	cancel   context.CancelFunc
}

// interrupt stops the checkout of an effect that came before this one.
func (e *Engine) interrupt(effect db.TaskEffect) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if running, ok := e.starts[effect.TaskID]; ok && running.effectID < effect.ID {
		running.cancel()
	}
}

// CancelStart stops a task that is being set up or is queued. Its card goes back to where it came
// from, unless that would only start it again, in which case it is paused.
func (e *Engine) CancelStart(ctx context.Context, project *board.Project, request *pb.CancelStartRequest) (string, error) {
	return e.place(ctx, project, order{
		kind: db.EffectPause, task: request.GetTask(), requestID: request.GetRequestId(), wait: true,
		commit: func(tx *board.Tx, task db.Task, effect *db.InsertEffectParams) (bool, error) {
			pending, err := tx.ListPendingEffects(ctx, task.ID)
			at := slices.IndexFunc(pending, func(p db.TaskEffect) bool {
				return (p.Kind == db.EffectMove || p.Kind == db.EffectStart) && !cancelsStart(project, p)
			})
			if at < 0 && project.Card(task.ID).GetSession().GetState() == pb.AgentState_AGENT_STATE_QUEUED {
				pending, err = tx.ListFinishedEffects(ctx, task.ID)
				at = slices.IndexFunc(pending, func(p db.TaskEffect) bool { return p.Kind == db.EffectMove || p.Kind == db.EffectStart })
			}
			if at < 0 {
				return false, cmp.Or(err, fault.Refused("task %d is neither being set up nor queued; to stop its agent, pause it", task.DisplayID))
			}
			from := project.ColumnFor(pending[at].FromSwimlaneID, task.ProfileID)
			if from == nil || from.GetAutoSpawn() {
				return true, nil
			}
			effect.Kind, effect.ToSwimlaneID = db.EffectMove, from.GetId()
			return true, tx.EditTask(ctx, task.ID, func(task *db.Task) { task.SwimlaneID, task.Position = from.GetId(), pending[at].FromPosition })
		},
	})
}
