package worktree

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/machine"
)

// Remove deletes a task's worktree. The caller has saved it.
func (s *Set) Remove(ctx context.Context, number int64) error {
	found, err := s.inspect(ctx, s.Path(number))
	if err != nil {
		return err
	}
	if !found.usable() {
		return s.clear(ctx, number, found)
	}
	if found.Locked {
		return fault.Refused("the worktree is locked; run `git worktree unlock %s` and try again", found.Path)
	}
	return s.discard(ctx, found)
}

// clear frees a task's path of anything but a usable worktree, and loses nothing that was there.
func (s *Set) clear(ctx context.Context, number int64, found site) error {
	if found.usable() {
		return fmt.Errorf("%s is in use", found.Path)
	}
	if found.LockReason == unfinished {
		return s.discard(ctx, found)
	}
	if machine.Exists(s.files(), found.Path) {
		aside := filepath.Join(s.folders.Saved, fmt.Sprint(number, StrayMark, newName()))
		slog.Warn("a folder that is no worktree was moved", "from", found.Path, "to", aside)
		if err := s.files().Rename(found.Path, aside); err != nil {
			return err
		}
	}
	// The folder is gone, but git's entry may be all that holds commits on a detached HEAD.
	if found.listed && found.Branch == "" {
		if err := s.keepHead(ctx, number, found.Head); err != nil {
			return err
		}
	}
	return s.discard(ctx, found)
}

// discard moves a worktree to the trash, has git forget it, and deletes it in the background.
func (s *Set) discard(ctx context.Context, found site) error {
	if machine.Exists(s.files(), found.Path) {
		trashed := filepath.Join(s.folders.Trash, newName())
		if err := s.files().Rename(found.Path, trashed); err != nil {
			return err
		}
		s.background.Go(func() { s.delete(trashed) })
	}
	if !found.listed {
		return nil
	}
	return s.change(ctx, "worktree", "remove", "--force", "--force", found.Path)
}

// abandon discards what is at a path if no task has been given it.
func (s *Set) abandon(ctx context.Context, path string) {
	ctx = context.WithoutCancel(ctx)
	found, err := s.inspect(ctx, path)
	if err == nil && (found.LockReason == unfinished || !found.listed && s.NumberAt(path) == 0) {
		err = s.discard(ctx, found)
	}
	if err != nil {
		slog.Warn("an unfinished worktree stays", "path", path, "error", err)
	}
}

func (s *Set) delete(trashed string) {
	if err := s.files().RemoveAll(trashed); err != nil {
		slog.Warn("a removed worktree still takes disk space", "path", trashed, "error", err)
	}
}

// Purge deletes all that was saved of a task, for good.
func (s *Set) Purge(ctx context.Context, number int64) error {
	refs, err := s.Repo().Output(ctx, "for-each-ref", "--format=delete %(refname)", s.refs("saved", number), s.refs("heads", number))
	if err == nil && refs != "" {
		err = durable(s.Repo()).WithLines([]string{refs}).Run(ctx, "update-ref", "--stdin")
	}
	for _, folder := range s.savedFolders(number) {
		err = cmp.Or(err, s.files().RemoveAll(folder))
	}
	return err
}

func (s *Set) keepHead(ctx context.Context, number int64, commit string) error {
	return s.keep(ctx, s.refs("heads", number)+commit, commit)
}

func (s *Set) savedFolders(number int64) (folders []string) {
	names, _ := s.files().List(s.folders.Saved)
	for _, name := range names {
		if strings.HasPrefix(name, fmt.Sprint(number, "-")) {
			folders = append(folders, filepath.Join(s.folders.Saved, name))
		}
	}
	return folders
}

// Strays returns the folders that were found in place of a task's worktree, and were moved aside.
func (s *Set) Strays(number int64) []string {
	return slices.DeleteFunc(s.savedFolders(number), func(folder string) bool { return !strings.Contains(filepath.Base(folder), StrayMark) })
}

// DiskUse returns the bytes in a task's worktree, and those that its checkpoints take.
func (s *Set) DiskUse(ctx context.Context, number int64) (worktree, saved int64) {
	// Unlike a sum of sizes, du counts a file that checkpoints share once.
	kilobytes := func(paths ...string) (total int64) {
		if len(paths) == 0 {
			return 0
		}
		output, _ := s.files().Run(ctx, machine.Command{Arguments: append([]string{"du", "-sk"}, paths...)})
		for line := range strings.Lines(string(output)) {
			size, _, _ := strings.Cut(line, "\t")
			amount, _ := strconv.ParseInt(size, 10, 64)
			total += amount
		}
		return total
	}
	objects, _ := s.Repo().Output(ctx, "rev-list", "--objects", "--disk-usage", "--glob="+s.refs("saved", number)+"*",
		"--glob="+s.refs("heads", number)+"*", "--not", "--branches", "--remotes")
	saved, _ = strconv.ParseInt(objects, 10, 64)
	return kilobytes(s.Path(number)) << 10, saved + kilobytes(s.savedFolders(number)...)<<10
}
