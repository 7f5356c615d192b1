package display

import (
	"image"
	"strconv"
)

// The buttons of a mouse, as X numbers them.
const (
	Left      = "1"
	Right     = "3"
	WheelUp   = "4"
	WheelDown = "5"
)

// Do runs xdotool. X delivers its events in order, but the window may not have handled them on return.
func (d *Display) Do(args ...string) {
	d.t.Helper()
	if output, err := d.output("xdotool", args...); err != nil {
		d.t.Fatalf("xdotool %q: %v\n%s", args, err, output)
	}
}

func move(to image.Point) []string {
	return []string{"mousemove", strconv.Itoa(to.X), strconv.Itoa(to.Y)}
}

// Move moves the pointer.
func (d *Display) Move(to image.Point) {
	d.t.Helper()
	d.Do(move(to)...)
}

// Click presses and releases a button at a point, some number of times.
func (d *Display) Click(at image.Point, button string, times int) {
	d.t.Helper()
	d.Do(append(move(at), "click", "--repeat", strconv.Itoa(times), "--delay", "10", button)...)
}

// Tap is one click of the left button.
func (d *Display) Tap(at image.Point) {
	d.t.Helper()
	d.Click(at, Left, 1)
}

// Hold presses the left button at one point and moves to another, in steps.
func (d *Display) Hold(from, to image.Point) {
	d.t.Helper()
	const steps = 6
	args := append(move(from), "mousedown", Left)
	for step := 1; step <= steps; step++ {
		args = append(args, move(from.Add(to.Sub(from).Mul(step).Div(steps)))...)
	}
	d.Do(args...)
}

// Release ends a Hold.
func (d *Display) Release() {
	d.t.Helper()
	d.Do("mouseup", Left)
}

// Drag is Hold and Release.
func (d *Display) Drag(from, to image.Point) {
	d.t.Helper()
	d.Hold(from, to)
	d.Release()
}

// Press presses keys in turn, named as in "Return" or "ctrl+shift+c".
func (d *Display) Press(keys ...string) {
	d.t.Helper()
	d.Do(append([]string{"key"}, keys...)...)
}

// Type types text. Keep to ASCII: for other characters xdotool remaps a key, which a busy window reads too late.
func (d *Display) Type(text string) {
	d.t.Helper()
	d.Do("type", "--delay", "2", "--", text)
}
