package worktree

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/machine"
)

// maxGitBytes is the size from which an untracked file, such as a data set, is kept outside git.
const maxGitBytes = 50 << 20

// rebuildable names the ignored folders that tools make again, which are not saved.
var rebuildable = []string{
	"node_modules", ".venv", "venv", "__pycache__", ".tox", ".gradle", ".next", ".nuxt", ".turbo", ".parcel-cache",
}

// inventory lists what differs from a worktree's index, by paths relative to the worktree.
type inventory struct {
	// present are the files that differ from HEAD or are untracked, and deleted the tracked ones that are gone.
	present, deleted []string
	// overlooked are the files whose edits git was told not to see.
	overlooked []string
	// extra is what git cannot hold: ignored and huge files, submodules and nested repositories.
	extra []string
}

func survey(ctx context.Context, tree git.Repo) (files inventory, err error) {
	var status, index []string
	var both errgroup.Group
	both.Go(func() (err error) {
		status, err = tree.Records(ctx, "status", "--porcelain", "-z", "--no-renames",
			"--untracked-files=all", "--ignored=matching", "--ignore-submodules=all")
		return err
	})
	both.Go(func() (err error) {
		index, err = tree.Records(ctx, "ls-files", "-z", "--stage", "-v")
		return err
	})
	if err := both.Wait(); err != nil {
		return files, err
	}
	for _, record := range status {
		code, path := record[:2], record[3:]
		size, isFile := sizeOf(tree, path)
		switch {
		case code == "!!" && isRebuildable(tree, path):
		case code == "!!", code == "??" && (!isFile || size > maxGitBytes):
			files.extra = append(files.extra, path)
		case code == "D ":
			// If it is still on disk, it is also listed as untracked or ignored.
		case isFile && code != " D":
			files.present = append(files.present, path)
		default:
			files.deleted = append(files.deleted, path)
		}
	}
	for _, record := range index {
		entry, path, _ := strings.Cut(record, "\t")
		if strings.HasPrefix(entry[2:], "160000") {
			files.extra = append(files.extra, path)
		} else if entry[0] != 'H' && entry[0] != 'M' {
			if _, isFile := sizeOf(tree, path); isFile {
				files.overlooked = append(files.overlooked, path)
			}
		}
	}
	return files, nil
}

func sizeOf(tree git.Repo, path string) (size int64, isFile bool) {
	info, err := tree.Machine.Lstat(filepath.Join(tree.Dir, path))
	if err != nil || info.IsDir() {
		return 0, false
	}
	return info.Size(), true
}

func isRebuildable(tree git.Repo, path string) bool {
	return strings.HasSuffix(path, "/") &&
		(slices.Contains(rebuildable, filepath.Base(path)) || machine.Exists(tree.Machine, filepath.Join(tree.Dir, path, "CACHEDIR.TAG")))
}
