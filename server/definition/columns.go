// Package definition holds the rules of a board's columns, profiles and shortcuts.
// Its functions change a copy of a definition, which the caller stores if they succeed.
package definition

import (
	"slices"
	"strings"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/agent"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/fault"
)

const (
	// MaxColumns is how many columns a board can have.
	MaxColumns     = 100
	maxDescription = 1000
	maxIcon        = 100
	defaultColor   = "#3b82f6"

	todo = pb.ColumnRole_COLUMN_ROLE_TODO
	done = pb.ColumnRole_COLUMN_ROLE_DONE
)

// NewColumn returns an ordinary column with the default settings.
func NewColumn(name string) *pb.Column {
	id := uuid.NewString()
	return &pb.Column{
		Id: id, FileId: id, Name: name, Color: defaultColor, AutoSpawn: true,
		SessionTarget: TargetMain, SessionSpawnStrategy: SpawnResume,
	}
}

// Default returns the board that a new project gets.
func Default() *pb.Definition {
	column := func(name, color, icon string, role pb.ColumnRole) *pb.Column {
		c := NewColumn(name)
		c.Color, c.Icon, c.Role, c.AutoSpawn = color, icon, role, role == 0
		return c
	}
	planning, executing := column("Planning", "#8b5cf6", "map", 0), column("Executing", "#3b82f6", "square-terminal", 0)
	planning.PermissionMode, planning.PlanExitTargetId = string(agent.ModePlan), executing.GetId()
	return &pb.Definition{Columns: []*pb.Column{
		column("To Do", "#6b7280", "layers", todo),
		planning,
		executing,
		column("Code Review", "#f59e0b", "code", 0),
		column("Testing", "#06b6d4", "flask-conical", 0),
		column("Merge", "#f97316", "merge", 0),
		column("Done", "#10b981", "circle-check-big", done),
	}}
}

// Column finds a column by its id or name, or by its id in the board file.
func Column(d *pb.Definition, name string) (*pb.Column, error) {
	if at := slices.IndexFunc(d.GetColumns(), func(c *pb.Column) bool { return c.GetFileId() == name }); at >= 0 {
		return d.Columns[at], nil
	}
	return check.Find("column", d.GetColumns(), name)
}

// IndexOfRole returns where the To Do or the Done column is, or -1.
func IndexOfRole(columns []*pb.Column, role pb.ColumnRole) int {
	return slices.IndexFunc(columns, func(c *pb.Column) bool { return c.GetRole() == role })
}

// AddColumn creates a column, just before Done unless the change gives a position.
func AddColumn(d *pb.Definition, change *pb.ColumnChange) (*pb.Column, error) {
	if len(d.GetColumns()) >= MaxColumns {
		return nil, fault.Exhausted("the board has %d columns, which is the limit; delete one first", MaxColumns)
	}
	if change.GetName() == "" {
		return nil, fault.Invalid("the column's name is empty; give it some text")
	}
	column := NewColumn("")
	d.Columns = slices.Insert(d.Columns, IndexOfRole(d.Columns, done), column)
	return column, ChangeColumn(d, column, change)
}

// ChangeColumn applies a change to one of a definition's columns.
func ChangeColumn(d *pb.Definition, column *pb.Column, change *pb.ColumnChange) (err error) {
	if proto.Size(change) == 0 || proto.Equal(change, &pb.ColumnChange{Strategy: new(pb.Strategy)}) {
		return fault.Invalid("nothing was given to change; set at least one field")
	}
	oldName, strategy := column.GetName(), proto.CloneOf(change.GetStrategy())
	check.Set(&err, &column.Name, change.Name, func(name string) (string, error) {
		return check.FreeName("column", d.GetColumns(), column.GetId(), name)
	})
	check.Set(&err, &column.Description, change.Description, Description)
	check.Set(&err, &column.Color, change.Color, check.Color)
	check.Set(&err, &column.Icon, change.Icon, func(icon string) (string, error) { return check.Text("icon", strings.TrimSpace(icon), maxIcon) })
	check.Set(&err, &column.Archived, change.Archived, check.Any)
	if err == nil {
		err = CleanStrategy(d, column, strategy)
	}
	if err != nil {
		return err
	}
	ApplyStrategy(column, strategy)
	if column.GetRole() != 0 && (column.GetAutoSpawn() || column.GetArchived() || change.Position != nil) {
		return fault.Refused("%s has a fixed role, so it cannot run agents, be archived or be moved", column.GetName())
	}
	if change.Position != nil {
		from := slices.Index(d.Columns, column)
		others := slices.Delete(slices.Clone(d.Columns), from, from+1)
		to := min(max(int(change.GetPosition()), IndexOfRole(others, todo)+1), IndexOfRole(others, done))
		d.Columns = check.Reinsert(d.Columns, from, to)
	}
	renameTargets(d, oldName, column.GetName())
	return setAutoCommand(column, change)
}

// Description checks a column's description.
func Description(text string) (string, error) { return check.Text("description", text, maxDescription) }

// DeleteColumn removes a column that holds some number of tasks.
func DeleteColumn(d *pb.Definition, column *pb.Column, tasks int) error {
	if column.GetRole() != 0 {
		return fault.Refused("%s has the role %s, which every board needs; it can be renamed but not deleted", column.GetName(), boards.RoleName(column.GetRole()))
	}
	if tasks > 0 {
		return fault.Refused("%s still holds %d task(s); move them out first", column.GetName(), tasks)
	}
	d.Columns = slices.DeleteFunc(d.Columns, func(c *pb.Column) bool { return c == column })
	for _, other := range d.GetColumns() {
		if other.GetPlanExitTargetId() == column.GetId() {
			other.PlanExitTargetId = ""
		}
	}
	for _, profile := range d.GetProfiles() {
		delete(profile.Columns, column.GetId())
		for _, strategy := range profile.GetColumns() {
			if strategy.GetPlanExitTarget() == column.GetId() {
				strategy.PlanExitTarget = nil
			}
		}
	}
	return nil
}
