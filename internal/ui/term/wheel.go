package term

import (
	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/ui/term/viewer"
	pb "github.com/kango/kango/proto/kango/v1"
)

var _ fyne.Scrollable = (*surface)(nil)

const (
	// notch is the distance that Fyne reports for one click of a wheel.
	notch           = 25
	linesPerNotch   = 3
	columnsPerNotch = 6
)

// Scrolled implements fyne.Scrollable.
func (s *surface) Scrolled(event *fyne.ScrollEvent) {
	held, turned := s.modifiers(), event.Scrolled
	if held&shift != 0 && turned.DY == 0 {
		turned = fyne.Delta{DY: turned.DX} // Fyne takes Shift to mean sideways.
	}
	s.mouse.wheel = fyne.NewDelta(s.mouse.wheel.DX+turned.DX, s.mouse.wheel.DY+turned.DY)
	left, up := wholeNotches(&s.mouse.wheel.DX), wholeNotches(&s.mouse.wheel.DY)
	s.terminal.change(func(v *viewer.Viewer) {
		s.track(v, event.Position)
		if left != 0 {
			v.Pan(-left * columnsPerNotch)
		}
		switch {
		case held&primaryKey != 0:
			s.zoomTo(s.fontSize + float32(up))
		case wants(v, pb.MouseTracking_MOUSE_TRACKING_CLICKS, held):
			for range max(up, -up) {
				s.report(v, pb.MouseAction_MOUSE_ACTION_PRESS, either(up, pb.MouseButton_MOUSE_BUTTON_WHEEL_UP, pb.MouseButton_MOUSE_BUTTON_WHEEL_DOWN))
			}
		case v.Modes().GetAlternateScreen() && s.focused && held&shift == 0:
			// A pager has no scrollback, and scrolls for arrow keys.
			for range max(up, -up) * linesPerNotch {
				s.press(chord{key: either(up, fyne.KeyUp, fyne.KeyDown)})
			}
		default:
			v.Scroll(-up * linesPerNotch)
		}
	})
}

func wholeNotches(distance *float32) int {
	notches := int(*distance / notch)
	*distance -= float32(notches * notch)
	return notches
}

func either[T any](notches int, up, down T) T {
	if notches > 0 {
		return up
	}
	return down
}
