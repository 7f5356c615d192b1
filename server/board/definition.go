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

// Define edits a copy of the board, stores it, and writes the change to the board file. The edit
// may be tried on another copy first, so it must not change its request. The
// function then runs in the same transaction. Define reports whether the edit awaits approval.
func (p *Project) Define(ctx context.Context, edit func(*pb.Definition) error, then func(tx *Tx, before, after *pb.Definition) error) (waits bool, err error) {
	p.defining.Lock()
	defer p.defining.Unlock()
	p.syncFile(ctx)
	before, written := p.Definition(), p.fileSeen
	after, approved, owner := proto.CloneOf(before), maps.Clone(p.view.Load().approved), auth.From(ctx).Kind == auth.Owner
	err = p.Write(ctx, func(tx *Tx) (err error) {
		if owner {
			// What waits already is absent from the board in force, so there the edit shows if the owner sets it again.
			inForce := p.view.Load().inForce
			if trial := proto.CloneOf(inForce); edit(trial) == nil {
				maps.Copy(approved, definition.NewDigests(inForce, trial))
			}
		}
		if err := edit(after); err != nil {
			return err
		}
		for digest := range definition.NewDigests(before, after) {
			approved[digest], waits = owner, !owner
		}
		if err := tx.define(ctx, after, approved); err != nil {
			return err
		}
		if err := then(tx, before, after); err != nil {
			return err
		}
		// The file is written first. If the commit then fails, the file still brings the edit.
		written, err = tx.writeFile(ctx, before, after, false)
		return err
	})
	if err == nil {
		p.fileSeen = written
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
	p.defining.Lock()
	defer p.defining.Unlock()
	return p.Write(ctx, func(tx *Tx) (err error) {
		d := proto.CloneOf(p.Definition())
		for _, column := range slices.Clone(d.GetColumns()) {
			if spent(column) {
				err = cmp.Or(err, definition.DeleteColumn(d, column, 0))
			}
		}
		return cmp.Or(err, tx.define(ctx, d, p.view.Load().approved))
	})
}
