package board

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"connectrpc.com/connect"
	"github.com/google/uuid"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/agent/roster"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/machine"
	"github.com/kango/kango/server/store"
	"github.com/kango/kango/server/store/global"
	db "github.com/kango/kango/server/store/project"
	"github.com/kango/kango/server/worktree"
)

// rootOf returns the main checkout of the repository that holds a path from a request.
func (r *Registry) rootOf(ctx context.Context, path string) (string, error) {
	if err := requireLocal(ctx); err != nil {
		return "", err
	}
	if !filepath.IsAbs(path) {
		return "", fault.Invalid("%q is not an absolute path", path)
	}
	if !machine.Exists(r.Machine, path) {
		return "", fault.NotFound("the folder %s does not exist; check the path", path)
	}
	return git.Repo{Machine: r.Machine, Dir: path}.Root(ctx)
}

func requireLocal(ctx context.Context) error {
	if !auth.From(ctx).MayNameFiles() {
		return fault.Denied("named tokens and callers on other machines cannot name files on the server; `kango mcp` uploads attachments from the caller's own machine")
	}
	return nil
}

// Init gives a folder a repository and a first commit, as far as it lacks them.
func (r *Registry) Init(ctx context.Context, path string) error {
	if _, err := r.rootOf(ctx, path); err != nil && fault.Code(err) != connect.CodeFailedPrecondition {
		return err
	}
	if err := (git.Repo{Machine: r.Machine, Dir: path}).Init(ctx); err != nil {
		return fault.Refused("%w", err)
	}
	return nil
}

// Add returns the project of the repository that holds a path, and creates it if there is none.
func (r *Registry) Add(ctx context.Context, path string) (*Project, error) {
	root, err := r.rootOf(ctx, path)
	if err != nil {
		return nil, err
	}
	r.adding.Lock()
	defer r.adding.Unlock()
	if project := at(r.All(), root); project != nil {
		return project, nil
	}
	var row global.Project
	ctx = context.WithoutCancel(ctx)
	err = r.DB.Write(ctx, func(q *global.Queries) (err error) {
		if row, err = q.GetProjectByPath(ctx, root); store.Missing(err) {
			id, name := uuid.NewString(), filepath.Base(root)
			row, err = q.InsertProject(ctx, global.InsertProjectParams{
				ID: id, Name: name, Path: root, Folder: strings.TrimPrefix(worktree.Slug(name)+"-"+id[:8], "-"),
				OwnerToken: auth.NewToken(), CreatedAt: store.Now(),
			})
		}
		if err != nil {
			return err
		}
		for stem, n := row.Name, 2; named(r.All(), row.Name) != nil; n++ {
			row.Name = fmt.Sprintf("%s-%d", stem, n)
		}
		row.Removed = false
		return saveRow(ctx, q, row)
	})
	if err != nil {
		return nil, fmt.Errorf("add project: %w", err)
	}
	return r.open(ctx, row)
}

func saveRow(ctx context.Context, q *global.Queries, row global.Project) error {
	return q.UpdateProject(ctx, global.UpdateProjectParams{
		ID: row.ID, Name: row.Name, Path: row.Path, Position: row.Position, GroupID: row.GroupID, Trusted: row.Trusted, Removed: row.Removed,
		DefaultAgent: row.DefaultAgent, DefaultModel: row.DefaultModel, DefaultEffort: row.DefaultEffort,
	})
}

// editRows changes the rows of any projects in one transaction.
func (r *Registry) editRows(ctx context.Context, edit func(map[*Project]*global.Project) error) error {
	r.editing.Lock()
	defer r.editing.Unlock()
	rows := map[*Project]*global.Project{}
	for _, project := range r.All() {
		rows[project] = new(project.view.Load().row)
	}
	if err := edit(rows); err != nil {
		return err
	}
	err := r.DB.Write(ctx, func(q *global.Queries) (err error) {
		for _, row := range rows {
			err = cmp.Or(err, saveRow(ctx, q, *row))
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("store project: %w", err)
	}
	for project, row := range rows {
		project.amend(func(v *view) { v.row = *row })
	}
	return nil
}

// Update changes a project's name, place and defaults.
func (r *Registry) Update(ctx context.Context, p *Project, request *pb.UpdateProjectRequest) error {
	if err := p.CheckTuning(ctx, roster.Tuning{Agent: request.DefaultAgent, Model: request.DefaultModel, Effort: request.DefaultEffort}, db.Task{}); err != nil {
		return err
	}
	return r.editRows(ctx, func(rows map[*Project]*global.Project) (err error) {
		row, all := rows[p], r.All()
		check.Set(&err, &row.Name, request.Name, func(name string) (string, error) {
			if filepath.IsAbs(strings.TrimSpace(name)) {
				return "", fault.Invalid("a project's name cannot start with a slash")
			}
			return check.FreeName("project", all, p.ID, name)
		})
		check.Set(&err, &row.GroupID, request.Group, func(name string) (string, error) {
			if name == "" {
				return "", nil
			}
			group, err := check.Find("group", r.Groups(), name)
			return group.GetId(), err
		})
		if request.DefaultAgent != nil && request.GetDefaultAgent() != row.DefaultAgent {
			row.DefaultAgent, row.DefaultModel, row.DefaultEffort = request.GetDefaultAgent(), "", ""
		}
		check.Set(&err, &row.DefaultModel, request.DefaultModel, check.Any)
		check.Set(&err, &row.DefaultEffort, request.DefaultEffort, check.Any)
		if request.Position != nil {
			for position, project := range check.Reinsert(all, slices.Index(all, p), int(request.GetPosition())) {
				rows[project].Position = int64(position)
			}
		}
		return err
	})
}

// Relocate points a project at the place that its repository has moved to.
func (r *Registry) Relocate(ctx context.Context, p *Project, path string) error {
	root, err := r.rootOf(ctx, path)
	if err != nil {
		return err
	}
	if other, err := r.DB.Read.GetProjectByPath(ctx, root); err == nil && other.ID != p.ID {
		if err := r.vacate(ctx, other); err != nil {
			return err
		}
	}
	r.adding.Lock()
	defer r.adding.Unlock()
	var numbers []int64
	for _, card := range p.CardsWhere(func(card *pb.Task) bool { return p.Worktrees.Holds(boards.Checkout(card).GetPath()) }) {
		numbers = append(numbers, card.GetNumber())
	}
	p.unwatchFile()
	defer p.followFile(ctx)
	if err := p.Worktrees.Relocate(ctx, root, numbers); err != nil {
		return err
	}
	return r.editRows(ctx, func(rows map[*Project]*global.Project) error {
		rows[p].Path = root
		return nil
	})
}

// vacate drops the unused project that opening a moved repository has made at its new place.
func (r *Registry) vacate(ctx context.Context, row global.Project) error {
	other, err := r.Add(ctx, row.Path)
	if err != nil {
		return err
	}
	used, err := other.Read.IsUsed(ctx)
	if err == nil && (!used || row.Removed) {
		err = r.Remove(ctx, other)
	}
	if err != nil || used {
		return cmp.Or(err, fault.Refused("%s has a board with tasks already, in the project %s", row.Path, row.Name))
	}
	row.Path, row.Removed = row.Path+"#"+row.ID, true
	return r.DB.Write(ctx, func(q *global.Queries) error { return saveRow(ctx, q, row) })
}

// Remove takes a project off the list, and deletes nothing.
func (r *Registry) Remove(ctx context.Context, p *Project) error {
	r.adding.Lock()
	defer r.adding.Unlock()
	busy := p.CardsWhere(func(card *pb.Task) bool {
		return boards.Active(card.GetSession().GetState()) || card.GetProgress() != ""
	})
	if len(busy) > 0 {
		return fault.Refused("task %d has an agent or is being moved; pause it or move it to Done first", busy[0].GetNumber())
	}
	err := r.editRows(ctx, func(rows map[*Project]*global.Project) error {
		rows[p].Removed = true
		return nil
	})
	if err != nil {
		return err
	}
	r.mu.Lock()
	r.projects = slices.DeleteFunc(r.projects, func(other *Project) bool { return other == p })
	r.mu.Unlock()
	r.Tokens.Revoke(auth.Hash(p.OwnerToken))
	p.Worktrees.DropSpare(ctx)
	err = p.close()
	r.Feed.Publish(&pb.Change{Kind: &pb.Change_RemovedProjectId{RemovedProjectId: p.ID}})
	return err
}
