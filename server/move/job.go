package move

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/agent"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/session"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

// ownTurnWait bounds how long an agent that ends its own session gets to finish its turn.
const ownTurnWait = 30 * time.Second

// job is one effect being run.
type job struct {
	project  *board.Project
	sessions *session.Manager
	effect   db.TaskEffect
}

func (j job) run(ctx context.Context) error {
	column := boards.Column(j.project.Info(), j.effect.ToSwimlaneID)
	switch {
	case j.effect.Kind == db.EffectDelete:
		return j.delete(ctx)
	case j.effect.Kind == db.EffectPause:
		return j.pause(ctx)
	case column.GetRole() == pb.ColumnRole_COLUMN_ROLE_TODO:
		return j.reset(ctx, "Move to "+column.GetName())
	case column.GetRole() == pb.ColumnRole_COLUMN_ROLE_DONE:
		return j.shelve(ctx, "Move to "+column.GetName())
	case column.GetAutoSpawn():
		return j.start(ctx, column)
	default:
		return j.suspend(ctx)
	}
}

func (j job) task(ctx context.Context) (db.Task, error) {
	return j.project.Read.GetTask(ctx, j.effect.TaskID)
}

func (j job) edit(ctx context.Context, edit func(*db.Task)) error {
	return j.project.EditTask(ctx, j.effect.TaskID, edit)
}

// show tells the user which step is running. The step goes ahead even if that cannot be stored.
func (j job) show(ctx context.Context, step string) {
	if err := j.edit(ctx, func(task *db.Task) { task.Progress = step }); err != nil && ctx.Err() == nil {
		slog.Warn("progress was not stored", "task", j.effect.TaskID, "error", err)
	}
}

// start gives the task a worktree and an agent.
func (j job) start(ctx context.Context, column *pb.Column) error {
	if j.effect.Message != "" {
		err := j.sessions.Post(j.project, session.Message{
			TaskID: j.effect.TaskID, Text: j.effect.Message, CallerSessionID: j.effect.CallerSessionID,
			RequestID: fmt.Sprintf("effect-%d", j.effect.ID),
		})
		if err != nil {
			return err
		}
	}
	task, err := j.task(ctx)
	if err != nil {
		return err
	}
	if j.effect.Kind == db.EffectStart && task.Paused {
		if err := j.edit(ctx, func(task *db.Task) { task.Paused = false }); err != nil {
			return err
		}
	} else if task.Paused {
		return nil
	}
	if current := j.project.Card(task.ID).GetSession(); task.AgentOverride != "" && task.AgentOverride != current.GetAgent() {
		if err := j.suspend(ctx); err != nil {
			return err
		}
	} else if boards.Live(current.GetState()) {
		return nil
	}
	if err := j.provideWorktree(ctx, task); err != nil {
		return setback{err}
	}
	if overtaken, err := j.overtaken(ctx); overtaken || err != nil {
		return err
	}
	return j.sessions.Start(j.project, task.ID, agent.Mode(column.GetPermissionMode()))
}

// overtaken reports whether a later request will decide about the agent anyway.
func (j job) overtaken(ctx context.Context) (bool, error) {
	pending, err := j.project.Read.ListPendingEffects(ctx, j.effect.TaskID)
	return slices.ContainsFunc(pending, func(later db.TaskEffect) bool {
		return later.ID > j.effect.ID && (later.Kind == db.EffectDelete || later.ToSwimlaneID != j.effect.ToSwimlaneID)
	}), err
}

func (j job) suspend(ctx context.Context) error {
	current := j.project.Card(j.effect.TaskID).GetSession()
	if boards.Live(current.GetState()) {
		j.show(ctx, "Stopping agent")
	}
	if j.effect.CallerSessionID != "" {
		// Cut off in the middle of its own request, an agent would repeat it when resumed.
		turn, cancel := context.WithTimeout(ctx, ownTurnWait)
		defer cancel()
		_ = session.AwaitTurnEnd(turn, j.project, j.effect.TaskID, j.effect.CallerSessionID)
	}
	return j.sessions.Suspend(ctx, j.project, j.effect.TaskID)
}

func (j job) pause(ctx context.Context) error {
	if err := j.suspend(ctx); err != nil {
		return err
	}
	return j.edit(ctx, func(task *db.Task) { task.Paused = true })
}

// shelve stops the agent and swaps the worktree for a checkpoint. Branch and conversation stay.
func (j job) shelve(ctx context.Context, reason string) error {
	if err := j.vacate(ctx, reason); err != nil {
		return err
	}
	return j.edit(ctx, func(task *db.Task) { task.WorktreePath, task.Paused = "", false })
}

// reset saves the work and then makes the task as if it had never started.
// Work that was shelved stays shelved, and returns with the task's next worktree.
func (j job) reset(ctx context.Context, reason string) error {
	task, err := j.task(ctx)
	if err != nil {
		return err
	}
	return j.clearOut(ctx, reason, task.WorktreePath != "", func(*db.Task) {})
}

func (j job) delete(ctx context.Context) error {
	if err := j.clearOut(ctx, "Delete", true, func(task *db.Task) { task.DeletedAt = store.Now() }); err != nil {
		return err
	}
	if err := j.sessions.Forget(ctx, j.project, j.effect.TaskID); err != nil {
		slog.Warn("a deleted task's terminals still take disk space", "task", j.effect.TaskID, "error", err)
	}
	return nil
}

// clearOut takes away a task's agent, worktree and messages, and also its branch if told to.
func (j job) clearOut(ctx context.Context, reason string, dropBranch bool, also func(*db.Task)) error {
	if err := j.vacate(ctx, reason); err != nil {
		return err
	}
	task, err := j.task(ctx)
	if err != nil {
		return err
	}
	if dropBranch && task.OwnBranch != "" {
		if err := j.project.Worktrees.RetireBranch(ctx, task.DisplayID, task.OwnBranch); err != nil {
			slog.Warn("a task's branch stays", "branch", task.OwnBranch, "error", err)
		}
	}
	return j.project.Write(ctx, func(tx *board.Tx) error {
		if err := tx.FailQueuedMessages(ctx, task.ID); err != nil {
			return err
		}
		return tx.EditTask(ctx, task.ID, func(task *db.Task) {
			task.WorktreePath, task.SessionID, task.Paused = "", "", false
			if dropBranch {
				if task.OwnBranch != "" {
					task.BranchName = ""
				}
				task.OwnBranch, task.RestoreCheckpointID, task.ResolvedBaseBranch = "", "", ""
			}
			also(task)
		})
	})
}
