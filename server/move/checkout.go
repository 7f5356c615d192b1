package move

import (
	"cmp"
	"context"
	"fmt"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/git"
	db "github.com/kango/kango/server/store/project"
	"github.com/kango/kango/server/worktree"
)

const conflictNotice = "The branch moved while the task had no worktree, and the uncommitted work conflicts with it. " +
	"Both versions are in the files, between conflict markers."

// provide makes sure that the task has a place to work, with any shelved work in it, and
// stores that together with an edit. It provides nothing if a later request has cancelled it.
func (j job) provide(ctx context.Context, task db.Task, edit func(*db.Task)) (stored db.Task, provided bool, err error) {
	checkout, done := j.interruptible(ctx, task.ID)
	defer done()
	if cancelled, err := j.cancelled(ctx); cancelled || err != nil {
		return task, false, err
	}
	path, conflicts, err := j.checkOut(checkout, task)
	if err != nil && checkout.Err() != nil {
		return task, false, ctx.Err()
	} else if err != nil {
		return task, false, setback{err}
	}
	err = j.edit(ctx, func(task *db.Task) {
		if task.WorktreePath = path; conflicts {
			task.Error = conflictNotice
		}
		edit(task)
		stored = *task
	})
	return stored, err == nil && checkout.Err() == nil, err
}

func (j job) checkOut(ctx context.Context, task db.Task) (path string, conflicts bool, err error) {
	config, err := j.project.Settings()
	if err != nil {
		return "", false, err
	}
	begun := task.WorktreePath != "" || task.RestoreCheckpointID != ""
	if j.project.WorksInPlace(task.WorktreePath) || !begun && (!task.UseWorktree || !config.Git.WorktreesEnabled) {
		return j.project.Repo().Dir, false, j.switchInPlace(ctx, task)
	}
	worktrees := j.project.Worktrees
	setUp := func(tree git.Repo) error { return j.setUp(ctx, tree, config.Git) }
	exists, err := worktrees.Exists(ctx, task.DisplayID)
	switch {
	case err != nil:
		return "", false, fmt.Errorf("open the repository: %w", err)
	case exists:
	case task.RestoreCheckpointID != "":
		if conflicts, err = j.restore(ctx, task, setUp); err != nil {
			return "", false, fmt.Errorf("restore the worktree: %w", err)
		}
	default:
		if err := j.create(ctx, task, setUp); err != nil {
			return "", false, fmt.Errorf("create the worktree: %w", err)
		}
	}
	return worktrees.Path(task.DisplayID), conflicts, nil
}

// findBranches resolves a task's base. It fetches first if the task names a branch that is not known here.
func (j job) findBranches(ctx context.Context, task db.Task) (git.Refs, git.Base, error) {
	refs, base, err := j.project.FindBase(ctx, task.BaseBranch)
	unknown := task.BranchName != task.OwnBranch && !refs.Has(task.BranchName)
	if refs.Remote != "" && (err != nil || unknown) {
		j.show(ctx, "Fetching")
		fetching, cancel := context.WithTimeout(ctx, startFetchTimeout)
		defer cancel()
		if refs.Fetch(fetching) == nil {
			refs, base, err = j.project.FindBase(ctx, task.BaseBranch)
		}
	}
	if err == nil && task.BranchName != "" {
		err = checkRoom(refs, task.BranchName)
	}
	return refs, base, err
}

func checkRoom(refs git.Refs, branch string) error {
	if other := refs.InTheWay(branch); other != "" {
		return fault.Refused("git cannot have a branch %s beside the branch %s; choose another name with `kango task switch`", branch, other)
	}
	return nil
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
	refs, base, err := j.findBranches(ctx, task)
	if err != nil {
		return err
	}
	return repo.Switch(ctx, branch, cmp.Or(refs.Newest(ctx, branch), base.Commit))
}

func (j job) create(ctx context.Context, task db.Task, setUp func(git.Repo) error) error {
	refs, base, err := j.findBranches(ctx, task)
	if err != nil {
		return err
	}
	if task.BranchName == "" {
		task.BranchName = worktree.NameBranch(refs, task.Title, task.DisplayID)
		task.OwnBranch = task.BranchName
	}
	// The name is stored before the branch is made, so that a retry does not make a second.
	err = j.edit(ctx, func(stored *db.Task) {
		stored.BranchName, stored.OwnBranch, stored.Progress = task.BranchName, task.OwnBranch, "Creating worktree"
		stored.ResolvedBaseBranch = base.Branch
	})
	if err != nil {
		return err
	}
	local := refs.Local(task.BranchName)
	return j.project.Worktrees.Create(ctx, worktree.Plan{
		Number: task.DisplayID, Branch: task.BranchName, Exists: local != "", SetUp: setUp,
		// A branch that the user named may so far exist only on the remote.
		Commit: cmp.Or(local, refs.Newest(ctx, task.BranchName), base.Commit),
	})
}

func (j job) restore(ctx context.Context, task db.Task, setUp func(git.Repo) error) (conflicts bool, err error) {
	j.show(ctx, "Restoring work")
	row, err := j.project.Read.GetCheckpoint(ctx, task.RestoreCheckpointID)
	if err != nil {
		return false, err
	}
	return j.project.Worktrees.Restore(ctx, task.DisplayID, board.Saved(row), setUp)
}

// vacate stops the agent, saves the worktree and removes it. Unless told to discard, it removes
// nothing that it could not save. It returns how the task was, which it has stored for an undo.
func (j job) vacate(ctx context.Context, reason string) (was memento, err error) {
	if err := j.suspend(ctx); err != nil {
		return was, setback{err}
	}
	task, err := j.task(ctx)
	if err != nil {
		return was, err
	}
	if err := j.release(ctx, j.project, task); err != nil {
		return was, setback{err}
	}
	if task.BranchName != "" && !j.project.WorksInPlace(task.WorktreePath) {
		mayLose := func(err error) bool { return err == nil || j.effect.Discard && ctx.Err() == nil }
		if _, err := j.save(ctx, task, worktree.BeforeRemoval, reason); !mayLose(err) {
			return was, setback{fmt.Errorf("the work could not be saved, so nothing was removed: %w\nCorrect that and try again, or give up the unsaved work with --discard", err)}
		}
		if err := j.project.Worktrees.Remove(ctx, task.DisplayID); !mayLose(err) {
			return was, setback{fmt.Errorf("remove the worktree: %w", err)}
		}
	}
	return j.remember(ctx, func(was *memento) error {
		task, err := j.task(ctx)
		if *was = mementoOf(task); task.OwnBranch != "" {
			// If it cannot be read, the branch stays.
			was.BranchTip, _ = j.project.Repo().Tip(ctx, task.OwnBranch)
		}
		return err
	})
}
