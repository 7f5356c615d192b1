package vt

import "github.com/kango/kango/internal/screen"

// Resize changes the size, within the limits of package screen. The main screen and its scrollback
// are wrapped anew; the alternate screen is cut, since its program draws it again.
func (t *Terminal) Resize(columns, rows int) {
	columns, rows = screen.ClampSize(columns, rows)
	if columns == t.columns && rows == len(t.rows) {
		return
	}
	if t.onAlternate() {
		t.cutAlternate(columns, rows)
		t.reflowMain(&t.main.saved.cursor, columns, rows)
	} else {
		t.alternate.rows = nil
		y := t.y
		t.reflowMain(&t.cursor, columns, rows)
		t.main.saved.y = max(t.main.saved.y+t.y-y, 0)
	}
	t.show(t.buffer)
	t.columns, t.top, t.bottom = columns, 0, rows
	t.tabStops = resizeTabStops(t.tabStops, columns)
	t.generation++
}

func (t *Terminal) cutAlternate(columns, rows int) {
	dropped := max(t.y+1-rows, 0)
	t.alternate.rows = blankRows(columns, rows)
	for y, r := range t.rows[dropped:min(dropped+rows, len(t.rows))] {
		t.alternate.rows[y].load(t.draw(r))
	}
	t.x, t.y = min(t.x, columns-1), t.y-dropped
}

// reflowMain rebuilds the main screen and the scrollback, and keeps a cursor on its character.
func (t *Terminal) reflowMain(c *cursor, columns, rows int) {
	old := t.main.rows
	c.y = min(c.y, len(old)-1)
	used := len(old)
	for used > c.y+1 && len(t.draw(old[used-1])) == 0 {
		used--
	}
	lines, start, at := t.rewrap(old[:used], c, columns)
	top := lines.end() - int64(rows)
	// Scrollback comes down only onto a full screen; one that was cleared stays clear.
	if c.y < len(old)-1 {
		top = max(top, start)
	}
	top = max(min(top, at.line), lines.first)
	t.main.rows = blankRows(columns, rows)
	for y, r := range t.main.rows[:min(int64(rows), lines.end()-top)] {
		r.load(lines.line(top + int64(y)))
	}
	lines.truncate(top)
	lines.keep(ScrollbackLines)
	t.history, c.x, c.y = lines, at.column, int(max(at.line-top, 0))
}

// rewrap returns the scrollback and then the rows at a width, with the line on which the rows
// start and the place of the cursor.
func (t *Terminal) rewrap(rows []*row, c *cursor, columns int) (lines history, start int64, at mark) {
	if columns == t.columns {
		lines, start = t.history, t.history.end()
		for _, r := range rows {
			lines.pushRow(r)
		}
		return lines, start, mark{line: start + int64(c.y), column: c.x}
	}
	flow := newReflow(t.history.first, t.columns, columns)
	for number := t.history.first; number < t.history.end(); number++ {
		flow.add(t.history.line(number), nil)
	}
	first, at := mark{}, mark{column: c.x}
	marks := map[int][]*mark{0: {&first}}
	marks[c.y] = append(marks[c.y], &at)
	for y, r := range rows {
		flow.add(t.draw(r), marks[y])
	}
	flow.endLine()
	return flow.lines, first.line, at
}
