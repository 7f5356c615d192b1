package term

import (
	"fmt"

	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/term/viewer"
)

// findBar searches the scrollback. Enter goes to the match before, since a search starts at the newest.
type findBar struct {
	kit.Base
	terminal *Terminal
	field    *kit.Field
	buttons  []fyne.CanvasObject
}

// Find opens the search, or returns to it.
func (t *Terminal) Find() {
	if t.viewer == nil {
		return
	}
	if t.find == nil {
		t.find = newFindBar(t)
		t.Refresh()
	}
	t.canvas.Focus(t.find.field)
}

func (t *Terminal) closeFind() {
	t.Focus()
	t.find = nil
	t.change(func(v *viewer.Viewer) { v.Find("") })
}

func newFindBar(t *Terminal) *findBar {
	step := func(steps int) func() {
		return func() { t.change(func(v *viewer.Viewer) { v.FindNext(steps) }) }
	}
	f := &findBar{terminal: t, field: kit.NewField("Find"), buttons: []fyne.CanvasObject{
		kit.NewButton("", look.IconUp, kit.Quiet, step(-1)),
		kit.NewButton("", look.IconDown, kit.Quiet, step(1)),
		kit.NewButton("", look.IconClose, kit.Quiet, t.closeFind),
	}}
	f.field.OnChanged = func(text string) { t.change(func(v *viewer.Viewer) { v.Find(text) }) }
	f.field.OnEscape = t.closeFind
	f.field.OnEnter = func() {
		if t.surface.modifiers()&shift != 0 {
			step(1)()
		} else {
			step(-1)()
		}
	}
	f.Extend(f)
	return f
}

// MinSize implements fyne.Widget.
func (f *findBar) MinSize() fyne.Size { return fyne.NewSize(380, kit.InputHeight+12) }

// Tapped keeps a click on the bar from reaching the terminal behind it.
func (f *findBar) Tapped(*fyne.PointEvent) {}

// Draw implements kit.Drawer.
func (f *findBar) Draw(pen *kit.Pen, area kit.Area) {
	pen.Box(area, look.Card, look.StrongLine, kit.CardRadius)
	row := area.Inset(6, 6)
	buttons, count := row.CutRight(float32(len(f.buttons))*kit.ButtonHeight), row.CutRight(86)
	pen.Place(row, f.field)
	for _, button := range f.buttons {
		pen.Place(buttons.CutLeft(kit.ButtonHeight).Center(kit.ButtonHeight, kit.ButtonHeight), button)
	}
	if current, all := f.terminal.viewer.Matches(); all > 0 {
		pen.TextCenter(count, fmt.Sprintf("%d of %d", current, all), look.Small, look.MutedText)
	} else if f.field.Text != "" {
		pen.TextCenter(count, "No match", look.Small, look.MutedText)
	}
}
