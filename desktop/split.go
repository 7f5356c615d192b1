package desktop

import (
	"fyne.io/fyne/v2"
	fynedesktop "fyne.io/fyne/v2/driver/desktop"

	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
)

const (
	minBoardHeight = 150
	minPanelHeight = 150
	handleHeight   = 7
)

// split is the handle between the board and the panel.
type split struct {
	kit.Base
	onMoved func()
	// share is the panel's part of the height.
	share, height     float32
	hovered, dragging bool
}

var _ interface {
	fyne.Draggable
	fynedesktop.Hoverable
	fynedesktop.Cursorable
} = (*split)(nil)

func newSplit(onMoved func()) *split {
	s := &split{onMoved: onMoved, share: 0.48}
	s.Extend(s)
	return s
}

func (s *split) panelHeight() float32 {
	return float32(int(max(min(s.share*s.height, s.height-minBoardHeight), minPanelHeight) + 0.5))
}

func (s *split) divide(area kit.Area) (above, below, handle kit.Area) {
	s.height = area.H
	below = area.CutBottom(s.panelHeight())
	return area, below, kit.Area{X: below.X, Y: below.Y - 1, W: below.W, H: handleHeight}
}

// Draw implements kit.Drawer.
func (s *split) Draw(pen *kit.Pen, area kit.Area) {
	if s.hovered || s.dragging {
		pen.Fill(area.CutTop(2), look.Accent)
	} else {
		pen.Fill(area.CutTop(1), look.Line)
	}
}

// Dragged implements fyne.Draggable.
func (s *split) Dragged(event *fyne.DragEvent) {
	s.dragging = true
	s.share = (s.panelHeight() - (event.AbsolutePosition.Y - s.Origin().Y - handleHeight/2)) / s.height
	s.onMoved()
}

// DragEnd implements fyne.Draggable.
func (s *split) DragEnd() { s.dragging = false; s.Refresh() }

// MouseIn implements desktop.Hoverable.
func (s *split) MouseIn(*fynedesktop.MouseEvent) { s.hovered = true; s.Refresh() }

// MouseMoved implements desktop.Hoverable.
func (s *split) MouseMoved(*fynedesktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (s *split) MouseOut() { s.hovered = false; s.Refresh() }

// Cursor implements desktop.Cursorable.
func (s *split) Cursor() fynedesktop.Cursor { return fynedesktop.VResizeCursor }
