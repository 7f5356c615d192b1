package worktree

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/machine"
)

// Restore makes a task's worktree as a checkpoint holds it. If the branch has moved since, the
// uncommitted work is merged onto its new commit, and Restore reports whether that left conflicts.
func (s *Set) Restore(ctx context.Context, number int64, checkpoint Checkpoint) (conflicts bool, err error) {
	head, err := s.Repo().Commit(ctx, checkpoint.Ref+"^")
	if err != nil {
		return false, err
	}
	if head == "" {
		return false, fault.Refused("the saved work %s is no longer in the repository; its changed files are in %s", checkpoint.Ref, checkpoint.Folder)
	}
	err = s.build(ctx, number, checkpoint.Branch, head, func(tree git.Repo) error {
		tip, err := tree.Commit(ctx, "HEAD")
		if err != nil {
			return err
		}
		if tip == head {
			return restoreExactly(ctx, tree, checkpoint)
		}
		conflicts, err = restoreOnto(ctx, tree, checkpoint)
		return err
	})
	return conflicts, err
}

func restoreExactly(ctx context.Context, tree git.Repo, checkpoint Checkpoint) error {
	// The git state goes first, because it says which files a sparse checkout has.
	state, err := restoreGitState(ctx, tree, checkpoint, ".")
	if err != nil {
		return err
	}
	scratch := filepath.Join(state, "kango-index")
	if err := errors.Join(checkOut(ctx, tree.WithEnv("GIT_INDEX_FILE="+scratch), checkpoint.Ref), tree.Machine.RemoveAll(scratch)); err != nil {
		return err
	}
	for _, folder := range []string{changedFolder, extraFolder} {
		if err := copyBack(tree.Machine, filepath.Join(checkpoint.Folder, folder), tree.Dir); err != nil {
			return err
		}
	}
	// An entry from `git add -N` points at the empty file, which no commit may have kept.
	if err := tree.Run(ctx, "hash-object", "-w", "--stdin"); err != nil {
		return err
	}
	// The saved index describes the old files. Until it is refreshed, every status reads them all.
	_, err = tree.Test(ctx, "update-index", "-q", "--unmerged", "--refresh")
	return err
}

func restoreOnto(ctx context.Context, tree git.Repo, checkpoint Checkpoint) (conflicts bool, err error) {
	if err := checkOut(ctx, tree, "HEAD"); err != nil {
		return false, err
	}
	if applyErr := tree.WithEnv(saver...).Run(ctx, "stash", "apply", checkpoint.Ref); applyErr != nil {
		if unmerged, _ := tree.Output(ctx, "ls-files", "--unmerged"); unmerged == "" {
			return false, applyErr
		}
		conflicts = true
	}
	if _, err := restoreGitState(ctx, tree, checkpoint, "modules"); err != nil {
		return false, err
	}
	return conflicts, copyBack(tree.Machine, filepath.Join(checkpoint.Folder, extraFolder), tree.Dir)
}

// restoreGitState brings back one part of the worktree's git state, and returns where that state is.
func restoreGitState(ctx context.Context, tree git.Repo, checkpoint Checkpoint, part string) (string, error) {
	state, err := tree.Output(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return "", err
	}
	return state, copyBack(tree.Machine, filepath.Join(checkpoint.Folder, gitFolder, part), filepath.Join(state, part))
}

func copyBack(m machine.Machine, from, to string) error {
	if !machine.Exists(m, from) {
		return nil
	}
	return m.Copy(from, to)
}
