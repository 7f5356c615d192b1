// Package worktree creates, saves, removes and restores the checkouts of tasks.
//
// Each operation can be run again after a crash at any point. A worktree is locked in git
// until it is complete, and is moved aside in one step before it is deleted, so a
// half-made or half-deleted one is never taken for someone's work.
package worktree

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/machine"
)

// unfinished is the reason on the lock of a worktree that is still being made.
const unfinished = "Kango is setting up this worktree"

// Set is the worktrees that Kango keeps for one repository.
type Set struct {
	repo     atomic.Pointer[git.Repo]
	folders  Folders
	deleting sync.WaitGroup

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

// Open returns the set for a repository, after deleting what a crash left in the trash.
func Open(repo git.Repo, folders Folders) *Set {
	set := &Set{folders: folders}
	set.repo.Store(&repo)
	set.delete(folders.Trash)
	return set
}

// Repo returns the repository's main checkout.
func (s *Set) Repo() git.Repo { return *s.repo.Load() }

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

// Close waits until removed worktrees are deleted.
func (s *Set) Close() { s.deleting.Wait() }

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

func (s *Set) list(ctx context.Context) ([]git.Worktree, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Repo().Worktrees(ctx)
}

func (s *Set) change(ctx context.Context, args ...string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Repo().Run(ctx, args...)
}

// site is what there is at a task's path.
type site struct {
	git.Worktree
	// listed says that git knows a worktree there, and linked that the folder leads back to git.
	listed, linked bool
}

func (s site) usable() bool { return s.listed && s.linked && s.LockReason != unfinished }

func (s *Set) inspect(ctx context.Context, number int64) (site, error) {
	path := s.Path(number)
	worktrees, err := s.list(ctx)
	if err != nil {
		return site{}, err
	}
	found := site{Worktree: git.Worktree{Path: path}}
	if info, err := s.Repo().Machine.Lstat(filepath.Join(path, ".git")); err == nil {
		found.linked = info.Mode().IsRegular()
	}
	if at := slices.IndexFunc(worktrees, func(w git.Worktree) bool { return w.Path == path }); at > 0 {
		found.Worktree, found.listed = worktrees[at], true
	}
	return found, nil
}

// Exists reports whether a task has a complete worktree.
func (s *Set) Exists(ctx context.Context, number int64) (bool, error) {
	found, err := s.inspect(ctx, number)
	return found.usable(), err
}

// CheckFree refuses a branch that some worktree has checked out.
func (s *Set) CheckFree(ctx context.Context, branch string) error {
	worktrees, err := s.list(ctx)
	if err != nil {
		return err
	}
	for _, worktree := range worktrees {
		if worktree.Branch == branch {
			return fault.Refused("the branch %s is checked out in %s; switch that folder to another branch, or use another name", branch, worktree.Path)
		}
	}
	return nil
}

// Create makes a task's worktree on a branch, which starts at a commit if it does not exist.
func (s *Set) Create(ctx context.Context, number int64, branch, commit string) error {
	return s.build(ctx, number, branch, commit, func(tree git.Repo) error {
		if err := checkOut(ctx, tree, "HEAD"); err != nil {
			return err
		}
		s.finishCheckout(ctx, tree)
		return nil
	})
}

// build makes an empty worktree, detached at the commit if there is no branch, and has fill fill it.
func (s *Set) build(ctx context.Context, number int64, branch, commit string, fill func(git.Repo) error) error {
	if err := s.clear(ctx, number); err != nil {
		return err
	}
	path := s.Path(number)
	target := []string{"--detach", path, commit}
	if branch != "" {
		if err := s.claimBranch(ctx, branch, commit); err != nil {
			return err
		}
		target = []string{path, branch}
	}
	if err := s.change(ctx, append([]string{"worktree", "add", "--no-checkout", "--lock", "--reason", unfinished}, target...)...); err != nil {
		return err
	}
	if err := fill(s.Repo().At(path)); err != nil {
		if err := s.clear(ctx, number); err != nil {
			slog.Warn("an unfinished worktree stays", "path", path, "error", err)
		}
		return err
	}
	return s.change(ctx, "worktree", "unlock", path)
}

func (s *Set) claimBranch(ctx context.Context, branch, commit string) error {
	tip, err := s.Repo().Tip(ctx, branch)
	if err != nil {
		return err
	}
	if tip != "" {
		return s.CheckFree(ctx, branch)
	}
	return s.Repo().Run(ctx, "branch", "--no-track", branch, commit)
}

func checkOut(ctx context.Context, tree git.Repo, revision string) error {
	// Zero workers means one for each core.
	return tree.WithConfig("checkout.workers=0").Run(ctx, "read-tree", "--reset", "-u", "--no-recurse-submodules", revision)
}

// finishCheckout does what the user's own checkout would. The worktree is of use even if that fails.
func (s *Set) finishCheckout(ctx context.Context, tree git.Repo) {
	var steps [][]string
	if machine.Exists(s.Repo().Machine, filepath.Join(tree.Dir, ".gitmodules")) {
		steps = append(steps, []string{"submodule", "update", "--init", "--recursive"})
	}
	if head, err := tree.Commit(ctx, "HEAD"); err == nil {
		steps = append(steps, []string{"hook", "run", "--ignore-missing", "post-checkout", "--", strings.Repeat("0", len(head)), head, "1"})
	}
	for _, step := range steps {
		if err := tree.Run(ctx, step...); err != nil {
			slog.Warn("a step after checkout failed", "path", tree.Dir, "error", err)
		}
	}
}

// clear frees a task's path of anything but a usable worktree, and loses nothing that was there.
func (s *Set) clear(ctx context.Context, number int64) error {
	found, err := s.inspect(ctx, number)
	if err != nil {
		return err
	}
	if found.usable() {
		return fmt.Errorf("%s is in use", found.Path)
	}
	if found.LockReason == unfinished {
		return s.discard(ctx, found)
	}
	if machine.Exists(s.Repo().Machine, found.Path) {
		aside := filepath.Join(s.folders.Saved, fmt.Sprintf("%d-stray-%s", number, newName()))
		slog.Warn("a folder that is no worktree was moved", "from", found.Path, "to", aside)
		if err := s.Repo().Machine.Rename(found.Path, aside); err != nil {
			return err
		}
	}
	if !found.listed {
		return nil
	}
	// The folder is gone, but git's entry may be all that holds commits on a detached HEAD.
	if found.Branch == "" {
		if err := s.keep(ctx, fmt.Sprintf("refs/kango/heads/%d/%s", number, newName()), found.Head); err != nil {
			return err
		}
	}
	return s.discard(ctx, found)
}

// Remove deletes a task's worktree. The caller has saved it.
func (s *Set) Remove(ctx context.Context, number int64) error {
	found, err := s.inspect(ctx, number)
	if err != nil {
		return err
	}
	if !found.usable() {
		return s.clear(ctx, number)
	}
	if found.Locked {
		return fault.Refused("the worktree is locked; run `git worktree unlock %s` and try again", found.Path)
	}
	return s.discard(ctx, found)
}

// discard moves a listed worktree to the trash and has git forget it.
func (s *Set) discard(ctx context.Context, found site) error {
	if machine.Exists(s.Repo().Machine, found.Path) {
		trashed := filepath.Join(s.folders.Trash, newName())
		if err := s.Repo().Machine.Rename(found.Path, trashed); err != nil {
			return err
		}
		s.deleting.Go(func() { s.delete(trashed) })
	}
	return s.change(ctx, "worktree", "remove", "--force", "--force", found.Path)
}

func (s *Set) delete(trashed string) {
	if err := s.Repo().Machine.RemoveAll(trashed); err != nil {
		slog.Warn("a removed worktree still takes disk space", "path", trashed, "error", err)
	}
}

// keep points a private ref at a commit.
func (s *Set) keep(ctx context.Context, ref, commit string) error {
	return durable(s.Repo()).Run(ctx, "update-ref", ref, commit)
}

// durable makes git put what it writes on disk before it returns.
func durable(repo git.Repo) git.Repo {
	return repo.WithConfig("core.fsync=committed,reference").WithConfig("core.fsyncMethod=batch")
}

func newName() string { return strings.ToLower(rand.Text()[:10]) }
