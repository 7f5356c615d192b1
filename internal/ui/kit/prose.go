package kit

import (
	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/ui/look"
)

// maxProseLines is as many lines as the longest description can have.
const maxProseLines = 50_000

// Prose is wrapped text that scrolls. Only the lines in view are drawn.
type Prose struct {
	Base
	font look.Font
	ink  look.Color
	pan  *Pan
	text string

	lines     []string
	wrappedTo float32
}

var _ fyne.Scrollable = (*Prose)(nil)

// NewProse returns an empty text.
func NewProse(font look.Font, ink look.Color) *Prose {
	p := &Prose{font: font, ink: ink}
	p.pan = NewPan(p.Refresh)
	p.Extend(p)
	return p
}

// SetText replaces the text.
func (p *Prose) SetText(text string) {
	if text != p.text {
		p.text, p.wrappedTo, p.pan.Offset = text, 0, 0
		p.Refresh()
	}
}

// Height returns the height that shows all of the text at a width.
func (p *Prose) Height(width float32) float32 {
	if width = float32(int(width)); width != p.wrappedTo {
		p.lines, p.wrappedTo = Wrap(p.text, p.font, width-ScrollBarWidth, maxProseLines), width
	}
	return float32(len(p.lines)) * p.font.Leading
}

// Scrolled implements fyne.Scrollable.
func (p *Prose) Scrolled(event *fyne.ScrollEvent) { p.pan.By(-event.Scrolled.DY) }

// Draw implements Drawer.
func (p *Prose) Draw(pen *Pen, area Area) {
	if p.pan.Fit(p.Height(area.W), area.H) {
		pen.Place(area.CutRight(ScrollBarWidth), p.pan.Bar)
	}
	first := int(p.pan.Offset / p.font.Leading)
	shown := p.lines[first:min(first+int(area.H/p.font.Leading)+2, len(p.lines))]
	area.Y, area.H = float32(first)*p.font.Leading-p.pan.Offset, float32(len(shown))*p.font.Leading
	pen.Lines(&area, shown, p.font, p.ink)
}
