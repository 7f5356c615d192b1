package attach

import (
	"cmp"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"

	pb "github.com/kango/kango/proto/kango/v1"
)

var namedKeys = map[rune]pb.Key{
	uv.KeyEnter: pb.Key_KEY_ENTER, uv.KeyKpEnter: pb.Key_KEY_ENTER,
	uv.KeyTab:       pb.Key_KEY_TAB,
	uv.KeyBackspace: pb.Key_KEY_BACKSPACE,
	uv.KeyEscape:    pb.Key_KEY_ESCAPE,
	uv.KeyUp:        pb.Key_KEY_UP, uv.KeyKpUp: pb.Key_KEY_UP,
	uv.KeyDown: pb.Key_KEY_DOWN, uv.KeyKpDown: pb.Key_KEY_DOWN,
	uv.KeyRight: pb.Key_KEY_RIGHT, uv.KeyKpRight: pb.Key_KEY_RIGHT,
	uv.KeyLeft: pb.Key_KEY_LEFT, uv.KeyKpLeft: pb.Key_KEY_LEFT,
	uv.KeyHome: pb.Key_KEY_HOME, uv.KeyKpHome: pb.Key_KEY_HOME,
	uv.KeyEnd: pb.Key_KEY_END, uv.KeyKpEnd: pb.Key_KEY_END,
	uv.KeyInsert: pb.Key_KEY_INSERT, uv.KeyKpInsert: pb.Key_KEY_INSERT,
	uv.KeyDelete: pb.Key_KEY_DELETE, uv.KeyKpDelete: pb.Key_KEY_DELETE,
	uv.KeyPgUp: pb.Key_KEY_PAGE_UP, uv.KeyKpPgUp: pb.Key_KEY_PAGE_UP,
	uv.KeyPgDown: pb.Key_KEY_PAGE_DOWN, uv.KeyKpPgDown: pb.Key_KEY_PAGE_DOWN,
}

var mouseButtons = map[uv.MouseButton]pb.MouseButton{
	uv.MouseNone:      pb.MouseButton_MOUSE_BUTTON_UNSPECIFIED,
	uv.MouseLeft:      pb.MouseButton_MOUSE_BUTTON_LEFT,
	uv.MouseMiddle:    pb.MouseButton_MOUSE_BUTTON_MIDDLE,
	uv.MouseRight:     pb.MouseButton_MOUSE_BUTTON_RIGHT,
	uv.MouseWheelUp:   pb.MouseButton_MOUSE_BUTTON_WHEEL_UP,
	uv.MouseWheelDown: pb.MouseButton_MOUSE_BUTTON_WHEEL_DOWN,
}

func isDetach(event uv.Event) bool {
	key, ok := event.(uv.KeyPressEvent)
	return ok && key.Mod.Contains(uv.ModCtrl) && (key.Code == ']' || key.BaseCode == ']')
}

// translate returns an event as input, or nil if it is none. top is the first row that is shown.
func translate(event uv.Event, top int) *pb.Input {
	switch event := event.(type) {
	case uv.KeyPressEvent:
		return keyInput(uv.Key(event))
	case uv.PasteEvent:
		return &pb.Input{Kind: &pb.Input_Paste{Paste: event.Content}}
	case uv.FocusEvent:
		return &pb.Input{Kind: &pb.Input_Focus{Focus: true}}
	case uv.BlurEvent:
		return &pb.Input{Kind: &pb.Input_Focus{Focus: false}}
	case uv.MouseClickEvent:
		return mouseInput(pb.MouseAction_MOUSE_ACTION_PRESS, event.Mouse(), top)
	case uv.MouseWheelEvent:
		return mouseInput(pb.MouseAction_MOUSE_ACTION_PRESS, event.Mouse(), top)
	case uv.MouseReleaseEvent:
		return mouseInput(pb.MouseAction_MOUSE_ACTION_RELEASE, event.Mouse(), top)
	case uv.MouseMotionEvent:
		return mouseInput(pb.MouseAction_MOUSE_ACTION_MOVE, event.Mouse(), top)
	default:
		return nil
	}
}

func keyInput(key uv.Key) *pb.Input {
	press := &pb.KeyPress{Key: namedKeys[key.Code], Modifiers: modifiers(key.Mod)}
	chord := press.Modifiers.Control || press.Modifiers.Alt || press.Modifiers.Super
	switch {
	case press.Key != pb.Key_KEY_UNSPECIFIED:
	case key.Code >= uv.KeyF1 && key.Code <= uv.KeyF12:
		press.Key = pb.Key_KEY_F1 + pb.Key(key.Code-uv.KeyF1)
	case key.Text != "" && !chord:
		return &pb.Input{Kind: &pb.Input_Text{Text: key.Text}}
	case key.Code > unicode.MaxASCII && unicode.IsPrint(key.Code):
		// On a layout such as Russian, Ctrl+C is the key in the place of C.
		press.Character = unicode.ToLower(cmp.Or(key.BaseCode, key.Code))
	case unicode.IsPrint(key.Code):
		press.Character = unicode.ToLower(key.Code)
	default:
		return nil
	}
	return &pb.Input{Kind: &pb.Input_Key{Key: press}}
}

func mouseInput(action pb.MouseAction, mouse uv.Mouse, top int) *pb.Input {
	button, known := mouseButtons[mouse.Button]
	if !known {
		return nil
	}
	return &pb.Input{Kind: &pb.Input_Mouse{Mouse: &pb.MouseEvent{
		Action: action, Button: button, Modifiers: modifiers(mouse.Mod),
		Column: uint32(max(mouse.X, 0)), Row: uint32(max(mouse.Y+top, 0)),
	}}}
}

func modifiers(held uv.KeyMod) *pb.Modifiers {
	return &pb.Modifiers{
		Shift:   held.Contains(uv.ModShift),
		Alt:     held.Contains(uv.ModAlt),
		Control: held.Contains(uv.ModCtrl),
		Super:   held&(uv.ModSuper|uv.ModMeta) != 0,
	}
}
