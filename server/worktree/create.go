package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/machine"
)

// Plan is a worktree to be made.
type Plan struct {
	Number int64
	// Branch is empty for a detached HEAD. If it does not exist, it is created at Commit.
	Branch, Commit string
	// Exists says that the branch does, at Commit.
	Exists bool
	// SetUp, if set, runs last. The worktree counts as made only if it succeeds.
	SetUp func(tree git.Repo) error
	// Warn, if set, is told of what the worktree has to go without.
	Warn func(error)
}

// errUnmoved is git's refusal to move a worktree to a task's path.
var errUnmoved = errors.New("put the worktree in place")

// Create makes a task's worktree, from the spare if there is one.
func (s *Set) Create(ctx context.Context, plan Plan) error {
	source, from := s.takeSpare(ctx)
	fill := func(tree git.Repo) error {
		var advancing errgroup.Group
		advancing.Go(func() error { return advance(ctx, tree, from, plan.Commit) })
		err := attach(ctx, tree, plan)
		if err != nil {
			err = cmp.Or(s.CheckFree(ctx, plan.Branch), err)
		}
		if err := cmp.Or(advancing.Wait(), err); err != nil {
			return err
		}
		finishCheckout(ctx, tree, plan)
		return noteStart(tree, plan.Commit)
	}
	err := s.build(ctx, plan, source, fill)
	if source != "" && errors.Is(err, errUnmoved) {
		// The spare is of no use, as when the repository has been cloned anew.
		from = ""
		return s.build(ctx, plan, "", fill)
	}
	return err
}

// stage has git add an empty, locked worktree out of sight. Git names its own entry after the folder.
func (s *Set) stage(ctx context.Context, name, commit string) (string, error) {
	path := filepath.Join(s.folders.Worktrees, stagingFolder, name)
	if err := s.change(ctx, "worktree", "add", "--no-checkout", "--detach", "--lock", "--reason", unfinished, path, commit); err != nil {
		return path, err
	}
	if top, _ := s.Repo().At(path).Output(ctx, "rev-parse", "--show-toplevel"); top != path {
		s.abandon(ctx, path)
		return path, cmp.Or(ctx.Err(), fault.Refused("git would not work in a new worktree of %s; if extensions.worktreeConfig is on, "+
			"move core.worktree and core.bare from the repository's config file to config.worktree", s.Repo().Dir))
	}
	return path, nil
}

func (s *Set) move(ctx context.Context, from, to string) error {
	return s.change(ctx, "worktree", "move", "--force", "--force", from, to)
}

// build puts a staged worktree at a task's path, has fill fill it, and unlocks it. With no source it stages one.
func (s *Set) build(ctx context.Context, plan Plan, source string, fill func(git.Repo) error) (err error) {
	defer s.spare.holdOff()()
	path := s.Path(plan.Number)
	if plan.Branch != "" {
		if rival, taken := s.claims.LoadOrStore(plan.Branch, path); taken {
			s.abandon(ctx, cmp.Or(source, path))
			return errTaken(plan.Branch, fmt.Sprint(rival))
		}
		defer s.claims.Delete(plan.Branch)
	}
	defer func() {
		if err != nil {
			s.abandon(ctx, cmp.Or(source, path))
			s.abandon(ctx, path)
			s.dropUnusedBranch(ctx, plan)
		}
	}()
	// Only a task that has been here before can have left something behind.
	if plan.Exists || plan.Branch == "" || machine.Exists(s.files(), path) {
		if err := s.makeWay(ctx, plan); err != nil {
			return err
		}
	}
	if source == "" {
		if source, err = s.stage(ctx, entryPrefix+newName(), plan.Commit); err != nil {
			return err
		}
	}
	if err := s.move(ctx, source, path); err != nil {
		return fmt.Errorf("%w: %w", errUnmoved, err)
	}
	tree := s.Repo().At(path)
	if err := fill(tree); err != nil {
		return err
	}
	if plan.SetUp != nil {
		if err := plan.SetUp(tree); err != nil {
			return err
		}
	}
	return cmp.Or(ctx.Err(), s.change(ctx, "worktree", "unlock", path))
}

func (s *Set) makeWay(ctx context.Context, plan Plan) error {
	found, err := s.inspect(ctx, s.Path(plan.Number))
	if err == nil {
		err = s.clear(ctx, plan.Number, found)
	}
	if err == nil && plan.Exists {
		err = s.CheckFree(ctx, plan.Branch)
	}
	return err
}

// dropUnusedBranch deletes a branch that a failed build made, unless it has moved since or is someone else's.
func (s *Set) dropUnusedBranch(ctx context.Context, plan Plan) {
	if ctx = context.WithoutCancel(ctx); !plan.Exists && plan.Branch != "" && s.CheckFree(ctx, plan.Branch) == nil {
		_ = s.Repo().Run(ctx, "update-ref", "-d", "refs/heads/"+plan.Branch, plan.Commit)
	}
}

// advance brings a worktree's files and index from one commit, or from nothing, to another.
func advance(ctx context.Context, tree git.Repo, from, to string) error {
	if from == to {
		return nil
	}
	// Whatever the settings have become since the spare was made, no other folder is written.
	tree = tree.WithEnv("GIT_WORK_TREE=" + tree.Dir)
	if from != "" && tree.Run(ctx, "read-tree", "-m", "-u", "--no-recurse-submodules", from, to) == nil {
		return nil
	}
	return checkOut(ctx, tree, to)
}

func checkOut(ctx context.Context, tree git.Repo, revision string) error {
	// Zero workers means one for each core.
	return tree.WithConfig("checkout.workers=0").Run(ctx, "read-tree", "--reset", "-u", "--no-recurse-submodules", revision)
}

// attach points a worktree's HEAD at its branch, and touches no file.
func attach(ctx context.Context, tree git.Repo, plan Plan) error {
	if plan.Branch == "" {
		return tree.Run(ctx, "update-ref", "--no-deref", "HEAD", plan.Commit)
	}
	ref := "refs/heads/" + plan.Branch
	if !plan.Exists {
		// The empty old value makes this fail if the branch has appeared meanwhile.
		if err := tree.Run(ctx, "update-ref", "-m", "branch: Created by Kango", ref, plan.Commit, ""); err != nil {
			return err
		}
	}
	return tree.Run(ctx, "symbolic-ref", "HEAD", ref)
}

// finishCheckout does what the user's own checkout would. The worktree is of use even if that fails.
func finishCheckout(ctx context.Context, tree git.Repo, plan Plan) {
	if machine.Exists(tree.Machine, filepath.Join(tree.Dir, ".gitmodules")) {
		if err := tree.Run(ctx, "submodule", "update", "--init", "--recursive"); err != nil && plan.Warn != nil {
			plan.Warn(fmt.Errorf("a submodule is empty; correct this, and run `git submodule update --init --recursive` in the worktree: %w", err))
		}
	}
	err := tree.Run(ctx, "hook", "run", "--ignore-missing", "post-checkout", "--", strings.Repeat("0", len(plan.Commit)), plan.Commit, "1")
	if err != nil && ctx.Err() == nil {
		slog.Warn("the post-checkout hook failed", "path", tree.Dir, "error", err)
	}
}
