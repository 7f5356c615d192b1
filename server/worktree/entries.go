package worktree

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/kango/kango/server/git"
)

// entryPrefix starts the name of each entry that Kango has git make for a worktree.
const entryPrefix = "kango-"

// linkedState is gitDir for a linked worktree, without a run of git.
func linkedState(tree git.Repo) (string, error) {
	link, err := tree.Machine.ReadFile(filepath.Join(tree.Dir, ".git"))
	state := strings.TrimRight(strings.TrimPrefix(string(link), "gitdir: "), "\r\n")
	if !filepath.IsAbs(state) {
		state = filepath.Join(tree.Dir, state)
	}
	return state, err
}

// mendEntries finishes for a git that died with the last server, while it moved or removed a worktree.
// Git does not list a half-removed entry, but its name stays taken, and a restored submodule needs that.
func (s *Set) mendEntries() error {
	read := func(state, name string) string {
		text, _ := s.files().ReadFile(filepath.Join(state, name))
		return strings.TrimSpace(string(text))
	}
	folders, err := s.files().List(s.folders.Worktrees)
	if len(folders) == 0 {
		return err
	}
	inUse := map[string]bool{}
	for _, folder := range folders {
		tree := s.Repo().At(filepath.Join(s.folders.Worktrees, folder))
		if state, linkErr := linkedState(tree); linkErr == nil {
			if inUse[filepath.Base(state)] = true; read(state, "locked") == unfinished {
				err = cmp.Or(err, s.files().WriteFile(filepath.Join(state, "gitdir"), []byte(tree.Dir+"/.git\n")))
			}
		}
	}
	entries, findErr := s.Repo().Output(s.life, "rev-parse", "--path-format=absolute", "--git-path", "worktrees")
	if findErr != nil {
		return findErr
	}
	names, listErr := s.files().List(entries)
	for _, name := range names {
		if state := filepath.Join(entries, name); strings.HasPrefix(name, entryPrefix) && !inUse[name] && read(state, "gitdir") == "" {
			err = cmp.Or(err, s.files().RemoveAll(state))
		}
	}
	return cmp.Or(err, listErr)
}
