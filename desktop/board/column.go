package board

import (
	"strconv"

	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/model"
)

const (
	headingHeight = 26
	wellHeight    = 110
)

// column is a heading above a list. Done starts folded into a narrow drop target.
type column struct {
	kit.Base
	board *Board
	model model.Column
	list  *list
	// button adds a task, or folds Done.
	button *kit.Button
	well   *well
	folded bool
}

func newColumn(board *Board, shown model.Column) *column {
	c := &column{board: board, model: shown, list: newList(board), folded: shown.Done()}
	c.button = kit.NewButton("", look.IconAdd, kit.Quiet, func() { board.OnAdd(c.model.Column) })
	if shown.Done() {
		c.button = kit.NewButton("", look.IconRight, kit.Quiet, func() { c.fold(true) })
		c.well = newWell(c)
	}
	c.Extend(c)
	return c
}

func (c *column) fold(folded bool) {
	c.folded = folded
	c.board.redraw()
}

func (c *column) targeted() bool { return c.board.drag != nil && c.board.drag.over == c }

func (c *column) dragged() bool { return c.board.drag != nil && c.board.drag.from == c.list }

func (c *column) redraw() {
	c.Refresh()
	if c.folded {
		c.well.Refresh()
	} else {
		c.list.Refresh()
	}
}

// Draw implements kit.Drawer.
func (c *column) Draw(pen *kit.Pen, area kit.Area) {
	heading := area.CutTop(headingHeight)
	heading.CutRight(columnGap)
	if c.folded {
		area.CutTop(cardGap)
		area.CutRight(columnGap)
		pen.Place(area.CutTop(wellHeight), c.well)
	} else {
		pen.Place(heading.CutRight(24).Center(24, 24), c.button)
		pen.Place(area, c.list)
	}
	count := strconv.Itoa(len(c.model.Tasks))
	pen.Dot(heading.CutLeft(12), look.Parse(c.model.GetColor()))
	heading.CutLeft(6)
	name := kit.Shorten(c.model.GetName(), look.Strong, heading.W-look.Body.Width(count)-kit.Gap)
	pen.Text(&heading, name, look.Strong, look.Text)
	heading.CutLeft(kit.Gap - 1)
	pen.Text(&heading, count, look.Body, look.MutedText)
}

// width returns the room that the column takes when the others have the given width.
func (c *column) width(usual float32) float32 {
	if !c.folded {
		return usual
	}
	name := min(look.Strong.Width(c.model.GetName()), 100)
	return float32(int(max(foldedWidth, 30+name+look.Body.Width(strconv.Itoa(len(c.model.Tasks)))+columnGap)))
}

// well is the body of a folded column: cards are dropped on it, and a click lists them.
type well struct {
	kit.Pressable
	column *column
}

var _ fyne.Tappable = (*well)(nil)

func newWell(column *column) *well {
	w := &well{column: column}
	w.OnTapped = func() { column.fold(false) }
	w.Extend(w)
	return w
}

// Draw implements kit.Drawer.
func (w *well) Draw(pen *kit.Pen, area kit.Area) {
	fill, edge, ink := look.Window, look.Line, look.MutedText
	dragging := w.column.board.drag != nil
	switch {
	case w.column.targeted():
		fill, edge, ink = look.Accent.Fade(0.12), look.Accent, look.Accent
	case w.Hovered && !dragging:
		fill, edge = look.Hover, look.StrongLine
	}
	pen.Box(area, fill, edge, kit.CardRadius)
	w.DrawFocus(pen, area)
	if dragging || len(w.column.model.Tasks) == 0 {
		pen.TextCenter(area, "Drop here", look.Small, ink)
		return
	}
	lines := area.Center(area.W, 2*look.Body.Leading)
	pen.TextCenter(lines.CutTop(look.Body.Leading), "Drop here", look.Small, ink)
	pen.TextCenter(lines, "Show all", look.Small, look.Accent)
}
