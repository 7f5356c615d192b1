package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/kango/kango/internal/ui/look"
)

const (
	menuPadding    = 5
	menuRowHeight  = 28
	menuRuleSpace  = 9
	maxMenuWidth   = 360
	menuWheelSpeed = 3
)

// MenuItem is a row of a menu.
type MenuItem struct {
	Label string
	// Hint is shown at the right, such as the item's keys.
	Hint string
	// Dot is a colour to show before the label, if not clear.
	Dot look.Color
	// Action is nil for an item that cannot be chosen now.
	Action  func()
	Checked bool
	// Apart puts a line above the item.
	Apart bool
}

// Menu covers the canvas, so that a click beside it closes it.
type Menu struct {
	Pressable
	canvas fyne.Canvas
	items  []MenuItem
	// pan scrolls a menu that is taller than the window, by whole rows.
	pan      *Pan
	anchor   Area
	current  int
	rowAreas []Area
}

var _ interface {
	fyne.SecondaryTappable
	fyne.Scrollable
} = (*Menu)(nil)

// ShowMenu opens a menu below an area of a canvas, at least as wide, or above it if there is no room.
func ShowMenu(canvas fyne.Canvas, anchor Area, items []MenuItem) {
	m := &Menu{canvas: canvas, items: items, anchor: anchor, current: -1}
	m.pan = NewPan(m.Refresh)
	m.Extend(m)
	m.Resize(canvas.Size())
	canvas.Overlays().Add(m)
	canvas.Focus(m)
}

// heightOf returns the room that some of the first items take.
func (m *Menu) heightOf(count int) (height float32) {
	for _, item := range m.items[:count] {
		height += menuRowHeight
		if item.Apart {
			height += menuRuleSpace
		}
	}
	return height
}

func (m *Menu) box(window Area) Area {
	box := Area{X: m.anchor.X, Y: m.anchor.Y + m.anchor.H + 4, W: m.anchor.W, H: 2 * menuPadding}
	for _, item := range m.items {
		box.W = max(box.W, min(look.Body.Width(item.Label)+look.Small.Width(item.Hint)+70, maxMenuWidth))
	}
	box.H = min(box.H+m.heightOf(len(m.items)), window.H-2*Gap)
	if box.Y+box.H > window.H-Gap {
		box.Y = max(m.anchor.Y-box.H-4, Gap)
	}
	box.X = min(box.X, window.W-box.W-Gap)
	return box
}

// Draw implements Drawer.
func (m *Menu) Draw(pen *Pen, area Area) {
	box := m.box(area)
	pen.Shadow(box, CardRadius)
	pen.Box(box, look.Card, look.StrongLine, CardRadius)
	box, m.rowAreas = box.Inset(menuPadding, menuPadding), make([]Area, len(m.items))
	if m.pan.Fit(m.heightOf(len(m.items)), box.H) {
		pen.Place(box.CutRight(ScrollBarWidth), m.pan.Bar)
	}
	for i, item := range m.items {
		if m.heightOf(i) < m.pan.Offset {
			continue
		}
		if item.Apart {
			pen.Fill(box.CutTop(menuRuleSpace).Inset(0, menuRuleSpace/2), look.Line)
		}
		if box.H < menuRowHeight {
			break
		}
		row, fill, ink := box.CutTop(menuRowHeight), look.Color{}, look.Text
		m.rowAreas[i] = row
		if item.Action == nil {
			ink = look.MutedText
		} else if i == m.current {
			fill = look.Control
		}
		pen.Round(row, fill, 4)
		row = row.Inset(Gap, 0)
		if item.Checked {
			pen.Icon(row.CutRight(IconSize), look.IconCheck, IconSize, look.Accent)
		}
		if item.Dot != (look.Color{}) {
			pen.Dot(row.CutLeft(Gap), item.Dot)
			row.CutLeft(Gap)
		}
		pen.TextRight(&row, item.Hint, look.Small, look.MutedText)
		pen.Text(&row, item.Label, look.Body, ink)
	}
}

func (m *Menu) close() { m.canvas.Overlays().Remove(m) }

func (m *Menu) choose() {
	if m.current < 0 {
		m.close()
	} else if action := m.items[m.current].Action; action != nil {
		m.close()
		action()
	}
}

func (m *Menu) pointAt(at fyne.Position) {
	m.current = slices.IndexFunc(m.rowAreas, func(row Area) bool { return row.Contains(at) })
	m.Refresh()
}

// Tapped implements fyne.Tappable.
func (m *Menu) Tapped(event *fyne.PointEvent) {
	m.pointAt(event.Position)
	m.choose()
}

// TappedSecondary implements fyne.SecondaryTappable.
func (m *Menu) TappedSecondary(event *fyne.PointEvent) { m.Tapped(event) }

// MouseMoved implements desktop.Hoverable.
func (m *Menu) MouseMoved(event *desktop.MouseEvent) { m.pointAt(event.Position) }

// Scrolled implements fyne.Scrollable.
func (m *Menu) Scrolled(event *fyne.ScrollEvent) {
	m.pan.By(-event.Scrolled.DY * menuWheelSpeed)
	m.pointAt(event.Position)
}

// step makes another item the current one, and brings it into view.
func (m *Menu) step(to int) {
	m.current = to
	if m.rowAreas[to] == (Area{}) {
		m.pan.By(m.heightOf(to) - m.pan.Offset)
	}
}

// Cursor implements desktop.Cursorable.
func (m *Menu) Cursor() desktop.Cursor { return desktop.DefaultCursor }

// TypedKey implements fyne.Focusable.
func (m *Menu) TypedKey(event *fyne.KeyEvent) {
	switch count := len(m.items); event.Name {
	case fyne.KeyDown:
		m.step((m.current + 1) % count)
	case fyne.KeyUp:
		m.step((max(m.current, 0) + count - 1) % count)
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeySpace:
		m.choose()
	case fyne.KeyEscape:
		m.close()
	default:
	}
	m.Refresh()
}
