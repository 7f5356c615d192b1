package board

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	"github.com/kango/kango/server/store/global"
)

const (
	backupEvery = time.Hour
	retryAfter  = time.Minute
)

// shutProject is a project whose database could not be opened.
type shutProject struct {
	row   global.Project
	cause error
}

// noteOpening keeps the outcome of opening a project, and returns it with the project's name.
func (r *Registry) noteOpening(row global.Project, err error) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.shut = slices.DeleteFunc(r.shut, func(s shutProject) bool { return s.row.ID == row.ID })
	if err != nil {
		err = fmt.Errorf("project %s: %w", row.Name, err)
		shut := shutProject{row, err}
		if !errors.Is(err, store.ErrDamaged) {
			shut.cause = fault.Refused("%w; mend that and run `kango stop`, and the next command opens it", err)
		}
		r.shut = append(r.shut, shut)
	}
	return err
}

func (r *Registry) shutProjects() []shutProject {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.Clone(r.shut)
}

// AnyShut reports whether a project could not be opened, so that its agents are not known.
func (r *Registry) AnyShut() bool { return len(r.shutProjects()) > 0 }

// findShut is Find for the projects that are shut.
func (r *Registry) findShut(ctx context.Context, selector string) (shutProject, bool) {
	for _, s := range r.shutProjects() {
		path := RealPath(selector) + "/"
		inside := filepath.IsAbs(selector) && (strings.HasPrefix(path, s.row.Path+"/") || strings.HasPrefix(path, r.FolderOf(s.row, "worktrees")+"/"))
		// An open project may lie inside the shut one's folder.
		inside = inside && first(r.All(), func(p *Project) bool {
			return len(p.Repo().Dir) > len(s.row.Path) && strings.HasPrefix(path, p.Repo().Dir+"/") || p.Worktrees.Holds(path)
		}) == nil
		if auth.From(ctx).Sees(s.row.ID) && (inside || strings.EqualFold(selector, s.row.ID) || strings.EqualFold(selector, s.row.Name)) {
			return s, true
		}
	}
	return shutProject{}, false
}

// Problems says which projects are shut, and why backups fail.
func (r *Registry) Problems() (problems []error) {
	r.mu.RLock()
	defer r.mu.RUnlock()
	for _, s := range r.shut {
		problems = append(problems, s.cause)
	}
	return append(problems, r.backupFailure)
}

// BackUp brings today's backup of every open database up to date.
func (r *Registry) BackUp(ctx context.Context) error {
	err := r.DB.BackUp(ctx)
	for _, project := range r.All() {
		err = errors.Join(err, project.db.BackUp(ctx))
	}
	if err != nil {
		err = fmt.Errorf("back up: %w", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.backupFailure = err
	return err
}

// KeepBackups backs up now and every hour, until stop is called.
func (r *Registry) KeepBackups(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var keeper sync.WaitGroup
	keeper.Go(func() {
		for ctx.Err() == nil {
			pause := backupEvery
			if err := r.BackUp(ctx); err != nil && ctx.Err() == nil {
				slog.Error("a backup failed", "error", err)
				pause = retryAfter
			}
			select {
			case <-ctx.Done():
			case <-time.After(pause):
			}
		}
	})
	return func() {
		cancel()
		keeper.Wait()
	}
}

// Restored is the outcome of Restore.
type Restored struct {
	Project *Project
	Backup  store.Backup
	// Recovered are the numbers of the tasks that had work which the backup did not know.
	Recovered []int64
}

// Restore opens a damaged project from a backup. An empty selector means the only one that is damaged.
// It calls endAgents first, since the backup does not know the project's agents.
func (r *Registry) Restore(ctx context.Context, selector, backup string, endAgents func(context.Context) error) (restored Restored, err error) {
	r.adding.Lock()
	defer r.adding.Unlock()
	damaged := slices.DeleteFunc(r.shutProjects(), func(s shutProject) bool { return !errors.Is(s.cause, store.ErrDamaged) })
	if selector != "" {
		wanted, _ := r.findShut(ctx, selector)
		damaged = slices.DeleteFunc(damaged, func(s shutProject) bool { return s.row.ID != wanted.row.ID })
	}
	if len(damaged) == 0 {
		return restored, fault.Refused("there is no damaged database to restore; `kango status` names any that is")
	} else if len(damaged) > 1 {
		return restored, fault.Invalid("%d projects are damaged; restore one at a time, as with --project %q", len(damaged), damaged[0].row.Name)
	}
	ctx, row := context.WithoutCancel(ctx), damaged[0].row
	if err := endAgents(ctx); err != nil {
		return restored, err
	}
	restored.Backup, err = r.FileOf(row).Restore(ctx, backup, func(path string) (err error) {
		restored.Recovered, err = r.catchUp(ctx, row, path)
		return err
	})
	if err == nil {
		restored.Project, err = r.open(ctx, row)
	}
	return restored, err
}
