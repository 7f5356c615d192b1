package vt

import "github.com/kango/kango/internal/screen"

// reflow wraps packed lines to a new width.
type reflow struct {
	lines      history
	oldColumns int
	// row is the output being filled, up to column x, if open is set.
	row  *row
	x    int
	open bool
	// joinable says that the last input reached the old width, so that it can have wrapped.
	joinable bool
	cells    []screen.Cell
}

// mark is a column of an input line, which add turns into a place in the output.
type mark struct {
	line   int64
	column int
	placed bool
}

func newReflow(first int64, oldColumns, columns int) *reflow {
	return &reflow{lines: history{first: first, base: first}, oldColumns: oldColumns, row: newRow(columns)}
}

func (f *reflow) add(packed []byte, marks []*mark) {
	if !f.joinable || !screen.IsContinuation(packed) {
		f.endLine()
		// A line has no more cells than bytes, so most lines need no unpacking.
		if marks == nil && len(packed) < min(f.oldColumns-1, f.row.columns()) && !screen.IsContinuation(packed) {
			f.lines.pushPacked(packed)
			f.lines.keep(ScrollbackLines + screen.MaxRows)
			f.joinable = false
			return
		}
	}
	f.open, f.cells = true, f.cells[:0]
	written := 0
	for c := range screen.Characters(packed) {
		if f.cells = append(f.cells, *c); c.Text != "" {
			written = len(f.cells)
		}
	}
	column := 0
	for i := range f.cells[:written] {
		c := &f.cells[i]
		f.put(c)
		column += int(c.Width)
		for _, m := range marks {
			if !m.placed && m.column < column {
				*m = mark{f.lines.end(), f.x - int(c.Width), true}
			}
		}
	}
	f.joinable = column >= f.oldColumns-1
	// Erased cells after the text keep their colour where they fit, and never wrap.
	for i := range min(len(f.cells)-written, f.row.columns()-f.x) {
		f.row.putCell(f.x+i, &f.cells[written+i])
	}
	for _, m := range marks {
		if !m.placed {
			// Only a cursor right after the text can be waiting to wrap.
			*m = mark{f.lines.end(), max(f.x, min(f.x+m.column-column, f.row.columns()-1)), true}
		}
	}
}

func (f *reflow) put(c *screen.Cell) {
	if f.x+int(c.Width) > f.row.columns() {
		f.endLine()
		f.open, f.row.continuation = true, true
	}
	// As a blank, a gap that came to end a row would be lost in the next reflow.
	if c.Text == "" {
		c.Text = " "
	}
	f.row.putCell(f.x, c)
	f.x += int(c.Width)
}

func (f *reflow) endLine() {
	if f.open {
		f.lines.pushRow(f.row)
		f.lines.keep(ScrollbackLines + screen.MaxRows)
		f.row.clear(pen{})
		f.x, f.open = 0, false
	}
}
