package move

import (
	"cmp"
	"context"
	"fmt"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
	"github.com/kango/kango/server/worktree"
)

const conflictNotice = "The branch moved while the task was in Done, and the uncommitted work conflicts with it. " +
	"Both versions are in the files, between conflict markers."

// provideCheckout makes sure that the task has a place to work, with any shelved work in it.
// It returns what notes that in the task's row.
func (j job) provideCheckout(ctx context.Context, task db.Task) (func(*db.Task), error) {
	config, err := j.project.Settings()
	if err != nil {
		return nil, err
	}
	begun := task.WorktreePath != "" || task.RestoreCheckpointID != ""
	if j.project.WorksInPlace(task.WorktreePath) || !begun && (!task.UseWorktree || !config.Git.WorktreesEnabled) {
		return func(task *db.Task) { task.WorktreePath = j.project.Repo().Dir }, j.switchInPlace(ctx, task)
	}
	worktrees := j.project.Worktrees
	exists, err := worktrees.Exists(ctx, task.DisplayID)
	var conflicts bool
	switch {
	case err != nil:
		return nil, fmt.Errorf("open the repository: %w", err)
	case exists:
	case task.RestoreCheckpointID != "":
		if conflicts, err = j.restore(ctx, task); err != nil {
			return nil, fmt.Errorf("restore the worktree: %w", err)
		}
	default:
		if err := j.create(ctx, task); err != nil {
			return nil, fmt.Errorf("create the worktree: %w", err)
		}
	}
	return func(task *db.Task) {
		task.WorktreePath, task.RestoreCheckpointID = worktrees.Path(task.DisplayID), ""
		if conflicts {
			task.Error = conflictNotice
		}
	}, nil
}

// switchInPlace puts the project's own folder on the task's branch or base, if it names one.
func (j job) switchInPlace(ctx context.Context, task db.Task) error {
	repo, branch := j.project.Repo(), cmp.Or(task.BranchName, task.BaseBranch)
	if branch == "" {
		return nil
	}
	current, err := repo.CurrentBranch(ctx)
	if err != nil || current == branch && (task.BranchName != "" || task.WorktreePath != "") {
		return err
	}
	others := j.project.CardsWhere(func(card *pb.Task) bool {
		return j.project.WorksInPlace(boards.Checkout(card).GetPath()) && boards.Live(card.GetSession().GetState())
	})
	if len(others) > 0 && current != branch {
		return fault.Refused("the agent of task %d works in %s, so that cannot switch to %s; pause it first", others[0].GetNumber(), repo.Dir, branch)
	}
	base, err := j.project.FindBase(ctx, task.BaseBranch)
	if err != nil {
		return err
	}
	return repo.Switch(ctx, branch, base.Commit)
}

func (j job) create(ctx context.Context, task db.Task) error {
	base, err := j.project.FindBase(ctx, task.BaseBranch)
	if err != nil {
		return err
	}
	start := ""
	if task.BranchName == "" {
		task.BranchName, err = j.project.Worktrees.NameBranch(ctx, task.Title, task.DisplayID)
		task.OwnBranch = task.BranchName
	} else {
		// A branch that the user named may so far exist only on the remote.
		start, err = j.project.Repo().NewestTip(ctx, task.BranchName)
	}
	if err != nil {
		return err
	}
	// The name is stored before the branch is made, so that a retry does not make a second.
	err = j.edit(ctx, func(stored *db.Task) {
		stored.BranchName, stored.OwnBranch, stored.Progress = task.BranchName, task.OwnBranch, "Creating worktree"
		stored.ResolvedBaseBranch = cmp.Or(stored.ResolvedBaseBranch, base.Branch)
	})
	if err != nil {
		return err
	}
	return j.project.Worktrees.Create(ctx, task.DisplayID, task.BranchName, cmp.Or(start, base.Commit))
}

func (j job) restore(ctx context.Context, task db.Task) (conflicts bool, err error) {
	j.show(ctx, "Restoring work")
	row, err := j.project.Read.GetCheckpoint(ctx, task.RestoreCheckpointID)
	if err != nil {
		return false, err
	}
	return j.project.Worktrees.Restore(ctx, task.DisplayID, worktree.Checkpoint{ID: row.ID, Ref: row.Ref, Folder: row.Folder, Branch: row.BranchName})
}

// vacate stops the agent, saves the worktree and removes it. Unless told to discard,
// it removes nothing that it could not save.
func (j job) vacate(ctx context.Context, reason string) error {
	if err := j.suspend(ctx); err != nil {
		return setback{err}
	}
	task, err := j.task(ctx)
	if err != nil {
		return err
	}
	if err := j.release(ctx, j.project, task); err != nil {
		return setback{err}
	}
	if task.BranchName == "" || j.project.WorksInPlace(task.WorktreePath) {
		return nil
	}
	if err := j.save(ctx, task, reason); err != nil && (!j.effect.Discard || ctx.Err() != nil) {
		return setback{fmt.Errorf("the work could not be saved, so nothing was removed: %w\nCorrect that and try again, or give up the unsaved work with --discard", err)}
	}
	if err := j.project.Worktrees.Remove(ctx, task.DisplayID); err != nil && (!j.effect.Discard || ctx.Err() != nil) {
		return setback{fmt.Errorf("remove the worktree: %w", err)}
	}
	return nil
}

func (j job) save(ctx context.Context, task db.Task, reason string) error {
	if exists, err := j.project.Worktrees.Exists(ctx, task.DisplayID); err != nil || !exists {
		return err
	}
	j.show(ctx, "Saving work")
	checkpoint, err := j.project.Worktrees.Save(ctx, task.DisplayID, reason)
	if err != nil {
		return err
	}
	return j.project.Write(ctx, func(tx *board.Tx) error {
		err := tx.InsertCheckpoint(ctx, db.InsertCheckpointParams{
			ID: checkpoint.ID, TaskID: task.ID, Ref: checkpoint.Ref, Folder: checkpoint.Folder,
			BranchName: checkpoint.Branch, Reason: reason, CreatedAt: store.Now(),
		})
		if err != nil {
			return err
		}
		return tx.EditTask(ctx, task.ID, func(task *db.Task) {
			// The agent may have switched branches.
			task.BranchName = cmp.Or(checkpoint.Branch, task.BranchName)
			task.RestoreCheckpointID, task.Progress = checkpoint.ID, "Removing worktree"
		})
	})
}
