package model

import (
	"fmt"
	"strings"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
)

// ProjectRow is a project in a list.
type ProjectRow struct {
	ID, Name string
	Shown    bool
	// Tone is that of the task which most wants attention, or NoTone if no agent runs.
	Tone Tone
}

func projectRows(state *boards.State, shown *pb.Project) []ProjectRow {
	var rows []ProjectRow
	for _, project := range state.Projects() {
		row := ProjectRow{ID: project.GetId(), Name: project.GetName(), Shown: project == shown}
		for _, column := range project.GetColumns() {
			// To Do and Done hold most of a large board's cards, and no agents.
			if column.GetRole() != pb.ColumnRole_COLUMN_ROLE_UNSPECIFIED {
				continue
			}
			for _, task := range state.Cards(column.GetId()) {
				if _, tone := status(task); tone == Failure || boards.Live(task.GetSession().GetState()) {
					row.Tone = max(row.Tone, tone)
				}
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func capacityText(capacity *pb.Capacity) string {
	switch capacity.GetLimit() {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("%d of 1 agent", capacity.GetRunning())
	default:
		return fmt.Sprintf("%d of %d agents", capacity.GetRunning(), capacity.GetLimit())
	}
}

// warningsOf returns what is wrong with a project, one line for each thing.
func warningsOf(project *pb.Project) string {
	var lines []string
	for _, warning := range project.GetWarnings() {
		lines = append(lines, sentence(warning))
	}
	// A folder that is missing has no base branch either, but has a warning that says so.
	if project != nil && project.GetBaseBranch() == "" && lines == nil {
		return "Kango has found no commit in this repository yet. Make one before you start a task."
	}
	return strings.Join(lines, "\n")
}

// DismissWarnings hides the warnings of the project that is showing, until they change.
func (w *Workspace) DismissWarnings() {
	w.dismissed[w.view.Board.Project.GetId()] = w.view.Warnings
	w.update()
}

func (w *Workspace) warnings(project *pb.Project) string {
	warnings := warningsOf(project)
	if warnings == w.dismissed[project.GetId()] {
		return ""
	}
	delete(w.dismissed, project.GetId())
	return warnings
}
