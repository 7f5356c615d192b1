// Package term is the terminal widget of Kango's apps.
package term

import (
	"errors"
	"net/url"

	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/pace"
	"github.com/kango/kango/internal/ui/term/viewer"
)

// Font sizes.
const (
	defaultFontSize = 13
	minFontSize     = 7
	maxFontSize     = 40
)

// Terminal shows a terminal, and takes its keyboard and mouse.
type Terminal struct {
	kit.Base
	// OnShortcut may take a shortcut before the program gets it, and then returns true.
	OnShortcut func(fyne.Shortcut) bool
	// OnLink is called with a web or mail address that the user has clicked.
	OnLink func(*url.URL)
	// OnFailure is called with what the user asked for in vain, and why.
	OnFailure func(what string, cause error)

	canvas fyne.Canvas
	post   pace.Post
	open   viewer.Opener
	// viewer is nil until there is both a terminal and a size to open it with.
	viewer *viewer.Viewer

	surface *surface
	bar     *kit.ScrollBar
	latest  *kit.Button
	// find is nil while no search is open.
	find *findBar
}

// New returns a blank terminal for a canvas.
func New(canvas fyne.Canvas, post pace.Post) *Terminal {
	t := &Terminal{
		canvas: canvas, post: post,
		OnShortcut: func(fyne.Shortcut) bool { return false }, OnLink: func(*url.URL) {}, OnFailure: func(string, error) {},
	}
	t.surface = newSurface(t)
	t.bar = kit.NewScrollBar(func(position float32) { t.change(func(v *viewer.Viewer) { v.ScrollTo(position) }) })
	t.latest = kit.NewButton("Latest", look.IconLatest, kit.Plain, func() { t.change((*viewer.Viewer).Follow) })
	t.Extend(t)
	return t
}

// Attach shows a terminal in place of the last one. Nil shows none.
func (t *Terminal) Attach(open viewer.Opener) {
	if t.Focused() {
		t.canvas.Unfocus() // Keys meant for one program must not reach the next.
	}
	if t.viewer != nil {
		t.viewer.Close()
	}
	t.open, t.viewer, t.find = open, nil, nil
	t.redraw()
}

// Focus gives the terminal the keyboard, and with it the widget's size.
func (t *Terminal) Focus() { t.canvas.Focus(t.surface) }

// Focused reports whether the terminal or its search has the keyboard.
func (t *Terminal) Focused() bool {
	focused := t.canvas.Focused()
	return focused == t.surface || t.find != nil && focused == t.find.field
}

// fit opens the terminal, or tells it of new room.
func (t *Terminal) fit(columns, rows int) {
	switch {
	case t.viewer != nil:
		t.viewer.Resize(columns, rows)
	case t.open != nil:
		t.viewer = viewer.Open(t.open, viewer.Options{
			Post: t.post, Columns: columns, Rows: rows, OnChange: t.redraw, OnClipboard: fyne.CurrentApp().Clipboard().SetContent,
		})
	}
}

// change does something to the viewer, if there is one, and shows the result.
func (t *Terminal) change(do func(*viewer.Viewer)) {
	if t.viewer != nil {
		do(t.viewer)
		t.redraw()
	}
}

func (t *Terminal) redraw() {
	t.surface.Refresh()
	t.Refresh()
	if t.find != nil {
		t.find.Refresh()
	}
}

// Draw implements kit.Drawer.
func (t *Terminal) Draw(pen *kit.Pen, area kit.Area) {
	pen.Place(area, t.surface)
	if t.viewer == nil {
		return
	}
	bar := area.CutRight(kit.ScrollBarWidth + 2)
	if position, share := t.viewer.Extent(); share < 1 {
		t.bar.Set(position, share)
		pen.Place(bar.Inset(0, 4), t.bar)
	}
	area = area.Inset(kit.Gap, kit.Gap)
	bottom := area.CutBottom(kit.ButtonHeight)
	if t.find != nil {
		top := area.CutTop(t.find.MinSize().Height)
		pen.PlaceRight(&top, t.find)
	}
	if t.viewer.InHistory() {
		pen.PlaceRight(&bottom, t.latest)
	}
	if hint := t.hint(); hint != "" {
		bottom = bottom.CutRight(kit.ChipWidth(hint, look.Small))
		pen.Chip(&bottom, hint, look.Small, look.Control, look.SoftText)
	}
}

// hint shows where a link leads, since its text can say anything.
func (t *Terminal) hint() string {
	if link := t.viewer.Hovered(); link.URL != nil {
		return linkKey() + "+click opens " + link.URL.Redacted()
	}
	if lost := t.viewer.Lost(); lost != nil && !errors.Is(lost, client.ErrConnecting) {
		return "Not connected to this terminal"
	}
	return ""
}
