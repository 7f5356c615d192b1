package vt

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	pb "github.com/kango/kango/proto/kango/v1"
)

// modifiers is a set of held keys. Sequences carry it plus one.
type modifiers int

const (
	shift modifiers = 1 << iota
	alt
	control
	super
)

func modifiersOf(held *pb.Modifiers) modifiers {
	return modifiers(bitIf(held.GetShift(), int(shift)) | bitIf(held.GetAlt(), int(alt)) |
		bitIf(held.GetControl(), int(control)) | bitIf(held.GetSuper(), int(super)))
}

// controlKeys are the named keys that send a control character.
var controlKeys = map[pb.Key]rune{
	pb.Key_KEY_ENTER: '\r', pb.Key_KEY_TAB: '\t', pb.Key_KEY_BACKSPACE: del, pb.Key_KEY_ESCAPE: escape,
}

// functionKey is sent as CSI number ; modifiers final.
type functionKey struct {
	number int
	final  byte
}

var functionKeys = map[pb.Key]functionKey{
	pb.Key_KEY_UP: {1, 'A'}, pb.Key_KEY_DOWN: {1, 'B'}, pb.Key_KEY_RIGHT: {1, 'C'}, pb.Key_KEY_LEFT: {1, 'D'},
	pb.Key_KEY_HOME: {1, 'H'}, pb.Key_KEY_END: {1, 'F'},
	pb.Key_KEY_INSERT: {2, '~'}, pb.Key_KEY_DELETE: {3, '~'}, pb.Key_KEY_PAGE_UP: {5, '~'}, pb.Key_KEY_PAGE_DOWN: {6, '~'},
	pb.Key_KEY_F1: {1, 'P'}, pb.Key_KEY_F2: {1, 'Q'}, pb.Key_KEY_F3: {1, 'R'}, pb.Key_KEY_F4: {1, 'S'},
	pb.Key_KEY_F5: {15, '~'}, pb.Key_KEY_F6: {17, '~'}, pb.Key_KEY_F7: {18, '~'}, pb.Key_KEY_F8: {19, '~'},
	pb.Key_KEY_F9: {20, '~'}, pb.Key_KEY_F10: {21, '~'}, pb.Key_KEY_F11: {23, '~'}, pb.Key_KEY_F12: {24, '~'},
}

func (t *Terminal) encodeKey(press *pb.KeyPress) string {
	held := modifiersOf(press.GetModifiers())
	if key, ok := functionKeys[press.GetKey()]; ok {
		return t.encodeFunctionKey(key, held)
	}
	code, named := controlKeys[press.GetKey()]
	if !named {
		if code = unicode.ToLower(press.GetCharacter()); !utf8.ValidRune(code) || unicode.IsControl(code) {
			return ""
		}
	}
	if flags := t.buffer.keyboard.flags; flags.escapes(code, held) {
		return flags.encode(code, held)
	}
	if t.reportsOtherKey(code, held) {
		return fmt.Sprintf("\x1b[27;%d;%d~", held+1, typed(code, held))
	}
	if code == '\r' && held == 0 && t.modes.has(newline) {
		return "\r\n"
	}
	return legacyKey(code, held)
}

func (t *Terminal) encodeFunctionKey(key functionKey, held modifiers) string {
	kitty := t.buffer.keyboard.flags.active()
	if kitty && key.final == 'R' {
		key = functionKey{13, '~'} // F3 would look like a report of the cursor's position
	}
	switch {
	case held != 0:
		return fmt.Sprintf("\x1b[%d;%d%c", key.number, held+1, key.final)
	case key.final == '~':
		return fmt.Sprintf("\x1b[%d~", key.number)
	case !kitty && (key.final >= 'P' || t.modes.has(applicationCursor)):
		return "\x1bO" + string(rune(key.final))
	}
	return "\x1b[" + string(rune(key.final))
}

// reportsOtherKey is xterm's modifyOtherKeys. Level 2 covers every modified key that is not text,
// and level 1 only those whose legacy bytes would hide Shift or Control.
func (t *Terminal) reportsOtherKey(code rune, held modifiers) bool {
	if t.otherKeys == 0 || held == 0 || held == shift && code != '\r' && code != escape {
		return false
	}
	return t.otherKeys >= 2 || held&^alt != 0 && legacyKey(code, held) == legacyKey(code, held&alt)
}

func legacyKey(code rune, held modifiers) string {
	text := string(typed(code, held))
	switch {
	case held&super != 0:
		return ""
	case code == '\t' && held&shift != 0:
		text = "\x1b[Z"
	case held&control != 0:
		text = string(withControl(typed(code, held)))
	}
	if held&alt != 0 {
		return "\x1b" + text
	}
	return text
}

// typed returns the character that a key types. Viewers send keys without Shift and do not say
// their layout, so symbols follow the US one.
func typed(code rune, held modifiers) rune {
	const unshifted, shifted = "`1234567890-=[]\\;',./", "~!@#$%^&*()_+{}|:\"<>?"
	if held&shift == 0 {
		return code
	}
	if i := strings.IndexRune(unshifted, code); i >= 0 {
		return rune(shifted[i])
	}
	return unicode.ToUpper(code)
}

func withControl(r rune) rune {
	switch {
	case r == del:
		return '\b'
	case r == ' ' || r == '2':
		return 0
	case r >= '3' && r <= '7':
		return r - '3' + escape
	case r == '8' || r == '?':
		return del
	case r == '/' || r == '-':
		return 0x1f
	case r >= '@' && r <= '~':
		return r & 0x1f
	}
	return r
}
