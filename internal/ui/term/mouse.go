package term

import (
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/term/viewer"
	pb "github.com/kango/kango/proto/kango/v1"
)

var _ interface {
	desktop.Mouseable
	desktop.Hoverable
	desktop.Cursorable
	fyne.Draggable
} = (*surface)(nil)

const (
	multiClickWithin = 400 * time.Millisecond
	// A selection that is dragged past the top or bottom scrolls a line this often.
	edgeScrollEvery = 40 * time.Millisecond
)

// mouse is the state of the pointer over a surface.
type mouse struct {
	// button is the one that is down, and reported says that its press went to the program.
	button   desktop.MouseButton
	reported bool
	position fyne.Position
	point    viewer.Point

	clicks    int
	clickedAt time.Time
	clicked   viewer.Point
	scrolling bool
	// wheel holds what is left of a smooth scroll after its whole notches.
	wheel fyne.Delta
}

var mouseButtons = map[desktop.MouseButton]pb.MouseButton{
	desktop.MouseButtonPrimary:   pb.MouseButton_MOUSE_BUTTON_LEFT,
	desktop.MouseButtonTertiary:  pb.MouseButton_MOUSE_BUTTON_MIDDLE,
	desktop.MouseButtonSecondary: pb.MouseButton_MOUSE_BUTTON_RIGHT,
}

// track notes where the pointer is, and reports whether that is another cell.
func (s *surface) track(v *viewer.Viewer, at fyne.Position) (moved bool) {
	column := math.Floor(float64((at.X - paddingX) / s.cell.Width))
	row := math.Floor(float64((at.Y - paddingY) / s.cell.Height))
	before := s.mouse.point
	s.mouse.position, s.mouse.point = at, v.PointAt(int(column), min(max(int(row), 0), s.rows-1))
	return s.mouse.point != before
}

// wants reports whether the program has asked for a kind of event. Shift keeps any for the widget.
func wants(v *viewer.Viewer, level pb.MouseTracking, held fyne.KeyModifier) bool {
	return v.Modes().GetMouse() >= level && held&shift == 0 && !v.InHistory()
}

func (s *surface) report(v *viewer.Viewer, action pb.MouseAction, button pb.MouseButton) {
	v.ReportMouse(&pb.MouseEvent{Action: action, Button: button, Modifiers: modifiersOf(s.modifiers())}, s.mouse.point)
}

// MouseDown implements desktop.Mouseable.
func (s *surface) MouseDown(event *desktop.MouseEvent) {
	s.terminal.change(func(v *viewer.Viewer) {
		s.track(v, event.Position)
		primary := event.Button == desktop.MouseButtonPrimary
		if link := v.LinkAt(s.mouse.point); link.URL != nil && primary && event.Modifier&primaryKey != 0 {
			s.terminal.OnLink(link.URL)
			return
		}
		s.mouse.button, s.mouse.reported = event.Button, wants(v, pb.MouseTracking_MOUSE_TRACKING_PRESSES, event.Modifier)
		s.terminal.Focus()
		switch {
		case s.mouse.reported:
			v.Select(s.mouse.point, viewer.Characters)
			s.report(v, pb.MouseAction_MOUSE_ACTION_PRESS, mouseButtons[event.Button])
		case primary:
			v.Select(s.mouse.point, s.mouse.countClick())
		}
	})
}

func (m *mouse) countClick() viewer.Unit {
	if m.clicks++; m.point != m.clicked || time.Since(m.clickedAt) > multiClickWithin {
		m.clicks = 0
	}
	m.clicked, m.clickedAt = m.point, time.Now()
	return viewer.Unit(m.clicks % int(viewer.Lines+1))
}

// MouseUp implements desktop.Mouseable.
func (s *surface) MouseUp(event *desktop.MouseEvent) {
	if s.mouse.button == desktop.MouseButtonSecondary && !s.mouse.reported {
		defer s.showMenu(event.AbsolutePosition)
	}
	s.DragEnd()
}

// DragEnd implements fyne.Draggable. A drag that ends outside the widget has no MouseUp.
func (s *surface) DragEnd() {
	button := s.mouse.button
	s.mouse.button = 0
	s.terminal.change(func(v *viewer.Viewer) {
		if button != 0 && s.mouse.reported && v.Modes().GetMouse() >= pb.MouseTracking_MOUSE_TRACKING_CLICKS {
			s.report(v, pb.MouseAction_MOUSE_ACTION_RELEASE, mouseButtons[button])
		}
		if button == desktop.MouseButtonPrimary && !v.HasSelection() {
			v.ClaimSize()
		}
	})
}

// Dragged implements fyne.Draggable.
func (s *surface) Dragged(event *fyne.DragEvent) {
	s.terminal.change(func(v *viewer.Viewer) {
		moved := s.track(v, event.Position)
		switch {
		case s.mouse.reported && moved && wants(v, pb.MouseTracking_MOUSE_TRACKING_DRAGS, 0):
			s.report(v, pb.MouseAction_MOUSE_ACTION_MOVE, mouseButtons[s.mouse.button])
		case s.selecting() && (moved || v.HasSelection()):
			v.Extend(s.mouse.point)
			s.scrollAtEdge()
		}
	})
}

func (s *surface) selecting() bool {
	return s.mouse.button == desktop.MouseButtonPrimary && !s.mouse.reported
}

// scrollAtEdge takes one step after a pause, and so goes on while the pointer stays outside.
func (s *surface) scrollAtEdge() {
	y := s.mouse.position.Y
	past := min(y, 0) + max(y-s.Size().Height, 0)
	if past == 0 || s.mouse.scrolling {
		return
	}
	s.mouse.scrolling = true
	s.terminal.post.After(edgeScrollEvery, func() {
		if s.mouse.scrolling = false; s.selecting() {
			lines := past/s.cell.Height + float32(math.Copysign(1, float64(past)))
			s.terminal.change(func(v *viewer.Viewer) { v.Scroll(int(lines)) })
			s.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: s.mouse.position}})
		}
	})
}

// MouseIn implements desktop.Hoverable.
func (s *surface) MouseIn(event *desktop.MouseEvent) { s.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (s *surface) MouseMoved(event *desktop.MouseEvent) {
	if event.Button != 0 {
		return
	}
	if s.mouse.button != 0 {
		s.DragEnd() // It was let go outside the widget.
	}
	s.terminal.change(func(v *viewer.Viewer) {
		moved := s.track(v, event.Position)
		v.Hover(&s.mouse.point)
		if moved && s.focused && wants(v, pb.MouseTracking_MOUSE_TRACKING_MOVES, s.modifiers()) {
			s.report(v, pb.MouseAction_MOUSE_ACTION_MOVE, pb.MouseButton_MOUSE_BUTTON_UNSPECIFIED)
		}
	})
}

// MouseOut implements desktop.Hoverable.
func (s *surface) MouseOut() { s.terminal.change(func(v *viewer.Viewer) { v.Hover(nil) }) }

// Cursor implements desktop.Cursorable.
func (s *surface) Cursor() desktop.Cursor {
	if v := s.terminal.viewer; v != nil && v.Hovered().URL != nil {
		return desktop.PointerCursor
	}
	return desktop.TextCursor
}

func (s *surface) showMenu(at fyne.Position) {
	item := func(label string, key fyne.KeyName) kit.MenuItem {
		return kit.MenuItem{Label: label, Hint: byPlatform("Ctrl+Shift+", "⌘") + string(key), Action: func() { s.press(chord{key, CommandKeys}) }}
	}
	items := []kit.MenuItem{item("Copy", fyne.KeyC), item("Paste", fyne.KeyV), item("Select all", fyne.KeyA), item("Find", fyne.KeyF)}
	if s.terminal.viewer == nil || !s.terminal.viewer.HasSelection() {
		items[0].Action = nil
	}
	kit.ShowMenu(s.terminal.canvas, kit.Spot(at), items)
}
