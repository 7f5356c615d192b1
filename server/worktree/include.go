package worktree

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/machine"
)

// includeFile lists, in the form of .gitignore, the ignored files that each worktree needs.
const includeFile = ".worktreeinclude"

// Include copies untracked files from the main checkout into a worktree that lacks them:
// those that match a pathspec, and the ignored ones that .worktreeinclude names.
func (s *Set) Include(ctx context.Context, tree git.Repo, pathspecs []string) error {
	repo := s.Repo()
	var paths []string
	var err error
	if pathspecs = slices.DeleteFunc(slices.Clone(pathspecs), func(p string) bool { return strings.TrimSpace(p) == "" }); len(pathspecs) > 0 {
		if paths, err = repo.Records(ctx, append([]string{"ls-files", "-z", "--others", "--"}, pathspecs...)...); err != nil {
			return fmt.Errorf("git.copyFiles: %w", err)
		}
	}
	if machine.Exists(s.files(), filepath.Join(repo.Dir, includeFile)) {
		named, err := repo.Records(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-from="+includeFile)
		if err != nil {
			return fmt.Errorf("%s: %w", includeFile, err)
		}
		// It exits with 1 if none is ignored.
		ignored, _ := repo.WithInput(named).Records(ctx, "check-ignore", "-z", "--stdin")
		paths = append(paths, ignored...)
	}
	for _, path := range paths {
		if target := filepath.Join(tree.Dir, path); !machine.Exists(s.files(), target) && !s.behindLink(tree.Dir, path) {
			if err := s.files().Copy(filepath.Join(repo.Dir, path), target); err != nil {
				return fmt.Errorf("copy %s: %w", path, err)
			}
		}
	}
	return nil
}

// behindLink reports whether a branch has put a symbolic link on the way to a path, which could lead anywhere.
func (s *Set) behindLink(root, path string) bool {
	for dir := filepath.Dir(filepath.Clean(path)); dir != "."; dir = filepath.Dir(dir) {
		if info, err := s.files().Lstat(filepath.Join(root, dir)); err == nil && !info.IsDir() {
			return true
		}
	}
	return false
}

// LinkNodeModules gives a worktree the main checkout's packages as hard links. A symbolic
// link would not match the usual ignore rule, and would let an install change the user's own.
func (s *Set) LinkNodeModules(tree git.Repo) error {
	from, to := filepath.Join(s.Repo().Dir, "node_modules"), filepath.Join(tree.Dir, "node_modules")
	if machine.Exists(s.files(), to) {
		return nil
	}
	return s.files().Link(from, to)
}
