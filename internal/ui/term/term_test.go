package term

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/screen"
	"github.com/kango/kango/internal/ui/term/viewer/viewertest"
	"github.com/kango/kango/internal/ui/uitest"
	pb "github.com/kango/kango/proto/kango/v1"
)

type fixture struct {
	*uitest.Window
	*surface
	program *viewertest.Terminal
	held    fyne.KeyModifier
}

// show opens a widget that has room for all of a terminal.
func show(t testing.TB, program *viewertest.Terminal) *fixture {
	window := uitest.NewWindow(t)
	terminal := New(window.Canvas(), window.Post)
	f := &fixture{Window: window, surface: terminal.surface, program: program}
	f.modifiers = func() fyne.KeyModifier { return f.held }
	window.SetContent(terminal)
	window.Resize(fyne.NewSize(float32(program.Mirror.Columns)*8+2*paddingX, float32(len(program.Mirror.Rows))*18+2*paddingY))
	terminal.Attach(program.Open)
	window.Until(t, "the screen", func() bool { return terminal.viewer.Frame(false).Rows[0].Cells != nil })
	return f
}

// sent describes and forgets what the program got.
func (f *fixture) sent() string {
	var all []string
	for _, input := range f.program.Inputs {
		key, mouse := input.GetKey(), input.GetMouse()
		switch kind := input.GetKind().(type) {
		case *pb.Input_Key:
			name := strings.TrimPrefix(key.GetKey().String(), "KEY_")
			if key.GetCharacter() != 0 {
				name = string(key.GetCharacter())
			}
			held := key.GetModifiers()
			prefix := map[bool]string{true: "ctrl+"}[held.GetControl()] + map[bool]string{true: "alt+"}[held.GetAlt()] + map[bool]string{true: "shift+"}[held.GetShift()]
			all = append(all, prefix+name)
		case *pb.Input_Mouse:
			action, button := strings.TrimPrefix(mouse.GetAction().String(), "MOUSE_ACTION_"), strings.TrimPrefix(mouse.GetButton().String(), "MOUSE_BUTTON_")
			all = append(all, fmt.Sprintf("%s %s %d,%d", action, button, mouse.GetColumn(), mouse.GetRow()))
		default:
			all = append(all, fmt.Sprintf("%+v", kind))
		}
	}
	f.program.Inputs = nil
	return strings.Join(all, "; ")
}

// key does what Fyne's desktop driver does: a nil shortcut stands for the one it makes for any other chord.
func (f *fixture) key(name fyne.KeyName, held fyne.KeyModifier, shortcut fyne.Shortcut) {
	f.held = held
	defer func() { f.held = 0 }()
	f.KeyDown(&fyne.KeyEvent{Name: name})
	switch {
	case shortcut != nil:
		f.TypedShortcut(shortcut)
	case held&^shift != 0:
		f.TypedShortcut(&desktop.CustomShortcut{KeyName: name, Modifier: held})
	default:
		f.TypedKey(&fyne.KeyEvent{Name: name})
	}
}

func (f *fixture) cellAt(column, row int) fyne.PointEvent {
	return fyne.PointEvent{Position: fyne.NewPos(paddingX+(float32(column)+0.5)*f.cell.Width, paddingY+(float32(row)+0.5)*f.cell.Height)}
}

// sweep presses in one cell of a row and lets go in another.
func (f *fixture) sweep(row, from, to int) {
	f.MouseDown(&desktop.MouseEvent{PointEvent: f.cellAt(from, row), Button: desktop.MouseButtonPrimary, Modifier: f.held})
	if from != to {
		f.Dragged(&fyne.DragEvent{PointEvent: f.cellAt(to, row)})
	}
	f.MouseUp(&desktop.MouseEvent{PointEvent: f.cellAt(to, row), Button: desktop.MouseButtonPrimary})
}

func (f *fixture) copied() string {
	f.key(fyne.KeyC, CommandKeys, nil)
	return fyne.CurrentApp().Clipboard().Content()
}

func (f *fixture) wheel(notches float32) {
	f.Scrolled(&fyne.ScrollEvent{PointEvent: f.cellAt(1, 1), Scrolled: fyne.Delta{DY: notches * notch}})
}

func TestKeysReachTheProgram(t *testing.T) {
	if CommandKeys == super {
		t.Skip("the table is that of Linux and Windows")
	}
	f := show(t, viewertest.New(40, 5, "$"))
	fyne.CurrentApp().Clipboard().SetContent("one\ntwo")
	for _, c := range []struct {
		name     fyne.KeyName
		held     fyne.KeyModifier
		shortcut fyne.Shortcut
		want     string
	}{
		{fyne.KeyReturn, 0, nil, "ENTER"},
		{fyne.KeyReturn, shift, nil, "shift+ENTER"},
		{fyne.KeyTab, 0, nil, "TAB"},
		{fyne.KeyTab, shift, nil, "shift+TAB"},
		{fyne.KeyEscape, 0, nil, "ESCAPE"},
		{fyne.KeyLeft, control, nil, "ctrl+LEFT"},
		{fyne.KeyC, control, &fyne.ShortcutCopy{}, "ctrl+c"},
		{fyne.KeyV, control, &fyne.ShortcutPaste{}, "ctrl+v"},
		{fyne.KeyX, control, &fyne.ShortcutCut{}, "ctrl+x"},
		{fyne.KeyA, control, &fyne.ShortcutSelectAll{}, "ctrl+a"},
		{fyne.KeyZ, control, &fyne.ShortcutUndo{}, "ctrl+z"},
		{fyne.KeyY, control, &fyne.ShortcutRedo{}, "ctrl+y"},
		{fyne.KeyB, alt, nil, "alt+b"},
		{fyne.KeySpace, control, nil, "ctrl+ "},
		{fyne.KeyMinus, control | shift, nil, "ctrl+shift+-"},
		{fyne.KeyDelete, shift, &fyne.ShortcutCut{}, "shift+DELETE"},
		{fyne.KeyInsert, shift, &fyne.ShortcutPaste{}, "&{Paste:one\ntwo}"},
		{fyne.KeyV, control | shift, nil, "&{Paste:one\ntwo}"},
		{fyne.KeyInsert, control, &fyne.ShortcutCopy{}, ""},
		{fyne.KeyA, shift, nil, ""},
		{fyne.KeySpace, 0, nil, ""},
		{desktop.KeyShiftLeft, shift, nil, ""},
	} {
		f.key(c.name, c.held, c.shortcut)
		rig.Equal(t, fmt.Sprint("what was sent for ", c.name, " with ", c.held), f.sent(), c.want)
	}
	f.TypedRune('日')
	rig.Equal(t, "what was sent", f.sent(), "&{Text:日}")
}

func TestAPasteThatIsTooLargeIsRefusedWithTheReason(t *testing.T) {
	f := show(t, viewertest.New(20, 2, "$"))
	var failure string
	f.terminal.OnFailure = func(what string, cause error) { failure = fmt.Sprint(what, ": ", cause) }
	fyne.CurrentApp().Clipboard().SetContent(strings.Repeat("x", 9_000_000))
	f.key(fyne.KeyV, CommandKeys, nil)
	rig.Contains(t, failure, "Not pasted", "8 MB")
	rig.Equal(t, "the inputs", len(f.program.Inputs), 0)
}

func TestClicksSelectCharactersWordsAndLines(t *testing.T) {
	f := show(t, viewertest.New(40, 5, "first", "edit src/main.go now"))
	f.sweep(1, 0, 6)
	rig.Equal(t, "a drag", f.copied(), "edit sr")
	rig.Equal(t, "the claims after a selection", f.program.Claims, 0)
	f.sweep(1, 8, 8)
	rig.Equal(t, "the claims after a click", f.program.Claims, 1)
	f.mouse.clickedAt = f.mouse.clickedAt.Add(rig.Patience) // However slow the machine is.
	f.sweep(1, 8, 8)
	f.mouse.clickedAt = f.mouse.clickedAt.Add(rig.Patience)
	rig.Equal(t, "two clicks", f.copied(), "src/main.go")
	f.sweep(1, 8, 8)
	rig.Equal(t, "three clicks", f.copied(), "edit src/main.go now")
	rig.Equal(t, "what was sent", f.sent(), "")
}

func TestAProgramThatAsksGetsTheMouseUnlessShiftIsHeld(t *testing.T) {
	program := viewertest.New(40, 3, "gone", "first", "second", "third")
	program.Mirror.Modes = &pb.ScreenModes{Mouse: pb.MouseTracking_MOUSE_TRACKING_DRAGS, FocusReports: true}
	f := show(t, program)
	f.sweep(1, 2, 4)
	f.wheel(-1)
	rig.Equal(t, "what was sent", f.sent(), "&{Focus:true}; PRESS LEFT 2,1; MOVE LEFT 4,1; RELEASE LEFT 4,1; PRESS WHEEL_DOWN 1,1")

	f.held = shift
	f.sweep(1, 0, 2)
	f.wheel(1)
	rig.Equal(t, "the copy", f.copied(), "sec")
	f.Await("Latest")
	f.Window.Canvas().Unfocus()
	rig.Equal(t, "what was sent", f.sent(), "&{Focus:false}")
}

func TestTheWheelSendsArrowsToAPager(t *testing.T) {
	program := viewertest.New(40, 3, "page")
	program.Mirror.Modes = &pb.ScreenModes{AlternateScreen: true}
	f := show(t, program)
	f.wheel(1)
	rig.Equal(t, "what was sent before the terminal had the keyboard", f.sent(), "")
	f.terminal.Focus()
	f.wheel(0.5)
	f.wheel(0.5)
	rig.Equal(t, "what was sent", f.sent(), "UP; UP; UP")
}

func TestALinkShowsItsAddressAndOpensOnlyWithControl(t *testing.T) {
	f := show(t, viewertest.New(80, 5, string(screen.AppendLink(nil, "https://example.com/real"))+"https://example.com/shown"))
	var opened []string
	f.terminal.OnLink = func(address *url.URL) { opened = append(opened, address.String()) }
	f.MouseMoved(&desktop.MouseEvent{PointEvent: f.cellAt(3, 0)})
	f.Await("opens https://example.com/real")
	f.sweep(0, 3, 3)
	f.held = control
	f.sweep(0, 3, 3)
	rig.Equal(t, "what was opened", strings.Join(opened, " "), "https://example.com/real")
}

func TestSearchKeepsItsKeysFromTheProgram(t *testing.T) {
	f := show(t, viewertest.New(80, 5, "needle", "1", "2", "3", "4", "5", "6", "7", "needle"))
	f.key(fyne.KeyF, CommandKeys, nil)
	field := f.Window.Canvas().Focused()
	test.Type(field, "need")
	f.Await("2 of 2")
	field.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	f.Await("1 of 2")
	f.Await("Latest")
	test.Type(field, "x")
	f.Await("No match")
	field.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	rig.Equal(t, "the terminal having the keyboard", f.focused, true)
	rig.Equal(t, "what was sent", f.sent(), "")
}

func TestZoomAndScaleChangeTheGrid(t *testing.T) {
	f := show(t, viewertest.New(40, 10, "$"))
	rig.Equal(t, "the columns", f.program.Room.GetColumns(), 40)
	for range 7 {
		f.key(fyne.KeyEqual, primaryKey, nil)
	}
	rig.Equal(t, "the columns at 20 points", f.program.Room.GetColumns(), 26)
	f.key(fyne.Key0, primaryKey, nil)

	f.Window.Canvas().(test.WindowlessCanvas).SetScale(2)
	f.terminal.redraw()
	rig.Equal(t, "the columns at 200%", f.program.Room.GetColumns(), 40)
	rig.Equal(t, "the image's width", f.picture.Image.Bounds().Dx(), int(2*f.picture.Size().Width))
	rig.Equal(t, "the claims", f.program.Claims, 0)
}

func TestAnotherTerminalDoesNotInheritTheKeyboard(t *testing.T) {
	f := show(t, viewertest.New(40, 5, "$"))
	f.terminal.Focus()
	rig.Equal(t, "the claims", f.program.Claims, 1)
	f.terminal.Attach(viewertest.New(40, 5).Open)
	rig.Equal(t, "having the keyboard", f.terminal.Focused(), false)
}

// BenchmarkFullRepaint is the UI thread's work for a screen of 120x40 coloured letters that all change.
func BenchmarkFullRepaint(b *testing.B) {
	var lines []string
	for row := range 41 {
		var packed []byte
		for column := range 120 {
			packed = screen.AppendStyle(packed, &screen.Style{}, &screen.Style{Foreground: screen.Indexed(uint8(row + column/6))})
			packed = append(packed, byte('!'+(row*7+column)%94))
		}
		lines = append(lines, string(packed))
	}
	for _, scale := range []float32{1, 2} {
		b.Run(fmt.Sprint("scale=", scale), func(b *testing.B) {
			f := show(b, viewertest.New(120, 40, lines...))
			f.Window.Canvas().(test.WindowlessCanvas).SetScale(scale)
			f.terminal.viewer.Scroll(-1)
			f.Until(b, "the scrollback", func() bool { return f.terminal.viewer.Frame(false).Rows[0].Cells != nil })
			for step := 1; b.Loop(); step = -step {
				f.terminal.viewer.Scroll(step)
				f.terminal.redraw()
			}
		})
	}
}
