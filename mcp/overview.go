package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/mcp/catalogue"
	pb "github.com/kango/kango/proto/kango/v1"
)

// printedLabels is how many labels a summary's text names.
const printedLabels = 30

func (b Backend) overviewTools() []catalogue.Tool {
	return []catalogue.Tool{
		scoped(b, "board_summary", catalogue.Reads, "Count tasks by column, agents, and the labels in use.", b.summary),
		catalogue.Define("kangentic_list_projects", catalogue.Reads, "List the projects that other tools' project parameter can name.", b.listProjects),
	}
}

type labelUse struct {
	Name  string `json:"name"`
	Count int32  `json:"count"`
}

type boardSummary struct {
	columnList
	Completed      int32      `json:"completedTasks"`
	BacklogItems   int32      `json:"backlogItems"`
	ActiveSessions int32      `json:"activeSessions"`
	QueuedSessions int32      `json:"queuedSessions"`
	Labels         []labelUse `json:"labels"`
	LabelledItems  int32      `json:"labelledItems"`
}

func (b Backend) summary(ctx context.Context, project *pb.Project, _ selector) (string, boardSummary, error) {
	s, err := b.Tasks.GetSummary(ctx, &pb.GetSummaryRequest{Project: project.GetId()})
	texts, columns := countColumns(project, s)
	reply := boardSummary{
		columnList: columnList{columns, project.GetWarnings()}, BacklogItems: s.GetBacklogItems(), ActiveSessions: s.GetRunningAgents(),
		QueuedSessions: s.GetQueuedAgents(), Labels: []labelUse{}, LabelledItems: s.GetLabelledItems(),
	}
	for _, column := range columns {
		if boards.RoleNamed(column.Role) == pb.ColumnRole_COLUMN_ROLE_DONE {
			reply.Completed = column.Tasks
		}
	}
	var uses []string
	for _, use := range s.GetLabels() {
		reply.Labels, uses = append(reply.Labels, labelUse{use.GetName(), use.GetCount()}), append(uses, fmt.Sprintf("%s (%d)", use.GetName(), use.GetCount()))
	}
	if len(uses) > printedLabels {
		uses = append(uses[:printedLabels], fmt.Sprintf("and %d more", len(uses)-printedLabels))
	}
	return lines(append(texts,
		fmt.Sprintf("Backlog: %d item(s)", reply.BacklogItems),
		fmt.Sprintf("Active sessions: %d, queued: %d", reply.ActiveSessions, reply.QueuedSessions),
		fmt.Sprintf("Labels (%d distinct, %d labelled items): %s", len(reply.Labels), reply.LabelledItems, cmp.Or(strings.Join(uses, ", "), "none")),
	)...), reply, err
}

type listedProject struct {
	Name   string `json:"name"`
	ID     string `json:"id"`
	Path   string `json:"path"`
	Active bool   `json:"active"`
}

type projectList struct {
	Projects []listedProject `json:"projects"`
}

func (b Backend) listProjects(ctx context.Context, _ struct{}) (string, projectList, error) {
	response, err := b.Projects.ListProjects(ctx, &pb.ListProjectsRequest{})
	list, texts := projectList{[]listedProject{}}, []string{fmt.Sprintf("Projects: %d", len(response.GetProjects()))}
	own, _ := b.open(ctx, "") // A caller need not have a project of its own.
	for _, p := range response.GetProjects() {
		project := listedProject{p.GetName(), p.GetId(), p.GetPath(), p.GetId() == own.GetId()}
		list.Projects = append(list.Projects, project)
		texts = append(texts, fmt.Sprintf("%s (id %s, %s)%s", project.Name, project.ID, project.Path, when(project.Active, " [active]")))
	}
	return lines(texts...), list, err
}
