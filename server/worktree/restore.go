package worktree

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/machine"
)

// savedState returns the folder of a checkpoint's git state, and the commit that its HEAD was at.
func (s *Set) savedState(ctx context.Context, c Checkpoint) (state, head string, err error) {
	if head, err = s.Repo().Commit(ctx, s.Ref(c)+"^"); err == nil && head == "" {
		err = fault.Refused("the saved work %s is no longer in the repository; its changed files are in %s", s.Ref(c), s.Folder(c))
	}
	return StateIn(s.files(), s.Folder(c)), head, err
}

// Restore makes a task's worktree as a checkpoint holds it. If the branch has moved since, the
// uncommitted work is merged onto its new commit, and Restore reports whether that left conflicts.
func (s *Set) Restore(ctx context.Context, number int64, c Checkpoint, setUp func(git.Repo) error) (conflicts bool, err error) {
	state, head, err := s.savedState(ctx, c)
	if err != nil {
		return false, err
	}
	plan := Plan{Number: number, Branch: c.Branch, Commit: head, SetUp: setUp}
	if c.Branch != "" {
		tip, err := s.Repo().Tip(ctx, c.Branch)
		if err != nil {
			return false, err
		}
		plan.Commit, plan.Exists = cmp.Or(tip, head), tip != ""
	}
	if err := s.makeWay(ctx, plan); err != nil {
		return false, err
	}
	// Submodules find their git state by the name of the worktree's entry, so it gets its old name.
	source, err := s.stage(ctx, filepath.Base(cmp.Or(state, entryPrefix+newName())), plan.Commit)
	if err != nil {
		return false, err
	}
	err = s.build(ctx, plan, source, func(tree git.Repo) (err error) {
		if err := attach(ctx, tree, plan); err != nil {
			return err
		}
		if plan.Commit == head {
			return s.restoreExactly(ctx, tree, c, state, "")
		}
		conflicts, err = s.restoreOnto(ctx, tree, c, state)
		return err
	})
	return conflicts, err
}

// Rewind makes a task's worktree as it was at a checkpoint. It deletes only files that the
// checkpoint now holds, which the caller has just made, so it leaves dependency folders and
// newer ignored files alone.
func (s *Set) Rewind(ctx context.Context, number int64, now, to Checkpoint) error {
	state, head, err := s.savedState(ctx, to)
	if err != nil {
		return err
	}
	tree := s.checkout(number, false)
	files, err := survey(ctx, tree, true)
	if err != nil {
		return err
	}
	if to.Branch != "" {
		if err := s.CheckFreeFor(ctx, to.Branch, tree.Dir); err != nil {
			return err
		}
		if err := s.ResetBranch(ctx, number, to.Branch, head); err != nil {
			return err
		}
	}
	if err := attach(ctx, tree, Plan{Branch: to.Branch, Commit: head, Exists: true}); err != nil {
		return err
	}
	// Merged into a newer repository, an older one would be neither.
	for _, path := range files.extra {
		repository := filepath.Join(extraFolder, strings.TrimSuffix(path, "/.git"), ".git")
		holds := func(c Checkpoint) bool { return machine.Exists(s.files(), filepath.Join(s.Folder(c), repository)) }
		if holds(to) && holds(now) && !behindLink(tree, path) {
			if err := s.files().RemoveAll(filepath.Join(tree.Dir, path)); err != nil {
				return err
			}
		}
	}
	return s.restoreExactly(ctx, tree, to, state, s.Ref(now))
}

// clearModules deletes the git state of each submodule that a saved one is about to replace.
func (s *Set) clearModules(saved, present string) error {
	if machine.Exists(s.files(), filepath.Join(saved, "HEAD")) {
		return s.files().RemoveAll(present)
	}
	names, err := s.files().List(saved)
	for _, name := range names {
		err = cmp.Or(err, s.clearModules(filepath.Join(saved, name), filepath.Join(present, name)))
	}
	return err
}

// restoreExactly takes a worktree whose HEAD is in place, and whose files are those of a commit or none.
func (s *Set) restoreExactly(ctx context.Context, tree git.Repo, c Checkpoint, state, from string) error {
	// The git state goes first, because it says which files a sparse checkout has.
	if err := s.replaceState(ctx, tree, c, state); err != nil {
		return err
	}
	index, err := s.newScratch(tree, filepath.Join(s.folders.Trash, "none"))
	defer index.close()
	if from != "" && err == nil {
		// Knowing which files are unchanged keeps their times, and spares builds.
		err = index.Run(ctx, "read-tree", from)
		_, _ = index.Test(ctx, "update-index", "-q", "--refresh")
	}
	if err == nil {
		err = checkOut(ctx, index.Repo, s.Ref(c))
	}
	for _, part := range []string{changedFolder, extraFolder} {
		if err == nil {
			err = s.files().Copy(filepath.Join(s.Folder(c), part), tree.Dir)
		}
	}
	if err != nil {
		return err
	}
	// An entry from `git add -N` points at the empty file, which no commit may have kept.
	if err := tree.Run(ctx, "hash-object", "-w", "--stdin"); err != nil {
		return err
	}
	// The saved index describes the old files. Until it is refreshed, every status reads them all.
	_, _ = tree.Test(ctx, "update-index", "-q", "--unmerged", "--refresh")
	return nil
}

// replaceState swaps a worktree's index, and any merge or rebase in progress, for the saved ones.
func (s *Set) replaceState(ctx context.Context, tree git.Repo, c Checkpoint, saved string) error {
	state, err := gitDir(ctx, tree)
	if err != nil {
		return err
	}
	if saved == "" {
		return tree.Run(ctx, "read-tree", s.Ref(c)+"^2")
	}
	present, err := s.stateFiles(state)
	for _, name := range present {
		if !slices.Contains([]string{"HEAD", "modules", "refs", "reftable"}, name) {
			err = cmp.Or(err, s.files().RemoveAll(filepath.Join(state, name)))
		}
	}
	err = cmp.Or(err, s.clearModules(filepath.Join(saved, "modules"), filepath.Join(state, "modules")))
	// HEAD is in place already, and git would not know the worktree while it was being replaced.
	names, listErr := s.files().List(saved)
	for _, name := range names {
		if name != "HEAD" {
			err = cmp.Or(err, s.files().Copy(filepath.Join(saved, name), filepath.Join(state, name)))
		}
	}
	return cmp.Or(err, listErr)
}

func (s *Set) restoreOnto(ctx context.Context, tree git.Repo, c Checkpoint, saved string) (conflicts bool, err error) {
	if err := checkOut(ctx, tree, "HEAD"); err != nil {
		return false, err
	}
	if applyErr := tree.AsKango().Run(ctx, "stash", "apply", s.Ref(c)); applyErr != nil {
		if unmerged, _ := tree.Output(ctx, "ls-files", "--unmerged"); unmerged == "" {
			return false, applyErr
		}
		conflicts = true
	}
	state, err := gitDir(ctx, tree)
	if err == nil && saved != "" {
		err = s.files().Copy(filepath.Join(saved, "modules"), filepath.Join(state, "modules"))
	}
	return conflicts, cmp.Or(err, s.copyUntouched(ctx, tree, c), s.files().Copy(filepath.Join(s.Folder(c), extraFolder), tree.Dir))
}

// copyUntouched brings back the exact bytes of the changed files, but not of those that the branch has changed too.
func (s *Set) copyUntouched(ctx context.Context, tree git.Repo, c Checkpoint) error {
	untouched := filepath.Join(s.folders.Trash, newName())
	defer s.delete(untouched)
	touched, err := tree.Records(ctx, "diff-tree", "-r", "-z", "--name-only", s.Ref(c)+"^", "HEAD")
	err = cmp.Or(err, s.files().Link(filepath.Join(s.Folder(c), changedFolder), untouched))
	for _, path := range touched {
		if !behindLink(tree.At(untouched), path) {
			err = cmp.Or(err, s.files().RemoveAll(filepath.Join(untouched, path)))
		}
	}
	if err != nil {
		return err
	}
	return s.files().Copy(untouched, tree.Dir)
}
