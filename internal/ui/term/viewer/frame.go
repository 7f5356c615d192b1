package viewer

import (
	"cmp"
	"slices"

	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
)

// Frame is what is in view.
type Frame struct {
	// Top is the line of the first row, and Left the column of the first cell in view.
	Top     int64
	Left    int
	Rows    []Row
	Palette screen.Palette
}

// Row is one row in view. Its cells never change, so a row whose cells have the same address is the same.
type Row struct {
	// Cells is nil past the last line, and for scrollback that has not arrived.
	Cells []screen.Cell
	// Marks are in the order to apply them.
	Marks []Mark
}

// Mark changes the look of the columns from From up to but not including To.
type Mark struct {
	Kind     MarkKind
	From, To int
}

// MarkKind is why cells are marked.
type MarkKind uint8

// The kinds of mark.
const (
	Match MarkKind = iota
	CurrentMatch
	Selected
	HoveredLink
	BlockCursor
	BarCursor
	UnderlineCursor
	// HollowCursor is the cursor of a widget that does not have the keyboard.
	HollowCursor
)

// Frame returns what is in view, and fetches the scrollback that it lacks.
func (v *Viewer) Frame(focused bool) Frame {
	v.settle()
	v.fetchNearView()
	frame := Frame{Top: v.top, Left: v.left, Rows: make([]Row, v.rows), Palette: v.screen.Palette}
	for i := range frame.Rows {
		frame.Rows[i].Cells = v.cellsOf(v.top + int64(i))
	}
	first, _ := slices.BinarySearchFunc(v.search.matches, v.top, func(match Span, line int64) int { return cmp.Compare(match.End.Line, line) })
	for i := first; i < len(v.search.matches) && v.search.matches[i].Start.Line < v.top+int64(v.rows); i++ {
		frame.mark(Match, v.search.matches[i])
	}
	if len(v.search.matches) > 0 {
		frame.mark(CurrentMatch, v.search.matches[v.search.current])
	}
	frame.mark(Selected, v.selection.span)
	frame.mark(HoveredLink, v.Hovered().Span)
	if cursor := v.screen.Cursor; cursor != nil && !cursor.GetHidden() && !v.source.Ended() {
		at := Point{v.screenTop() + int64(cursor.GetRow()), min(int(cursor.GetColumn()), v.screen.Columns-1)}
		frame.mark(cursorKind(cursor.GetShape(), focused), v.unitAt(at, Characters))
	}
	v.last = frame
	return frame
}

// cellsOf keeps showing a line that has scrolled off the screen until its copy in the scrollback arrives.
func (v *Viewer) cellsOf(number int64) []screen.Cell {
	if line, ok := v.line(number); ok {
		return line.Cells
	}
	if row := number - v.last.Top; number < v.screenTop() && row >= 0 && row < int64(len(v.last.Rows)) {
		return v.last.Rows[row].Cells
	}
	return nil
}

func (f Frame) mark(kind MarkKind, span Span) {
	for number := max(span.Start.Line, f.Top); number <= min(span.End.Line, f.Top+int64(len(f.Rows))-1); number++ {
		row := &f.Rows[number-f.Top]
		if from, to := span.columnsOn(number, len(row.Cells)); from < to {
			row.Marks = append(row.Marks, Mark{kind, from, to})
		}
	}
}

func cursorKind(shape pb.CursorShape, focused bool) MarkKind {
	switch {
	case !focused:
		return HollowCursor
	case shape == pb.CursorShape_CURSOR_SHAPE_BAR:
		return BarCursor
	case shape == pb.CursorShape_CURSOR_SHAPE_UNDERLINE:
		return UnderlineCursor
	default:
		return BlockCursor
	}
}
