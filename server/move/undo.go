package move

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/kango/kango/internal/jsonfile"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
	db "github.com/kango/kango/server/store/project"
)

// memento is what an effect takes from a task. It is stored before anything is taken.
type memento struct {
	// CheckpointID holds the files.
	CheckpointID string `json:"checkpoint,omitempty"`
	Branch       string `json:"branch,omitempty"`
	OwnBranch    string `json:"ownBranch,omitempty"`
	BranchTip    string `json:"branchTip,omitempty"`
	Base         string `json:"base,omitempty"`
	SessionID    string `json:"session,omitempty"`
	Paused       bool   `json:"paused,omitempty"`
	PRNumber     int64  `json:"prNumber,omitempty"`
	PRURL        string `json:"prUrl,omitempty"`
}

func mementoOf(task db.Task) memento {
	return memento{
		CheckpointID: task.RestoreCheckpointID, Branch: task.BranchName, OwnBranch: task.OwnBranch, Base: task.ResolvedBaseBranch,
		SessionID: task.SessionID, Paused: task.Paused, PRNumber: task.PrNumber, PRURL: task.PrUrl,
	}
}

func (m memento) restore(task *db.Task) {
	task.RestoreCheckpointID, task.BranchName, task.OwnBranch, task.ResolvedBaseBranch = m.CheckpointID, m.Branch, m.OwnBranch, m.Base
	task.SessionID, task.Paused = m.SessionID, m.Paused
	if task.PrNumber == 0 && task.PrUrl == "" {
		task.PrNumber, task.PrUrl = m.PRNumber, m.PRURL
	}
}

func mementoIn(effect db.TaskEffect) memento {
	return jsonfile.Decode[memento](json.RawMessage(effect.UndoJson))
}

// remember stores the effect's memento. After a crash it returns the one from the first try,
// since the task may have lost part of it by then.
func (j job) remember(ctx context.Context, fill func(*memento) error) (was memento, err error) {
	if j.effect.UndoJson != "" {
		return mementoIn(j.effect), nil
	}
	if err := fill(&was); err != nil {
		return was, err
	}
	return was, j.project.Write(ctx, func(tx *board.Tx) error { return tx.SetEffectUndo(ctx, string(jsonfile.Encode(was)), j.effect.ID) })
}

// undone returns the memento of the effect that this one reverses.
func (j job) undone(ctx context.Context) (memento, error) {
	if j.effect.Undoes == 0 {
		return memento{}, nil
	}
	effect, err := j.project.Read.GetEffect(ctx, j.effect.Undoes)
	return mementoIn(effect), err
}

// reviveBranch brings back the branch that an undone effect deleted.
func (j job) reviveBranch(ctx context.Context) error {
	was, err := j.undone(ctx)
	if was.BranchTip == "" {
		return err
	}
	return j.project.Worktrees.ReviveBranch(ctx, was.OwnBranch, was.BranchTip)
}

func changesFiles(effect db.TaskEffect) bool {
	return effect.Kind == db.EffectRewind || effect.Kind == db.EffectUpdate || effect.Kind == db.EffectSwitch
}

// lastUndoable finds, among a task's effects from the newest, the one that Undo reverses.
func lastUndoable(effects []db.TaskEffect) (db.TaskEffect, bool) {
	reversed := map[int64]bool{}
	for _, effect := range effects {
		moved := effect.Kind == db.EffectMove && effect.FromSwimlaneID != effect.ToSwimlaneID
		switch {
		case reversed[effect.ID]:
		case effect.Kind == db.EffectRewind && effect.UndoJson != "", changesFiles(effect) && effect.Status == db.EffectDone && effect.UndoJson != "":
			return effect, true
		case effect.Status == db.EffectDone && deletes(effect), moved && effect.Status != db.EffectSetBack:
			return effect, true
		}
		if effect.Status != db.EffectSetBack {
			reversed[effect.Undoes] = true
		}
	}
	return db.TaskEffect{}, false
}

// Undo reverses the last thing that was done to a task.
func (e *Engine) Undo(ctx context.Context, project *board.Project, request *pb.UndoRequest) (string, error) {
	task, err := project.AnyTask(ctx, request.GetTask())
	if err != nil {
		return "", err
	}
	// What an effect took away is known only once it has run.
	err = project.Until(ctx, func() (bool, error) {
		pending, err := project.Read.ListPendingEffects(ctx, task.ID)
		return len(pending) == 0, err
	})
	if err != nil {
		return "", err
	}
	return e.place(ctx, project, order{
		kind: db.EffectMove, task: task.ID, requestID: request.GetRequestId(), wait: true, evenDeleted: true,
		commit: func(tx *board.Tx, task db.Task, effect *db.InsertEffectParams) (bool, error) {
			return true, reverse(ctx, project, tx, task, effect)
		},
	})
}

func reverse(ctx context.Context, project *board.Project, tx *board.Tx, task db.Task, effect *db.InsertEffectParams) error {
	pending, pendingErr := tx.ListPendingEffects(ctx, task.ID)
	finished, err := tx.ListFinishedEffects(ctx, task.ID)
	if err := cmp.Or(pendingErr, err); err != nil {
		return err
	}
	if slices.ContainsFunc(pending, func(p db.TaskEffect) bool { return p.Kind != db.EffectCheckpoint }) {
		return fault.Refused("task %d has just been changed again; look at it before you undo", task.DisplayID)
	}
	last, ok := lastUndoable(finished)
	if !ok {
		return fault.Refused("task %d has no move, deletion or rewind to undo", task.DisplayID)
	}
	was := mementoIn(last)
	if effect.Undoes = last.ID; changesFiles(last) {
		effect.Kind, effect.Argument = db.EffectRewind, was.CheckpointID
		return nil
	}
	column, err := project.Column(last.FromSwimlaneID)
	if err != nil && task.DeletedAt == "" {
		return fault.Refused("the column that task %d came from is gone; move it by hand", task.DisplayID)
	}
	column = cmp.Or(column, project.ColumnWithRole(pb.ColumnRole_COLUMN_ROLE_TODO))
	effect.ToSwimlaneID = column.GetId()
	return cmp.Or(tx.TakeBack(ctx, task.ID, successorID(last)), tx.ReviveSessions(ctx, last.ID, task.ID), tx.EditTask(ctx, task.ID, func(task *db.Task) {
		if task.SwimlaneID, task.Position, task.DeletedAt = column.GetId(), last.FromPosition, ""; last.UndoJson != "" {
			was.restore(task)
		}
	}))
}
