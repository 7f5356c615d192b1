package vt

import pb "github.com/kango/kango/proto/kango/v1"

// mode is a set of the modes that are simply on or off.
type mode uint16

const (
	insert mode = 1 << iota
	newline
	applicationCursor
	origin
	autowrap
	cursorBlinks
	cursorVisible
	reverseWrap
	focusReports
	sgrMouse
	alternateScroll
	bracketedPaste
	synchronised

	defaultModes = autowrap | cursorVisible | alternateScroll
)

// The DEC private modes that do more than turn on or off.
const (
	alternateScreenMode         = 47
	clearingAlternateScreenMode = 1047
	savedCursorMode             = 1048
	savingAlternateScreenMode   = 1049
	graphemeClusterMode         = 2027
)

func (m mode) has(modes mode) bool { return m&modes != 0 }

func (m *mode) set(modes mode, on bool) {
	if *m &^= modes; on {
		*m |= modes
	}
}

func ansiMode(number int) mode {
	switch number {
	case 4:
		return insert
	case 20:
		return newline
	}
	return 0
}

func privateMode(number int) mode {
	switch number {
	case 1:
		return applicationCursor
	case 6:
		return origin
	case 7:
		return autowrap
	case 12:
		return cursorBlinks
	case 25:
		return cursorVisible
	case 45:
		return reverseWrap
	case 1004:
		return focusReports
	case 1006:
		return sgrMouse
	case 1007:
		return alternateScroll
	case 2004:
		return bracketedPaste
	case 2026:
		return synchronised
	}
	return 0
}

var mouseModes = map[int]pb.MouseTracking{
	9:    pb.MouseTracking_MOUSE_TRACKING_PRESSES,
	1000: pb.MouseTracking_MOUSE_TRACKING_CLICKS,
	1002: pb.MouseTracking_MOUSE_TRACKING_DRAGS,
	1003: pb.MouseTracking_MOUSE_TRACKING_MOVES,
}

// setModes is SM, RM, DECSET and DECRST.
func (t *Terminal) setModes(s *sequence, on bool) {
	for i := range s.count {
		if s.prefix == 0 {
			t.modes.set(ansiMode(s.parameter(i)), on)
		} else {
			t.setPrivateMode(s.parameter(i), on)
		}
	}
}

func (t *Terminal) setPrivateMode(number int, on bool) {
	if m := privateMode(number); m != 0 {
		if t.modes.set(m, on); m == origin {
			t.moveTo(0, 0)
		}
		return
	}
	if level, ok := mouseModes[number]; ok {
		if t.mouse = level; !on {
			t.mouse = pb.MouseTracking_MOUSE_TRACKING_UNSPECIFIED
		}
		return
	}
	saves := number == savedCursorMode || number == savingAlternateScreenMode
	if saves && on {
		t.saveCursor()
	}
	if isAlternateScreenMode(number) {
		t.useAlternate(on)
	}
	if saves && !on {
		t.restoreCursor()
	}
}

func isAlternateScreenMode(number int) bool {
	return number == alternateScreenMode || number == clearingAlternateScreenMode || number == savingAlternateScreenMode
}

func (t *Terminal) useAlternate(on bool) {
	if !on {
		t.show(&t.main)
	} else if !t.onAlternate() {
		if t.alternate.rows == nil {
			t.alternate.rows = blankRows(t.Size())
		}
		t.show(&t.alternate)
		t.clearRows(t.rows)
	}
}

// reportMode is DECRQM.
func (t *Terminal) reportMode(s *sequence) {
	const unknown, set, reset, alwaysSet = 0, 1, 2, 3
	number, private := s.parameter(0), s.prefix != 0
	m := ansiMode(number)
	if private {
		m = privateMode(number)
	}
	known, on := m != 0, t.modes.has(m)
	if level, ok := mouseModes[number]; ok && private {
		known, on = true, t.mouse == level
	} else if isAlternateScreenMode(number) && private {
		known, on = true, t.onAlternate()
	}
	answer := unknown
	switch {
	case private && number == graphemeClusterMode:
		answer = alwaysSet
	case on:
		answer = set
	case known:
		answer = reset
	}
	t.reply("\x1b[%s%d;%d$y", s.prefixText(), number, answer)
}
