package vt_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kango/kango/internal/rig"
	pb "github.com/kango/kango/proto/kango/v1"
)

const (
	press   = pb.MouseAction_MOUSE_ACTION_PRESS
	release = pb.MouseAction_MOUSE_ACTION_RELEASE
	move    = pb.MouseAction_MOUSE_ACTION_MOVE
	left    = pb.MouseButton_MOUSE_BUTTON_LEFT
	wheel   = pb.MouseButton_MOUSE_BUTTON_WHEEL_DOWN
)

func holding(keys string) *pb.Modifiers {
	has := func(name string) bool { return strings.Contains(keys, name) }
	return &pb.Modifiers{Shift: has("shift"), Alt: has("alt"), Control: has("control"), Super: has("super")}
}

func key(name pb.Key, held string) *pb.Input {
	return &pb.Input{Kind: &pb.Input_Key{Key: &pb.KeyPress{Key: name, Modifiers: holding(held)}}}
}

func character(r rune, held string) *pb.Input {
	return &pb.Input{Kind: &pb.Input_Key{Key: &pb.KeyPress{Character: r, Modifiers: holding(held)}}}
}

func text(typed string) *pb.Input { return &pb.Input{Kind: &pb.Input_Text{Text: typed}} }

func paste(pasted string) *pb.Input { return &pb.Input{Kind: &pb.Input_Paste{Paste: pasted}} }

func focus(gained bool) *pb.Input { return &pb.Input{Kind: &pb.Input_Focus{Focus: gained}} }

func mouse(action pb.MouseAction, button pb.MouseButton, column, row uint32, held string) *pb.Input {
	event := &pb.MouseEvent{Action: action, Button: button, Column: column, Row: row, Modifiers: holding(held)}
	return &pb.Input{Kind: &pb.Input_Mouse{Mouse: event}}
}

func TestEncode(t *testing.T) {
	const claude, codex = "\x1b[>5u", "\x1b[>4;0m\x1b[>7u"
	for _, c := range []struct {
		setup string
		input *pb.Input
		want  string
	}{
		{"", key(pb.Key_KEY_ENTER, ""), "\r"},
		{"", key(pb.Key_KEY_ENTER, "shift"), "\r"},
		{"", key(pb.Key_KEY_ENTER, "alt"), "\x1b\r"},
		{"\x1b[20h", key(pb.Key_KEY_ENTER, ""), "\r\n"},
		{"", key(pb.Key_KEY_TAB, "shift"), "\x1b[Z"},
		{"", key(pb.Key_KEY_BACKSPACE, ""), "\x7f"},
		{"", key(pb.Key_KEY_BACKSPACE, "control"), "\b"},
		{"", key(pb.Key_KEY_ESCAPE, ""), "\x1b"},
		{"", key(pb.Key_KEY_UP, ""), "\x1b[A"},
		{"\x1b[?1h", key(pb.Key_KEY_HOME, ""), "\x1bOH"},
		{"\x1b[?1h", key(pb.Key_KEY_LEFT, "control"), "\x1b[1;5D"},
		{"", key(pb.Key_KEY_F3, ""), "\x1bOR"},
		{"", key(pb.Key_KEY_F12, "shift"), "\x1b[24;2~"},
		{"", key(pb.Key_KEY_DELETE, ""), "\x1b[3~"},
		{"", character('c', "control"), "\x03"},
		{"", character(' ', "control"), "\x00"},
		{"", character(']', "control"), "\x1d"},
		{"", character('-', "control shift"), "\x1f"},
		{"", character('b', "alt control"), "\x1b\x02"},
		{"", character('.', "alt shift"), "\x1b>"},
		{"", character('k', "super"), ""},
		{"", character(-1, "alt"), ""},
		{"", key(99, ""), ""},
		{"", text("é日"), "é日"},
		{"", nil, ""},

		{claude, key(pb.Key_KEY_ENTER, "shift"), "\x1b[13;2u"},
		{codex, key(pb.Key_KEY_ENTER, "shift"), "\x1b[13;2u"},
		{codex, key(pb.Key_KEY_ENTER, ""), "\r"},
		{codex, key(pb.Key_KEY_TAB, ""), "\t"},
		{codex, key(pb.Key_KEY_TAB, "shift"), "\x1b[9;2u"},
		{codex, key(pb.Key_KEY_ESCAPE, ""), "\x1b[27u"},
		{codex, key(pb.Key_KEY_F3, ""), "\x1b[13~"},
		{codex + "\x1b[?1h", key(pb.Key_KEY_UP, ""), "\x1b[A"},
		{codex, character('c', "control"), "\x1b[99;5u"},
		{codex, character('a', "control shift"), "\x1b[97:65;6u"},
		{codex, text("Hi"), "Hi"},
		{codex + "\x1b[<u", character('c', "control"), "\x03"},
		{codex + "\x1b[?1049h", key(pb.Key_KEY_ESCAPE, ""), "\x1b"},
		{"\x1b[?1049h" + codex + "\x1b[?1049l", key(pb.Key_KEY_ESCAPE, ""), "\x1b"},
		{"\x1b[=8u", key(pb.Key_KEY_ENTER, ""), "\x1b[13u"},
		{"\x1b[=8u\x1b[=16;2u", text("Hi"), "\x1b[104;2;72u\x1b[105;1;105u"},

		{"\x1b[>4;1m", key(pb.Key_KEY_ENTER, "shift"), "\x1b[27;2;13~"},
		{"\x1b[>4;1m", character('c', "control"), "\x03"},
		{"\x1b[>4;2m", character('c', "control"), "\x1b[27;5;99~"},
		{"\x1b[>4;2m", key(pb.Key_KEY_TAB, "shift"), "\x1b[Z"},
		{"\x1b[>4;2m\x1b[>4m", key(pb.Key_KEY_ENTER, "shift"), "\r"},

		{"", paste("a\r\nb\n\tc"), "a\rb\r\tc"},
		{"\x1b[?2004h", paste("a\r\nb"), "\x1b[200~a\nb\x1b[201~"},
		{"\x1b[?2004h", paste("a\x1b[201~b\x03"), "\x1b[200~ab\x1b[201~"},
		{"", focus(true), ""},
		{"\x1b[?1004h", focus(true), "\x1b[I"},
		{"\x1b[?1004h", focus(false), "\x1b[O"},

		{"", mouse(press, left, 0, 0, ""), ""},
		{"\x1b[?9h", mouse(press, left, 0, 1, "shift"), "\x1b[M !\""},
		{"\x1b[?9h", mouse(release, left, 0, 1, ""), ""},
		{"\x1b[?1000h", mouse(release, left, 0, 1, ""), "\x1b[M#!\""},
		{"\x1b[?1000h", mouse(press, left, 250, 1, ""), ""},
		{"\x1b[?1000;1006h", mouse(release, left, 250, 1, "control"), "\x1b[<16;251;2m"},
		{"\x1b[?1000;1006h", mouse(press, wheel, 1<<32-1, 99, ""), "\x1b[<65;300;10M"},
		{"\x1b[?1000;1006h", mouse(move, left, 0, 0, ""), ""},
		{"\x1b[?1002;1006h", mouse(move, left, 0, 0, ""), "\x1b[<32;1;1M"},
		{"\x1b[?1002;1006h", mouse(move, 0, 0, 0, ""), ""},
		{"\x1b[?1003;1006h", mouse(move, 0, 0, 0, ""), "\x1b[<35;1;1M"},
		{"", mouse(press, wheel, 0, 0, ""), ""},
		{"\x1b[?1;1049h", mouse(press, wheel, 0, 0, ""), "\x1bOB\x1bOB\x1bOB"},
		{"\x1b[?1049h\x1b[?1007l", mouse(press, wheel, 0, 0, ""), ""},
	} {
		if got := string(played(300, 10, c.setup).Encode(c.input)); got != c.want {
			t.Errorf("after %q, %v is %q, want %q", c.setup, c.input, got, c.want)
		}
	}
}

func TestPasteCannotEndItself(t *testing.T) {
	parts := rapid.SampledFrom([]string{"\x1b", "[", "20", "1~", "\x1b[201~", "\x1b[200~", "\u009b", "\x9b", "\xc2", "\r", "x"})
	rig.Check(t, func(t *rapid.T) {
		encoded := string(played(10, 2, "\x1b[?2004h").Encode(paste(strings.Join(rapid.SliceOf(parts).Draw(t, "parts"), ""))))
		if inner := encoded[len("\x1b[200~") : len(encoded)-len("\x1b[201~")]; strings.ContainsAny(inner, "\x1b\u009b") {
			t.Fatalf("the paste can hold a sequence: %q", encoded)
		}
	})
}
