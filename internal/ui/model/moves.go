package model

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
)

// Last is the position after every other card.
const Last = math.MaxInt32

// settleWithin bounds how long an accepted move is shown without the change stream's word for it,
// which never comes if something else has moved the card again since.
const settleWithin = 5 * time.Second

// Slot is a place for a card: its position among the column's other cards, from 0.
type Slot struct {
	ColumnID string
	Position int
}

type move struct {
	taskID, fromColumnID string
	to                   Slot
	// accepted is the server's answer, once it has come.
	accepted *pb.Task
}

// moves are those that the user has made in this window.
type moves struct {
	// pending are shown before the mirror has them.
	pending []*move
	// unfinished holds, by task id, an accepted move whose effects are under way or have failed.
	unfinished map[string]*move
	// sent is closed once the latest has been answered. Each waits for the one before, to keep their order.
	sent chan struct{}
}

func (m *moves) forget(done *move) {
	m.pending = slices.DeleteFunc(m.pending, func(other *move) bool { return other == done })
}

// settle forgets the newest move that the mirror shows, and those before it.
func (m *moves) settle(state *boards.State) {
	maps.DeleteFunc(m.unfinished, func(id string, tried *move) bool {
		task := state.Task(id)
		return !slices.Contains(m.pending, tried) && task.GetProgress() == "" && !m.setBack(task)
	})
	for i, move := range slices.Backward(m.pending) {
		task := state.Task(move.taskID)
		if move.accepted != nil && task.GetColumnId() == move.accepted.GetColumnId() && task.GetRank() == move.accepted.GetRank() {
			m.pending = m.pending[i+1:]
			return
		}
	}
}

// setBack reports whether a task is back where it was, because its last move failed.
func (m *moves) setBack(task *pb.Task) bool {
	tried := m.unfinished[task.GetId()]
	return tried != nil && task.GetError() != "" && task.GetColumnId() == tried.fromColumnID
}

func (m *moves) columnOf(task *pb.Task) string {
	for _, move := range slices.Backward(m.pending) {
		if move.taskID == task.GetId() {
			return move.to.ColumnID
		}
	}
	return task.GetColumnId()
}

// Move shows a card in its new place at once. If the server refuses, it goes back and a notice says why.
func (w *Workspace) Move(task *pb.Task, to Slot) {
	from, ok := w.view.Board.Find(task.GetId())
	if !ok || from == to {
		return
	}
	moved := &move{taskID: task.GetId(), fromColumnID: from.ColumnID, to: to}
	previous, sent := w.moves.sent, make(chan struct{})
	w.moves.pending, w.moves.sent = append(w.moves.pending, moved), sent
	w.update()
	call(w, func(ctx context.Context) (*pb.MoveTaskResponse, error) {
		defer close(sent)
		if previous != nil {
			<-previous
		}
		return w.options.Client.Tasks.MoveTask(ctx, &pb.MoveTaskRequest{
			Project: task.GetProjectId(), Task: task.GetId(), Column: to.ColumnID,
			Position: new(int32(to.Position)), RequestId: uuid.NewString(),
		})
	}, func(response *pb.MoveTaskResponse, err error) {
		if err != nil {
			w.moves.forget(moved)
			w.notify(Failure, fmt.Sprintf("%s was not moved: %s", number(task), reason(err)))
			return
		}
		moved.accepted = response.GetTask()
		if from.ColumnID != to.ColumnID {
			w.moves.unfinished[task.GetId()] = moved
		}
		w.after(settleWithin, func() { w.moves.forget(moved) })
	})
}

// Drop is Move for a dragged card. One that gets its first agent opens in the panel, if that is free.
func (w *Workspace) Drop(task *pb.Task, to Slot) {
	if w.view.Panel == nil && task.GetSession() == nil && boards.Column(w.view.Board.Project, to.ColumnID).GetAutoSpawn() {
		defer w.Select(task.GetId())
	}
	w.Move(task, to)
}

// MoveTo moves a task to the end of a column, or to the top of Done, where the newest is looked for.
func (w *Workspace) MoveTo(task *pb.Task, column *pb.Column) {
	to := Slot{column.GetId(), Last}
	if column.GetRole() == pb.ColumnRole_COLUMN_ROLE_DONE {
		to.Position = 0
	}
	w.Move(task, to)
}
