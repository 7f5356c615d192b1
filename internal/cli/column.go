package cli

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
)

func (a *app) columnCommand() *cobra.Command {
	return group("column", "See and change the board's columns", a.columnList(), a.columnShow(), a.columnAdd(), a.columnEdit(),
		command("delete COLUMN", "Delete an empty column", "kango column delete Testing", 1, 1, a.inProject(func(ctx context.Context, c call) error {
			_, err := c.Columns.DeleteColumn(ctx, &pb.DeleteColumnRequest{Project: c.project.GetId(), Column: c.args[0]})
			return err
		})))
}

func (c call) definition(ctx context.Context) (*pb.Definition, error) {
	response, err := c.Columns.GetDefinition(ctx, &pb.GetDefinitionRequest{Project: c.project.GetId()})
	return response.GetDefinition(), err
}

type countedColumn struct {
	boards.ColumnDetails
	Tasks int32 `json:"tasks"`
}

func (a *app) columnList() *cobra.Command {
	return a.printsData(command("list", "List the columns in board order", "kango column list", 0, 0, a.inProject(func(ctx context.Context, c call) error {
		d, err := c.definition(ctx)
		summary, summaryErr := c.Tasks.GetSummary(ctx, &pb.GetSummaryRequest{Project: c.project.GetId()})
		if err := cmp.Or(err, summaryErr); err != nil {
			return err
		}
		return list(c, d.GetColumns(), func(column *pb.Column) countedColumn {
			return countedColumn{boards.DetailsOf(column, d.GetColumns()), summary.GetTasksByColumn()[column.GetId()]}
		}, "", []string{"NAME", "TASKS", "SETTINGS"}, func(column countedColumn) []string {
			notes := []string{column.Role, column.Agent, column.Model, column.Effort, column.PermissionMode}
			for note, applies := range map[string]bool{"no agent": column.Role == "" && !column.AutoSpawn, "archived": column.Archived, "no longer in kangentic.json": column.Removed} {
				if applies {
					notes = append(notes, note)
				}
			}
			slices.Sort(notes[5:])
			return []string{column.Name, strconv.Itoa(int(column.Tasks)), strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), ", ")}
		})
	})))
}

func (a *app) columnShow() *cobra.Command {
	return a.printsData(command("show COLUMN", "Show a column's settings and automations", "kango column show Planning", 1, 1, a.inProject(func(ctx context.Context, c call) error {
		response, err := c.Columns.GetColumn(ctx, &pb.GetColumnRequest{Project: c.project.GetId(), Column: c.args[0]})
		if err != nil {
			return err
		}
		details := boards.DetailsOf(response.GetColumn(), c.project.GetColumns())
		return show(c.output, details, details.String())
	})))
}

func columnFlags(cmd *cobra.Command, change *pb.ColumnChange) *cobra.Command {
	o := optionsOf(cmd)
	change.Strategy = new(pb.Strategy)
	o.strategy(change.Strategy)
	o.text(&change.Description, "description", "a `text` that says what the column is for")
	o.text(&change.Color, "color", "its colour, as `#rrggbb`")
	o.text(&change.Icon, "icon", "a Lucide icon's `name`")
	o.text(&change.AutoCommand, "auto-command", "stored as the column's first `message` on entry; \"\" deletes it")
	o.text(&change.AutoCommandMode, "auto-command-mode", "stored with that message: `immediate` or deferred")
	o.number(&change.Position, "position", positionUsage+", kept between To Do and Done")
	o.toggle(&change.Archived, "archived", "hide the column while it is empty")
	return cmd
}

func (a *app) columnAdd() *cobra.Command {
	change := new(pb.ColumnChange)
	return columnFlags(command("add NAME", "Add a column, by default just before Done", `kango column add "Second Opinion" --agent codex`, 1, 1,
		a.inProject(func(ctx context.Context, c call) error {
			change.Name = &c.args[0]
			response, err := c.Columns.CreateColumn(ctx, &pb.CreateColumnRequest{Project: c.project.GetId(), Change: change})
			c.remarkOnApproval(response.GetAwaitsApproval())
			return err
		})), change)
}

func (a *app) columnEdit() *cobra.Command {
	change := new(pb.ColumnChange)
	cmd := command("edit COLUMN", "Change a column; the agents of its tasks follow at once", "kango column edit Executing --model opus --effort high", 1, 1,
		a.inProject(func(ctx context.Context, c call) error {
			response, err := c.Columns.UpdateColumn(ctx, &pb.UpdateColumnRequest{Project: c.project.GetId(), Column: c.args[0], Change: change})
			c.remarkOnApproval(response.GetAwaitsApproval())
			return err
		}))
	optionsOf(cmd).text(&change.Name, "name", "the new `name`")
	return columnFlags(cmd, change)
}
