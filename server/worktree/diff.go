package worktree

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/kango/kango/server/git"
)

// startFile, in a worktree's git state, names the commit that it was made at. Checkpoints carry it along.
const startFile = "kango-start"

func noteStart(tree git.Repo, commit string) error {
	state, err := linkedState(tree)
	if err != nil {
		return err
	}
	return tree.Machine.WriteFile(filepath.Join(state, startFile), []byte(commit))
}

// Start returns the commit that a checkpoint's worktree was made at, or "" if that is not known.
func (s *Set) Start(ctx context.Context, c Checkpoint) (string, error) {
	state, _, err := s.savedState(ctx, c)
	if err != nil || state == "" {
		return "", err
	}
	commit, _ := s.files().ReadFile(filepath.Join(state, startFile))
	return s.Repo().Commit(ctx, string(commit))
}

// Files returns the tree of a task's checkout as it is now, untracked files included, and its HEAD.
func (s *Set) Files(ctx context.Context, number int64, inPlace bool) (tree, head string, err error) {
	checkout := s.checkout(number, inPlace)
	state, err := gitDir(ctx, checkout)
	if err != nil {
		return "", "", err
	}
	index, err := s.newScratch(checkout, filepath.Join(state, "index"))
	if err != nil {
		return "", "", err
	}
	defer index.close()
	files, err := survey(ctx, checkout, false)
	heads, headsErr := index.heads(ctx, state)
	if err := cmp.Or(err, headsErr); err != nil {
		return "", "", err
	}
	if tree, err = index.stagedTree(ctx, files); err == nil {
		tree, err = index.filesTree(ctx, files, tree)
	}
	return tree, heads[0], err
}

// Diff returns the patch between two trees or commits, or only its statistics. Being
// plumbing, it is the same whatever the user's settings, and `git apply` takes it.
func (s *Set) Diff(ctx context.Context, from, to string, statistics bool) (string, error) {
	format := []string{"--patch", "--binary"}
	if statistics {
		format = []string{"--stat"}
	}
	args := slices.Concat([]string{"diff-tree", "-r", "--find-renames", "--no-color", "--no-ext-diff"}, format, []string{from, to})
	patch, err := s.Repo().WithConfig("core.quotePath=false").Output(ctx, args...)
	if patch != "" {
		patch += "\n"
	}
	return patch, err
}
