package board

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/definition"
	"github.com/kango/kango/server/fault"
)

// Definition returns the board as it is stored. It must not be changed.
func (p *Project) Definition() *pb.Definition { return p.view.Load().definition }

// Column finds a column by its id, or by its name with any letter case and spacing.
func (p *Project) Column(name string) (*pb.Column, error) {
	return definition.Column(p.Definition(), name)
}

// ColumnWithRole returns the To Do or the Done column.
func (p *Project) ColumnWithRole(role pb.ColumnRole) *pb.Column {
	columns := p.Definition().GetColumns()
	return columns[definition.IndexOfRole(columns, role)]
}

// ColumnFor returns a column as it acts on the tasks of a profile, without what awaits approval.
func (p *Project) ColumnFor(columnID, profileID string) *pb.Column {
	return definition.ColumnFor(p.view.Load().inForce, columnID, profileID)
}

// Destination is Column for a task that leaves a column, and so also takes "next".
func (p *Project) Destination(name, fromID string) (*pb.Column, error) {
	column, err := p.Column(name)
	if err == nil || !check.SameName(name, "next") {
		return column, err
	}
	columns := p.Definition().GetColumns()
	for _, next := range columns[slices.IndexFunc(columns, func(c *pb.Column) bool { return c.GetId() == fromID })+1:] {
		if !next.GetArchived() && !next.GetRemoved() {
			return next, nil
		}
	}
	return nil, fault.Refused("the task is in the last column; name the column to move it to")
}

// Cards returns a column's cards from top to bottom.
func (p *Project) Cards(columnID string) (cards []*pb.Task) {
	p.registry.Feed.Read(func(state *boards.State) { cards = slices.Clone(state.Cards(columnID)) })
	return cards
}

// Define edits a copy of the board, stores it, and writes the change to the board file. The
// optional then runs in the same transaction. Define reports whether the edit awaits approval.
func (p *Project) Define(ctx context.Context, edit func(*pb.Definition) error, then func(tx *Tx, before, after *pb.Definition) error) (waits bool, err error) {
	p.defining.Lock()
	defer p.defining.Unlock()
	p.syncFile(ctx)
	before := p.Definition()
	after := proto.CloneOf(before)
	err = p.Write(ctx, func(tx *Tx) error {
		if err := edit(after); err != nil {
			return err
		}
		old, approved := definition.Digests(before), maps.Clone(tx.nextView().approved)
		for digest := range definition.Digests(after) {
			if owner := auth.From(ctx).Kind == auth.Owner; !old[digest] {
				approved[digest], waits = owner, !owner
			}
		}
		if err := tx.define(ctx, after, approved); err != nil || then == nil {
			return err
		}
		return then(tx, before, after)
	})
	if err == nil {
		_ = p.writeFile(before, after, false) // A failure shows as a warning, and the edit holds.
	}
	return waits, err
}

// define stores a board. It forgets the approval of what is gone, so that bringing it back needs a new one.
func (tx *Tx) define(ctx context.Context, d *pb.Definition, approved map[string]bool) error {
	kept := definition.Digests(d)
	maps.DeleteFunc(kept, func(digest string, _ bool) bool { return !approved[digest] })
	err := cmp.Or(storeDefinition(ctx, tx.Queries, d), tx.DeleteApprovals(ctx))
	for digest := range kept {
		err = cmp.Or(err, tx.InsertApproval(ctx, digest))
	}
	if err != nil {
		return fmt.Errorf("store board: %w", err)
	}
	v := tx.nextView()
	v.definition, v.approved, v.inForce = d, kept, definition.InForce(d, kept)
	v.revision++
	return nil
}

// DropEmptyRemovedColumns deletes the columns that only their tasks kept on the board.
func (p *Project) DropEmptyRemovedColumns(ctx context.Context) error {
	spent := func(c *pb.Column) bool { return c.GetRemoved() && len(p.Cards(c.GetId())) == 0 }
	if !slices.ContainsFunc(p.Definition().GetColumns(), spent) {
		return nil
	}
	_, err := p.Define(ctx, func(d *pb.Definition) (err error) {
		for _, column := range slices.Clone(d.GetColumns()) {
			if spent(column) {
				err = cmp.Or(err, definition.DeleteColumn(d, column, 0))
			}
		}
		return err
	}, nil)
	return err
}
