package vt

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	pb "github.com/kango/kango/proto/kango/v1"
)

const (
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
	// wheelRows is how far one turn of the wheel scrolls a program that does not track the mouse.
	wheelRows = 3
)

// Encode returns the bytes that tell the program of an input, in the form that it asked for.
// There are none for an input that it did not ask for.
func (t *Terminal) Encode(input *pb.Input) []byte {
	switch kind := input.GetKind().(type) {
	case *pb.Input_Key:
		return []byte(t.encodeKey(kind.Key))
	case *pb.Input_Text:
		return t.encodeText(kind.Text)
	case *pb.Input_Paste:
		return t.encodePaste(kind.Paste)
	case *pb.Input_Mouse:
		return t.encodeMouse(kind.Mouse)
	case *pb.Input_Focus:
		if t.modes.has(focusReports) && kind.Focus {
			return []byte("\x1b[I")
		} else if t.modes.has(focusReports) {
			return []byte("\x1b[O")
		}
	}
	return nil
}

var pasteCleaner = strings.NewReplacer(pasteStart, "", pasteEnd, "", "\r\n", "\n", "\r", "\n")

// encodePaste removes control characters as well as markers, so that the text can neither end the
// paste, by a marker that forms once another is removed, nor interrupt the program.
func (t *Terminal) encodePaste(text string) []byte {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, pasteCleaner.Replace(text))
	if t.modes.has(bracketedPaste) {
		return []byte(pasteStart + text + pasteEnd)
	}
	return []byte(strings.ReplaceAll(text, "\n", "\r"))
}

// The parts of a mouse report's button number.
const (
	mouseNoButton = 3
	mouseShift    = 4
	mouseAlt      = 8
	mouseControl  = 16
	mouseMoved    = 32
	mouseWheel    = 64
)

var mouseButtons = map[pb.MouseButton]int{
	pb.MouseButton_MOUSE_BUTTON_LEFT:        0,
	pb.MouseButton_MOUSE_BUTTON_MIDDLE:      1,
	pb.MouseButton_MOUSE_BUTTON_RIGHT:       2,
	pb.MouseButton_MOUSE_BUTTON_UNSPECIFIED: mouseNoButton,
	pb.MouseButton_MOUSE_BUTTON_WHEEL_UP:    mouseWheel,
	pb.MouseButton_MOUSE_BUTTON_WHEEL_DOWN:  mouseWheel + 1,
}

// trackingFor returns the level of tracking from which a mouse event is reported, if any is.
func trackingFor(action pb.MouseAction, button int) (level pb.MouseTracking, ok bool) {
	press, move := action == pb.MouseAction_MOUSE_ACTION_PRESS, action == pb.MouseAction_MOUSE_ACTION_MOVE
	switch {
	case button >= mouseWheel:
		return pb.MouseTracking_MOUSE_TRACKING_CLICKS, press
	case button == mouseNoButton:
		return pb.MouseTracking_MOUSE_TRACKING_MOVES, move
	case move:
		return pb.MouseTracking_MOUSE_TRACKING_DRAGS, true
	case press:
		return pb.MouseTracking_MOUSE_TRACKING_PRESSES, true
	}
	return pb.MouseTracking_MOUSE_TRACKING_CLICKS, action == pb.MouseAction_MOUSE_ACTION_RELEASE
}

func (t *Terminal) encodeMouse(event *pb.MouseEvent) []byte {
	button, known := mouseButtons[event.GetButton()]
	level, ok := trackingFor(event.GetAction(), button)
	switch {
	case !known || !ok:
		return nil
	case t.mouse >= level:
		return t.mouseReport(event, button)
	case button >= mouseWheel && t.onAlternate() && t.modes.has(alternateScroll):
		arrow := &pb.KeyPress{Key: pb.Key_KEY_UP + pb.Key(button-mouseWheel)}
		return slices.Repeat([]byte(t.encodeKey(arrow)), wheelRows)
	}
	return nil
}

func (t *Terminal) mouseReport(event *pb.MouseEvent, button int) []byte {
	final := 'M'
	switch action := event.Action; {
	case action == pb.MouseAction_MOUSE_ACTION_MOVE:
		button += mouseMoved
	case action == pb.MouseAction_MOUSE_ACTION_RELEASE && t.modes.has(sgrMouse):
		final = 'm'
	case action == pb.MouseAction_MOUSE_ACTION_RELEASE:
		button = mouseNoButton
	}
	if held := event.Modifiers; t.mouse > pb.MouseTracking_MOUSE_TRACKING_PRESSES {
		button += bitIf(held.GetShift(), mouseShift) + bitIf(held.GetAlt(), mouseAlt) + bitIf(held.GetControl(), mouseControl)
	}
	x, y := min(event.Column, uint32(t.columns-1))+1, min(event.Row, uint32(len(t.rows)-1))+1
	if t.modes.has(sgrMouse) {
		return fmt.Appendf(nil, "\x1b[<%d;%d;%d%c", button, x, y, final)
	}
	// The old form has one byte for each number.
	if max(x, y) > 0xff-' ' {
		return nil
	}
	return []byte{escape, '[', 'M', ' ' + byte(button), ' ' + byte(x), ' ' + byte(y)}
}

func bitIf(on bool, bit int) int {
	if on {
		return bit
	}
	return 0
}
