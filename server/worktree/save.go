package worktree

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/machine"
)

// The parts of a checkpoint's folder.
const (
	// changedFolder has the exact bytes of the files that the ref holds only as git's filters left them.
	changedFolder = "changed"
	// extraFolder has what the ref cannot hold.
	extraFolder = "extra"
	// gitFolder has the worktree's own git state, in a folder named as git named it:
	// index, HEAD, a rebase or merge, and submodule objects.
	gitFolder = "git"
)

// turnBudget bounds what a checkpoint at a turn's end keeps outside git.
var turnBudget = machine.Usage{Files: 2000, Bytes: 100 << 20}

// placeBound are the files of a worktree's git state that belong to one particular folder.
var placeBound = []string{"gitdir", "commondir", "locked", "index.lock", "HEAD.lock"}

// Checkpoint is what a checkout held at one moment.
type Checkpoint struct {
	// Name is unique in the set. The ref and the folder follow from it.
	Name string
	// Branch is the one that was checked out, or empty if HEAD was detached.
	Branch string
}

// Ref is a checkpoint's commit, shaped like a stash: the files, with HEAD and the index as parents.
func (s *Set) Ref(c Checkpoint) string {
	number, id, _ := strings.Cut(c.Name, "-")
	parsed, _ := strconv.ParseInt(number, 10, 64)
	return s.refs("saved", parsed) + id
}

// Folder holds the part of a checkpoint that git does not.
func (s *Set) Folder(c Checkpoint) string { return filepath.Join(s.folders.Saved, c.Name) }

// Occasion is why a checkpoint is made, which decides how much it keeps.
type Occasion int

// The occasions.
const (
	// AtTurnEnd keeps ignored files only within a budget, those nearest the top first.
	AtTurnEnd Occasion = iota
	// BeforeChange keeps everything.
	BeforeChange
	// BeforeRemoval keeps everything as hard links, so the worktree must not be written again.
	BeforeRemoval
)

// Request describes a checkpoint to be made.
type Request struct {
	Number   int64
	Occasion Occasion
	Reason   string
	// Earlier is a checkpoint to share unchanged files with, if there is one.
	Earlier Checkpoint
	// InPlace saves the project's own folder, and only what git can hold of it.
	InPlace bool
}

// Save records a task's checkout, and leaves it, its index, its branch and the stash as they are.
func (s *Set) Save(ctx context.Context, r Request) (checkpoint Checkpoint, err error) {
	checkpoint.Name = fmt.Sprintf("%d-%s", r.Number, newName())
	defer func() {
		if err != nil {
			_ = s.files().RemoveAll(s.Folder(checkpoint))
		}
	}()
	tree := s.checkout(r.Number, r.InPlace)
	state, err := gitDir(ctx, tree)
	if err != nil {
		return checkpoint, err
	}
	index, err := s.newScratch(tree, filepath.Join(state, "index"))
	if err != nil {
		return checkpoint, err
	}
	defer index.close()

	var files inventory
	var heads []string
	var looking, saving errgroup.Group
	looking.Go(func() (err error) { files, err = survey(ctx, tree); return err })
	looking.Go(func() (err error) { heads, err = index.heads(ctx); return err })
	looking.Go(func() (err error) { checkpoint.Branch, err = tree.CurrentBranch(ctx); return err })
	if err := looking.Wait(); err != nil {
		return checkpoint, err
	}
	if !r.InPlace {
		saving.Go(func() error { return s.saveOutsideGit(r, checkpoint, state, files) })
	}
	commit, err := index.commit(ctx, files, heads, r.Reason)
	if err := cmp.Or(saving.Wait(), err); err != nil {
		return checkpoint, err
	}
	return checkpoint, s.keep(ctx, s.Ref(checkpoint), commit)
}

func (s *Set) checkout(number int64, inPlace bool) git.Repo {
	if inPlace {
		return s.Repo()
	}
	return s.Repo().At(s.Path(number))
}

func (s *Set) saveOutsideGit(r Request, checkpoint Checkpoint, state string, files inventory) error {
	budget := turnBudget
	save := func(root string, paths []string, part string, optional bool) error {
		for _, path := range paths {
			from, to := filepath.Join(root, path), filepath.Join(s.Folder(checkpoint), part, path)
			if optional && r.Occasion == AtTurnEnd {
				size := s.files().Measure(from, &budget)
				if size.Exceeds(budget) {
					continue
				}
				budget = machine.Usage{Files: budget.Files - size.Files, Bytes: budget.Bytes - size.Bytes}
			}
			var err error
			if r.Occasion == BeforeRemoval {
				err = s.files().Link(from, to)
			} else {
				err = s.files().Snapshot(from, to, filepath.Join(s.Folder(r.Earlier), part, path))
			}
			if err != nil {
				return fmt.Errorf("save %s: %w", path, err)
			}
		}
		return nil
	}
	slices.SortStableFunc(files.extra, func(a, b string) int { return cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")) })
	stateFiles, err := s.stateFiles(state)
	stateFiles = slices.DeleteFunc(stateFiles, func(name string) bool { return name == "modules" })
	tree, statePart := s.Path(r.Number), filepath.Join(gitFolder, filepath.Base(state))
	return cmp.Or(err,
		save(state, stateFiles, statePart, false),
		save(tree, files.extra, extraFolder, true),
		// The ref has these too, so one that is over the budget loses only what a filter changes.
		save(tree, slices.Concat(files.overlooked, files.present), changedFolder, true),
		save(state, []string{"modules"}, statePart, true))
}

// stateFiles names the files of a worktree's git state that can go elsewhere.
func (s *Set) stateFiles(state string) ([]string, error) {
	names, err := s.files().List(state)
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(placeBound, name) }), err
}

// Drop deletes a checkpoint.
func (s *Set) Drop(ctx context.Context, c Checkpoint) error {
	return cmp.Or(durable(s.Repo()).Run(ctx, "update-ref", "-d", s.Ref(c)), s.files().RemoveAll(s.Folder(c)))
}
