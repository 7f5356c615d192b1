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

func (s *strip) leftOf(index int) float32 { return float32(index)*s.columnWidth - s.pan.Offset }

// columnAt takes a distance from the strip's left edge. It returns nil past the last column.
func (s *strip) columnAt(x float32) *column {
	if index := int((x + s.pan.Offset) / s.columnWidth); index < len(s.columns) {
		return s.columns[index]
	}
	return nil
}

// Scrolled implements fyne.Scrollable.
func (s *strip) Scrolled(event *fyne.ScrollEvent) {
	s.pan.By(-(event.Scrolled.DX + event.Scrolled.DY) * wheelSpeed)
}

func (s *strip) reveal(c *column) {
	if index := slices.Index(s.columns, c); index >= 0 {
		left := s.leftOf(index)
		s.pan.By(min(left, max(left+s.columnWidth-s.Size().Width, 0)))
	}
}

// Draw implements kit.Drawer.
func (s *strip) Draw(pen *kit.Pen, area kit.Area) {
	if s.pan.Fit(s.contentWidth(), area.W) {
		pen.Place(area.CutBottom(kit.ScrollBarWidth+2), s.pan.Bar)
	}
	for i, c := range s.columns {
		// Fyne paints what is out of view too. It also sends a drag to where that began.
		if left := s.leftOf(i); left > -s.columnWidth && left < area.W || c.dragged() {
			pen.Place(kit.Area{X: left, W: s.columnWidth, H: area.H}, c)
		}
	}
	if s.pan.Offset+area.W < s.contentWidth() {
		// An edge keeps a column that is cut off from running into Done.
		edge := area.CutRight(columnGap)
		pen.Fill(edge, look.Window)
		pen.Fill(edge.CutLeft(1), look.Line)
	}
}
