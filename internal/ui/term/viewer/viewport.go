package viewer

import (
	"cmp"
	"slices"

	"github.com/kango/kango/internal/screen"
)

// Point is a cell. Lines are numbered as in the API, so a point stays with its text as the screen scrolls.
type Point struct {
	Line   int64
	Column int
}

func (p Point) compare(other Point) int {
	return cmp.Or(cmp.Compare(p.Line, other.Line), cmp.Compare(p.Column, other.Column))
}

// Span is the cells in reading order from Start up to but not including End.
type Span struct{ Start, End Point }

func (s Span) empty() bool { return s.Start.compare(s.End) >= 0 }

// columnsOn returns the part of a line that the span covers.
func (s Span) columnsOn(line int64, columns int) (from, to int) {
	if line < s.Start.Line || line > s.End.Line {
		return 0, 0
	}
	if to = columns; line == s.End.Line {
		to = min(s.End.Column, columns)
	}
	if line == s.Start.Line {
		from = min(s.Start.Column, to)
	}
	return from, to
}

func (v *Viewer) firstLine() int64 { return v.screen.Extent.GetFirstLine() }
func (v *Viewer) screenTop() int64 { return v.screen.Extent.GetTopLine() }
func (v *Viewer) endLine() int64   { return v.screenTop() + int64(len(v.screen.Rows)) }

// lastTop is the furthest that the view scrolls down.
func (v *Viewer) lastTop() int64 { return max(v.endLine()-int64(v.rows), v.screenTop()) }

// liveTop is the top of the view while it follows. If the screen is taller than the widget,
// the view shows the last rows that have text, as far as that keeps the cursor in it.
func (v *Viewer) liveTop() int64 {
	if len(v.screen.Rows) <= v.rows {
		return v.screenTop()
	}
	used := len(v.screen.Rows)
	for used > 0 && !slices.ContainsFunc(v.screen.Rows[used-1].Cells, hasText) {
		used--
	}
	top := used - v.rows
	// A program that hides the cursor can leave it anywhere.
	if cursor := int(v.screen.Cursor.GetRow()); !v.screen.Cursor.GetHidden() {
		top = min(max(top, cursor-v.rows+1), cursor)
	}
	return v.screenTop() + int64(max(top, 0))
}

func hasText(cell screen.Cell) bool { return cell.Text != "" && cell.Text != " " }

// settle brings the view up to date with the screen and the room.
func (v *Viewer) settle() {
	if !v.scrolled {
		v.top = v.liveTop()
	}
	if cursor := v.screen.Cursor; !v.panned && !cursor.GetHidden() {
		// Half a view at a time, so that the text does not slide with every key.
		v.left = 0
		for step := max(v.columns/2, 1); int(cursor.GetColumn()) >= v.left+v.columns; {
			v.left += step
		}
	}
	v.top = min(max(v.top, v.firstLine()), v.lastTop())
	v.left = max(min(v.left, v.screen.Columns-v.columns), 0)
}

// PointAt returns the cell at a column and row of the widget, or the nearest that there is.
func (v *Viewer) PointAt(column, row int) Point {
	return Point{
		Line:   max(min(v.top+int64(row), v.endLine()-1), v.firstLine()),
		Column: max(min(v.left+column, v.screen.Columns-1), 0),
	}
}

// Scroll moves the view down by some lines, or up for a negative number.
func (v *Viewer) Scroll(lines int) {
	v.settle()
	live, top := v.liveTop(), v.top+int64(lines)
	if v.top < live && top >= live {
		top = live
	}
	v.scrollTo(top)
}

func (v *Viewer) scrollTo(top int64) {
	v.top = min(max(top, v.firstLine()), v.lastTop())
	v.scrolled = v.top != v.liveTop()
}

// Pan moves the view right by some columns, if the terminal is wider than the widget.
func (v *Viewer) Pan(columns int) {
	v.left += columns
	v.panned = v.screen.Columns > v.columns
}

// Follow returns to the live screen.
func (v *Viewer) Follow() { v.scrolled, v.panned = false, false }

// InHistory reports whether the user has scrolled away from what is happening now.
func (v *Viewer) InHistory() bool { return v.scrolled && v.top < v.liveTop() }

// Extent returns how far down the view is and the share of all lines that it shows, both from 0 to 1.
func (v *Viewer) Extent() (position, share float32) {
	travel := float32(v.lastTop() - v.firstLine())
	return float32(v.top-v.firstLine()) / max(travel, 1), float32(v.rows) / (travel + float32(v.rows))
}

// ScrollTo takes a position as Extent gives it.
func (v *Viewer) ScrollTo(position float32) {
	v.scrollTo(v.firstLine() + int64(position*float32(v.lastTop()-v.firstLine())+0.5))
}

// Rows returns the height of the view.
func (v *Viewer) Rows() int { return v.rows }
