// Package board is the desktop's kanban board: columns of cards, with drag and drop.
package board

import (
	"slices"

	"github.com/kango/kango/internal/ui/card"
	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/model"
	"github.com/kango/kango/internal/ui/pace"
	pb "github.com/kango/kango/proto/kango/v1"
)

// A column's width includes the gap at its right, where its scroll bar goes.
const (
	margin         = 16
	columnGap      = kit.ScrollBarWidth
	minColumnWidth = 160
	maxColumnWidth = 340
	foldedWidth    = 102
	wheelSpeed     = 2
)

// Board shows a model.Board, and reports what the user does to it.
type Board struct {
	kit.Base
	OnSelected func(*pb.Task)
	OnMoved    func(*pb.Task, model.Slot)
	OnAdd      func(*pb.Column)
	// OnMenu asks for a task's menu beside an area of the canvas.
	OnMenu func(*pb.Task, kit.Area)

	post     pace.Post
	model    model.Board
	agents   model.Agents
	selected string
	// reveal asks the next drawing to scroll to the selected card.
	reveal bool

	columns []*column
	strip   *strip
	// done stays at the right while the strip scrolls, so that it is always there to drop on.
	done   *column
	drag   *drag
	lifted *card.Card
}

// New returns an empty board. Its callbacks must be set before it is shown.
func New(post pace.Post) *Board {
	b := &Board{post: post, lifted: card.New()}
	b.strip = newStrip()
	b.Extend(b)
	return b
}

// Set shows a board, with one task's card marked.
func (b *Board) Set(board model.Board, agents model.Agents, selectedID string) {
	before := b.columns
	b.columns, b.strip.columns, b.done = nil, nil, nil
	for _, shown := range board.Columns {
		at := slices.IndexFunc(before, func(c *column) bool { return c.model.GetId() == shown.GetId() })
		if at < 0 {
			before, at = append(before, newColumn(b, shown)), len(before)
		}
		c := before[at]
		c.model, c.list.tasks = shown, shown.Tasks
		if agents != b.agents || board.Project != b.model.Project {
			clear(c.list.layouts)
		}
		b.columns = append(b.columns, c)
		if shown.Done() {
			b.done = c
		} else {
			b.strip.columns = append(b.strip.columns, c)
		}
	}
	b.reveal = b.reveal || selectedID != b.selected
	b.model, b.agents, b.selected = board, agents, selectedID
	b.redraw()
}

func (b *Board) redraw() {
	b.Refresh()
	b.strip.Refresh()
	for _, c := range b.columns {
		c.redraw()
	}
}

// Draw implements kit.Drawer.
func (b *Board) Draw(pen *kit.Pen, area kit.Area) {
	area.CutTop(12)
	area.CutLeft(margin)
	area.CutRight(margin - columnGap)
	shared, open := area.W, len(b.columns)
	if b.done != nil && b.done.folded {
		shared, open = shared-b.done.width(0), open-1
	}
	width := float32(int(min(max(shared/float32(max(open, 1)), minColumnWidth), maxColumnWidth)))
	b.strip.columnWidth = width
	if b.done == nil {
		pen.Place(area, b.strip)
	} else {
		pen.Place(area.CutLeft(min(area.W-b.done.width(width), b.strip.contentWidth())), b.strip)
		pen.Place(area.CutLeft(b.done.width(width)), b.done)
	}
	if b.reveal {
		b.reveal = false
		b.revealSelected()
	}
	if b.drag != nil && b.drag.task != nil {
		at := b.drag.pointer.Subtract(b.Origin()).Subtract(b.drag.grip)
		pen.Place(kit.Area{X: at.X, Y: at.Y, W: b.drag.layout.Width, H: b.drag.layout.Height}, b.lifted)
	}
}

func (b *Board) revealSelected() {
	slot, found := b.model.Find(b.selected)
	for _, c := range b.columns {
		if found && c.model.GetId() == slot.ColumnID && !c.folded {
			b.strip.reveal(c) // First, since a column has no size until it is in view.
			c.list.scrollTo(c.list.rows().Reveal(c.list.scroll, slot.Position))
		}
	}
}
