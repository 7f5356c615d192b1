package move

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
	"github.com/kango/kango/server/worktree"
)

const (
	// keptTurns is how many of a task's turns keep their checkpoints.
	keptTurns = 100
	// unsavedNotice starts the error that the next good checkpoint takes away.
	unsavedNotice = "No checkpoint was made: "
)

// Checkpoint saves all that a task's worktree holds now.
func (e *Engine) Checkpoint(ctx context.Context, project *board.Project, request *pb.CreateCheckpointRequest) (*pb.Checkpoint, error) {
	id, err := e.place(ctx, project, order{
		kind: db.EffectCheckpoint, task: request.GetTask(), requestID: request.GetRequestId(), wait: true,
		commit: func(_ *board.Tx, task db.Task, effect *db.InsertEffectParams) (bool, error) {
			effect.Argument = "On request"
			return true, requireCheckout(task)
		},
	})
	if err != nil {
		return nil, err
	}
	checkpoints, err := project.Checkpoints(ctx, id)
	if len(checkpoints) == 0 {
		return nil, cmp.Or(err, fault.Refused("the task's worktree is missing; `kango task start` makes it again"))
	}
	return checkpoints[0], nil
}

func requireCheckout(task db.Task) error {
	if task.WorktreePath == "" && task.Progress == "" {
		return fault.Refused("task %d has no worktree; move it to a column that runs an agent first", task.DisplayID)
	}
	return nil
}

func (j job) checkpoint(ctx context.Context, task db.Task) error {
	occasion := worktree.BeforeChange
	if j.effect.Argument == "" {
		occasion = worktree.AtTurnEnd
	}
	_, err := j.save(ctx, task, occasion, j.effect.Argument)
	return errors.Join(err, j.sessions.Saved(task.ID))
}

// noteCheckpoint shows a checkpoint's failure, if it had one, and leaves any other error on the card.
func noteCheckpoint(task *db.Task, failure string) {
	if strings.HasPrefix(task.Error, unsavedNotice) {
		task.Error = ""
	}
	if failure != "" && task.Error == "" {
		task.Error = unsavedNotice + failure
	}
}

// save makes a checkpoint if the task has a checkout, and returns its id.
func (j job) save(ctx context.Context, task db.Task, occasion worktree.Occasion, reason string) (string, error) {
	worktrees, inPlace := j.project.Worktrees, j.project.WorksInPlace(task.WorktreePath)
	if exists, err := worktrees.Exists(ctx, task.DisplayID); err != nil || !exists && !inPlace {
		return "", err
	}
	earlier, err := j.project.Read.ListCheckpoints(ctx, task.ID)
	if err != nil {
		return "", err
	}
	row := db.InsertCheckpointParams{TaskID: task.ID, Number: 1, ParentID: task.RestoreCheckpointID, InPlace: inPlace, Reason: reason}
	turns := slices.DeleteFunc(slices.Clone(earlier), func(c db.Checkpoint) bool { return c.Turn == 0 })
	if len(earlier) > 0 {
		if row.Number = earlier[0].Number + 1; inPlace {
			row.ParentID = earlier[0].ID
		}
	}
	if occasion == worktree.AtTurnEnd {
		if row.Turn = 1; len(turns) > 0 {
			row.Turn = turns[0].Turn + 1
		}
		row.Reason = fmt.Sprint("Turn ", row.Turn)
	} else if j.effect.Kind != db.EffectCheckpoint {
		j.show(ctx, "Saving work")
	}
	saved, err := worktrees.Save(ctx, worktree.Request{
		Number: task.DisplayID, Occasion: occasion, Reason: row.Reason, InPlace: inPlace, Earlier: worktree.Checkpoint{Name: cmp.Or(row.ParentID, "none")},
	})
	if err != nil {
		return "", err
	}
	row.ID, row.BranchName, row.CreatedAt = saved.Name, saved.Branch, store.Now()
	err = j.project.Write(ctx, func(tx *board.Tx) error {
		if err := tx.InsertCheckpoint(ctx, row); err != nil || inPlace {
			return err
		}
		// The agent may have switched branches.
		return tx.EditTask(ctx, task.ID, func(task *db.Task) {
			task.BranchName, task.RestoreCheckpointID = cmp.Or(saved.Branch, task.BranchName), saved.Name
		})
	})
	if err == nil && occasion == worktree.AtTurnEnd && len(turns) >= keptTurns {
		j.prune(ctx, turns[keptTurns-1:])
	}
	return saved.Name, err
}

// prune deletes the checkpoints of old turns. One that stays only takes space.
func (j job) prune(ctx context.Context, old []db.Checkpoint) {
	for _, row := range old {
		err := j.project.Worktrees.Drop(ctx, board.Saved(row))
		if err == nil {
			err = j.project.Write(ctx, func(tx *board.Tx) error { return tx.DeleteCheckpoint(ctx, row.ID) })
		}
		if err != nil {
			slog.Warn("an old checkpoint stays", "checkpoint", row.ID, "error", err)
		}
	}
}
