package term

import (
	"runtime"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/ui/term/viewer"
	pb "github.com/kango/kango/proto/kango/v1"
)

var _ interface {
	desktop.Keyable
	fyne.Shortcutable
	fyne.Tabbable
} = (*surface)(nil)

const (
	shift   = fyne.KeyModifierShift
	control = fyne.KeyModifierControl
	alt     = fyne.KeyModifierAlt
	super   = fyne.KeyModifierSuper
)

// CommandKeys are held for the app's own commands. No terminal program can use them without
// the kitty keyboard protocol, so Ctrl+C, Ctrl+V and the rest are left to the program.
var CommandKeys = byPlatform(control|shift, super)

// primaryKey is held to zoom, and to open a link.
var primaryKey = byPlatform(control, super)

func linkKey() string { return byPlatform("Ctrl", "Cmd") }

func byPlatform[T any](usual, mac T) T {
	if runtime.GOOS == "darwin" {
		return mac
	}
	return usual
}

type chord struct {
	key  fyne.KeyName
	held fyne.KeyModifier
}

// command returns what the widget itself does for a chord, or nil.
func (s *surface) command(pressed chord) func(*viewer.Viewer) {
	switch pressed {
	case chord{fyne.KeyC, CommandKeys}, chord{fyne.KeyInsert, control}:
		return (*viewer.Viewer).Copy
	case chord{fyne.KeyV, CommandKeys}, chord{fyne.KeyInsert, shift}:
		return s.paste
	case chord{fyne.KeyA, CommandKeys}:
		return (*viewer.Viewer).SelectAll
	case chord{fyne.KeyF, CommandKeys}:
		return func(*viewer.Viewer) { s.terminal.Find() }
	case chord{fyne.KeyEqual, primaryKey}, chord{fyne.KeyEqual, primaryKey | shift}, chord{fyne.KeyPlus, primaryKey}:
		return func(*viewer.Viewer) { s.zoomTo(s.fontSize + 1) }
	case chord{fyne.KeyMinus, primaryKey}:
		return func(*viewer.Viewer) { s.zoomTo(s.fontSize - 1) }
	case chord{fyne.Key0, primaryKey}:
		return func(*viewer.Viewer) { s.zoomTo(defaultFontSize) }
	case chord{fyne.KeyPageUp, shift}:
		return func(v *viewer.Viewer) { v.Scroll(-max(v.Rows()-1, 1)) }
	case chord{fyne.KeyPageDown, shift}:
		return func(v *viewer.Viewer) { v.Scroll(max(v.Rows()-1, 1)) }
	case chord{fyne.KeyHome, CommandKeys}:
		return func(v *viewer.Viewer) { v.ScrollTo(0) }
	case chord{fyne.KeyEnd, CommandKeys}:
		return (*viewer.Viewer).Follow
	default:
		return nil
	}
}

func (s *surface) paste(v *viewer.Viewer) {
	text := fyne.CurrentApp().Clipboard().Content()
	if err := client.CheckPaste(text); err != nil {
		s.terminal.OnFailure("Not pasted", err)
	} else if text != "" {
		v.Type(&pb.Input{Kind: &pb.Input_Paste{Paste: text}})
	}
}

var namedKeys = map[fyne.KeyName]pb.Key{
	fyne.KeyReturn: pb.Key_KEY_ENTER, fyne.KeyEnter: pb.Key_KEY_ENTER, fyne.KeyTab: pb.Key_KEY_TAB,
	fyne.KeyBackspace: pb.Key_KEY_BACKSPACE, fyne.KeyEscape: pb.Key_KEY_ESCAPE,
	fyne.KeyUp: pb.Key_KEY_UP, fyne.KeyDown: pb.Key_KEY_DOWN, fyne.KeyRight: pb.Key_KEY_RIGHT, fyne.KeyLeft: pb.Key_KEY_LEFT,
	fyne.KeyHome: pb.Key_KEY_HOME, fyne.KeyEnd: pb.Key_KEY_END, fyne.KeyInsert: pb.Key_KEY_INSERT, fyne.KeyDelete: pb.Key_KEY_DELETE,
	fyne.KeyPageUp: pb.Key_KEY_PAGE_UP, fyne.KeyPageDown: pb.Key_KEY_PAGE_DOWN,
	fyne.KeyF1: pb.Key_KEY_F1, fyne.KeyF2: pb.Key_KEY_F2, fyne.KeyF3: pb.Key_KEY_F3, fyne.KeyF4: pb.Key_KEY_F4,
	fyne.KeyF5: pb.Key_KEY_F5, fyne.KeyF6: pb.Key_KEY_F6, fyne.KeyF7: pb.Key_KEY_F7, fyne.KeyF8: pb.Key_KEY_F8,
	fyne.KeyF9: pb.Key_KEY_F9, fyne.KeyF10: pb.Key_KEY_F10, fyne.KeyF11: pb.Key_KEY_F11, fyne.KeyF12: pb.Key_KEY_F12,
}

// keyPress returns nil for a key that arrives as text too, or that means nothing to a program.
func (c chord) keyPress() *pb.KeyPress {
	press := &pb.KeyPress{Key: namedKeys[c.key], Modifiers: modifiersOf(c.held)}
	switch {
	case press.GetKey() != pb.Key_KEY_UNSPECIFIED:
	case c.typesText():
		return nil
	case c.key == fyne.KeySpace:
		press.Character = ' '
	case len(c.key) == 1:
		press.Character = unicode.ToLower(rune(c.key[0]))
	default:
		return nil
	}
	return press
}

// typesText covers Option on macOS, and AltGr on Windows, which reports it as Ctrl+Alt.
func (c chord) typesText() bool {
	held := c.held &^ shift
	return held == 0 || runtime.GOOS == "darwin" && held == alt || runtime.GOOS == "windows" && held == control|alt
}

func modifiersOf(held fyne.KeyModifier) *pb.Modifiers {
	return &pb.Modifiers{Shift: held&shift != 0, Alt: held&alt != 0, Control: held&control != 0, Super: held&super != 0}
}

func (s *surface) press(pressed chord) {
	if command := s.command(pressed); command != nil {
		s.terminal.change(command)
	} else if press := pressed.keyPress(); press != nil {
		s.terminal.change(func(v *viewer.Viewer) { v.Type(&pb.Input{Kind: &pb.Input_Key{Key: press}}) })
	}
}

// TypedRune implements fyne.Focusable.
func (s *surface) TypedRune(r rune) {
	s.terminal.change(func(v *viewer.Viewer) { v.Type(&pb.Input{Kind: &pb.Input_Text{Text: string(r)}}) })
}

// TypedKey implements fyne.Focusable. With any modifier but Shift, a key is a shortcut instead.
func (s *surface) TypedKey(event *fyne.KeyEvent) { s.press(chord{event.Name, s.modifiers() & shift}) }

// TypedShortcut implements fyne.Shortcutable.
func (s *surface) TypedShortcut(shortcut fyne.Shortcut) {
	keys, ok := shortcut.(fyne.KeyboardShortcut)
	if !ok || s.terminal.OnShortcut(shortcut) {
		return
	}
	// Fyne reports Ctrl+Insert as Ctrl+C, Shift+Insert as Ctrl+V and Shift+Delete as Ctrl+X.
	if s.lastKey == fyne.KeyInsert || s.lastKey == fyne.KeyDelete {
		s.press(chord{s.lastKey, s.modifiers()})
	} else {
		s.press(chord{keys.Key(), keys.Mod()})
	}
}

// KeyDown implements desktop.Keyable.
func (s *surface) KeyDown(event *fyne.KeyEvent) { s.lastKey = event.Name }

// KeyUp implements desktop.Keyable.
func (s *surface) KeyUp(*fyne.KeyEvent) {}

// AcceptsTab implements fyne.Tabbable.
func (s *surface) AcceptsTab() bool { return true }
