// Package worktree creates, saves, removes and restores the checkouts of tasks.
//
// Each operation can be run again after a crash at any point. A worktree is locked in git
// until it is complete, and is moved aside in one step before it is deleted, so a
// half-made or half-deleted one is never taken for someone's work.
package worktree

import (
	"context"
	"crypto/rand"
	"log/slog"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/machine"
)

// unfinished is the reason on the lock of a worktree that no task has been given yet.
const unfinished = "Kango is preparing this worktree"

// Set is the worktrees that Kango keeps for one repository.
type Set struct {
	repo    atomic.Pointer[git.Repo]
	folders Folders
	spare   spare
	// claims has the path of each worktree that is being made, by its branch, which git does not yet see it on.
	claims sync.Map

	// life ends at Close, and with it the work in the background.
	life       context.Context
	end        context.CancelFunc
	background sync.WaitGroup

	// mu is held while git reads or changes its list of worktrees,
	// because it fails on an entry that another git is still writing.
	mu sync.Mutex
}

// Folders says where a Set keeps things. All are on one file system, and free of symbolic links.
type Folders struct {
	// Worktrees holds one folder for each task.
	Worktrees string
	// Saved holds what checkpoints keep outside git.
	Saved string
	// Trash holds worktrees that are being deleted.
	Trash string
}

// Open returns the set for a repository, and clears away what a crash left unfinished.
func Open(repo git.Repo, folders Folders) *Set {
	s := &Set{folders: folders}
	s.life, s.end = context.WithCancel(context.Background())
	s.repo.Store(&repo)
	trashed, _ := repo.Machine.List(folders.Trash)
	for _, name := range trashed {
		s.background.Go(func() { s.delete(filepath.Join(folders.Trash, name)) })
	}
	if err := s.mendEntries(); err != nil {
		slog.Warn("git's list of worktrees was not checked", "repository", repo.Dir, "error", err)
	}
	s.adoptSpare()
	return s
}

// Repo returns the repository's main checkout.
func (s *Set) Repo() git.Repo { return *s.repo.Load() }

func (s *Set) files() machine.Machine { return s.Repo().Machine }

// Relocate ties the worktrees of some tasks to the place that their repository has moved to.
func (s *Set) Relocate(ctx context.Context, dir string, numbers []int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	moved := s.Repo().At(dir)
	known, err := moved.Worktrees(ctx)
	if err != nil {
		return err
	}
	for _, number := range numbers {
		if !slices.ContainsFunc(known, func(w git.Worktree) bool { return w.Path == s.Path(number) }) {
			return fault.Refused("%s does not know the worktree of task %d, so it is another clone; move the project's own folder there", dir, number)
		}
	}
	if err := moved.Run(ctx, "worktree", "repair"); err != nil {
		return err
	}
	s.repo.Store(&moved)
	return nil
}

// Close stops making a spare, and waits until removed worktrees are deleted.
func (s *Set) Close() {
	s.end()
	s.background.Wait()
}

// Path is where a task's worktree is. It never changes, because agents key conversations by it.
func (s *Set) Path(number int64) string {
	return filepath.Join(s.folders.Worktrees, strconv.FormatInt(number, 10))
}

// NumberAt returns the task whose worktree would hold a path, or 0.
func (s *Set) NumberAt(path string) int64 {
	rest, _ := strings.CutPrefix(path, s.folders.Worktrees+"/")
	folder, _, _ := strings.Cut(rest, "/")
	number, _ := strconv.ParseInt(folder, 10, 64)
	return number
}

// Holds reports whether a path is inside the folder of the set's worktrees.
func (s *Set) Holds(path string) bool { return strings.HasPrefix(path+"/", s.folders.Worktrees+"/") }

// List returns every checkout of the repository, the user's own too, but not those that are being prepared.
func (s *Set) List(ctx context.Context) ([]git.Worktree, error) {
	worktrees, err := s.list(ctx)
	return slices.DeleteFunc(worktrees, func(w git.Worktree) bool { return w.LockReason == unfinished || w.Bare }), err
}

func (s *Set) list(ctx context.Context) ([]git.Worktree, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Repo().Worktrees(ctx)
}

func (s *Set) change(ctx context.Context, args ...string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	// These are quick, and one that is cut short leaves an entry that git cannot use or remove.
	return s.Repo().Run(context.WithoutCancel(ctx), args...)
}

// site is what there is at a path.
type site struct {
	git.Worktree
	// listed says that git knows a worktree there, and linked that the folder leads back to git.
	listed, linked bool
}

func (s site) usable() bool { return s.listed && s.linked && s.LockReason != unfinished }

func (s *Set) inspect(ctx context.Context, path string) (site, error) {
	worktrees, err := s.list(ctx)
	if err != nil {
		return site{}, err
	}
	found := site{Worktree: git.Worktree{Path: path}}
	if info, err := s.files().Lstat(filepath.Join(path, ".git")); err == nil {
		found.linked = info.Mode().IsRegular()
	}
	if at := slices.IndexFunc(worktrees, func(w git.Worktree) bool { return w.Path == path }); at > 0 {
		found.Worktree, found.listed = worktrees[at], true
	}
	return found, nil
}

// Exists reports whether a task has a complete worktree.
func (s *Set) Exists(ctx context.Context, number int64) (bool, error) {
	if !machine.Exists(s.files(), s.Path(number)) {
		return false, nil
	}
	var opening errgroup.Group
	opening.Go(func() error { return s.Repo().At(s.Path(number)).Run(ctx, "rev-parse", "--git-dir") })
	found, err := s.inspect(ctx, s.Path(number))
	if opening.Wait() != nil && err == nil && found.listed && found.linked {
		// The repository was moved or copied, or the link was damaged by hand.
		err = s.change(ctx, "worktree", "repair")
	}
	return found.usable(), err
}

// CheckFree refuses a branch that some worktree has checked out.
func (s *Set) CheckFree(ctx context.Context, branch string) error {
	return s.CheckFreeFor(ctx, branch, "")
}

// CheckFreeFor is CheckFree on behalf of the worktree at a path, which may have the branch itself.
func (s *Set) CheckFreeFor(ctx context.Context, branch, path string) error {
	worktrees, err := s.list(ctx)
	if err != nil {
		return err
	}
	for _, worktree := range worktrees {
		if worktree.Path != path && (worktree.Branch == branch || s.rebases(ctx, worktree, branch)) {
			return errTaken(branch, worktree.Path)
		}
	}
	return nil
}

func errTaken(branch, path string) error {
	return fault.Refused("the branch %s is checked out in %s; switch that folder to another branch, or use another name", branch, path)
}

// rebases reports whether a worktree, which git lists as detached meanwhile, is rebasing a branch.
func (s *Set) rebases(ctx context.Context, w git.Worktree, branch string) bool {
	if w.Branch != "" || w.Bare || w.LockReason == unfinished {
		return false
	}
	tree := s.Repo().At(w.Path)
	state, err := gitDir(ctx, tree)
	return err == nil && rebaseState(tree, state, "head-name") == "refs/heads/"+branch
}

// keep points a private ref at a commit.
func (s *Set) keep(ctx context.Context, ref, commit string) error {
	return durable(s.Repo()).Run(ctx, "update-ref", ref, commit)
}

// durable makes git put what it writes on disk before it returns. It runs none of the user's
// hooks, which are not meant for Kango's private refs and scratch indexes.
func durable(repo git.Repo) git.Repo {
	return repo.WithConfig("core.fsync=committed,reference").WithConfig("core.fsyncMethod=batch").WithConfig("core.hooksPath=/dev/null")
}

func newName() string { return strings.ToLower(rand.Text()[:10]) }
