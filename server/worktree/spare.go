package worktree

import (
	"cmp"
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"github.com/kango/kango/server/machine"
)

// The folders, beside the tasks' own, of worktrees that are being made and of the one that is ready.
const (
	stagingFolder = ".staging"
	spareFolder   = ".spare"
)

const (
	// minSpareFiles is the size from which a checkout takes long enough to be worth a spare.
	minSpareFiles = 500
	// refillDelay leaves the machine to an agent that has just started.
	refillDelay = 300 * time.Millisecond
)

// spare is a complete checkout that waits for the next task.
type spare struct {
	mu sync.Mutex // guards the fields below; no other lock is taken while it is held
	// path and commit are empty while there is none.
	path, commit string
	// wanted is the commit that the spare should be at, or empty if none is wanted.
	wanted string
	// tending says that a goroutine is working towards that, and builds how many tasks it must wait for.
	tending bool
	builds  int
	// busy is open while that goroutine is writing files.
	busy chan struct{}
}

// holdOff keeps a new spare from being begun until the returned function is called.
func (s *spare) holdOff() func() {
	count := func(change int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.builds += change
	}
	count(1)
	return func() { count(-1) }
}

// adoptSpare takes over the last server's spare, and discards what that server was still making.
func (s *Set) adoptSpare() {
	if !machine.Exists(s.files(), s.folders.Worktrees) {
		return
	}
	worktrees, _ := s.list(s.life) // If git cannot list them, each start will say why.
	for _, w := range worktrees {
		if filepath.Dir(w.Path) == filepath.Join(s.folders.Worktrees, spareFolder) && s.spare.path == "" && machine.Exists(s.files(), w.Path) {
			s.spare.path, s.spare.commit, s.spare.wanted = w.Path, w.Head, w.Head
		} else if s.Holds(w.Path) && s.NumberAt(w.Path) == 0 {
			s.abandon(s.life, w.Path)
		}
	}
	for _, folder := range []string{stagingFolder, spareFolder} {
		names, _ := s.files().List(filepath.Join(s.folders.Worktrees, folder))
		for _, name := range names {
			if path := filepath.Join(s.folders.Worktrees, folder, name); path != s.spare.path {
				s.abandon(s.life, path)
			}
		}
	}
}

// HasSpare reports whether a spare is ready at a commit.
func (s *Set) HasSpare(commit string) bool {
	s.spare.mu.Lock()
	defer s.spare.mu.Unlock()
	return s.spare.commit == commit
}

// KeepSpare has a spare kept ready at a commit, in the background. An empty commit gives it up.
func (s *Set) KeepSpare(commit string) {
	s.spare.mu.Lock()
	defer s.spare.mu.Unlock()
	if s.spare.wanted = commit; s.spare.tending || commit == s.spare.commit || s.life.Err() != nil {
		return
	}
	s.spare.tending = true
	s.background.Go(func() {
		for more := true; more; more = s.tendSpare() {
			select {
			case <-time.After(refillDelay):
			case <-s.life.Done():
			}
		}
	})
}

// tendSpare takes one step towards the wanted spare, and reports whether to take another.
func (s *Set) tendSpare() bool {
	s.spare.mu.Lock()
	path, from, wanted := s.spare.path, s.spare.commit, s.spare.wanted
	if s.spare.tending = from != wanted && s.life.Err() == nil; !s.spare.tending || s.spare.builds > 0 {
		defer s.spare.mu.Unlock()
		return s.spare.tending
	}
	busy := make(chan struct{})
	s.spare.path, s.spare.commit, s.spare.busy = "", "", busy
	s.spare.mu.Unlock()

	path, err := s.makeSpare(s.life, path, from, wanted)
	if err != nil && s.life.Err() == nil {
		slog.Warn("no spare worktree is kept, so starts will be slower", "repository", s.Repo().Dir, "error", err)
	}
	s.spare.mu.Lock()
	defer s.spare.mu.Unlock()
	if path != "" {
		s.spare.path, s.spare.commit = path, wanted
	} else if s.spare.wanted == wanted {
		s.spare.wanted = ""
	}
	s.spare.busy = nil
	close(busy)
	return true
}

// makeSpare brings a spare to a commit, or makes one. It returns no path if there is to be none.
// While its files change it is in the staging folder, where a crash leaves nothing to be trusted.
func (s *Set) makeSpare(ctx context.Context, path, from, commit string) (ready string, err error) {
	defer func() {
		if ready == "" && path != "" {
			s.abandon(ctx, path)
		}
	}()
	switch {
	case commit == "":
		return "", nil
	case path == "":
		if files, err := s.Repo().Records(ctx, "ls-tree", "-r", "-z", "--name-only", commit); err != nil || len(files) < minSpareFiles {
			return "", err
		}
		path, err = s.stage(ctx, entryPrefix+newName(), commit)
	default:
		staged := filepath.Join(s.folders.Worktrees, stagingFolder, filepath.Base(path))
		if err = s.moveInto(ctx, path, staged); err == nil {
			path = staged
		}
	}
	tree := s.Repo().At(path)
	if err == nil {
		err = advance(ctx, tree, from, commit)
	}
	if err == nil {
		err = attach(ctx, tree, Plan{Commit: commit})
	}
	if err != nil {
		return "", err
	}
	ready = filepath.Join(s.folders.Worktrees, spareFolder, filepath.Base(path))
	if err := s.moveInto(ctx, path, ready); err != nil {
		return "", err
	}
	return ready, nil
}

// moveInto is move to a folder that may not exist yet.
func (s *Set) moveInto(ctx context.Context, from, to string) error {
	return cmp.Or(s.files().MakeFolder(filepath.Dir(to)), s.move(ctx, from, to))
}

// DropSpare removes the spare at once.
func (s *Set) DropSpare(ctx context.Context) {
	if path, _ := s.takeSpare(ctx); path != "" {
		s.abandon(ctx, path)
	}
}

// takeSpare returns the spare and its commit, or nothing. It waits for one that is
// being made, which is quicker than starting another.
func (s *Set) takeSpare(ctx context.Context) (path, commit string) {
	s.spare.mu.Lock()
	busy := s.spare.busy
	s.spare.busy = nil // Only one task can have it.
	s.spare.mu.Unlock()
	if busy != nil {
		select {
		case <-busy:
		case <-ctx.Done():
		}
	}
	s.spare.mu.Lock()
	path, commit = s.spare.path, s.spare.commit
	s.spare.path, s.spare.commit, s.spare.wanted = "", "", ""
	s.spare.mu.Unlock()
	if path != "" && s.trustFiles(path) != nil {
		s.abandon(ctx, path)
		return "", ""
	}
	return path, commit
}

// trustFiles dates a spare's index to now. Git rereads each file that was written in the same second
// as the index, in case it changed again, but nothing has written to a spare since.
func (s *Set) trustFiles(spare string) error {
	state, err := linkedState(s.Repo().At(spare))
	if err != nil {
		return err
	}
	return s.files().Touch(filepath.Join(state, "index"))
}
