package board

import (
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/agent"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

var defaultColumns = []db.InsertColumnParams{
	{Name: "To Do", Role: db.RoleTodo, Color: "#6b7280", Icon: "layers"},
	{Name: "Planning", Color: "#8b5cf6", Icon: "map", AutoSpawn: true, PermissionMode: string(agent.ModePlan)},
	{Name: "Executing", Color: "#3b82f6", Icon: "square-terminal", AutoSpawn: true},
	{Name: "Code Review", Color: "#f59e0b", Icon: "code", AutoSpawn: true},
	{Name: "Testing", Color: "#06b6d4", Icon: "flask-conical", AutoSpawn: true},
	{Name: "Merge", Color: "#f97316", Icon: "merge", AutoSpawn: true},
	{Name: "Done", Role: db.RoleDone, Color: "#10b981", Icon: "circle-check-big"},
}

var roles = map[db.Role]pb.ColumnRole{db.RoleTodo: pb.ColumnRole_COLUMN_ROLE_TODO, db.RoleDone: pb.ColumnRole_COLUMN_ROLE_DONE}

// loadColumns gives a new database the default board.
func (p *Project) loadColumns(ctx context.Context) (columns []*pb.Column, err error) {
	err = p.db.Write(ctx, func(q *db.Queries) error {
		rows, err := q.ListColumns(ctx)
		if err == nil && len(rows) == 0 {
			rows, err = createDefaultColumns(ctx, q)
		}
		for _, row := range rows {
			columns = append(columns, &pb.Column{
				Id: row.ID, Name: row.Name, Role: roles[row.Role], Color: row.Color, Icon: row.Icon,
				AutoSpawn: row.AutoSpawn, PermissionMode: row.PermissionMode,
			})
		}
		return err
	})
	return columns, err
}

func createDefaultColumns(ctx context.Context, q *db.Queries) ([]db.Swimlane, error) {
	for position, column := range defaultColumns {
		column.ID, column.Position, column.CreatedAt = uuid.NewString(), int64(position), store.Now()
		if err := q.InsertColumn(ctx, column); err != nil {
			return nil, err
		}
	}
	return q.ListColumns(ctx)
}

// Column finds a column by its id, or by its name with any letter case and spacing.
func (p *Project) Column(name string) (*pb.Column, error) {
	columns := p.Info().GetColumns()
	if at := slices.IndexFunc(columns, func(c *pb.Column) bool { return c.GetId() == name || sameName(c.GetName(), name) }); at >= 0 {
		return columns[at], nil
	}
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.GetName()
	}
	return nil, fault.NotFound("there is no column %q; use one of %s", name, strings.Join(names, ", "))
}

var squeeze = strings.NewReplacer(" ", "", "-", "", "_", "")

// sameName lets "todo" and "code-review" name their columns.
func sameName(a, b string) bool {

	return strings.EqualFold(squeeze.Replace(a), squeeze.Replace(b))
}

// ColumnWithRole returns the To Do or the Done column.
func (p *Project) ColumnWithRole(role pb.ColumnRole) *pb.Column {
	columns := p.Info().GetColumns()
	return columns[slices.IndexFunc(columns, func(c *pb.Column) bool { return c.GetRole() == role })]
}

// Destination is Column for a task that leaves a column, and so also takes "next".
func (p *Project) Destination(name, fromID string) (*pb.Column, error) {
	column, err := p.Column(name)
	if err == nil || !sameName(name, "next") {
		return column, err
	}
	columns := p.Info().GetColumns()
	next := slices.IndexFunc(columns, func(c *pb.Column) bool { return c.GetId() == fromID }) + 1
	if next == len(columns) {
		return nil, fault.Refused("the task is in the last column; name the column to move it to")
	}
	return columns[next], nil
}
