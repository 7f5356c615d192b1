// Package kit has the small widgets of Kango's apps, and the way that all of its widgets are written.
//
// Fyne repaints the whole window when any object is refreshed. So a widget here describes itself
// to a Pen, which compares that with the last description and tells Fyne only of a real change.
// Refresh is therefore cheap, and may be called whenever something might have changed.
package kit

import (
	"slices"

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

// OnCanvas returns the area that the widget takes on its canvas.
func (b *Base) OnCanvas() Area {
	at := b.Origin()
	return Area{at.X, at.Y, b.Size().Width, b.Size().Height}
}

type renderer struct {
	widget  Drawer
	marks   []mark
	objects []fyne.CanvasObject
	scale   float32
}

func (r *renderer) Destroy()                     {}
func (r *renderer) Layout(fyne.Size)             { r.Refresh() }
func (r *renderer) MinSize() fyne.Size           { return fyne.Size{} }
func (r *renderer) Objects() []fyne.CanvasObject { return r.objects }

// TextOf returns the words that one of the objects shows, if it is a text. Tests read widgets through it.
func (r *renderer) TextOf(index int) string { return r.marks[index].text }

func (r *renderer) Refresh() {
	size := r.widget.Size()
	if size.IsZero() {
		return
	}
	pen := Pen{old: r.marks, oldObjects: r.objects}
	r.widget.Draw(&pen, Whole(size))
	r.marks, r.objects = pen.marks, pen.objects
	window := fyne.CurrentApp().Driver().CanvasForObject(r.widget)
	if window == nil {
		return
	}
	// To refresh an object is to drop its textures and those of all inside it, and to repaint.
	if scale := window.Scale(); scale != r.scale {
		if r.scale != 0 {
			window.Refresh(r.widget)
		}
		r.scale = scale
	}
	if pen.changed || len(pen.objects) != len(pen.oldObjects) {
		window.Refresh(nothing)
		for _, gone := range pen.oldObjects {
			if !slices.Contains(pen.objects, gone) {
				window.Refresh(gone)
			}
		}
	}
}

// nothing is refreshed to have a window repainted with the textures that it has.
var nothing = &canvas.Rectangle{}
