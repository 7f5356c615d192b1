package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/jsonfile"
	"github.com/kango/kango/mcp/catalogue"
	pb "github.com/kango/kango/proto/kango/v1"
)

func (b Backend) columnTools() []catalogue.Tool {
	return []catalogue.Tool{
		scoped(b, "list_columns", catalogue.Reads, "List the columns in board order, with roles and task counts.", b.listColumns),
		scoped(b, "get_column_detail", catalogue.Reads, "Show a column's settings, automations and task order.", b.columnDetail),
		scoped(b, "create_column", catalogue.Acts, "Add a column, by default just before Done.", b.createColumn),
		scoped(b, "update_column", catalogue.Acts, "Change a column; null clears a setting. Running agents follow at once.", b.updateColumn),
		scoped(b, "delete_column", catalogue.Acts, "Delete an empty column other than To Do and Done.", b.deleteColumn),
	}
}

type countedColumn struct {
	Name     string `json:"name"`
	Role     string `json:"role,omitempty"`
	Tasks    int32  `json:"tasks"`
	Isolated bool   `json:"isolated,omitempty"`
}

// countColumns leaves out the columns that are archived and empty.
func countColumns(project *pb.Project, summary *pb.GetSummaryResponse) (texts []string, columns []countedColumn) {
	for _, c := range project.GetColumns() {
		column := countedColumn{c.GetName(), boards.RoleName(c.GetRole()), summary.GetTasksByColumn()[c.GetId()], c.GetSessionTarget() == "isolated"}
		if c.GetArchived() && column.Tasks == 0 {
			continue
		}
		unit := cmp.Or(when(c.GetRole() == pb.ColumnRole_COLUMN_ROLE_DONE, "completed"), "task(s)")
		columns = append(columns, column)
		texts = append(texts, fmt.Sprintf("%s%s: %d %s%s%s", column.Name, when(column.Role != "", " ("+column.Role+")"), column.Tasks, unit,
			when(column.Isolated, " [isolated session]"), when(c.GetRemoved(), " [no longer in kangentic.json]")))
	}
	for _, warning := range project.GetWarnings() {
		texts = append(texts, "Warning: "+warning)
	}
	return texts, columns
}

type columnList struct {
	Columns  []countedColumn `json:"columns"`
	Warnings []string        `json:"warnings,omitempty"`
}

func (b Backend) listColumns(ctx context.Context, project *pb.Project, _ selector) (string, columnList, error) {
	summary, err := b.Tasks.GetSummary(ctx, &pb.GetSummaryRequest{Project: project.GetId()})
	texts, columns := countColumns(project, summary)
	return lines(texts...), columnList{columns, project.GetWarnings()}, err
}

type columnArguments struct {
	Column string `json:"column"`
	selector
}

type columnReply struct {
	boards.ColumnDetails
	TaskOrder []placedTask `json:"taskOrder"`
	page
	Completed *int32 `json:"completed,omitempty"`
}

func (b Backend) columnDetail(ctx context.Context, project *pb.Project, a columnArguments) (string, columnReply, error) {
	found, err := b.Columns.GetColumn(ctx, &pb.GetColumnRequest{Project: project.GetId(), Column: a.Column})
	if err != nil {
		return "", columnReply{}, err
	}
	column := found.GetColumn()
	order, tasks, err := b.listTasks(ctx, project, listArguments{Column: column.GetId()})
	reply := columnReply{ColumnDetails: boards.DetailsOf(column, project.GetColumns()), TaskOrder: tasks.Tasks, page: tasks.page}
	if column.GetRole() == pb.ColumnRole_COLUMN_ROLE_DONE && err == nil {
		var archive *pb.ListTasksResponse
		archive, err = b.Tasks.ListTasks(ctx, &pb.ListTasksRequest{Project: project.GetId(), Column: column.GetId(), IncludeDone: true, Limit: 1})
		reply.Completed, order = new(archive.GetTotal()), fmt.Sprint("Completed: ", archive.GetTotal())
	}
	return lines(reply.String(), strings.Replace(order, "call again", "call kangentic_list_tasks", 1)), reply, err
}

// columnFields are the parameters that creating and updating share.
type columnFields struct {
	Description     jsonfile.Optional[string] `json:"description,omitzero"`
	Color           *string                   `json:"color,omitempty" jsonschema:"#rrggbb"`
	Icon            jsonfile.Optional[string] `json:"icon,omitzero" jsonschema:"A Lucide name"`
	AutoCommand     jsonfile.Optional[string] `json:"autoCommand,omitzero" jsonschema:"Stored as the first message on entry"`
	AutoCommandMode *string                   `json:"autoCommandMode,omitempty" enum:"immediate,deferred"`
	PlanExitTarget  jsonfile.Optional[string] `json:"planExitTargetColumn,omitzero"`
	boards.Strategy
	selector
}

func (f columnFields) change(name *string, position *int32) *pb.ColumnChange {
	return &pb.ColumnChange{
		Name: name, Position: position, Description: f.Description.Value, Color: f.Color, Icon: f.Icon.Value,
		AutoCommand: f.AutoCommand.Value, AutoCommandMode: f.AutoCommandMode,
		Strategy: boards.ProfileEntry{Strategy: f.Strategy, PlanExitTarget: f.PlanExitTarget}.Message(),
	}
}

type changedColumn struct {
	boards.ColumnDetails
	Notes string `json:"notes,omitempty"`
}

type columnResponse interface {
	GetColumn() *pb.Column
	GetAwaitsApproval() bool
}

func columnChanged(verb string, project *pb.Project, response columnResponse) (string, changedColumn) {
	reply := changedColumn{boards.DetailsOf(response.GetColumn(), project.GetColumns()), when(response.GetAwaitsApproval(), awaitsApproval)}
	return lines(verb+" the column "+reply.Name+".", reply.Notes), reply
}

type createColumnArguments struct {
	Name     string `json:"name"`
	Position *int32 `json:"position,omitempty" jsonschema:"From 0"`
	columnFields
}

func (b Backend) createColumn(ctx context.Context, project *pb.Project, a createColumnArguments) (string, changedColumn, error) {
	response, err := b.Columns.CreateColumn(ctx, &pb.CreateColumnRequest{Project: project.GetId(), Change: a.change(&a.Name, a.Position)})
	text, reply := columnChanged("Created", project, response)
	return text, reply, err
}

type updateColumnArguments struct {
	Column string  `json:"column"`
	Name   *string `json:"name,omitempty"`
	columnFields
}

func (b Backend) updateColumn(ctx context.Context, project *pb.Project, a updateColumnArguments) (string, changedColumn, error) {
	response, err := b.Columns.UpdateColumn(ctx, &pb.UpdateColumnRequest{Project: project.GetId(), Column: a.Column, Change: a.change(a.Name, nil)})
	text, reply := columnChanged("Updated", project, response)
	return text, reply, err
}

func (b Backend) deleteColumn(ctx context.Context, project *pb.Project, a columnArguments) (string, done, error) {
	_, err := b.Columns.DeleteColumn(ctx, &pb.DeleteColumnRequest{Project: project.GetId(), Column: a.Column})
	return finished("Deleted the column "+a.Column+".", err)
}
