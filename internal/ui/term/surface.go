package term

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/kango/kango/internal/screen"
	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/term/glyph"
	"github.com/kango/kango/internal/ui/term/paint"
	"github.com/kango/kango/internal/ui/term/viewer"
)

const (
	paddingX = 16
	paddingY = 8
)

// surface is the grid of cells. It is one image, with a pixel for each of the display's.
type surface struct {
	kit.Base
	terminal *Terminal
	fontSize float32
	focused  bool
	// modifiers returns the keys that are held now. Fyne leaves them out of most events.
	modifiers func() fyne.KeyModifier
	lastKey   fyne.KeyName
	mouse     mouse

	glyphs        *glyph.Cache
	painter       *paint.Painter
	columns, rows int
	// cell is the size of a cell in Fyne's units, which need not be whole.
	cell    fyne.Size
	picture *canvas.Image
	// holder keeps the picture from being rounded to whole units.
	holder *fyne.Container
}

func newSurface(terminal *Terminal) *surface {
	s := &surface{terminal: terminal, fontSize: defaultFontSize, picture: &canvas.Image{ScaleMode: canvas.ImageScalePixels}}
	s.holder = container.NewWithoutLayout(s.picture)
	s.modifiers = func() fyne.KeyModifier { return 0 }
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		s.modifiers = driver.CurrentKeyModifiers
	}
	s.Extend(s)
	return s
}

func (s *surface) zoomTo(fontSize float32) {
	s.fontSize = min(max(fontSize, minFontSize), maxFontSize)
	s.terminal.redraw()
}

// Draw implements kit.Drawer.
func (s *surface) Draw(pen *kit.Pen, area kit.Area) {
	grid := area.Inset(paddingX, paddingY)
	if s.terminal.open == nil {
		s.painter, s.picture.Image = nil, nil
		return
	}
	s.measure(grid.Size())
	s.terminal.fit(s.columns, s.rows)
	frame := s.terminal.viewer.Frame(s.focused)
	if s.painter.Paint(frame) {
		s.picture.Refresh()
	}
	pen.Fill(area, look.Fixed(frame.Palette[screen.BackgroundSlot]))
	pen.Place(grid, s.holder)
}

// measure makes a new cache and image if the font size, the display's scale or the room has changed.
func (s *surface) measure(room fyne.Size) {
	const far = 1000
	pixels, _ := s.terminal.canvas.PixelCoordinateForPosition(fyne.NewPos(far, 0))
	scale := float32(pixels) / far
	if em := s.fontSize * scale; s.glyphs == nil || s.glyphs.Em() != em {
		s.glyphs, s.painter = glyph.NewCache(em), nil
	}
	s.cell = fyne.NewSize(float32(s.glyphs.Width)/scale, float32(s.glyphs.Height)/scale)
	columns, rows := screen.ClampSize(int(room.Width/s.cell.Width), int(room.Height/s.cell.Height))
	if s.painter == nil || columns != s.columns || rows != s.rows {
		s.columns, s.rows, s.painter = columns, rows, paint.New(s.glyphs, columns, rows)
		s.picture.Image = s.painter.Image
	}
	s.picture.Resize(fyne.NewSize(float32(columns)*s.cell.Width, float32(rows)*s.cell.Height))
}

// FocusGained implements fyne.Focusable. A click takes the size when it ends, and only if it selected
// nothing, since a new size rewraps the text under the pointer.
func (s *surface) FocusGained() {
	s.focused = true
	s.terminal.change(func(v *viewer.Viewer) {
		if s.mouse.button == 0 {
			v.ClaimSize()
		}
		v.ReportFocus(true)
	})
}

// FocusLost implements fyne.Focusable.
func (s *surface) FocusLost() {
	s.focused = false
	s.terminal.change(func(v *viewer.Viewer) { v.ReportFocus(false) })
}
