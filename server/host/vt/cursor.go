package vt

import pb "github.com/kango/kango/proto/kango/v1"

const tabWidth = 8

type cursor struct {
	// x equals the number of columns after printing in the last one, until the next character wraps.
	x, y     int
	pen      pen
	charsets charsets
}

type savedCursor struct {
	cursor
	origin bool
}

// column returns the column in which the cursor shows.
func (t *Terminal) column() int { return min(t.x, t.columns-1) }

// originRow returns the row from which the program counts.
func (t *Terminal) originRow() int {
	if t.modes.has(origin) {
		return t.top
	}
	return 0
}

func (t *Terminal) moveToColumn(x int) { t.x = min(max(x, 0), t.columns-1) }

func (t *Terminal) moveTo(x, y int) {
	t.moveToColumn(x)
	if t.modes.has(origin) {
		t.y = min(t.top+max(y, 0), t.bottom-1)
	} else {
		t.y = min(y, len(t.rows)-1)
	}
}

// moveUp stops at the scroll region's edge, unless the cursor is already beyond it. So does moveDown.
func (t *Terminal) moveUp(count int) {
	limit := 0
	if t.y >= t.top {
		limit = t.top
	}
	t.x, t.y = t.column(), max(t.y-count, limit)
}

func (t *Terminal) moveDown(count int) {
	limit := len(t.rows)
	if t.y < t.bottom {
		limit = t.bottom
	}
	t.x, t.y = t.column(), min(t.y+count, limit-1)
}

func (t *Terminal) backspace() {
	switch r := t.rows[t.y]; {
	case !t.modes.has(reverseWrap):
		t.moveToColumn(t.column() - 1)
	case t.x > 0:
		t.x--
	case r.continuation && t.y > t.top && t.y < t.bottom:
		r.setContinuation(false)
		t.x, t.y = t.columns-1, t.y-1
		if t.rows[t.y].cells[t.x].content() == blank { // left by a wide character that did not fit
			t.x--
		}
	}
}

func (t *Terminal) saveCursor() { t.buffer.saved = savedCursor{t.cursor, t.modes.has(origin)} }

func (t *Terminal) restoreCursor() {
	saved := t.buffer.saved
	t.cursor = saved.cursor
	t.modes.set(origin, saved.origin)
	t.moveTo(saved.x, saved.y-t.originRow())
}

// setCursorStyle is DECSCUSR, whose styles come in pairs, the blinking one first.
func (t *Terminal) setCursorStyle(style int) {
	if shape := pb.CursorShape((style + 1) / 2); shape <= pb.CursorShape_CURSOR_SHAPE_BAR {
		t.cursorShape = shape
		t.modes.set(cursorBlinks, style%2 == 1)
	}
}

func (t *Terminal) tabForward(count int) {
	for count > 0 && t.x < t.columns-1 {
		if t.x++; t.tabStops[t.x] {
			count--
		}
	}
}

func (t *Terminal) tabBack(count int) {
	for count > 0 && t.x > 0 && t.x < t.columns {
		if t.x--; t.tabStops[t.x] {
			count--
		}
	}
}

// clearTabStops is TBC.
func (t *Terminal) clearTabStops(which int) {
	switch which {
	case 0:
		t.tabStops[t.column()] = false
	case 3:
		clear(t.tabStops)
	}
}

func resizeTabStops(stops []bool, columns int) []bool {
	for x := len(stops); x < columns; x++ {
		stops = append(stops, x%tabWidth == 0)
	}
	return stops[:columns]
}
