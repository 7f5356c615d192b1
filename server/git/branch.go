package git

import (
	"context"
	"strings"

	"github.com/kango/kango/server/fault"
)

const (
	heads   = "refs/heads/"
	remotes = "refs/remotes/"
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

// Switch checks a branch out at a commit, which holds all that the branch has.
// It refuses a folder with uncommitted changes.
func (r Repo) Switch(ctx context.Context, branch, commit string) error {
	changes, err := r.Output(ctx, "status", "--porcelain", "--untracked-files=no")
	if err != nil {
		return err
	}
	if changes != "" {
		return fault.Refused("%s has uncommitted changes, so it cannot switch to %s; commit or stash them first", r.Dir, branch)
	}
	return r.Run(ctx, "switch", "--no-track", "--force-create", branch, commit)
}
