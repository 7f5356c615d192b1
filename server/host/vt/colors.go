package vt

import (
	"maps"
	"strconv"
	"strings"

	"github.com/kango/kango/internal/screen"
)

func (t *Terminal) palette() screen.Palette { return screen.DefaultPalette().With(t.colors) }

// colorCommand sets, reports or resets colours of the palette.
func (t *Terminal) colorCommand(command, argument, end string) {
	number, _ := strconv.Atoi(command)
	arguments := strings.SplitN(argument, ";", 2*len(screen.Palette{}))
	switch number {
	case 4:
		for ; len(arguments) >= 2; arguments = arguments[2:] {
			if slot, err := strconv.ParseUint(arguments[0], 10, 8); err == nil {
				t.accessColor(uint32(slot), arguments[1], "4;"+strconv.Itoa(int(slot)), end)
			}
		}
	case 10, 11, 12:
		// Further arguments go to the commands that follow.
		for i, specification := range arguments[:min(len(arguments), 13-number)] {
			t.accessColor(uint32(screen.ForegroundSlot+number+i-10), specification, strconv.Itoa(number+i), end)
		}
	case 104:
		if argument == "" {
			maps.DeleteFunc(t.colors, func(slot, _ uint32) bool { return slot < screen.ForegroundSlot })
		}
		for _, index := range arguments {
			if slot, err := strconv.ParseUint(index, 10, 8); err == nil {
				delete(t.colors, uint32(slot))
			}
		}
	default:
		delete(t.colors, uint32(screen.ForegroundSlot+number-110))
	}
}

func (t *Terminal) accessColor(slot uint32, specification, name, end string) {
	if specification == "?" {
		value, changed := t.colors[slot]
		if !changed {
			value = screen.DefaultPalette()[slot]
		}
		t.reply("\x1b]%s;rgb:%04x/%04x/%04x%s", name, value>>16*0x101, value>>8&0xff*0x101, value&0xff*0x101, end)
	} else if value, ok := parseColor(specification); ok {
		t.colors[slot] = value
	}
}

// parseColor reads X11's rgb:r/g/b and #rgb, with one to four hexadecimal digits a part.
func parseColor(specification string) (value uint32, ok bool) {
	var parts []string
	if digits, found := strings.CutPrefix(specification, "rgb:"); found {
		parts = strings.SplitN(digits, "/", 4)
	} else if digits, found := strings.CutPrefix(specification, "#"); found && len(digits)%3 == 0 {
		each := len(digits) / 3
		parts = []string{digits[:each], digits[each : 2*each], digits[2*each:]}
	}
	for _, part := range parts {
		level, err := strconv.ParseUint(part, 16, 16)
		if err != nil || len(part) > 4 {
			return 0, false
		}
		full := uint64(1)<<(4*len(part)) - 1
		value = value<<8 | uint32((level*0xff+full/2)/full)
	}
	return value, len(parts) == 3
}
