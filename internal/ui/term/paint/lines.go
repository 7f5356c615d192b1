package paint

import (
	"image"
	"image/color"
	"math"

	"github.com/kango/kango/internal/screen"
	"github.com/kango/kango/internal/ui/term/viewer"
)

// paintLines draws the lines under, through and over one cell.
func (p *Painter) paintLines(style screen.Style, at image.Point, with ink) {
	cell := p.glyphs.Metrics
	if style.Has(screen.Strikethrough) {
		p.rule(at.X, at.X+cell.Width, at.Y+cell.Baseline*7/10, with.text)
	}
	if style.Has(screen.Overline) {
		p.rule(at.X, at.X+cell.Width, at.Y, with.text)
	}
	y := at.Y + p.underlineY()
	for x := at.X; x < at.X+cell.Width; x++ {
		switch style.Underline {
		case screen.NoUnderline:
		case screen.SingleUnderline:
			p.rule(x, x+1, y, with.underline)
		case screen.DoubleUnderline:
			p.rule(x, x+1, y-cell.Stroke, with.underline)
			p.rule(x, x+1, y+cell.Stroke, with.underline)
		case screen.CurlyUnderline:
			wave := math.Sin(2*math.Pi*float64(x)/float64(cell.Width)) * float64(cell.Stroke)
			p.rule(x, x+1, y+int(math.Round(wave)), with.underline)
		case screen.DottedUnderline:
			if x/cell.Stroke%2 == 0 {
				p.rule(x, x+1, y, with.underline)
			}
		case screen.DashedUnderline:
			if x-at.X < cell.Width*2/3 {
				p.rule(x, x+1, y, with.underline)
			}
		}
	}
}

// underlineY leaves room in the cell for the lower stroke of a double or curly line.
func (p *Painter) underlineY() int {
	cell := p.glyphs.Metrics
	return min(cell.Baseline+2*cell.Stroke, cell.Height-2*cell.Stroke)
}

func (p *Painter) rule(left, right, y int, with color.RGBA) {
	p.fill(image.Rect(left, y, right, y+p.glyphs.Stroke), with)
}

// paintMark draws the marks that are lines. The others only change colours.
func (p *Painter) paintMark(mark viewer.Mark, top int) {
	from, to := p.inView(mark)
	if from >= to {
		return
	}
	cell, cursor := p.glyphs.Metrics, p.shown.Palette.Slot(screen.CursorSlot)
	left, right, bottom := from*cell.Width, to*cell.Width, top+cell.Height
	switch mark.Kind {
	case viewer.HoveredLink:
		p.rule(left, right, top+p.underlineY(), p.inks[from].text)
	case viewer.BarCursor:
		p.fill(image.Rect(left, top, left+2*cell.Stroke, bottom), cursor)
	case viewer.UnderlineCursor:
		p.fill(image.Rect(left, bottom-2*cell.Stroke, right, bottom), cursor)
	case viewer.HollowCursor:
		p.rule(left, right, top, cursor)
		p.rule(left, right, bottom-cell.Stroke, cursor)
		p.fill(image.Rect(left, top, left+cell.Stroke, bottom), cursor)
		p.fill(image.Rect(right-cell.Stroke, top, right, bottom), cursor)
	default:
	}
}
