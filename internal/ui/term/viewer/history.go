package viewer

import (
	"context"
	"maps"

	"github.com/kango/kango/internal/screen"
)

// history is the scrollback that is near the view. The rest stays with the host.
type history struct {
	lines map[int64]screen.Line
	// fetching is the request under way. An answer to any other is out of date.
	fetching *Span
}

// line returns a line of the screen or of the scrollback, if it is here.
func (v *Viewer) line(number int64) (screen.Line, bool) {
	if row := number - v.screenTop(); row >= 0 && row < int64(len(v.screen.Rows)) {
		return v.screen.Rows[row], true
	}
	line, ok := v.history.lines[number]
	return line, ok
}

// fetchNearView asks for the scrollback in view, and for a view's worth on either side.
func (v *Viewer) fetchNearView() {
	if !v.scrolled || v.history.fetching != nil {
		return
	}
	rows := int64(v.rows)
	first, end := max(v.top-rows, v.firstLine()), min(v.top+2*rows, v.screenTop())
	has := func(number int64) bool { _, ok := v.history.lines[number]; return ok }
	for first < end && has(first) {
		first++
	}
	for first < end && has(end-1) {
		end--
	}
	if first >= end {
		return
	}
	request, columns := &Span{Point{Line: first}, Point{Line: end}}, v.screen.Columns
	v.history.fetching = request
	go func() {
		fetched := map[int64]screen.Line{}
		// After a failure the next frame asks again: the terminal's return makes one.
		_ = eachLine(v.ctx, v.source, first, end, columns, func(number int64, line screen.Line) { fetched[number] = line })
		v.post(func() { v.keep(request, fetched) })
	}()
}

func (v *Viewer) keep(request *Span, fetched map[int64]screen.Line) {
	if v.history.fetching != request {
		return
	}
	v.history.fetching = nil
	if len(fetched) == 0 {
		return
	}
	maps.Copy(fetched, v.history.lines)
	reach := 3 * int64(v.rows)
	maps.DeleteFunc(fetched, func(number int64, _ screen.Line) bool { return number < v.top-reach || number > v.top+reach })
	v.history.lines = fetched
	v.options.OnChange()
}

// eachLine fetches the lines from first up to end that the host still has.
func eachLine(ctx context.Context, source Source, first, end int64, columns int, take func(int64, screen.Line)) error {
	for first < end {
		page, err := source.Lines(ctx, first, int(end-first))
		if err != nil || len(page.GetLines()) == 0 {
			return err
		}
		first = page.GetFirst()
		for _, line := range page.GetLines() {
			if first < end {
				take(first, screen.Unpack(line.GetCells(), columns))
			}
			first++
		}
	}
	return nil
}

// maxWrappedRows bounds how far a word or a link is followed, up and down.
const maxWrappedRows = 40

// paragraph is a line as the program printed it, which wrapping has spread over rows.
type paragraph struct {
	first   int64
	columns int
	cells   []screen.Cell
}

func (v *Viewer) paragraphAt(number int64) paragraph {
	continues := func(number int64) bool {
		line, _ := v.line(number)
		_, follows := v.line(number - 1)
		return line.Continuation && follows
	}
	p := paragraph{first: number, columns: v.screen.Columns}
	for p.first > number-maxWrappedRows && continues(p.first) {
		p.first--
	}
	for next := p.first; next == p.first || next < number+maxWrappedRows && continues(next); next++ {
		line, _ := v.line(next)
		p.cells = append(p.cells, line.Cells...)
	}
	return p
}

// indexOf returns the place in cells of the character at a point.
func (p paragraph) indexOf(at Point) (int, bool) {
	index := int(at.Line-p.first)*p.columns + at.Column
	if index >= len(p.cells) {
		return 0, false
	}
	if p.cells[index].Width == 0 && index > 0 {
		index--
	}
	return index, true
}

// span takes a range of cells that is not empty.
func (p paragraph) span(from, to int) Span {
	last := to - 1
	return Span{
		Point{p.first + int64(from/p.columns), from % p.columns},
		Point{p.first + int64(last/p.columns), last%p.columns + 1},
	}
}

// run returns the span round an index in which every character is alike.
func (p paragraph) run(index int, alike func(screen.Cell) bool) Span {
	from, to := index, index+1
	for from > 0 && (p.cells[from-1].Width == 0 || alike(p.cells[from-1])) {
		from--
	}
	if p.cells[from].Width == 0 {
		from++
	}
	for to < len(p.cells) && (p.cells[to].Width == 0 || alike(p.cells[to])) {
		to++
	}
	return p.span(from, to)
}
