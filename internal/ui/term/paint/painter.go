// Package paint draws a terminal's frames into one image, from a glyph cache.
package paint

import (
	"image"
	"image/color"
	"slices"

	"github.com/kango/kango/internal/screen"
	"github.com/kango/kango/internal/ui/term/glyph"
	"github.com/kango/kango/internal/ui/term/viewer"
)

// A terminal is dark in both themes, since that is what programs are told, so its marks have fixed colours.
var (
	selectedColor     = color.RGBA{0x2c, 0x4a, 0x7c, 0xff}
	matchColor        = color.RGBA{0x5c, 0x48, 0x1c, 0xff}
	currentMatchColor = color.RGBA{0xf5, 0xb7, 0x3d, 0xff}
	onDarkMark        = color.RGBA{0xff, 0xff, 0xff, 0xff}
	onLightMark       = color.RGBA{0x0b, 0x0d, 0x11, 0xff}
)

// Painter keeps an image of a grid of cells up to date.
type Painter struct {
	Image  *image.RGBA
	glyphs *glyph.Cache
	shown  viewer.Frame
	// inks holds the colours of the row being painted, by column in view.
	inks []ink
}

type ink struct{ text, ground, underline color.RGBA }

// New returns a painter of a grid.
func New(glyphs *glyph.Cache, columns, rows int) *Painter {
	return &Painter{
		Image:  image.NewRGBA(image.Rect(0, 0, columns*glyphs.Width, rows*glyphs.Height)),
		glyphs: glyphs, inks: make([]ink, columns),
	}
}

// Paint redraws the rows that differ from the last frame, and reports whether there were any.
// The frame must have the grid's number of rows.
func (p *Painter) Paint(frame viewer.Frame) (changed bool) {
	all := len(p.shown.Rows) != len(frame.Rows) || p.shown.Left != frame.Left || p.shown.Palette != frame.Palette
	before := p.shown.Rows
	p.shown = frame
	for i, row := range frame.Rows {
		if all || !same(row, before[i]) {
			p.paintRow(row, i*p.glyphs.Height)
			changed = true
		}
	}
	return changed
}

func same(a, b viewer.Row) bool {
	return len(a.Cells) == len(b.Cells) && (len(a.Cells) == 0 || &a.Cells[0] == &b.Cells[0]) && slices.Equal(a.Marks, b.Marks)
}

// paintRow lays all the ground before any text, so that a slanted letter can lean into the next cell.
func (p *Painter) paintRow(row viewer.Row, top int) {
	left := min(p.shown.Left, len(row.Cells))
	cells := row.Cells[left:min(left+len(p.inks), len(row.Cells))]
	p.chooseInks(cells, row.Marks)
	p.paintGround(top)
	for column := range cells {
		cell := &cells[column]
		at := image.Pt(column*p.glyphs.Width, top)
		if cell.Text != "" && cell.Text != " " && !cell.Style.Has(screen.Hidden) {
			p.paintGlyph(p.glyphs.Get(cell.Text, faceOf(cell.Style), cell.Width), at, p.inks[column].text)
		}
		if cell.Style.Underline != screen.NoUnderline || cell.Style.Has(screen.Strikethrough|screen.Overline) {
			p.paintLines(cell.Style, at, p.inks[column])
		}
	}
	for _, mark := range row.Marks {
		p.paintMark(mark, top)
	}
}

func faceOf(style screen.Style) glyph.Style {
	var face glyph.Style
	if style.Has(screen.Bold) {
		face |= glyph.Bold
	}
	if style.Has(screen.Italic) {
		face |= glyph.Italic
	}
	return face
}

func (p *Painter) chooseInks(cells []screen.Cell, marks []viewer.Mark) {
	palette := &p.shown.Palette
	var style screen.Style
	var current ink
	for column := range p.inks {
		var next screen.Style
		if column < len(cells) {
			next = cells[column].Style
		}
		if column == 0 || next != style {
			style = next
			current.text, current.ground, current.underline = palette.Resolve(style)
		}
		p.inks[column] = current
	}
	for _, mark := range marks {
		from, to := p.inView(mark)
		for column := from; column < to; column++ {
			p.inks[column] = marked(p.inks[column], mark.Kind, palette)
		}
	}
}

func marked(plain ink, kind viewer.MarkKind, palette *screen.Palette) ink {
	switch kind {
	case viewer.Selected:
		return ink{onDarkMark, selectedColor, onDarkMark}
	case viewer.Match:
		return ink{onDarkMark, matchColor, onDarkMark}
	case viewer.CurrentMatch:
		return ink{onLightMark, currentMatchColor, onLightMark}
	case viewer.BlockCursor:
		ground := palette.Slot(screen.BackgroundSlot)
		return ink{ground, palette.Slot(screen.CursorSlot), ground}
	default:
		return plain
	}
}

// inView returns a mark's columns in the image.
func (p *Painter) inView(mark viewer.Mark) (from, to int) {
	return max(mark.From-p.shown.Left, 0), min(mark.To-p.shown.Left, len(p.inks))
}
