package model

import (
	"fmt"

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

// Obstacle says why no agent could start on the board that is showing, or is empty.
func (v View) Obstacle() string {
	if project := v.Board.Project; project != nil && project.GetBaseBranch() == "" {
		return "Kango has found no commit in this repository yet. Make one before you start a task."
	}
	return ""
}
