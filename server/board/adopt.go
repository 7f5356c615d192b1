package board

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store/global"
)

// CheckAdoption returns a project from another data folder with its repository's real path,
// or says why it cannot come here.
func (r *Registry) CheckAdoption(ctx context.Context, row global.Project) (_ global.Project, err error) {
	if row.Path, err = r.rootOf(ctx, row.Path); err != nil {
		return row, fault.Refused("project %s: %w\nIf its repository is elsewhere now, say where with --repo %q", row.Name, err, row.Name+"=PATH")
	}
	present, err := r.DB.Read.ListProjects(ctx)
	removed, removedErr := r.DB.Read.ListRemovedProjects(ctx)
	for _, other := range append(present, removed...) {
		if other.ID == row.ID || other.Path == row.Path || strings.EqualFold(other.Folder, row.Folder) {
			return row, fault.Refused("project %s, or its repository, has a board here already (%s); set KANGO_HOME to a new folder and import there", row.Name, other.Path)
		}
	}
	return row, cmp.Or(err, removedErr)
}

// Adopt lists and opens a project whose files are in place. It gets a new token, and a name that is free.
func (r *Registry) Adopt(ctx context.Context, row global.Project) (*Project, error) {
	r.adding.Lock()
	defer r.adding.Unlock()
	for stem, n := row.Name, 2; named(r.All(), row.Name) != nil; n++ {
		row.Name = fmt.Sprintf("%s-%d", stem, n)
	}
	err := r.DB.Write(ctx, func(q *global.Queries) error {
		made, err := q.InsertProject(ctx, global.InsertProjectParams{
			ID: row.ID, Name: row.Name, Path: row.Path, Folder: row.Folder, OwnerToken: auth.NewToken(), CreatedAt: row.CreatedAt,
		})
		row.OwnerToken, row.Position, row.Removed = made.OwnerToken, made.Position, false
		return cmp.Or(err, saveRow(ctx, q, row))
	})
	if err != nil {
		return nil, fmt.Errorf("add project: %w", err)
	}
	return r.open(ctx, row)
}

// AdoptGroup returns the id of the group with a name, and adds the group if there is none.
func (r *Registry) AdoptGroup(ctx context.Context, group global.ProjectGroup) (string, error) {
	r.editing.Lock()
	defer r.editing.Unlock()
	groups := r.cloneGroups()
	if at := slices.IndexFunc(groups, func(g *pb.Group) bool { return g.GetId() == group.ID || strings.EqualFold(g.GetName(), group.Name) }); at >= 0 {
		return groups[at].GetId(), nil
	}
	return group.ID, r.storeGroups(ctx, append(groups, &pb.Group{Id: group.ID, Name: group.Name, Collapsed: group.Collapsed}))
}
