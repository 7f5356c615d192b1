package board

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/kango/kango/internal/ui/card"
	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/model"
	pb "github.com/kango/kango/proto/kango/v1"
)

const (
	cardGap = 8
	// maxLayouts bounds a column's measured cards. It is several screens of them.
	maxLayouts = 128
)

// list shows the cards of a column that are in view. It takes their input too, because a card's
// widget may be gone before a drag that began on it ends.
type list struct {
	kit.Base
	board *Board
	tasks []*pb.Task

	scroll  model.Scroll
	bar     *kit.ScrollBar
	hovered *pb.Task
	// layouts is keyed by message, and a task that changes is a new message.
	layouts map[*pb.Task]*card.Layout
	shown   []shownCard
}

type shownCard struct {
	task   *pb.Task
	area   kit.Area
	widget *card.Card
}

var _ interface {
	fyne.Tappable
	fyne.SecondaryTappable
	fyne.Draggable
	fyne.Scrollable
	desktop.Hoverable
} = (*list)(nil)

func newList(board *Board) *list {
	l := &list{board: board, layouts: map[*pb.Task]*card.Layout{}}
	l.bar = kit.NewScrollBar(func(share float32) { l.scrollTo(l.rows().AtShare(share)) })
	l.Extend(l)
	return l
}

func (l *list) layout(task *pb.Task) *card.Layout {
	width := l.Size().Width - columnGap
	if layout := l.layouts[task]; layout != nil && layout.Width == width {
		return layout
	}
	if len(l.layouts) >= maxLayouts {
		clear(l.layouts)
	}
	l.layouts[task] = card.NewLayout(model.NewCard(task, l.board.model.Project, l.board.agents), width)
	return l.layouts[task]
}

func (l *list) rows() model.Rows {
	view := l.Size().Height - cardGap
	if held := l.incoming(); held != nil && held.from != l {
		view = max(view-held.layout.Height-cardGap, 1) // Room to drop it below the last card.
	}
	return model.Rows{Count: len(l.tasks), View: view, Height: func(index int) float32 {
		return l.layout(l.tasks[index]).Height + cardGap
	}}
}

// incoming returns the drag that is over this list, or nil.
func (l *list) incoming() *drag {
	if held := l.board.drag; held != nil && held.over != nil && held.over.list == l {
		return held
	}
	return nil
}

func (l *list) scrollTo(at model.Scroll) {
	l.scroll = at
	l.Refresh()
}

func (l *list) scrollBy(distance float32) { l.scrollTo(l.rows().By(l.scroll, distance)) }

// Draw implements kit.Drawer.
func (l *list) Draw(pen *kit.Pen, area kit.Area) {
	rows := l.rows()
	l.scroll = rows.By(l.scroll, 0)
	l.drawCards(pen, area)
	if end, bottom := rows.Visible(l.scroll); l.scroll != (model.Scroll{}) || end < rows.Count || bottom > rows.View {
		inView := float32(end-l.scroll.Index) * rows.View / (bottom + l.scroll.Offset)
		l.bar.Set(rows.Share(l.scroll), inView/float32(rows.Count))
		pen.Place(area.CutRight(columnGap).Inset(0, cardGap), l.bar)
	}
}

// drawCards opens a gap where a card that is held over the list would land, and closes the one that it left.
func (l *list) drawCards(pen *kit.Pen, area kit.Area) {
	before, held, gap := l.shown, l.incoming(), -1
	if held != nil {
		gap = l.gapFor(held)
	}
	l.shown = nil
	y := cardGap - l.scroll.Offset
	var marker kit.Area
	for index := l.scroll.Index; index <= len(l.tasks) && y < area.H; index++ {
		if index == gap {
			marker = kit.Area{Y: y, W: area.W - columnGap, H: held.layout.Height}
			y += marker.H + cardGap
		}
		if index == len(l.tasks) || held.holds(l.tasks[index]) {
			continue
		}
		task, layout := l.tasks[index], l.layout(l.tasks[index])
		shown := shownCard{task, kit.Area{Y: y, W: layout.Width, H: layout.Height}, widgetFor(task, before)}
		shown.widget.Set(layout, card.Mood{
			Hovered: task == l.hovered, Selected: task.GetId() == l.board.selected, Vacated: l.board.drag.holds(task),
		})
		pen.Place(shown.area, shown.widget)
		l.shown, y = append(l.shown, shown), y+layout.Height+cardGap
	}
	if marker.H > 0 {
		pen.Box(marker, look.Accent.Fade(0.12), look.Accent.Fade(0.5), kit.CardRadius)
	}
}

// widgetFor keeps a card's widget while it stays in view, so that scrolling only moves it.
func widgetFor(task *pb.Task, shown []shownCard) *card.Card {
	for _, other := range shown {
		if other.task.GetId() == task.GetId() {
			return other.widget
		}
	}
	return card.New()
}

// gapFor returns the index of the card that a held one would land above. It measures the list
// with no gap in it, so that the gap does not move what decides its place.
func (l *list) gapFor(held *drag) int {
	top := held.pointer.Subtract(held.grip).Subtract(l.Origin()).Y
	index, y := l.scroll.Index, cardGap-l.scroll.Offset
	for ; index < len(l.tasks); index++ {
		if held.holds(l.tasks[index]) {
			continue
		}
		height := l.layout(l.tasks[index]).Height
		if top < y+height/2 {
			break
		}
		y += height + cardGap
	}
	return index
}

// cardAt returns the zero value between cards.
func (l *list) cardAt(at fyne.Position) shownCard {
	for _, shown := range l.shown {
		if shown.area.Contains(at) {
			return shown
		}
	}
	return shownCard{}
}

// Tapped implements fyne.Tappable.
func (l *list) Tapped(event *fyne.PointEvent) {
	if task := l.cardAt(event.Position).task; task != nil {
		l.board.OnSelected(task)
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (l *list) TappedSecondary(event *fyne.PointEvent) {
	if task := l.cardAt(event.Position).task; task != nil {
		l.board.OnMenu(task, kit.Spot(event.AbsolutePosition))
	}
}

// Dragged implements fyne.Draggable.
func (l *list) Dragged(event *fyne.DragEvent) {
	if l.board.drag == nil {
		start := event.Position.Subtract(event.Dragged)
		l.board.drag = &drag{}
		if held := l.cardAt(start); held.task != nil {
			l.board.lift(&drag{task: held.task, from: l, layout: l.layout(held.task), grip: start.Subtract(held.area.Position())})
		}
	}
	l.board.dragTo(event.AbsolutePosition)
}

// DragEnd implements fyne.Draggable.
func (l *list) DragEnd() { l.board.drop() }

// Scrolled implements fyne.Scrollable.
func (l *list) Scrolled(event *fyne.ScrollEvent) {
	l.scrollBy(-event.Scrolled.DY * wheelSpeed)
	l.board.strip.pan.By(-event.Scrolled.DX * wheelSpeed)
}

// MouseIn implements desktop.Hoverable.
func (l *list) MouseIn(event *desktop.MouseEvent) { l.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (l *list) MouseMoved(event *desktop.MouseEvent) { l.hover(l.cardAt(event.Position).task) }

// MouseOut implements desktop.Hoverable.
func (l *list) MouseOut() { l.hover(nil) }

func (l *list) hover(task *pb.Task) {
	if l.board.drag != nil {
		task = nil
	}
	if task != l.hovered {
		l.hovered = task
		l.Refresh()
	}
}
