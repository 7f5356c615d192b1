// Package kit has the small widgets of Kango's apps, and the way that all of its widgets are written.
//
// Fyne repaints the whole window when any object is refreshed. So a widget here describes itself
// to a Pen, which compares that with the last description and tells Fyne only of a real change.
// Refresh is therefore cheap, and may be called whenever something might have changed.
package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

// Drawer is a widget that embeds Base.
type Drawer interface {
	fyne.Widget
	// Draw describes the widget, from the back to the front, and places its children.
	Draw(pen *Pen, area Area)
}

// Base makes a widget of a type that has a Draw method. Its minimum size is zero unless the type says otherwise.
type Base struct {
	widget.BaseWidget
	self Drawer
}

// Extend must be called with the widget that embeds the Base, before it is used.
func (b *Base) Extend(self Drawer) {
	b.self = self
	b.ExtendBaseWidget(self)
}

// CreateRenderer implements fyne.Widget.
func (b *Base) CreateRenderer() fyne.WidgetRenderer { return &renderer{widget: b.self} }

// Canvas returns the canvas that shows the widget, or nil.
func (b *Base) Canvas() fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(b.self) }

// Origin returns the widget's place on its canvas.
func (b *Base) Origin() fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(b.self)
}

type renderer struct {
	widget  Drawer
	marks   []mark
	objects []fyne.CanvasObject
}

func (r *renderer) Destroy()                     {}
func (r *renderer) Layout(fyne.Size)             { r.Refresh() }
func (r *renderer) MinSize() fyne.Size           { return fyne.Size{} }
func (r *renderer) Objects() []fyne.CanvasObject { return r.objects }

func (r *renderer) Refresh() {
	size := r.widget.Size()
	if size.IsZero() {
		return
	}
	pen := Pen{old: r.marks, oldObjects: r.objects}
	r.widget.Draw(&pen, Whole(size))
	if pen.changed || len(pen.marks) != len(r.marks) {
		r.marks, r.objects = pen.marks, pen.objects
		canvas.Refresh(r.widget)
	}
}
