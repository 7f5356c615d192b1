package kit

import (
	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/ui/look"
)

const (
	dialogWidth   = 520
	dialogPadding = 22
	dialogRadius  = 12
	dialogGap     = 14
	maxErrorLines = 6
)

// Form is the body of a dialog.
type Form interface {
	// Height returns the room that Draw needs at a width.
	Height(width float32) float32
	Draw(pen *Pen, area Area)
}

// Dialog is a form above the window, with Cancel and one action. It stays open, with all
// that was typed, until the action has succeeded.
type Dialog struct {
	Base
	canvas         fyne.Canvas
	title, failure string
	form           Form
	cancel, submit *Button
}

var _ fyne.Tappable = (*Dialog)(nil)

// ShowDialog opens a dialog. The action calls done with the reason for a failure, or with "".
func ShowDialog(canvas fyne.Canvas, title string, form Form, action string, emphasis Emphasis, run func(done func(failure string))) *Dialog {
	d := &Dialog{canvas: canvas, title: title, form: form}
	d.cancel = NewButton("Cancel", "", Plain, d.Close)
	d.submit = NewButton(action, "", emphasis, func() {
		d.show(true, "")
		run(d.finish)
	})
	d.Extend(d)
	d.Resize(canvas.Size())
	canvas.Unfocus()
	canvas.Overlays().Add(d)
	return d
}

// Submit runs the action, unless it is running.
func (d *Dialog) Submit() { d.submit.Tapped(nil) }

// Close removes the dialog.
func (d *Dialog) Close() {
	if d.canvas.Overlays().Top() == d {
		d.canvas.Unfocus() // Fyne would leave a field of a closed dialog blinking.
	}
	d.canvas.Overlays().Remove(d)
}

// Tapped keeps a stray click from reaching the window, or from losing what was typed.
func (d *Dialog) Tapped(*fyne.PointEvent) {}

func (d *Dialog) finish(failure string) {
	if failure == "" {
		d.Close()
		return
	}
	d.show(false, failure)
}

func (d *Dialog) show(busy bool, failure string) {
	d.submit.Disabled, d.failure = busy, failure
	d.submit.Refresh()
	d.Refresh()
}

// Draw implements Drawer.
func (d *Dialog) Draw(pen *Pen, area Area) {
	const width = dialogWidth - 2*dialogPadding
	failure := Wrap(d.failure, look.Small, width, maxErrorLines)
	formHeight := d.form.Height(width)
	height := 2*dialogPadding + look.Title.Leading + dialogGap + formHeight + dialogPadding + ButtonHeight
	// The top stays put when a failure makes the dialog grow.
	box := area.Center(dialogWidth, height)
	box.Y *= 0.7
	if len(failure) > 0 {
		box.H += dialogGap + float32(len(failure))*look.Small.Leading
	}
	pen.Fill(area, look.Scrim)
	pen.Shadow(box, dialogRadius)
	pen.Box(box, look.Card, look.Line, dialogRadius)

	inner := box.Inset(dialogPadding, dialogPadding)
	title, buttons := inner.CutTop(look.Title.Leading), inner.CutBottom(ButtonHeight)
	pen.Text(&title, d.title, look.Title, look.Text)
	inner.CutTop(dialogGap)
	d.form.Draw(pen, inner.CutTop(formHeight))
	inner.CutTop(dialogGap)
	pen.PlaceRight(&buttons, d.cancel, d.submit)
	pen.Lines(&inner, failure, look.Small, look.Danger)
}

// Message is a form that only says something.
type Message string

func (m Message) lines(width float32) []string { return Wrap(string(m), look.Body, width, 12) }

// Height implements Form.
func (m Message) Height(width float32) float32 {
	return float32(len(m.lines(width))) * look.Body.Leading
}

// Draw implements Form.
func (m Message) Draw(pen *Pen, area Area) {
	pen.Lines(&area, m.lines(area.W), look.Body, look.SoftText)
}
