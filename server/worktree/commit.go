package worktree

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kango/kango/server/git"
)

// scratch is a copy of a checkout's index, on which git can work without touching the user's own.
type scratch struct {
	git.Repo
	path string
}

// gitDir returns the folder that holds a checkout's HEAD and index.
func gitDir(ctx context.Context, tree git.Repo) (string, error) {
	return tree.Output(ctx, "rev-parse", "--absolute-git-dir")
}

// newScratch starts from the index at a path, or empty if there is none. The caller must close it.
func (s *Set) newScratch(tree git.Repo, index string) (scratch, error) {
	path := filepath.Join(s.folders.Trash, newName())
	repo := durable(tree).AsKango().WithEnv("GIT_INDEX_FILE=" + path).WithConfig("core.safecrlf=false").WithConfig("core.splitIndex=false")
	// Git replaces an index rather than write into it, so a link is as good as a copy.
	return scratch{repo, path}, s.files().Link(index, path)
}

func (x scratch) close() { _ = x.Machine.RemoveAll(x.path) }

// trees returns the tree of the index, and that of the files with all their changes.
func (x scratch) trees(ctx context.Context, files inventory) (staged, all string, err error) {
	// An index with conflicts has no tree. Its sides are among the commit's parents.
	staged, conflicted := x.Output(ctx, "write-tree")
	if conflicted == nil && len(files.present)+len(files.deleted) == 0 {
		return staged, staged, nil
	}
	if len(files.deleted) > 0 {
		err = x.WithInput(files.deleted).Run(ctx, "update-index", "--force-remove", "-z", "--stdin")
	}
	if len(files.present) > 0 && err == nil {
		err = x.WithInput(files.present).Run(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	}
	if err == nil {
		all, err = x.Output(ctx, "write-tree")
	}
	if conflicted != nil {
		staged = all
	}
	return staged, all, err
}

// commit makes the stash-shaped commit of a checkout.
func (x scratch) commit(ctx context.Context, files inventory, heads []string, reason string) (string, error) {
	staged, all, err := x.trees(ctx, files)
	if err != nil {
		return "", err
	}
	stagedCommit, err := x.commitTree(ctx, staged, "Index at: "+reason, heads...)
	if err != nil {
		return "", err
	}
	return x.commitTree(ctx, all, reason, heads[0], stagedCommit)
}

// heads returns HEAD, and then the commits that a merge, pick or rebase in progress needs.
func (x scratch) heads(ctx context.Context) (heads []string, err error) {
	names := []string{"HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "ORIG_HEAD"}
	output, err := x.WithLines(names).Output(ctx, "cat-file", "--batch-check=%(objectname)")
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(output, "\n") {
		missing := strings.Contains(line, " ")
		if missing && i == 0 {
			// The branch has no commit yet, so an empty one stands in.
			if line, err = x.Output(ctx, "mktree"); err == nil {
				line, err = x.commitTree(ctx, line, "Start of the branch")
			}
			missing = false
		}
		if !missing && !slices.Contains(heads, line) {
			heads = append(heads, line)
		}
	}
	return heads, err
}

func (x scratch) commitTree(ctx context.Context, tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", message, tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return x.Output(ctx, args...)
}
