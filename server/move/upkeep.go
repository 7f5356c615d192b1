package move

import (
	"errors"
	"log/slog"
	"time"

	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/store"
)

const (
	upkeepEvery = 5 * time.Minute
	// activeFor is how long after its last use a project keeps a spare worktree and is fetched.
	activeFor = 14 * 24 * time.Hour
	// startFetchTimeout bounds the fetch that a start waits for.
	startFetchTimeout = 20 * time.Second
)

// keepUp looks after every project, now and at intervals.
func (e *Engine) keepUp() {
	for {
		for _, project := range e.projects.All() {
			e.tend(project, true)
		}
		select {
		case <-time.After(upkeepEvery):
		case <-e.life.Done():
			return
		}
	}
}

// Use notes that someone works with a project, and gets it ready for a start if it was not.
func (e *Engine) Use(project *board.Project) {
	e.mu.Lock()
	stale := time.Since(e.uses[project.ID]) > time.Minute
	if stale {
		e.uses[project.ID] = time.Now()
	}
	e.mu.Unlock()
	if stale {
		e.tend(project, false)
	}
}

// tend brings a project's spare worktree up to date in the background. A full round also fetches and purges.
func (e *Engine) tend(project *board.Project, full bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.life.Err() != nil || full && e.tending[project.ID] {
		return
	}
	used := e.uses[project.ID]
	if !full {
		e.workers.Go(func() { e.keepSpare(project, true) })
		return
	}
	e.tending[project.ID] = true
	e.workers.Go(func() {
		if err := e.fullRound(project, used); err != nil && e.life.Err() == nil {
			slog.Warn("a project's upkeep failed", "project", project.GetName(), "error", err)
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.tending, project.ID)
	})
}

func (e *Engine) fullRound(project *board.Project, used time.Time) error {
	expired, err := project.Expired(e.life)
	for _, id := range expired {
		err = errors.Join(err, e.Purge(e.life, project, id))
	}
	changed, changedErr := project.Read.LastTaskChange(e.life)
	active := time.Since(used) < activeFor || time.Since(store.ParseTime(changed)) < activeFor
	if refs := e.keepSpare(project, active); active && refs.Remote != "" {
		if config, err := project.Settings(); err == nil && config.Git.AutoFetch {
			if err := refs.Fetch(e.life); err != nil {
				slog.Info("a background fetch failed", "project", project.GetName(), "error", err)
			}
			e.keepSpare(project, active)
		}
	}
	return errors.Join(err, changedErr)
}

// keepSpare returns the branches that it saw. A repository with no base gets no spare, and a start will say why.
func (e *Engine) keepSpare(project *board.Project, active bool) git.Refs {
	refs, base, _ := project.FindBase(e.life, "")
	if config, err := project.Settings(); err == nil && e.life.Err() == nil {
		if !active || !config.Git.SpareWorktree || !config.Git.WorktreesEnabled {
			base.Commit = ""
		}
		project.Worktrees.KeepSpare(base.Commit)
	}
	return refs
}
