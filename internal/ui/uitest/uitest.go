// Package uitest reads and drives Kango's widgets in a window of Fyne's test driver.
package uitest

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/pace/pacetest"
)

// Window is a test window. The test's goroutine is its UI thread.
type Window struct {
	fyne.Window
	pacetest.Thread
	t testing.TB
}

// NewWindow returns an empty window in a new app.
func NewWindow(t testing.TB) *Window {
	app := test.NewTempApp(t)
	app.Settings().SetTheme(look.Theme{})
	window := app.NewWindow("")
	window.SetPadded(false)
	return &Window{Window: window, t: t}
}

// Text is a line of text, and its place in the window.
type Text struct {
	Words string
	Area  kit.Area
}

// top returns the topmost dialog or menu, or else the window's content.
func (w *Window) top() fyne.CanvasObject {
	if overlay := w.Canvas().Overlays().Top(); overlay != nil {
		return overlay
	}
	return w.Content()
}

// Texts returns what the topmost dialog or menu says, or else the window.
func (w *Window) Texts() []Text { return textsIn(w.top(), fyne.Position{}) }

func textsIn(object fyne.CanvasObject, origin fyne.Position) (texts []Text) {
	widget, ok := object.(kit.Drawer)
	if !ok {
		return nil
	}
	origin = origin.Add(object.Position())
	renderer := test.WidgetRenderer(widget)
	for i, child := range renderer.Objects() {
		if words := renderer.(interface{ TextOf(int) string }).TextOf(i); words != "" {
			area := kit.Bounds(child)
			area.X, area.Y = area.X+origin.X, area.Y+origin.Y
			texts = append(texts, Text{words, area})
		}
		texts = append(texts, textsIn(child, origin)...)
	}
	return texts
}

// Shows reports whether some line holds the words.
func (w *Window) Shows(words string) bool {
	return slices.ContainsFunc(w.Texts(), func(text Text) bool { return strings.Contains(text.Words, words) })
}

// Await waits until some line holds the words.
func (w *Window) Await(words string) {
	w.t.Helper()
	w.Until(w.t, "the window to show "+words, func() bool { return w.Shows(words) })
}

// Find waits for a line that is exactly the words, and returns the middle of the first.
func (w *Window) Find(words string) (middle fyne.Position) {
	w.t.Helper()
	w.Until(w.t, "the window to show "+words, func() bool {
		for _, text := range w.Texts() {
			if text.Words == words {
				middle = text.Area.Center(0, 0).Position()
				return true
			}
		}
		return false
	})
	return middle
}

// Tap waits for a line, and clicks it. Fyne's own test.TapCanvas would undo any change of focus that follows.
func (w *Window) Tap(words string) {
	w.t.Helper()
	at := w.Find(words)
	tapped, event := under[fyne.Tappable](w, at, at)
	tapped.Tapped(&event)
}

// Drag presses at one point, moves to another, and lets go.
func (w *Window) Drag(from, to fyne.Position) {
	w.Hold(from, to).DragEnd()
}

// Hold is Drag without letting go. Fyne's own test.Drag gives no place in the window.
func (w *Window) Hold(from, to fyne.Position) fyne.Draggable {
	w.t.Helper()
	held, event := under[fyne.Draggable](w, from, to)
	held.Dragged(&fyne.DragEvent{PointEvent: event, Dragged: fyne.NewDelta(to.X-from.X, to.Y-from.Y)})
	return held
}

// under returns the topmost widget of a kind at one point, and an event for it at another.
func under[Kind any](w *Window, at, pointer fyne.Position) (Kind, fyne.PointEvent) {
	w.t.Helper()
	found, origin, ok := search[Kind](w.top(), fyne.Position{}, at)
	if !ok {
		w.t.Fatalf("nothing takes the gesture at %v", at)
	}
	// The test canvas has an inset, as a phone does, which places on the canvas leave out.
	inset, _ := w.Canvas().InteractiveArea()
	return found, fyne.PointEvent{AbsolutePosition: pointer.Subtract(inset), Position: pointer.Subtract(origin)}
}

func search[Kind any](object fyne.CanvasObject, origin, at fyne.Position) (found Kind, foundAt fyne.Position, ok bool) {
	widget, drawn := object.(kit.Drawer)
	if !drawn || !kit.Bounds(object).Contains(at.Subtract(origin)) {
		return found, origin, false
	}
	origin = origin.Add(object.Position())
	for _, child := range slices.Backward(test.WidgetRenderer(widget).Objects()) {
		if found, foundAt, ok = search[Kind](child, origin, at); ok {
			return found, foundAt, true
		}
	}
	found, ok = object.(Kind)
	return found, origin, ok
}
