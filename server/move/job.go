package move

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/session"
	db "github.com/kango/kango/server/store/project"
)

// ownTurnWait bounds how long an agent that ends its own session gets to finish its turn.
const ownTurnWait = 30 * time.Second

// job is one effect being run.
type job struct {
	*Engine
	project *board.Project
	effect  db.TaskEffect
}

func (j job) run(ctx context.Context) error {
	task, err := j.task(ctx)
	if err != nil {
		return err
	}
	if err := j.reviveBranch(ctx); err != nil {
		return err
	}
	column := j.project.ColumnFor(j.effect.ToSwimlaneID, task.ProfileID)
	switch kind := j.effect.Kind; {
	case deletes(j.effect):
		return j.delete(ctx, task)
	case kind == db.EffectPause:
		return j.pause(ctx)
	case kind == db.EffectCheckpoint:
		return j.checkpoint(ctx, task)
	case kind == db.EffectRewind:
		return j.rewind(ctx, task)
	case kind == db.EffectUpdate:
		return j.updateFromBase(ctx, task)
	case kind == db.EffectSwitch:
		return j.switchBranch(ctx, task)
	case column.GetAutoSpawn():
		return j.start(ctx, task)
	case kind == db.EffectMove && column.GetRole() == pb.ColumnRole_COLUMN_ROLE_TODO:
		// Work that was shelved stays shelved, and returns with the task's next worktree.
		return j.reset(ctx, "Move to "+column.GetName(), task.WorktreePath != "", nil)
	case kind == db.EffectMove && column.GetRole() == pb.ColumnRole_COLUMN_ROLE_DONE:
		return j.shelve(ctx, "Move to "+column.GetName())
	default:
		return j.park(ctx, task)
	}
}

// deletes reports whether an effect takes its task off the board.
func deletes(effect db.TaskEffect) bool {
	return effect.Kind == db.EffectDelete || effect.Kind == db.EffectDemote || effect.Kind == db.EffectTransfer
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

// start gives the task a checkout, and an agent that runs as the ladder says.
func (j job) start(ctx context.Context, task db.Task) error {
	if j.effect.Message != "" {
		err := j.sessions.Post(j.project, session.Message{
			TaskID: task.ID, Text: j.effect.Message, Caller: j.effect.Caller, RequestID: fmt.Sprintf("effect-%d", j.effect.ID),
		})
		if err != nil {
			return err
		}
	}
	if task.Paused && j.effect.Kind != db.EffectStart {
		return j.park(ctx, task)
	}
	ladder, err := j.project.Ladder()
	if err != nil {
		return err
	}
	current := j.project.Card(task.ID).GetSession()
	active := boards.Active(current.GetState())
	if active && !j.restarts(current, ladder.Resolve(task, j.effect.ToSwimlaneID)) || !active && j.effect.Kind == db.EffectRetune {
		return nil
	}
	if err := j.suspend(ctx); err != nil {
		return err
	}
	task, provided, err := j.provide(ctx, task, func(task *db.Task) {
		ladder.Freeze(task, j.effect.ToSwimlaneID)
		task.Paused, task.Progress = false, "Starting agent"
	})
	if !provided {
		return err
	}
	defer j.tend(j.project, false)
	return j.sessions.Start(j.project, task, ladder.Agents, ladder.Resolve(task, j.effect.ToSwimlaneID))
}

// park leaves a task without an agent, but with any work that was shelved.
func (j job) park(ctx context.Context, task db.Task) error {
	if err := j.suspend(ctx); err != nil || task.WorktreePath != "" || task.RestoreCheckpointID == "" {
		return err
	}
	_, _, err := j.provide(ctx, task, func(*db.Task) {})
	return err
}

// restarts reports whether an agent has to make way for one with another setup.
func (j job) restarts(current *pb.Session, setup board.Setup) bool {
	if j.effect.Kind == db.EffectRetune {
		return needsRetune(current, setup)
	}
	// A column that asks for no model or effort takes the agent as it comes.
	return setup.Agent != "" && !strings.EqualFold(setup.Agent, current.GetAgent()) ||
		setup.Model != "" && setup.Model != current.GetModel() || setup.Effort != "" && setup.Effort != current.GetEffort()
}

func needsRetune(current *pb.Session, setup board.Setup) bool {
	return strings.EqualFold(setup.Agent, current.GetAgent()) && (setup.Model != current.GetModel() || setup.Effort != current.GetEffort())
}

func (j job) suspend(ctx context.Context) error {
	current := j.project.Card(j.effect.TaskID).GetSession()
	if boards.Live(current.GetState()) {
		j.show(ctx, "Stopping agent")
	}
	if j.effect.Caller != "" {
		// Cut off in the middle of its own request, an agent would repeat it when resumed.
		turn, cancel := context.WithTimeout(ctx, ownTurnWait)
		defer cancel()
		_ = session.AwaitTurnEnd(turn, j.project, j.effect.TaskID, j.effect.Caller)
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
	if _, err := j.vacate(ctx, reason); err != nil {
		return err
	}
	return j.edit(ctx, func(task *db.Task) { task.WorktreePath, task.Paused = "", false })
}

// reset saves the work and takes away a task's agent, worktree and messages, and also its branch
// if told to. The optional then joins its last transaction.
func (j job) reset(ctx context.Context, reason string, dropBranch bool, then func(*board.Tx) error) error {
	was, err := j.vacate(ctx, reason)
	if err != nil {
		return err
	}
	task, err := j.task(ctx)
	if err != nil {
		return err
	}
	// With broken settings the branch stays, which loses nothing.
	if config, err := j.project.Settings(); dropBranch && was.BranchTip != "" && err == nil && config.Git.AutoCleanup {
		if err := j.project.Worktrees.RetireBranch(ctx, task.DisplayID, task.OwnBranch, was.BranchTip); err != nil {
			slog.Warn("a task's branch stays", "branch", task.OwnBranch, "error", err)
		}
	}
	return j.project.Write(ctx, func(tx *board.Tx) error {
		err := cmp.Or(tx.FailQueuedMessages(ctx, task.ID), tx.RetireSessions(ctx, j.effect.ID, task.ID), tx.EditTask(ctx, task.ID, func(task *db.Task) {
			if dropBranch {
				if task.OwnBranch != "" {
					task.BranchName = ""
				}
				if task.SessionID != "" {
					task.PrNumber, task.PrUrl = 0, ""
				}
				task.OwnBranch, task.RestoreCheckpointID, task.ResolvedBaseBranch = "", "", ""
			}
			task.WorktreePath, task.SessionID, task.Paused = "", "", false
		}))
		if err != nil || then == nil {
			return err
		}
		return then(tx)
	})
}
