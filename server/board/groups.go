package board

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/store/global"
)

// Groups returns the groups of projects in sidebar order.
func (r *Registry) Groups() (groups []*pb.Group) {
	r.Feed.Read(func(state *boards.State) { groups = state.Groups() })
	return groups
}

func (r *Registry) loadGroups(ctx context.Context) error {
	rows, err := r.DB.Read.ListGroups(ctx)
	if err != nil {
		return fmt.Errorf("list groups: %w", err)
	}
	all := new(pb.Groups)
	for _, row := range rows {
		all.Groups = append(all.Groups, &pb.Group{Id: row.ID, Name: row.Name, Position: row.Position, Collapsed: row.Collapsed})
	}
	r.Feed.Publish(&pb.Change{Kind: &pb.Change_Groups{Groups: all}})
	return nil
}

func (r *Registry) storeGroups(ctx context.Context, groups []*pb.Group) error {
	err := r.DB.Write(ctx, func(q *global.Queries) error {
		err := q.DeleteGroups(ctx)
		for position, g := range groups {
			g.Position = int64(position)
			err = cmp.Or(err, q.InsertGroup(ctx, global.InsertGroupParams{ID: g.GetId(), Name: g.GetName(), Position: g.GetPosition(), Collapsed: g.GetCollapsed()}))
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("store groups: %w", err)
	}
	return r.loadGroups(context.WithoutCancel(ctx))
}

func (r *Registry) cloneGroups() []*pb.Group {
	return proto.CloneOf(&pb.Groups{Groups: r.Groups()}).GetGroups()
}

// SaveGroup creates or changes a group.
func (r *Registry) SaveGroup(ctx context.Context, request *pb.SaveGroupRequest) (*pb.Group, error) {
	r.editing.Lock()
	defer r.editing.Unlock()
	groups := r.cloneGroups()
	group, err := check.Find("group", groups, request.GetGroup())
	if err != nil && request.Name != nil {
		return nil, err
	}
	if group == nil {
		group = &pb.Group{Id: uuid.NewString(), Name: request.GetGroup()}
		groups = append(groups, group)
	}
	group.Name, err = check.FreeName("group", groups, group.GetId(), *cmp.Or(request.Name, &group.Name))
	check.Set(&err, &group.Collapsed, request.Collapsed, check.Any)
	if err != nil {
		return nil, err
	}
	if request.Position != nil {
		groups = check.Reinsert(groups, slices.Index(groups, group), int(request.GetPosition()))
	}
	return group, r.storeGroups(ctx, groups)
}

// DeleteGroup leaves a group's projects with none.
func (r *Registry) DeleteGroup(ctx context.Context, name string) error {
	return r.editRows(ctx, func(rows map[*Project]*global.Project) error {
		groups := r.cloneGroups()
		group, err := check.Find("group", groups, name)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if row.GroupID == group.GetId() {
				row.GroupID = ""
			}
		}
		return r.storeGroups(ctx, slices.DeleteFunc(groups, func(g *pb.Group) bool { return g == group }))
	})
}
