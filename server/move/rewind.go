package move

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/git"
	db "github.com/kango/kango/server/store/project"
	"github.com/kango/kango/server/worktree"
)

// Rewind makes a task's worktree as one of its checkpoints has it.
func (e *Engine) Rewind(ctx context.Context, project *board.Project, request *pb.RewindRequest) (string, error) {
	return e.place(ctx, project, order{
		kind: db.EffectRewind, task: request.GetTask(), requestID: request.GetRequestId(), wait: true,
		commit: func(_ *board.Tx, task db.Task, effect *db.InsertEffectParams) (bool, error) {
			row, err := project.Checkpoint(ctx, task, request.GetCheckpoint())
			if err == nil && row.InPlace {
				err = fault.Refused("checkpoint %d is of the project's own folder, which Kango does not rewrite; use git on its ref", row.Number)
			}
			effect.Argument = row.ID
			return true, cmp.Or(err, requireWorktree(project, task))
		},
	})
}

func requireWorktree(project *board.Project, task db.Task) error {
	if project.WorksInPlace(task.WorktreePath) {
		return fault.Refused("task %d works in the project's own folder, which Kango does not rewrite; use git there", task.DisplayID)
	}
	return requireCheckout(task)
}

func requireCalm(project *board.Project, task db.Task) error {
	if state := project.Card(task.ID).GetSession().GetState(); boards.Live(state) && state != pb.AgentState_AGENT_STATE_IDLE {
		return fault.Refused("the agent of task %d is in the middle of a turn; wait for it, or pause it", task.DisplayID)
	}
	return requireWorktree(project, task)
}

// UpdateFromBase merges the newest base into a task's branch.
func (e *Engine) UpdateFromBase(ctx context.Context, project *board.Project, request *pb.UpdateFromBaseRequest) (string, error) {
	return e.place(ctx, project, order{
		kind: db.EffectUpdate, task: request.GetTask(), requestID: request.GetRequestId(), wait: true,
		commit: func(_ *board.Tx, task db.Task, _ *db.InsertEffectParams) (bool, error) {
			return true, requireCalm(project, task)
		},
	})
}

// SwitchBranch puts a task on another branch. One that has not begun only gets the name.
func (e *Engine) SwitchBranch(ctx context.Context, project *board.Project, request *pb.SwitchBranchRequest) (string, error) {
	branch := strings.TrimSpace(request.GetBranch())
	if err := project.Repo().CheckBranchName(ctx, branch); err != nil {
		return "", err
	}
	taken := project.Worktrees.CheckFree(ctx, branch)
	return e.place(ctx, project, order{
		kind: db.EffectSwitch, task: request.GetTask(), requestID: request.GetRequestId(), wait: true,
		commit: func(tx *board.Tx, task db.Task, effect *db.InsertEffectParams) (bool, error) {
			effect.Argument = branch
			if task.WorktreePath == "" && task.RestoreCheckpointID == "" && task.Progress == "" {
				return false, cmp.Or(taken, tx.EditTask(ctx, task.ID, func(task *db.Task) { task.BranchName = branch }))
			}
			return true, cmp.Or(taken, requireCalm(project, task))
		},
	})
}

// saveForUndo makes the checkpoint that an undo of this effect returns to.
// The effect may name a branch that it is going to move.
func (j job) saveForUndo(ctx context.Context, task db.Task, reason, moves string) (memento, error) {
	if task.WorktreePath == "" {
		return memento{}, fault.Refused("task %d has no worktree now", task.DisplayID)
	}
	if _, provided, err := j.provide(ctx, task, func(*db.Task) {}); !provided {
		return memento{}, cmp.Or(err, fault.Refused("the task was moved meanwhile"))
	}
	return j.remember(ctx, func(was *memento) (err error) {
		was.Paused = task.Paused
		if current, _ := j.project.Repo().At(task.WorktreePath).CurrentBranch(ctx); moves != "" && moves != current {
			if was.RewoundTip, err = j.project.Repo().Tip(ctx, moves); err != nil {
				return err
			}
			was.Rewound = moves
		}
		if was.CheckpointID, err = j.save(ctx, task, worktree.BeforeChange, reason); err != nil {
			return fmt.Errorf("the work could not be saved, so nothing was changed: %w", err)
		}
		return nil
	})
}

func (j job) rewind(ctx context.Context, task db.Task) error {
	target, err := j.project.Read.GetCheckpoint(ctx, j.effect.Argument)
	if err != nil {
		return fmt.Errorf("find the checkpoint: %w", err)
	}
	state := j.project.Card(task.ID).GetSession().GetState()
	busy := boards.Live(state) && state != pb.AgentState_AGENT_STATE_IDLE
	if busy {
		if err := j.pause(ctx); err != nil {
			return err
		}
	}
	was, err := j.saveForUndo(ctx, task, fmt.Sprint("Before a rewind to ", target.Number), target.BranchName)
	if err != nil {
		return err
	}
	j.show(ctx, "Rewinding")
	if err := j.project.Worktrees.Rewind(ctx, task.DisplayID, worktree.Checkpoint{Name: was.CheckpointID}, board.Saved(target)); err != nil {
		return fmt.Errorf("rewind: %w\n`kango task undo %d` puts the files back as they were", err, task.DisplayID)
	}
	before, err := j.undone(ctx)
	if before.RewoundTip != "" && j.project.Worktrees.CheckFreeFor(ctx, before.Rewound, task.WorktreePath) == nil {
		err = j.project.Worktrees.ResetBranch(ctx, task.DisplayID, before.Rewound, before.RewoundTip)
	}
	resume := j.effect.Undoes != 0 && !before.Paused && (busy || task.Paused)
	err = cmp.Or(err, j.edit(ctx, func(stored *db.Task) {
		stored.RestoreCheckpointID, stored.BranchName = target.ID, cmp.Or(target.BranchName, stored.BranchName)
		stored.Paused = stored.Paused && !resume
		task = *stored
	}))
	if err != nil || !resume || !j.project.ColumnFor(task.SwimlaneID, task.ProfileID).GetAutoSpawn() {
		return err
	}
	return j.start(ctx, task)
}

func (j job) updateFromBase(ctx context.Context, task db.Task) error {
	tree := j.project.Repo().At(j.project.Worktrees.Path(task.DisplayID))
	refs, err := tree.Refs(ctx)
	if err == nil {
		if err := refs.Fetch(ctx); err != nil {
			slog.Warn("a task is updated from what was last fetched", "task", task.DisplayID, "error", err)
		}
	}
	_, base, err := j.project.FindBase(ctx, board.BaseOf(task))
	if err != nil {
		return err
	}
	if merging, _ := tree.Commit(ctx, "MERGE_HEAD"); merging != "" {
		return fault.Refused("a merge is in progress in the worktree; finish it, or run `git merge --abort` there")
	}
	if branch, err := tree.CurrentBranch(ctx); err == nil && branch == "" {
		return fault.Refused("the worktree is on no branch; finish any rebase there, or name one with `kango task switch %d BRANCH`", task.DisplayID)
	}
	if _, err := j.saveForUndo(ctx, task, "Before an update from "+base.Branch, ""); err != nil {
		return err
	}
	// Neither the user's stash nor an editor may get involved, whatever their settings say.
	mergeErr := tree.AsUser(ctx).Run(ctx, "merge", "--ff", "--no-edit", "--no-autostash", "--no-overwrite-ignore", "--message", "Merge "+base.Branch, base.Commit)
	if mergeErr == nil {
		return cmp.Or(followSubmodules(ctx, tree), j.saveResult(ctx, "After an update from "+base.Branch))
	}
	conflicts, _ := tree.Records(ctx, "diff-files", "-z", "--name-only", "--diff-filter=U")
	if merging, _ := tree.Commit(ctx, "MERGE_HEAD"); merging != "" {
		if err := tree.Run(ctx, "merge", "--abort"); err != nil {
			return errors.Join(mergeErr, err)
		}
	}
	if len(conflicts) > 0 {
		return fault.Refused("%s conflicts with the task in %s, so nothing was changed; ask the agent to merge it", base.Branch, strings.Join(slices.Compact(conflicts), ", "))
	}
	return fault.Refused("nothing was changed: %w", mergeErr)
}

// followSubmodules brings submodules to the commits that a merge has recorded, and keeps their own commits.
func followSubmodules(ctx context.Context, tree git.Repo) error {
	if err := tree.AsUser(ctx).Run(ctx, "submodule", "update", "--init", "--recursive", "--merge"); err != nil {
		return fault.Refused("the base is merged, but a submodule did not follow; run `git submodule update` in the worktree: %w", err)
	}
	return nil
}

func (j job) switchBranch(ctx context.Context, task db.Task) error {
	branch := j.effect.Argument
	task.BranchName, task.OwnBranch = branch, ""
	refs, _, err := j.findBranches(ctx, task)
	if err != nil {
		return err
	}
	if task, err = j.task(ctx); err != nil {
		return err
	}
	if _, err := j.saveForUndo(ctx, task, "Before a switch to "+branch, ""); err != nil {
		return err
	}
	args := []string{"switch", "--no-overwrite-ignore", "--no-guess", branch}
	if refs.Local(branch) == "" {
		args = []string{"switch", "--no-overwrite-ignore", "--no-track", "--create", branch, cmp.Or(refs.Newest(ctx, branch), "HEAD")}
	}
	if err := j.project.Repo().At(task.WorktreePath).Run(ctx, args...); err != nil {
		return fault.Refused("%w", err)
	}
	return j.saveResult(ctx, "After a switch to "+branch)
}

// saveResult makes the checkpoint that the next turn is compared with.
func (j job) saveResult(ctx context.Context, reason string) error {
	task, err := j.task(ctx)
	if err == nil {
		_, err = j.save(ctx, task, worktree.BeforeChange, reason)
	}
	return err
}
