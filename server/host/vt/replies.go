package vt

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/kango/kango/internal/screen"
)

// maxReplyBytes bounds the replies that wait to be taken. Later ones are dropped.
const maxReplyBytes = 64 << 10

// TakeReplies returns the answers to the program's queries since the last call, or nil.
// They belong on the program's input.
func (t *Terminal) TakeReplies() []byte {
	replies := t.replies
	t.replies = nil
	return replies
}

func (t *Terminal) reply(format string, values ...any) {
	if len(t.replies) < maxReplyBytes {
		t.replies = fmt.Appendf(t.replies, format, values...)
	}
}

func (s *sequence) prefixText() string {
	if s.prefix == 0 {
		return ""
	}
	return string(rune(s.prefix))
}

// reportAttributes is DA1 and DA2.
func (t *Terminal) reportAttributes(s *sequence) {
	switch {
	case s.parameter(0) != 0:
	case s.prefix == 0:
		t.reply("\x1b[?62;22;52c") // a VT220 with colour and OSC 52
	default:
		t.reply("\x1b[>1;277;0c") // the first version of xterm for which vim uses SGR mouse reports
	}
}

// reportStatus is DSR.
func (t *Terminal) reportStatus(s *sequence) {
	switch query := s.parameter(0); {
	case query == 5 && s.prefix == 0:
		t.reply("\x1b[0n")
	case query == 6:
		t.reply("\x1b[%s%d;%dR", s.prefixText(), t.y-t.originRow()+1, t.column()+1)
	case query == 996 && s.prefix != 0:
		const dark, light = 1, 2
		scheme, palette := dark, t.palette()
		if c := palette.Slot(screen.BackgroundSlot); int(c.R)+int(c.G)+int(c.B) > 3*127 {
			scheme = light
		}
		t.reply("\x1b[?997;%dn", scheme)
	}
}

// windowOperation is XTWINOPS.
func (t *Terminal) windowOperation(operation int) {
	const maxTitles = 10
	switch last := len(t.titles) - 1; {
	case operation == 18:
		t.reply("\x1b[8;%d;%dt", len(t.rows), t.columns)
	case operation == 22:
		t.titles = pushBounded(t.titles, t.title, maxTitles)
	case operation == 23 && last >= 0:
		t.title, t.titles = t.titles[last], t.titles[:last]
	}
}

// capabilities are the terminfo entries that programs ask for with XTGETTCAP.
var capabilities = map[string]string{
	"TN":     "xterm-256color",
	"Co":     "256",
	"colors": "256",
	"RGB":    "8",
	"Ms":     "\x1b]52;%p1%s;%p2%s\a",
	"Smulx":  "\x1b[4:%p1%dm",
}

func (t *Terminal) dispatchDCS(text string) {
	if names, ok := strings.CutPrefix(text, "+q"); ok {
		for encoded := range strings.SplitSeq(names, ";") {
			name, _ := hex.DecodeString(encoded)
			if value, known := capabilities[string(name)]; known {
				t.reply("\x1bP1+r%X=%X\x1b\\", name, value)
			} else {
				t.reply("\x1bP0+r%X\x1b\\", name)
			}
		}
	} else if text == "$qr" { // DECRQSS
		t.reply("\x1bP1$r%d;%dr\x1b\\", t.top+1, t.bottom)
	} else if strings.HasPrefix(text, "$q") {
		t.reply("\x1bP0$r\x1b\\")
	}
}
