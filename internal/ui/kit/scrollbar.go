package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/kango/kango/internal/ui/look"
)

// ScrollBarWidth is the thickness of the strip that a scroll bar takes.
const ScrollBarWidth = 10

const minThumb = 24

// ScrollBar shows which part of something is in view. It lies along its longer side.
type ScrollBar struct {
	Base
	// OnScrolled gives the position that the user asks for, from 0 to 1.
	OnScrolled func(position float32)

	position, share float32
	hovered         bool
	// grip is where on the thumb a drag holds it.
	grip     float32
	dragging bool
}

var _ interface {
	fyne.Draggable
	fyne.Tappable
	desktop.Hoverable
} = (*ScrollBar)(nil)

// NewScrollBar returns a scroll bar.
func NewScrollBar(onScrolled func(position float32)) *ScrollBar {
	s := &ScrollBar{OnScrolled: onScrolled}
	s.Extend(s)
	return s
}

// Set says how far the view is scrolled and what share of the whole it shows, both from 0 to 1.
func (s *ScrollBar) Set(position, share float32) {
	s.position, s.share = min(max(position, 0), 1), share
	s.Refresh()
}

func (s *ScrollBar) upright() bool { return s.Size().Height > s.Size().Width }

func (s *ScrollBar) along(p fyne.Position) float32 {
	if s.upright() {
		return p.Y
	}
	return p.X
}

// thumb returns the thumb's length, and how far it can travel.
func (s *ScrollBar) thumb() (length, travel float32) {
	track := max(s.Size().Width, s.Size().Height)
	length = min(max(track*s.share, minThumb), track)
	return length, track - length
}

// Draw implements Drawer.
func (s *ScrollBar) Draw(pen *Pen, area Area) {
	length, travel := s.thumb()
	thickness, fill := float32(4), look.StrongLine
	if s.hovered || s.dragging {
		thickness, fill = 6, look.MutedText
	}
	thumb := Area{travel * s.position, (area.H - thickness) / 2, length, thickness}
	if s.upright() {
		thumb = Area{(area.W - thickness) / 2, travel * s.position, thickness, length}
	}
	pen.Round(thumb, fill, thickness/2)
}

func (s *ScrollBar) moveThumb(start float32) {
	if _, travel := s.thumb(); travel > 0 {
		s.OnScrolled(min(max(start/travel, 0), 1))
	}
}

// Tapped implements fyne.Tappable.
func (s *ScrollBar) Tapped(event *fyne.PointEvent) {
	length, _ := s.thumb()
	s.moveThumb(s.along(event.Position) - length/2)
}

// Dragged implements fyne.Draggable.
func (s *ScrollBar) Dragged(event *fyne.DragEvent) {
	if !s.dragging {
		length, travel := s.thumb()
		s.dragging = true
		s.grip = min(max(s.along(event.Position.Subtract(event.Dragged))-travel*s.position, 0), length)
	}
	s.moveThumb(s.along(event.Position) - s.grip)
}

// DragEnd implements fyne.Draggable.
func (s *ScrollBar) DragEnd() { s.dragging = false; s.Refresh() }

// MouseIn implements desktop.Hoverable.
func (s *ScrollBar) MouseIn(*desktop.MouseEvent) { s.hovered = true; s.Refresh() }

// MouseMoved implements desktop.Hoverable.
func (s *ScrollBar) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (s *ScrollBar) MouseOut() { s.hovered = false; s.Refresh() }

// Pan is the scroll position of content whose whole length is known.
type Pan struct {
	Offset float32
	Bar    *ScrollBar
	limit  float32
	moved  func()
}

// NewPan returns a position at the start, which calls moved after each change.
func NewPan(moved func()) *Pan {
	p := &Pan{moved: moved}
	p.Bar = NewScrollBar(func(position float32) { p.By(position*p.limit - p.Offset) })
	return p
}

// By scrolls towards the end.
func (p *Pan) By(distance float32) {
	p.Offset = min(max(p.Offset+distance, 0), p.limit)
	p.moved()
}

// Fit takes the lengths of the content and the view, and reports whether the bar is needed.
func (p *Pan) Fit(content, view float32) bool {
	p.limit = max(content-view, 0)
	p.Offset = min(p.Offset, p.limit)
	if p.limit > 0 {
		p.Bar.Set(p.Offset/p.limit, view/content)
	}
	return p.limit > 0
}
