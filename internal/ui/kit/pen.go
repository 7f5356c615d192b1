package kit

import (
	"image"
	"image/color"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"github.com/kango/kango/internal/ui/look"
)

// The measures that widgets share.
const (
	Radius     = 6
	CardRadius = 8
	IconSize   = 16
	Gap        = 8
	ChipHeight = 18

	chipPadding = 6
)

// Pen collects what a widget draws, and keeps the objects that are the same as last time.
type Pen struct {
	old, marks          []mark
	oldObjects, objects []fyne.CanvasObject
	changed             bool
}

// mark is one thing drawn: a child, an icon, a text, or else a box.
type mark struct {
	area      Area
	ink, edge color.NRGBA
	radius    float32
	soft      bool
	text      string
	font      look.Font
	icon      look.Icon
	child     fyne.CanvasObject
}

func (p *Pen) add(m mark) {
	m.area = m.area.snapped()
	var object fyne.CanvasObject
	if i := len(p.marks); i < len(p.old) && p.old[i] == m {
		object = p.oldObjects[i]
	} else {
		object, p.changed = m.object(), true
		object.Move(m.area.Position())
		object.Resize(m.area.Size())
	}
	p.marks, p.objects = append(p.marks, m), append(p.objects, object)
}

// snapped keeps edges and text off the half pixels, where they blur.
func (a Area) snapped() Area {
	round := func(v float32) float32 { return float32(math.Round(float64(v))) }
	return Area{round(a.X), round(a.Y), round(a.W), round(a.H)}
}

func (m mark) object() fyne.CanvasObject {
	switch {
	case m.child != nil:
		return m.child
	case m.icon != "":
		return newPicture(func(picture *image.RGBA) { m.icon.Draw(picture, m.ink) })
	case m.text != "":
		return newText(m.text, m.font, m.ink, m.area)
	case m.radius > 0 && !m.soft:
		return newBox(m.ink, m.edge, m.radius, m.area)
	default:
		return &canvas.Rectangle{FillColor: m.ink, CornerRadius: m.radius}
	}
}

// Place shows a child in an area. A child that is not placed is not shown.
func (p *Pen) Place(area Area, child fyne.CanvasObject) {
	returning := !slices.Contains(p.oldObjects, child)
	p.add(mark{area: area, child: child})
	if returning {
		child.Refresh() // It may have missed a change of theme.
	}
}

// PlaceLeft cuts a child's own width and a gap off the left of a row, and centres it there.
func (p *Pen) PlaceLeft(row *Area, child fyne.CanvasObject) {
	size := child.MinSize()
	p.Place(row.CutLeft(size.Width).Center(size.Width, size.Height), child)
	row.CutLeft(Gap)
}

// PlaceRight is PlaceLeft for several children at the other end. They keep their order, for the Tab key too.
func (p *Pen) PlaceRight(row *Area, children ...fyne.CanvasObject) {
	end := row.CutRight(RowWidth(children...))
	for _, child := range children {
		p.PlaceLeft(&end, child)
	}
	row.CutRight(Gap)
}

// RowWidth returns the room that children take side by side.
func RowWidth(children ...fyne.CanvasObject) float32 {
	var width float32
	for _, child := range children {
		width += child.MinSize().Width + Gap
	}
	return max(width-Gap, 0)
}

// Fill draws a rectangle.
func (p *Pen) Fill(area Area, fill look.Color) { p.Round(area, fill, 0) }

// Round draws a rectangle with round corners.
func (p *Pen) Round(area Area, fill look.Color, radius float32) {
	p.Box(area, fill, look.Color{}, radius)
}

// Box draws a rectangle with round corners and an edge.
func (p *Pen) Box(area Area, fill, edge look.Color, radius float32) {
	p.add(mark{area: area, ink: fill.Now(), edge: edge.Now(), radius: radius})
}

// Shadow draws the shadow of a box that floats above the window.
func (p *Pen) Shadow(area Area, radius float32) {
	area.Y += 4
	for spread := float32(1); spread < 10; spread += 2 {
		p.add(mark{area: area.Inset(-spread, -spread), ink: look.Shadow.Now(), radius: radius + spread, soft: true})
	}
}

// Dot draws a status dot in the middle of an area.
func (p *Pen) Dot(area Area, fill look.Color) { p.Round(area.Center(8, 8), fill, 4) }

// Icon draws an icon in the middle of an area.
func (p *Pen) Icon(area Area, icon look.Icon, size float32, ink look.Color) {
	p.add(mark{area: area.Center(size, size), icon: icon, ink: ink.Now()})
}

// Text draws one line at the left of a row, shortened to fit, and cuts it off the row.
func (p *Pen) Text(row *Area, text string, font look.Font, ink look.Color) {
	text = Shorten(text, font, row.W)
	p.line(row.CutLeft(font.Width(text)), text, font, ink)
}

// TextRight is Text at the other end.
func (p *Pen) TextRight(row *Area, text string, font look.Font, ink look.Color) {
	text = Shorten(text, font, row.W)
	p.line(row.CutRight(font.Width(text)), text, font, ink)
}

// TextCenter draws one line in the middle of an area.
func (p *Pen) TextCenter(area Area, text string, font look.Font, ink look.Color) {
	p.line(area, Shorten(text, font, area.W), font, ink)
}

// Lines draws lines that Wrap made at the top of an area, and cuts them off it.
func (p *Pen) Lines(area *Area, lines []string, font look.Font, ink look.Color) {
	for _, line := range lines {
		row := area.CutTop(font.Leading)
		p.line(row.CutLeft(font.Width(line)), line, font, ink)
	}
}

func (p *Pen) line(area Area, text string, font look.Font, ink look.Color) {
	if text == "" {
		return
	}
	p.add(mark{area: textArea(area, font.Width(text), font), text: text, font: font, ink: ink.Now()})
}

// ChipWidth returns the width of a chip that has all the room it wants.
func ChipWidth(text string, font look.Font) float32 {
	return float32(math.Ceil(float64(font.Width(text)))) + 2*chipPadding
}

// Chip draws text on a small tag at the left of a row, and cuts it off the row.
func (p *Pen) Chip(row *Area, text string, font look.Font, fill, ink look.Color) {
	text = Shorten(text, font, row.W-2*chipPadding)
	if text == "" {
		return
	}
	width := ChipWidth(text, font)
	chip := row.CutLeft(width).Center(width, ChipHeight)
	p.Round(chip, fill, 4)
	p.line(chip, text, font, ink)
}
