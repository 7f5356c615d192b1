package board

import (
	"slices"

	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
)

// strip holds columns side by side, and scrolls if the window is too narrow for them.
type strip struct {
	kit.Base
	columns     []*column
	columnWidth float32
	pan         *kit.Pan
}

var _ fyne.Scrollable = (*strip)(nil)

func newStrip() *strip {
	s := &strip{}
	s.pan = kit.NewPan(s.Refresh)
	s.Extend(s)
	return s
}

func (s *strip) contentWidth() float32 { return float32(len(s.columns)) * s.columnWidth }

// Scrolled implements fyne.Scrollable.
func (s *strip) Scrolled(event *fyne.ScrollEvent) {
	s.pan.By(-(event.Scrolled.DX + event.Scrolled.DY) * wheelSpeed)
}

func (s *strip) reveal(c *column) {
	if index := slices.Index(s.columns, c); index >= 0 {
		left := float32(index)*s.columnWidth - s.pan.Offset
		s.pan.By(min(left, max(left+s.columnWidth-s.Size().Width, 0)))
	}
}

// Draw implements kit.Drawer.
func (s *strip) Draw(pen *kit.Pen, area kit.Area) {
	if s.pan.Fit(s.contentWidth(), area.W) {
		pen.Place(area.CutBottom(kit.ScrollBarWidth+2), s.pan.Bar)
	}
	for i, c := range s.columns {
		pen.Place(kit.Area{X: float32(i)*s.columnWidth - s.pan.Offset, W: s.columnWidth, H: area.H}, c)
	}
	if s.pan.Offset+area.W < s.contentWidth() {
		// An edge keeps a column that is cut off from running into Done.
		edge := area.CutRight(columnGap)
		pen.Fill(edge, look.Window)
		pen.Fill(edge.CutLeft(1), look.Line)
	}
}
