package git

import (
	"context"
	"strings"

	"github.com/kango/kango/server/fault"
)

// Root returns the main checkout of the repository that holds the folder, or a bare repository itself.
func (r Repo) Root(ctx context.Context) (string, error) {
	output, err := r.Output(ctx, "rev-parse", "--path-format=absolute", "--is-inside-work-tree", "--git-dir", "--git-common-dir")
	if err != nil && strings.Contains(err.Error(), "not a git repository") {
		return "", fault.Refused("%s is not a git repository; choose one that is, or have Kango make it one and commit its files with `kango project add --init %[1]s`", r.Dir)
	}
	if err != nil {
		return "", fault.Refused("%s cannot be opened: %w", r.Dir, err)
	}
	if lines := strings.Split(output, "\n"); lines[0] == "true" && lines[1] == lines[2] {
		return r.Output(ctx, "rev-parse", "--show-toplevel")
	}
	worktrees, err := r.Worktrees(ctx)
	if err != nil {
		return "", err
	}
	return worktrees[0].Path, nil
}

// Worktree is one checkout of a repository.
type Worktree struct {
	Path, Head string
	// Branch is empty if HEAD is detached.
	Branch     string
	Bare       bool
	Locked     bool
	LockReason string
}

// Worktrees lists a repository's checkouts, the main one first.
func (r Repo) Worktrees(ctx context.Context) ([]Worktree, error) {
	output, err := r.Output(ctx, "worktree", "list", "--porcelain")
	if err != nil {
		return nil, err
	}
	var worktrees []Worktree
	for block := range strings.SplitSeq(strings.TrimRight(output, "\n"), "\n\n") {
		var worktree Worktree
		for line := range strings.SplitSeq(block, "\n") {
			switch key, value, _ := strings.Cut(line, " "); key {
			case "worktree":
				worktree.Path = value
			case "HEAD":
				worktree.Head = value
			case "branch":
				worktree.Branch = strings.TrimPrefix(value, heads)
			case "bare":
				worktree.Bare = true
			case "locked":
				worktree.Locked, worktree.LockReason = true, value
			}
		}
		worktrees = append(worktrees, worktree)
	}
	return worktrees, nil
}

// Init gives a folder a repository and a first commit of its files, as far as it lacks them.
func (r Repo) Init(ctx context.Context) error {
	if _, err := r.Root(ctx); err != nil {
		if err := r.Run(ctx, "init", "--quiet"); err != nil {
			return err
		}
	}
	if head, err := r.Commit(ctx, "HEAD"); err != nil || head != "" {
		return err
	}
	// A folder that never had git may lack the .gitignore that keeps secrets and dependencies out of history.
	if err := r.Run(ctx, "add", "--all", "--", ".", ":(exclude,glob)**/.env", ":(exclude,glob)**/.env.*", ":(exclude,glob)**/node_modules/**"); err != nil {
		return err
	}
	return r.AsUser(ctx).Run(ctx, "commit", "--quiet", "--allow-empty", "--message", "Start the repository")
}

// AsKango returns a Repo whose commits are Kango's, so that they need no identity to be set.
func (r Repo) AsKango() Repo {
	return r.WithEnv("GIT_AUTHOR_NAME=Kango", "GIT_AUTHOR_EMAIL=kango@localhost", "GIT_COMMITTER_NAME=Kango", "GIT_COMMITTER_EMAIL=kango@localhost")
}

// AsUser returns a Repo whose commits are the user's, or Kango's if git knows no user.
func (r Repo) AsUser(ctx context.Context) Repo {
	if r.Run(ctx, "var", "GIT_COMMITTER_IDENT") != nil {
		return r.AsKango()
	}
	return r
}
