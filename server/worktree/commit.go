package worktree

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/kango/kango/server/git"
)

// scratch is a copy of a checkout's index, on which git can work without touching the user's own.
type scratch struct {
	git.Repo
	path string
}

// gitDir returns the folder that holds a checkout's HEAD and index.
func gitDir(ctx context.Context, tree git.Repo) (string, error) {
	if state, err := linkedState(tree); err == nil {
		return state, nil
	}
	return tree.Output(ctx, "rev-parse", "--absolute-git-dir")
}

// rebaseState returns one of the notes that git keeps of a rebase in progress, or "".
func rebaseState(tree git.Repo, state, name string) string {
	for _, backend := range []string{"rebase-merge", "rebase-apply"} {
		if text, err := tree.Machine.ReadFile(filepath.Join(state, backend, name)); err == nil {
			return strings.TrimSpace(string(text))
		}
	}
	return ""
}

// newScratch starts from the index at a path, or empty if there is none. The caller must close it.
func (s *Set) newScratch(tree git.Repo, index string) (scratch, error) {
	path := filepath.Join(s.folders.Trash, newName())
	repo := durable(tree).AsKango().WithEnv("GIT_INDEX_FILE=" + path).WithConfig("core.safecrlf=false").WithConfig("core.splitIndex=false")
	// Git replaces an index rather than write into it, so a link is as good as a copy.
	return scratch{repo, path}, s.files().Link(index, path)
}

func (x scratch) close() { _ = x.Machine.RemoveAll(x.path) }

// stagedTree returns the tree of the index.
func (x scratch) stagedTree(ctx context.Context, files inventory) (string, error) {
	// An index with conflicts has no tree, so each stands as its file does. Its sides are among the commit's parents.
	unmerged := slices.DeleteFunc(slices.Clone(files.unmerged), func(path string) bool { return !isFile(x.Repo, path) })
	return x.writeTree(ctx, unmerged, files.unmerged)
}

// filesTree returns the tree of the files with all their changes. It follows stagedTree.
func (x scratch) filesTree(ctx context.Context, files inventory, staged string) (string, error) {
	if len(files.present)+len(files.deleted) == 0 {
		return staged, nil
	}
	return x.writeTree(ctx, files.present, files.deleted)
}

// writeTree takes some paths out of the index, puts some files in, and returns its tree.
func (x scratch) writeTree(ctx context.Context, add, remove []string) (tree string, err error) {
	if len(remove) > 0 {
		err = x.WithInput(remove).Run(ctx, "update-index", "--force-remove", "-z", "--stdin")
	}
	if len(add) > 0 && err == nil {
		err = x.WithInput(add).Run(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	}
	if err != nil {
		return "", err
	}
	return x.Output(ctx, "write-tree")
}

// commit makes the stash-shaped commit of a checkout.
func (x scratch) commit(ctx context.Context, files inventory, heads []string, reason string) (string, error) {
	staged, err := x.stagedTree(ctx, files)
	if err != nil {
		return "", err
	}
	var stagedCommit string
	var committing errgroup.Group
	committing.Go(func() (err error) {
		stagedCommit, err = x.commitTree(ctx, staged, "Index at: "+reason, heads...)
		return err
	})
	all, err := x.filesTree(ctx, files, staged)
	if err := cmp.Or(committing.Wait(), err); err != nil {
		return "", err
	}
	return x.commitTree(ctx, all, reason, heads[0], stagedCommit)
}

// heads returns HEAD, and then the commits that a merge, pick or rebase in progress needs.
func (x scratch) heads(ctx context.Context, state string) (heads []string, err error) {
	names := []string{"HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "ORIG_HEAD", "MERGE_AUTOSTASH"}
	// No ref holds the uncommitted work that a rebase has set aside.
	if autostash := rebaseState(x.Repo, state, "autostash"); autostash != "" {
		names = append(names, autostash)
	}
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
