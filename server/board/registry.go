// Package board keeps projects, their boards, their tasks and their backlogs.
package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"connectrpc.com/connect"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/feed"
	"github.com/kango/kango/server/filewatch"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/machine"
	"github.com/kango/kango/server/settings"
	"github.com/kango/kango/server/store"
)

// Registry is every project.
type Registry struct {
	Home     home.Dir
	DB       *store.Global
	Feed     *feed.Feed
	Tokens   *auth.Tokens
	Settings *settings.Store
	Watcher  *filewatch.Watcher
	Machine  machine.Machine

	// adding is held while a project is added, moved or removed. It is taken before a project's locks.
	adding sync.Mutex
	// editing is held while rows of the global database change. It is taken after a project's
	// defining lock and before its writing lock.
	editing  sync.Mutex
	mu       sync.RWMutex // guards the fields below; no other lock is taken while it is held
	projects []*Project
	// shut has the projects that could not be opened.
	shut []shutProject
	// backupFailure is why the last round of backups was not complete.
	backupFailure error
}

// Load opens the projects that were added before. One that fails keeps no other from opening.
func (r *Registry) Load(ctx context.Context) error {
	rows, err := r.DB.Read.ListProjects(ctx)
	if err != nil {
		return fmt.Errorf("list projects: %w", err)
	}
	for _, row := range rows {
		if _, err := r.open(ctx, row); fault.Code(err) == connect.CodeResourceExhausted {
			return err // The disk is full. With no server, the host keeps what the project's agents report.
		} else if err != nil {
			slog.Error("a project stays shut", "error", err)
		}
	}
	return r.loadGroups(ctx)
}

// Close closes every project.
func (r *Registry) Close() error {
	var errs []error
	for _, project := range r.All() {
		errs = append(errs, project.close())
	}
	return errors.Join(errs...)
}

// All returns the projects in sidebar order.
func (r *Registry) All() []*Project {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.SortedFunc(slices.Values(r.projects), func(a, b *Project) int {
		return cmp.Compare(a.view.Load().row.Position, b.view.Load().row.Position)
	})
}

// Visible returns the projects that the caller may see.
func (r *Registry) Visible(ctx context.Context) []*Project {
	return slices.DeleteFunc(r.All(), func(p *Project) bool { return !auth.From(ctx).Sees(p.ID) })
}

// Find returns a project by id, name or a path inside it. An empty selector
// means the project that the caller's token is bound to.
func (r *Registry) Find(ctx context.Context, selector string) (*Project, error) {
	selector = strings.TrimSpace(selector)
	projects, caller := r.Visible(ctx), auth.From(ctx)
	if shut, found := r.findShut(ctx, selector); found {
		return nil, shut.cause
	}
	if len(projects) == 0 && !filepath.IsAbs(selector) {
		return nil, fault.NotFound("there is no project yet; %s", choices(nil))
	}
	if selector != "" && !filepath.IsAbs(selector) {
		if project := named(projects, selector); project != nil {
			return project, nil
		}
		return nil, fault.NotFound("there is no project %q; %s", selector, choices(projects))
	}
	if selector != "" {
		if project := r.holding(ctx, projects, selector); project != nil {
			return project, nil
		}
		return nil, fault.NotFound("%s is in no Kango project; %s", selector, choices(projects))
	}
	if project := named(projects, caller.ProjectID); project != nil {
		return project, nil
	}
	if caller.Kind == auth.NamedToken && len(projects) == 1 {
		return projects[0], nil
	}
	return nil, fault.Invalid("no project was named; %s", choices(projects))
}

func choices(projects []*Project) string {
	var names []string
	for _, project := range projects {
		names = append(names, project.GetName())
	}
	if len(names) == 0 {
		return "add one with `kango project add PATH`"
	}
	return fmt.Sprintf("name one of %s, or add one with `kango project add PATH`", strings.Join(names, ", "))
}

func first(projects []*Project, matches func(*Project) bool) *Project {
	if at := slices.IndexFunc(projects, matches); at >= 0 {
		return projects[at]
	}
	return nil
}

func named(projects []*Project, name string) *Project {
	return first(projects, func(p *Project) bool { return strings.EqualFold(p.ID, name) || strings.EqualFold(p.GetName(), name) })
}

func at(projects []*Project, root string) *Project {
	return first(projects, func(p *Project) bool { return p.Repo().Dir == root })
}

// holding returns the innermost project that holds a path.
func (r *Registry) holding(ctx context.Context, projects []*Project, path string) *Project {
	path = RealPath(path)
	if project := first(projects, func(p *Project) bool { return p.Worktrees.Holds(path) }); project != nil {
		return project
	}
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if project := at(projects, dir); project != nil {
			return project
		}
	}
	if !auth.From(ctx).MayNameFiles() {
		return nil
	}
	// The user's own worktrees can be anywhere.
	root, _ := git.Repo{Machine: r.Machine, Dir: path}.Root(ctx)
	return at(projects, root)
}

// RealPath gives a path as git prints it. One that does not exist stays as it is.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}
