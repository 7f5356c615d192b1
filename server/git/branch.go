package git

import (
	"cmp"
	"context"
	"strings"

	"github.com/kango/kango/server/fault"
)

const (
	heads  = "refs/heads/"
	origin = "refs/remotes/origin/"
)

// Tip returns the commit of a local branch, or "" if there is no such branch.
func (r Repo) Tip(ctx context.Context, branch string) (string, error) {
	return r.Commit(ctx, heads+branch)
}

// CurrentBranch returns the branch that is checked out, or "" if HEAD is detached.
func (r Repo) CurrentBranch(ctx context.Context) (string, error) {
	ref, err := r.Optional(ctx, "symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(ref, heads), err
}

// CheckBranchName refuses a name that git would refuse, or would read as something else.
func (r Repo) CheckBranchName(ctx context.Context, name string) error {
	valid, err := r.Test(ctx, "check-ref-format", heads+name)
	if err != nil {
		return err
	}
	if !valid || strings.HasPrefix(name, "-") || name == "HEAD" || name == "@" {
		return fault.Invalid("%q is not a valid branch name; use letters, digits, dashes and slashes, as in fix/login", name)
	}
	return nil
}

// Base is where a new branch starts.
type Base struct{ Branch, Commit string }

// FindBase resolves a base branch. With no name it takes the repository's default: the one
// that origin calls so, else main or master, else whatever is checked out.
func (r Repo) FindBase(ctx context.Context, name string) (Base, error) {
	if name != "" {
		commit, err := r.NewestTip(ctx, name)
		if err == nil && commit == "" {
			err = fault.Refused("the base branch %q does not exist in %s; create or fetch it, or choose another", name, r.Dir)
		}
		return Base{name, commit}, err
	}
	remoteDefault, err := r.Optional(ctx, "symbolic-ref", "--quiet", origin+"HEAD")
	if err != nil {
		return Base{}, err
	}
	for _, name := range []string{strings.TrimPrefix(remoteDefault, origin), "main", "master"} {
		if commit, err := r.NewestTip(ctx, name); err != nil || commit != "" {
			return Base{name, commit}, err
		}
	}
	commit, err := r.Commit(ctx, "HEAD")
	if err != nil {
		return Base{}, err
	}
	if commit == "" {
		return Base{}, fault.Refused("%s has no commit yet; make one there, as with `git commit --allow-empty -m Start`", r.Dir)
	}
	current, err := r.CurrentBranch(ctx)
	return Base{current, commit}, err
}

// NewestTip returns a branch's local commit, or origin's if that has all of it and more.
// It returns "" if neither has the branch.
func (r Repo) NewestTip(ctx context.Context, branch string) (string, error) {
	if branch == "" {
		return "", nil
	}
	local, err := r.Tip(ctx, branch)
	if err != nil {
		return "", err
	}
	remote, err := r.Commit(ctx, origin+branch)
	if err != nil || remote == "" || remote == local {
		return local, err
	}
	if local == "" {
		return remote, nil
	}
	if behind, err := r.Test(ctx, "merge-base", "--is-ancestor", local, remote); err != nil || !behind {
		return local, err
	}
	return remote, nil
}

// Switch checks a branch out and brings it up to origin's, if that is ahead. A branch that
// exists nowhere starts at a commit. It refuses a folder with uncommitted changes.
func (r Repo) Switch(ctx context.Context, branch, start string) error {
	changes, err := r.Output(ctx, "status", "--porcelain", "--untracked-files=no")
	if err != nil {
		return err
	}
	if changes != "" {
		return fault.Refused("%s has uncommitted changes, so it cannot switch to %s; commit or stash them first", r.Dir, branch)
	}
	newest, err := r.NewestTip(ctx, branch)
	if err != nil {
		return err
	}
	// The newest tip holds all of the local branch, so resetting to it only moves forward.
	return r.Run(ctx, "switch", "--no-track", "--force-create", branch, cmp.Or(newest, start))
}
