package viewer

import (
	"strings"

	"github.com/kango/kango/internal/screen"
)

// Unit is what a selection grows by.
type Unit int

// The units of one, two and three clicks.
const (
	Characters Unit = iota
	Words
	Lines
)

// wordBreaks leaves out the punctuation of paths and addresses, so that two clicks take a whole one.
const wordBreaks = " ()[]{}<>'\"`,;|│┃║"

type selection struct {
	unit Unit
	// anchor is the unit where it began.
	anchor, span Span
}

// Select begins a selection. One of characters is empty until it is extended.
func (v *Viewer) Select(at Point, unit Unit) {
	v.selection = selection{unit: unit, anchor: v.unitAt(at, unit)}
	if unit != Characters {
		v.selection.span = v.selection.anchor
	}
}

// Extend makes the selection reach from where it began to a point.
func (v *Viewer) Extend(to Point) {
	s := &v.selection
	if s.anchor.empty() {
		return
	}
	s.span = v.unitAt(to, s.unit)
	if s.anchor.Start.compare(s.span.Start) < 0 {
		s.span.Start = s.anchor.Start
	}
	if s.anchor.End.compare(s.span.End) > 0 {
		s.span.End = s.anchor.End
	}
}

// SelectAll selects the scrollback and the screen.
func (v *Viewer) SelectAll() {
	v.selection = selection{span: Span{Point{Line: v.firstLine()}, Point{v.endLine() - 1, v.screen.Columns}}}
}

// HasSelection reports whether anything is selected.
func (v *Viewer) HasSelection() bool { return !v.selection.span.empty() }

func (v *Viewer) unitAt(at Point, unit Unit) Span {
	p := v.paragraphAt(at.Line)
	index, ok := p.indexOf(at)
	switch {
	case !ok:
		return Span{at, Point{at.Line, at.Column + 1}}
	case unit == Lines:
		return p.span(0, len(p.cells))
	case unit == Words && inWord(p.cells[index]):
		return p.run(index, inWord)
	default:
		return p.span(index, index+max(int(p.cells[index].Width), 1))
	}
}

func inWord(cell screen.Cell) bool { return !strings.Contains(wordBreaks, cell.Text) }

// Copy gives the selected text to OnClipboard. Scrollback that is not here is fetched first,
// and if that fails the clipboard is left alone.
func (v *Viewer) Copy() {
	span, columns := v.selection.span, v.screen.Columns
	if span.empty() {
		return
	}
	first, fetchEnd := max(span.Start.Line, v.firstLine()), span.End.Line+1
	var known []screen.Line
	for ; fetchEnd > first; fetchEnd-- {
		line, ok := v.line(fetchEnd - 1)
		if !ok {
			break
		}
		known = append(known, line)
	}
	text := excerpt{span: span}
	finish := func() {
		for i := range known {
			text.add(fetchEnd+int64(i), known[len(known)-1-i])
		}
		v.options.OnClipboard(text.String())
	}
	if fetchEnd <= first {
		finish()
		return
	}
	go func() {
		if eachLine(v.ctx, v.source, first, fetchEnd, columns, text.add) == nil {
			v.post(finish)
		}
	}()
}

// excerpt joins the selected parts of rows into the lines that the program printed.
type excerpt struct {
	span  Span
	lines []string
}

func (e *excerpt) add(number int64, line screen.Line) {
	from, to := e.span.columnsOn(number, len(line.Cells))
	text := screen.CellText(line.Cells[from:to])
	if line.Continuation && len(e.lines) > 0 {
		e.lines[len(e.lines)-1] += text
	} else {
		e.lines = append(e.lines, text)
	}
}

func (e *excerpt) String() string {
	for i, line := range e.lines {
		e.lines[i] = strings.TrimRight(line, " ")
	}
	return strings.TrimRight(strings.Join(e.lines, "\n"), "\n")
}
