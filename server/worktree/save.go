package worktree

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/machine"
)

// The parts of a checkpoint's folder.
const (
	// changedFolder has the exact bytes of the files that the ref holds only as git's filters left them.
	changedFolder = "changed"
	// extraFolder has what the ref cannot hold: ignored files, submodules and nested repositories.
	extraFolder = "extra"
	// gitFolder has the worktree's own git state: index, HEAD, a rebase or merge, and submodule objects.
	gitFolder = "git"
)

// rebuildable names the ignored folders that tools make again, which are not saved.
var rebuildable = []string{
	"node_modules", ".venv", "venv", "__pycache__", ".tox", ".gradle", ".next", ".nuxt", ".turbo", ".parcel-cache",
}

// placeBound are the files of a worktree's git state that belong to one particular folder.
var placeBound = []string{"gitdir", "commondir", "locked", "index.lock", "HEAD.lock"}

// saver commits as Kango, so that saving works with no identity set and never asks for a key.
var saver = []string{
	"GIT_AUTHOR_NAME=Kango", "GIT_AUTHOR_EMAIL=kango@localhost",
	"GIT_COMMITTER_NAME=Kango", "GIT_COMMITTER_EMAIL=kango@localhost",
}

// Checkpoint is everything that a worktree held.
type Checkpoint struct {
	ID string
	// Ref is shaped like a stash: the files, with HEAD and the index as parents.
	Ref    string
	Folder string
	// Branch is the one that was checked out, or empty if HEAD was detached.
	Branch string
}

// Save records a task's worktree, and leaves it, its index and its branch as they are.
// The worktree must be removed next, because the checkpoint shares its files.
func (s *Set) Save(ctx context.Context, number int64, reason string) (Checkpoint, error) {
	id := newName()
	checkpoint := Checkpoint{
		ID:     id,
		Ref:    fmt.Sprintf("refs/kango/saved/%d/%s", number, id),
		Folder: filepath.Join(s.folders.Saved, fmt.Sprintf("%d-%s", number, id)),
	}
	if err := s.save(ctx, s.Repo().At(s.Path(number)), &checkpoint, reason); err != nil {
		_ = s.Repo().Machine.RemoveAll(checkpoint.Folder)
		return Checkpoint{}, err
	}
	return checkpoint, nil
}

func (s *Set) save(ctx context.Context, tree git.Repo, checkpoint *Checkpoint, reason string) error {
	files, err := survey(ctx, tree)
	if err != nil {
		return err
	}
	if checkpoint.Branch, err = tree.CurrentBranch(ctx); err != nil {
		return err
	}
	state := filepath.Join(checkpoint.Folder, gitFolder)
	if err := saveGitState(ctx, tree, state); err != nil {
		return fmt.Errorf("save git state: %w", err)
	}
	for folder, paths := range map[string][]string{changedFolder: files.changed, extraFolder: files.extra} {
		for _, path := range paths {
			if err := tree.Machine.Link(filepath.Join(tree.Dir, path), filepath.Join(checkpoint.Folder, folder, path)); err != nil {
				return fmt.Errorf("save %s: %w", path, err)
			}
		}
	}
	commit, err := commitFiles(ctx, tree, state, files.repositories, reason)
	if err != nil {
		return err
	}
	return s.keep(ctx, checkpoint.Ref, commit)
}

func saveGitState(ctx context.Context, tree git.Repo, to string) error {
	from, err := tree.Output(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return err
	}
	if err := tree.Machine.Link(from, to); err != nil {
		return err
	}
	for _, name := range placeBound {
		if err := tree.Machine.RemoveAll(filepath.Join(to, name)); err != nil {
			return err
		}
	}
	return nil
}

// inventory lists what differs from a fresh checkout, by paths relative to the worktree.
type inventory struct {
	changed, extra []string
	// repositories are the untracked repositories among extra.
	repositories []string
}

func survey(ctx context.Context, tree git.Repo) (inventory, error) {
	var files inventory
	status, err := tree.Records(ctx, "status", "--porcelain", "-z", "--no-renames",
		"--untracked-files=all", "--ignored=matching", "--ignore-submodules=all")
	if err != nil {
		return files, err
	}
	for _, record := range status {
		code, path := record[:2], record[3:]
		switch {
		case code == "!!" && !isRebuildable(tree, path):
			files.extra = append(files.extra, path)
		case code == "??" && strings.HasSuffix(path, "/"):
			files.extra, files.repositories = append(files.extra, path), append(files.repositories, path)
		case code != "!!" && isFile(tree, path):
			files.changed = append(files.changed, path)
		}
	}
	index, err := tree.Records(ctx, "ls-files", "-z", "--stage", "-v")
	for _, record := range index {
		entry, path, _ := strings.Cut(record, "\t")
		// A tag other than H or M marks a file whose edits git was told to overlook.
		overlooked := entry[0] != 'H' && entry[0] != 'M'
		if strings.HasPrefix(entry[2:], "160000") && machine.Exists(tree.Machine, filepath.Join(tree.Dir, path)) {
			files.extra = append(files.extra, path)
		} else if overlooked && isFile(tree, path) {
			files.changed = append(files.changed, path)
		}
	}
	return files, err
}

func isFile(tree git.Repo, path string) bool {
	info, err := tree.Machine.Lstat(filepath.Join(tree.Dir, path))
	return err == nil && !info.IsDir()
}

func isRebuildable(tree git.Repo, path string) bool {
	return strings.HasSuffix(path, "/") &&
		(slices.Contains(rebuildable, filepath.Base(path)) || machine.Exists(tree.Machine, filepath.Join(tree.Dir, path, "CACHEDIR.TAG")))
}

// commitFiles makes the stash-shaped commit, working on a copy of the saved index.
func commitFiles(ctx context.Context, tree git.Repo, state string, repositories []string, reason string) (string, error) {
	index := filepath.Join(filepath.Dir(state), "index")
	defer tree.Machine.RemoveAll(index) //nolint:errcheck // A scratch file that stays does no harm.
	if machine.Exists(tree.Machine, filepath.Join(state, "index")) {
		if err := tree.Machine.Copy(filepath.Join(state, "index"), index); err != nil {
			return "", err
		}
	}
	tree = durable(tree).WithEnv(saver...).WithEnv("GIT_INDEX_FILE=" + index)
	// An index with conflicts has no tree. Its sides are among the parents.
	staged, conflicted := tree.Output(ctx, "write-tree")

	paths := []string{"."}
	for _, path := range repositories {
		paths = append(paths, ":(exclude,literal)"+path)
	}
	add := tree.WithConfig("core.safecrlf=false").WithInput(paths)
	if err := add.Run(ctx, "add", "--all", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul"); err != nil {
		return "", err
	}
	files, err := tree.Output(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	if conflicted != nil {
		staged = files
	}
	heads, err := headsOf(ctx, tree)
	if err != nil {
		return "", err
	}
	stagedCommit, err := commitTree(ctx, tree, staged, "Index before: "+reason, heads...)
	if err != nil {
		return "", err
	}
	return commitTree(ctx, tree, files, "Files before: "+reason, heads[0], stagedCommit)
}

// headsOf returns HEAD, and then the commits that a merge, pick or rebase in progress needs.
func headsOf(ctx context.Context, tree git.Repo) ([]string, error) {
	var heads []string
	for _, name := range []string{"HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "ORIG_HEAD"} {
		commit, err := tree.Commit(ctx, name)
		if err == nil && commit == "" && name == "HEAD" {
			commit, err = emptyCommit(ctx, tree)
		}
		if err != nil {
			return nil, err
		}
		if commit != "" && !slices.Contains(heads, commit) {
			heads = append(heads, commit)
		}
	}
	return heads, nil
}

// emptyCommit stands in for the HEAD of a branch that has no commit yet.
func emptyCommit(ctx context.Context, tree git.Repo) (string, error) {
	empty, err := tree.Output(ctx, "mktree")
	if err != nil {
		return "", err
	}
	return commitTree(ctx, tree, empty, "Start of the branch")
}

func commitTree(ctx context.Context, repo git.Repo, tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", "--no-gpg-sign", "-m", message, tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	return repo.Output(ctx, args...)
}
