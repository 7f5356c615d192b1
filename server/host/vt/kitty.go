package vt

import (
	"fmt"
	"unicode"
)

// keyboardFlags are the enhancements of the kitty keyboard protocol:
// https://sw.kovidgoyal.net/kitty/keyboard-protocol/
type keyboardFlags uint8

const (
	disambiguate   keyboardFlags = 1
	alternateKeys  keyboardFlags = 4
	allKeys        keyboardFlags = 8
	associatedText keyboardFlags = 16

	// Flag 2, for repeats and releases, is never on: viewers send only presses.
	supportedFlags = disambiguate | alternateKeys | allKeys | associatedText

	maxKeyboardStack = 16
)

type keyboardStack struct {
	flags   keyboardFlags
	earlier []keyboardFlags
}

func (k *keyboardStack) push(flags int) {
	k.earlier = pushBounded(k.earlier, k.flags, maxKeyboardStack)
	k.flags = keyboardFlags(flags) & supportedFlags
}

func (k *keyboardStack) pop(count int) {
	if kept := len(k.earlier) - count; kept >= 0 {
		k.flags, k.earlier = k.earlier[kept], k.earlier[:kept]
	} else {
		*k = keyboardStack{}
	}
}

func (k *keyboardStack) set(flags, how int) {
	const replace, add, remove = 1, 2, 3
	switch given := keyboardFlags(flags) & supportedFlags; how {
	case replace:
		k.flags = given
	case add:
		k.flags |= given
	case remove:
		k.flags &^= given
	}
}

func (f keyboardFlags) active() bool { return f&(disambiguate|allKeys) != 0 }

// escapes reports whether a key is sent as CSI u. Text, and a bare Enter, Tab or Backspace, keep
// their bytes, so that a shell still works after a program dies without popping its flags.
func (f keyboardFlags) escapes(code rune, held modifiers) bool {
	if f&allKeys != 0 {
		return true
	}
	if !unicode.IsControl(code) {
		held &^= shift
	}
	return f&disambiguate != 0 && (held != 0 || code == escape)
}

func (f keyboardFlags) encode(code rune, held modifiers) string {
	fields, text := fmt.Sprint(code), typed(code, held)
	if f&alternateKeys != 0 && text != code {
		fields += fmt.Sprintf(":%d", text)
	}
	switch {
	case f&associatedText != 0 && held&^shift == 0 && !unicode.IsControl(code):
		fields += fmt.Sprintf(";%d;%d", held+1, text)
	case held != 0:
		fields += fmt.Sprintf(";%d", held+1)
	}
	return "\x1b[" + fields + "u"
}

func (t *Terminal) encodeText(text string) []byte {
	flags := t.buffer.keyboard.flags
	if flags&allKeys == 0 {
		return []byte(text)
	}
	var encoded []byte
	for _, r := range text {
		code, held := unicode.ToLower(r), modifiers(0)
		if code != r {
			held = shift
		}
		encoded = append(encoded, flags.encode(code, held)...)
	}
	return encoded
}
