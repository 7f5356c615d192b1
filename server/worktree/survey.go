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
	// unmerged are the paths that have a conflict.
	unmerged []string
	// overlooked are the files whose edits git may not see, because it was told not to or a filter drops them.
	overlooked []string
	// extra is what git cannot hold: ignored and huge files, submodules and nested repositories.
	extra []string
	// submodules are those of extra whose git state is kept with the worktree's.
	submodules []string
}

// survey looks at a checkout. A thorough one also finds what git's status never shows.
func survey(ctx context.Context, tree git.Repo, thorough bool) (files inventory, err error) {
	var status, index []string
	var both errgroup.Group
	if thorough {
		both.Go(func() (err error) {
			// Git LFS gives back every byte, but a filter such as nbstripout does not.
			filters, err := tree.Optional(ctx, "config", "--name-only", "--get-regexp", `^filter\.`)
			if !slices.ContainsFunc(strings.Fields(filters), func(key string) bool { return !strings.HasPrefix(key, "filter.lfs.") }) {
				return err
			}
			files.overlooked, err = tree.Records(ctx, "ls-files", "-z", "--", ".", ":(exclude,attr:!filter)", ":(exclude,attr:filter=lfs)")
			return err
		})
	}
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
	files.addChanges(tree, status)
	var tracked []string
	for _, record := range index {
		entry, path, _ := strings.Cut(record, "\t")
		if entry[len(entry)-1] != '0' {
			files.unmerged = append(files.unmerged, path)
		}
		if strings.HasPrefix(entry[2:], "160000") {
			if files.extra = append(files.extra, path); isFile(tree, filepath.Join(path, ".git")) {
				files.submodules = append(files.submodules, path)
			}
		} else if entry[0] != 'H' && entry[0] != 'M' {
			files.overlooked = append(files.overlooked, path)
		}
		if thorough {
			tracked = append(tracked, path)
		}
	}
	files.overlooked = slices.DeleteFunc(files.overlooked, func(path string) bool { return !isFile(tree, path) || behindLink(tree, path) })
	if thorough {
		files.extra = append(files.extra, hiddenRepositories(tree, slices.Concat(tracked, files.present))...)
	}
	return files, nil
}

func (files *inventory) addChanges(tree git.Repo, status []string) {
	// A folder that ignores itself, as Python's environments do, is listed by its contents.
	selfIgnored := map[string]bool{}
	for _, record := range status {
		if folder, ok := strings.CutSuffix(record, "/.gitignore"); ok && strings.HasPrefix(record, "!! ") {
			selfIgnored[folder[3:]] = isRebuildable(tree, folder[3:]+"/")
		}
	}
	for _, record := range status {
		code, path := record[:2], record[3:]
		info, err := tree.Machine.Lstat(filepath.Join(tree.Dir, path))
		isFile, isFolder := err == nil && !info.IsDir(), err == nil && info.IsDir()
		switch {
		case code == "!!" && (selfIgnored[filepath.Dir(filepath.Clean(path))] || isRebuildable(tree, path)):
		case code == "!!", code == "??" && (!isFile || info.Size() > maxGitBytes):
			files.extra = append(files.extra, path)
		case code == "D ":
			// If it is still on disk, it is also listed as untracked or ignored.
		case isFile && code != " D":
			files.present = append(files.present, path)
		default:
			// Status omits an ignored folder or a repository that has taken a tracked file's name.
			if files.deleted = append(files.deleted, path); isFolder && !behindLink(tree, path) {
				files.extra = append(files.extra, path)
			}
		}
	}
}

// hiddenRepositories finds each .git in the folders of some files. Git passes over these without a word.
func hiddenRepositories(tree git.Repo, paths []string) (found []string) {
	seen := map[string]bool{".": true}
	for _, path := range paths {
		for folder := filepath.Dir(path); !seen[folder]; folder = filepath.Dir(folder) {
			seen[folder] = true
			if hidden := filepath.Join(folder, ".git"); machine.Exists(tree.Machine, filepath.Join(tree.Dir, hidden)) && !behindLink(tree, hidden) {
				found = append(found, hidden)
			}
		}
	}
	return found
}

func isFile(tree git.Repo, path string) bool {
	info, err := tree.Machine.Lstat(filepath.Join(tree.Dir, path))
	return err == nil && !info.IsDir()
}

func isRebuildable(tree git.Repo, path string) bool {
	return strings.HasSuffix(path, "/") &&
		(slices.Contains(rebuildable, filepath.Base(path)) || machine.Exists(tree.Machine, filepath.Join(tree.Dir, path, "CACHEDIR.TAG")))
}
