// Package board keeps projects, their columns and their tasks.
package board

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/feed"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/machine"
	"github.com/kango/kango/server/store"
	"github.com/kango/kango/server/store/global"
)

// Registry is every project.
type Registry struct {
	Home    home.Dir
	DB      *store.Global
	Feed    *feed.Feed
	Tokens  *auth.Tokens
	Machine machine.Machine

	adding   sync.Mutex   // held through Add; taken before mu
	mu       sync.RWMutex // guards projects
	projects []*Project
}

// Load opens the projects that were added before.
func (r *Registry) Load(ctx context.Context) error {
	rows, err := r.DB.Read.ListProjects(ctx)
	if err != nil {
		return fmt.Errorf("list projects: %w", err)
	}
	for _, row := range rows {
		if _, err := r.open(ctx, row); err != nil {
			return fmt.Errorf("open project %s: %w", row.Name, err)
		}
	}
	return nil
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
	return slices.Clone(r.projects)
}

// Add returns the project of the repository that holds a path, and creates it if there is none.
func (r *Registry) Add(ctx context.Context, path string) (*Project, error) {
	if !filepath.IsAbs(path) {
		return nil, fault.Invalid("%q is not an absolute path", path)
	}
	if !machine.Exists(r.Machine, path) {
		return nil, fault.NotFound("the folder %s does not exist; check the path", path)
	}
	root, err := git.Repo{Machine: r.Machine, Dir: path}.Root(ctx)
	if err != nil {
		return nil, err
	}
	r.adding.Lock()
	defer r.adding.Unlock()
	if project := r.first(func(p *Project) bool { return p.Repo.Dir == root }); project != nil {
		return project, nil
	}
	var row global.Project
	ctx = context.WithoutCancel(ctx)
	err = r.DB.Write(ctx, func(q *global.Queries) (err error) {
		row, err = q.InsertProject(ctx, global.InsertProjectParams{
			ID: uuid.NewString(), Name: r.freeName(filepath.Base(root)), Path: root, OwnerToken: auth.NewToken(), CreatedAt: store.Now(),
		})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("add project: %w", err)
	}
	return r.open(ctx, row)
}

func (r *Registry) freeName(wanted string) string {
	name := wanted
	for n := 2; r.named(name) != nil; n++ {
		name = fmt.Sprintf("%s-%d", wanted, n)
	}
	return name
}

// Trust records that the owner trusts a repository's own settings.
func (r *Registry) Trust(ctx context.Context, project *Project) error {
	if err := r.DB.Write(ctx, func(q *global.Queries) error { return q.TrustProject(ctx, project.ID) }); err != nil {
		return fmt.Errorf("trust project: %w", err)
	}
	project.markTrusted()
	return nil
}

// Find returns a project by id, name or a path inside it. An empty selector, or a path
// in no project, means the project that the caller's token is bound to.
func (r *Registry) Find(ctx context.Context, selector string) (*Project, error) {
	selector = strings.TrimSpace(selector)
	if selector != "" && !filepath.IsAbs(selector) {
		if project := r.named(selector); project != nil {
			return project, nil
		}
		return nil, fault.NotFound("there is no project %q; %s", selector, r.choices())
	}
	if project := r.holding(ctx, selector); project != nil {
		return project, nil
	}
	if project := r.named(auth.From(ctx).ProjectID); project != nil {
		return project, nil
	}
	if selector == "" {
		return nil, fault.Invalid("no project was named; %s", r.choices())
	}
	return nil, fault.NotFound("%s is in no Kango project; %s", selector, r.choices())
}

func (r *Registry) choices() string {
	var names []string
	for _, project := range r.All() {
		names = append(names, project.Info().GetName())
	}
	if len(names) == 0 {
		return "add one with `kango project add PATH`"
	}
	return fmt.Sprintf("name one of %s, or add one with `kango project add PATH`", strings.Join(names, ", "))
}

func (r *Registry) first(matches func(*Project) bool) *Project {
	for _, project := range r.All() {
		if matches(project) {
			return project
		}
	}
	return nil
}

func (r *Registry) named(name string) *Project {
	return r.first(func(p *Project) bool {
		return strings.EqualFold(p.ID, name) || strings.EqualFold(p.Info().GetName(), name)
	})
}

// holding returns the innermost project that holds a path.
func (r *Registry) holding(ctx context.Context, path string) *Project {
	if path == "" {
		return nil
	}
	path = RealPath(path)
	if project := r.first(func(p *Project) bool { return p.Worktrees.Holds(path) }); project != nil {
		return project
	}
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if project := r.first(func(p *Project) bool { return p.Repo.Dir == dir }); project != nil {
			return project
		}
	}
	// The user's own worktrees can be anywhere.
	root, _ := git.Repo{Machine: r.Machine, Dir: path}.Root(ctx)
	return r.first(func(p *Project) bool { return p.Repo.Dir == root })
}

// RealPath gives a path as git prints it. One that does not exist stays as it is.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}
