package worktree

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
)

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
	files, err := survey(ctx, checkout)
	heads, headsErr := index.heads(ctx)
	if err := cmp.Or(err, headsErr); err != nil {
		return "", "", err
	}
	_, tree, err = index.trees(ctx, files)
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
