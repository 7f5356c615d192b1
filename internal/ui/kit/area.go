package kit

import "fyne.io/fyne/v2"

// Area is a rectangle inside a widget. Layouts are written by cutting strips off its sides.
type Area struct{ X, Y, W, H float32 }

// Whole returns the area of a widget of the given size.
func Whole(size fyne.Size) Area { return Area{W: size.Width, H: size.Height} }

// Spot returns an area of no size.
func Spot(at fyne.Position) Area { return Area{X: at.X, Y: at.Y} }

// Bounds returns the area that an object takes in its parent.
func Bounds(object fyne.CanvasObject) Area {
	at, size := object.Position(), object.Size()
	return Area{at.X, at.Y, size.Width, size.Height}
}

// Position returns the top left corner.
func (a Area) Position() fyne.Position { return fyne.NewPos(a.X, a.Y) }

// Size returns the width and height.
func (a Area) Size() fyne.Size { return fyne.NewSize(a.W, a.H) }

// Contains reports whether a point is inside.
func (a Area) Contains(p fyne.Position) bool {
	return p.X >= a.X && p.X < a.X+a.W && p.Y >= a.Y && p.Y < a.Y+a.H
}

// Inset returns the area less a margin at the sides and one at the top and bottom.
func (a Area) Inset(x, y float32) Area {
	return Area{a.X + x, a.Y + y, max(a.W-2*x, 0), max(a.H-2*y, 0)}
}

// Center returns an area of the given size in the middle.
func (a Area) Center(w, h float32) Area { return Area{a.X + (a.W-w)/2, a.Y + (a.H-h)/2, w, h} }

// CutTop removes a strip from the top and returns it.
func (a *Area) CutTop(h float32) Area {
	h = min(h, a.H)
	a.Y, a.H = a.Y+h, a.H-h
	return Area{a.X, a.Y - h, a.W, h}
}

// CutBottom removes a strip from the bottom and returns it.
func (a *Area) CutBottom(h float32) Area {
	h = min(h, a.H)
	a.H -= h
	return Area{a.X, a.Y + a.H, a.W, h}
}

// CutLeft removes a strip from the left and returns it.
func (a *Area) CutLeft(w float32) Area {
	w = min(w, a.W)
	a.X, a.W = a.X+w, a.W-w
	return Area{a.X - w, a.Y, w, a.H}
}

// CutRight removes a strip from the right and returns it.
func (a *Area) CutRight(w float32) Area {
	w = min(w, a.W)
	a.W -= w
	return Area{a.X + a.W, a.Y, w, a.H}
}
