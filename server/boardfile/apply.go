package boardfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/jsonfile"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/definition"
)

// Apply returns the board that the files describe, and what is wrong in them. A column that the
// shared file has dropped stays, marked as removed, if it holds tasks.
func (f *Files) Apply(current *pb.Definition, holdsTasks func(columnID string) bool) (*pb.Definition, []string) {
	d := proto.CloneOf(current)
	written := f.applyColumns(d, current, holdsTasks)
	for _, column := range d.GetColumns() {
		if c, ok := written[column]; ok {
			f.applySettings(d, column, c)
		}
	}
	if columns := d.GetColumns(); definition.IndexOfRole(columns, pb.ColumnRole_COLUMN_ROLE_DONE) < definition.IndexOfRole(columns, pb.ColumnRole_COLUMN_ROLE_TODO) {
		f.warn("the done column comes before the todo column; put it last")
	}
	if f.shared.root != nil {
		d.DefaultBaseBranch, d.Shortcuts = strings.TrimSpace(f.shared.root.Text("defaultBaseBranch")), nil
		f.applyProfiles(d)
	}
	if f.local.root != nil {
		d.DefaultBaseBranch = cmp.Or(strings.TrimSpace(f.local.root.Text("defaultBaseBranch")), d.GetDefaultBaseBranch())
		if len(f.local.list("profiles")) > 0 {
			f.warn("%s holds profiles, which count only in %s", LocalName, SharedName)
		}
	}
	f.applyShortcuts(d, current)
	return d, f.warnings
}

// merged returns the shared items with the local ones laid over them by id. A local item that the
// shared file lacks starts from the board's own, and follows the others.
func (f *Files) merged(key string, current *pb.Definition) []jsonfile.Object {
	items, own := f.shared.list(key), objects(describe(current).Get(key))
	for _, local := range f.local.list(key) {
		at := indexBy(items, "id", local.Text("id"))
		if at < 0 {
			at, items = len(items), append(items, nil)
			if known := indexBy(own, "id", local.Text("id")); known >= 0 && !f.complete {
				items[at] = own[known]
			}
		}
		for _, member := range local {
			items[at].Set(member.Key, member.Value)
		}
	}
	return items
}

// applyColumns decides which columns there are, and their order, names and roles.
func (f *Files) applyColumns(d, current *pb.Definition, holdsTasks func(string) bool) map[*pb.Column]column {
	listed := f.listedColumns(current)
	before, written := d.GetColumns(), map[*pb.Column]column{}
	var placed, unplaced []*pb.Column
	for i, match := range matchColumns(before, listed) {
		c := listed[i]
		match.FileId, match.Name, match.Removed, written[match] = c.ID, c.Name, false, c
		if indexBy(f.shared.list("columns"), "id", c.ID) >= 0 {
			placed = append(placed, match)
		} else if !slices.Contains(before, match) {
			unplaced = append(unplaced, match)
		}
	}
	// Columns that the shared file does not place stay behind the one that they follow now.
	for i, column := range before {
		if !slices.Contains(placed, column) {
			placed = slices.Insert(placed, placeFor(column, before[:i], placed), column)
		}
	}
	d.Columns = slices.Insert(placed, definition.IndexOfRole(placed, pb.ColumnRole_COLUMN_ROLE_DONE), unplaced...)
	for _, column := range before {
		if _, listed := written[column]; listed {
			continue
		}
		column.Name = definition.FreeName(column.GetName(), func(name string) bool {
			return slices.ContainsFunc(d.GetColumns(), func(other *pb.Column) bool { return other != column && check.SameName(other.GetName(), name) })
		})
		if column.Removed = column.GetRole() == 0 && (f.complete || column.GetRemoved()); column.GetRemoved() && !holdsTasks(column.GetId()) {
			_ = definition.DeleteColumn(d, column, 0) // It has neither a role nor tasks.
		}
	}
	return written
}

func placeFor(column *pb.Column, earlier, placed []*pb.Column) int {
	end := len(placed)
	if column.GetRole() == pb.ColumnRole_COLUMN_ROLE_DONE {
		return end
	}
	if done := definition.IndexOfRole(placed, pb.ColumnRole_COLUMN_ROLE_DONE); done >= 0 {
		end = done
	}
	if len(earlier) == 0 {
		return 0
	}
	return min(slices.Index(placed, earlier[len(earlier)-1])+1, end)
}

// listedColumns returns the files' columns that have a name, each name and role once.
func (f *Files) listedColumns(current *pb.Definition) (listed []column) {
	for _, item := range f.merged("columns", current) {
		c := jsonfile.Decode[column](jsonfile.Encode(item))
		name, err := check.FreeName[*pb.Column]("column", nil, "", c.Name)
		if err != nil {
			f.warn("the column with id %s is skipped: %v", c.ID, err)
			continue
		}
		c.Name = definition.FreeName(name, func(name string) bool {
			return slices.ContainsFunc(listed, func(other column) bool { return check.SameName(other.Name, name) })
		})
		if c.Name != name {
			f.warn("two columns are named %s, so one is shown as %s", name, c.Name)
		}
		role := boards.RoleName(boards.RoleNamed(c.Role))
		if c.Role != "" && (role == "" || slices.ContainsFunc(listed, func(other column) bool { return other.Role == role })) {
			f.warn("column %s: the role %q is ignored; one column may be todo, and one done", c.Name, c.Role)
			role = ""
		}
		c.Role = role
		listed = append(listed, c)
	}
	return listed
}

// matchColumns finds the board's column for each listed one, or makes a new one. A role never
// passes from one column to another, because that would change what its tasks' places mean.
func matchColumns(existing []*pb.Column, listed []column) []*pb.Column {
	matches := make([]*pb.Column, len(listed))
	for _, same := range []func(*pb.Column, column) bool{
		func(have *pb.Column, c column) bool {
			return c.Role != "" && have.GetRole() == boards.RoleNamed(c.Role)
		},
		func(have *pb.Column, c column) bool { return have.GetFileId() == c.ID },
		func(have *pb.Column, c column) bool { return check.SameName(have.GetName(), c.Name) },
	} {
		for i, c := range listed {
			at := slices.IndexFunc(existing, func(have *pb.Column) bool { return same(have, c) && !slices.Contains(matches, have) })
			if matches[i] == nil && at >= 0 {
				matches[i] = existing[at]
			}
		}
	}
	for i, c := range listed {
		matches[i] = cmp.Or(matches[i], definition.NewColumn(c.Name))
	}
	for _, have := range existing {
		if !slices.Contains(matches, have) && slices.ContainsFunc(listed, func(c column) bool { return c.ID == have.GetFileId() }) {
			have.FileId = uuid.NewString()
		}
	}
	return matches
}
