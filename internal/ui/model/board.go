package model

import (
	"slices"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
)

// Board is a project's columns, with the moves that are on their way already made.
// An archived column is left out while it is empty.
type Board struct {
	Project *pb.Project
	Columns []Column
}

// Column is a column and its tasks from top to bottom.
type Column struct {
	*pb.Column
	Tasks []*pb.Task
}

// Done reports whether it is the column of finished tasks.
func (c Column) Done() bool { return c.GetRole() == pb.ColumnRole_COLUMN_ROLE_DONE }

func newBoard(state *boards.State, project *pb.Project, pending []*move) Board {
	board := Board{Project: project}
	for _, column := range project.GetColumns() {
		board.Columns = append(board.Columns, Column{column, slices.Clone(state.Cards(column.GetId()))})
	}
	for _, move := range pending {
		if task := state.Task(move.taskID); task != nil {
			board.place(task, move.to)
		}
	}
	board.Columns = slices.DeleteFunc(board.Columns, func(column Column) bool { return column.GetArchived() && len(column.Tasks) == 0 })
	return board
}

// Destinations returns the columns that menus and buttons offer: those that are neither archived nor on their way out.
func Destinations(columns []*pb.Column) []*pb.Column {
	return slices.DeleteFunc(slices.Clone(columns), func(column *pb.Column) bool { return column.GetArchived() || column.GetRemoved() })
}

func (b Board) place(task *pb.Task, to Slot) {
	for i := range b.Columns {
		column := &b.Columns[i]
		if at := slices.Index(column.Tasks, task); at >= 0 {
			column.Tasks = slices.Delete(column.Tasks, at, at+1)
		}
		if column.GetId() == to.ColumnID {
			column.Tasks = slices.Insert(column.Tasks, min(to.Position, len(column.Tasks)), task)
		}
	}
}

// Find returns where a task is.
func (b Board) Find(taskID string) (Slot, bool) {
	for _, column := range b.Columns {
		if at := slices.IndexFunc(column.Tasks, func(task *pb.Task) bool { return task.GetId() == taskID }); at >= 0 {
			return Slot{column.GetId(), at}, true
		}
	}
	return Slot{}, false
}

// Empty reports whether the board has no task at all.
func (b Board) Empty() bool {
	return !slices.ContainsFunc(b.Columns, func(column Column) bool { return len(column.Tasks) > 0 })
}
