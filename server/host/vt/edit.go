package vt

import "slices"

func (t *Terminal) lineFeed() {
	if t.modes.has(newline) {
		t.x = 0
	}
	y := t.y
	if t.index(); t.y > y && t.rows[t.y].continuation {
		t.rows[t.y].setContinuation(false)
	}
}

// index is IND: down a row, scrolling at the bottom of the region.
func (t *Terminal) index() {
	t.x = t.column()
	if t.y == t.bottom-1 {
		t.scrollUp(1)
	} else if t.y < len(t.rows)-1 {
		t.y++
	}
}

// reverseIndex is RI.
func (t *Terminal) reverseIndex() {
	t.x = t.column()
	if t.y == t.top {
		t.shiftDown(t.top, 1)
	} else if t.y > 0 {
		t.y--
	}
}

// scrollUp is SU. What leaves the top of the main screen goes to the scrollback.
func (t *Terminal) scrollUp(count int) {
	if t.top == 0 && !t.onAlternate() {
		for _, r := range t.rows[:min(count, t.bottom)] {
			t.history.pushRow(r)
		}
		t.history.keep(ScrollbackLines)
	}
	t.shiftUp(t.top, count)
}

// shiftUp drops rows at y, and adds blank ones at the bottom of the scroll region.
func (t *Terminal) shiftUp(y, count int) {
	rows := t.rows[y:t.bottom]
	count = min(count, len(rows))
	t.clearRows(rows[:count])
	rotate(rows, count)
}

// shiftDown adds blank rows at y, and drops as many at the bottom of the scroll region.
func (t *Terminal) shiftDown(y, count int) {
	rows := t.rows[y:t.bottom]
	kept := max(len(rows)-count, 0)
	t.clearRows(rows[kept:])
	rotate(rows, kept)
}

// rotate moves the first count rows to the end.
func rotate(rows []*row, count int) {
	if first := rows[0]; count == 1 {
		rows[copy(rows, rows[1:])] = first
		return
	}
	slices.Reverse(rows[:count])
	slices.Reverse(rows[count:])
	slices.Reverse(rows)
}

func (t *Terminal) clearRows(rows []*row) {
	for _, r := range rows {
		r.clear(t.pen.eraser())
	}
}

// insertLines is IL.
func (t *Terminal) insertLines(count int) {
	if t.x = t.column(); t.y >= t.top && t.y < t.bottom {
		t.shiftDown(t.y, count)
		t.x = 0
	}
}

// deleteLines is DL.
func (t *Terminal) deleteLines(count int) {
	if t.x = t.column(); t.y >= t.top && t.y < t.bottom {
		t.shiftUp(t.y, count)
		t.x = 0
	}
}

// setScrollRegion is DECSTBM.
func (t *Terminal) setScrollRegion(top, bottom int) {
	if bottom == 0 || bottom > len(t.rows) {
		bottom = len(t.rows)
	}
	if bottom-top > 1 {
		t.top, t.bottom = top, bottom
		t.moveTo(0, 0)
	}
}

// The parts that EL and ED erase.
const (
	toEnd = iota
	toStart
	whole
	scrollback
)

// eraseInLine is EL.
func (t *Terminal) eraseInLine(part int) {
	switch r, eraser := t.rows[t.y], t.pen.eraser(); {
	case part == whole, part == toEnd && t.x == 0:
		r.clear(eraser)
	case part == toEnd:
		r.erase(t.x, t.columns, eraser)
	case part == toStart:
		r.erase(0, t.column()+1, eraser)
	}
}

// eraseInDisplay is ED.
func (t *Terminal) eraseInDisplay(part int) {
	switch part {
	case toEnd:
		t.eraseInLine(toEnd)
		t.clearRows(t.rows[t.y+1:])
	case toStart:
		t.eraseInLine(toStart)
		t.clearRows(t.rows[:t.y])
		t.rows[t.y].setContinuation(false)
		if t.column() == t.columns-1 && t.y+1 < len(t.rows) {
			t.rows[t.y+1].setContinuation(false)
		}
	case whole:
		t.clearRows(t.rows)
	case scrollback:
		if !t.onAlternate() {
			t.clearHistory()
		}
	}
}

// alignmentTest is DECALN.
func (t *Terminal) alignmentTest() {
	for _, r := range t.rows {
		r.clear(pen{})
		for x := range t.columns {
			r.cells[x] = 'E'
		}
		r.changed(t.columns)
	}
	t.moveTo(0, 0)
}
