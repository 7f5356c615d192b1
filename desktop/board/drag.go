package board

import (
	"time"

	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/ui/card"
	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/model"
	pb "github.com/kango/kango/proto/kango/v1"
)

// A card held this near an edge scrolls what is beyond it into view.
const (
	edgeZone  = 32
	edgeStep  = 18
	edgeEvery = 30 * time.Millisecond
)

// drag lasts while the button is down.
type drag struct {
	// task is nil if the drag began between cards, or was cancelled.
	task   *pb.Task
	from   *list
	layout *card.Layout
	// grip is where the card is held, and pointer is on the canvas.
	grip, pointer fyne.Position
	// over is nil outside the columns, where a drop does nothing.
	over      *column
	scrolling bool
}

func (d *drag) holds(task *pb.Task) bool { return d != nil && d.task.GetId() == task.GetId() }

func (b *Board) lift(held *drag) {
	b.drag = held
	b.lifted.Set(held.layout, card.Mood{Lifted: true})
}

func (b *Board) dragTo(pointer fyne.Position) {
	if b.drag.task == nil {
		return
	}
	b.drag.pointer, b.drag.over = pointer, b.columnAt(pointer)
	b.redraw()
	b.scrollAtEdges(b.drag)
}

func (b *Board) columnAt(pointer fyne.Position) *column {
	at := pointer.Subtract(b.Origin())
	if b.done != nil && kit.Bounds(b.done).Contains(at) {
		return b.done
	}
	if !kit.Bounds(b.strip).Contains(at) {
		return nil
	}
	return b.strip.columnAt(at.X - b.strip.Position().X)
}

// scrollAtEdges takes one step after a pause, and so goes on while the card stays at an edge.
func (b *Board) scrollAtEdges(held *drag) {
	if held.scrolling || held.over == nil || held.over.folded {
		return
	}
	list := held.over.list
	down := edgePull(held.pointer.Y-list.Origin().Y, list.Size().Height)
	var right float32
	if held.over != b.done {
		right = edgePull(held.pointer.X-b.strip.Origin().X, b.strip.Size().Width)
	}
	if down == 0 && right == 0 {
		return
	}
	held.scrolling = true
	b.post.After(edgeEvery, func() {
		if held.scrolling = false; b.drag == held {
			list.scrollBy(down)
			b.strip.pan.By(right)
			b.dragTo(held.pointer)
		}
	})
}

func edgePull(at, length float32) float32 {
	switch {
	case at < edgeZone:
		return -edgeStep
	case at > length-edgeZone:
		return edgeStep
	default:
		return 0
	}
}

func (b *Board) drop() {
	held := b.drag
	b.drag = nil
	if held != nil && held.over != nil {
		b.OnMoved(held.task, b.slotFor(held))
	}
	b.redraw()
}

func (b *Board) slotFor(held *drag) model.Slot {
	to := model.Slot{ColumnID: held.over.model.GetId()}
	if held.over.folded {
		return to
	}
	to.Position = held.over.list.gapFor(held)
	// A slot counts the other cards only.
	if from, _ := b.model.Find(held.task.GetId()); from.ColumnID == to.ColumnID && from.Position < to.Position {
		to.Position--
	}
	return to
}

// CancelDrag puts a lifted card back, and reports whether there was one.
func (b *Board) CancelDrag() bool {
	if b.drag == nil || b.drag.task == nil {
		return false
	}
	b.drag = &drag{}
	b.redraw()
	return true
}
