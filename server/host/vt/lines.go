package vt

import (
	"bytes"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
)

// MaxMatches is how many matches a search returns. They are the newest.
const MaxMatches = 1000

func (t *Terminal) firstLine() int64 {
	if t.onAlternate() {
		return t.history.end()
	}
	return t.history.first
}

func (t *Terminal) endLine() int64 { return t.history.end() + int64(len(t.rows)) }

// line returns a line of the scrollback or the screen, valid until the terminal changes.
func (t *Terminal) line(number int64) []byte {
	if y := number - t.history.end(); y >= 0 {
		return t.draw(t.rows[y])
	}
	return t.history.line(number)
}

// Lines returns those of the count lines from number first that the scrollback or the screen has,
// and the number of the first one returned.
func (t *Terminal) Lines(first int64, count int) (int64, []*pb.Line) {
	first = min(first, t.endLine())
	start, end := max(first, t.firstLine()), min(first+int64(min(max(count, 0), math.MaxInt32)), t.endLine())
	var lines []*pb.Line
	for number := start; number < end; number++ {
		lines = append(lines, &pb.Line{Cells: bytes.Clone(t.line(number))})
	}
	return start, lines
}

// Search finds text in the scrollback and on the screen, in any letter case and across wrapped
// lines. The matches do not overlap, and come oldest first.
func (t *Terminal) Search(text string) []*pb.Match {
	wanted := appendFolded(nil, text)
	if len(wanted) == 0 {
		return nil
	}
	first := t.firstLine()
	var all []byte
	var starts []int
	for number := first; number < t.endLine(); number++ {
		packed := t.line(number)
		if number > first && !screen.IsContinuation(packed) {
			all = append(all, 0xff) // in no UTF-8, so no match spans two lines
		}
		starts = append(starts, len(all))
		for c := range screen.Characters(packed) {
			all = appendSearchable(all, c)
		}
	}
	var offsets []int
	for from := 0; ; {
		i := bytes.Index(all[from:], wanted)
		if i < 0 {
			break
		}
		offsets, from = pushBounded(offsets, from+i, MaxMatches), from+i+len(wanted)
	}
	// locate returns the cell that holds a byte of all.
	locate := func(offset int) (line int64, column, width uint32) {
		next, _ := slices.BinarySearch(starts, offset+1)
		line = first + int64(next-1)
		column, width = cellAt(t.line(line), offset-starts[next-1])
		return line, column, width
	}
	matches := make([]*pb.Match, len(offsets))
	for i, offset := range offsets {
		startLine, startColumn, _ := locate(offset)
		endLine, lastColumn, width := locate(offset + len(wanted) - 1)
		matches[i] = &pb.Match{StartLine: startLine, StartColumn: startColumn, EndLine: endLine, EndColumn: lastColumn + width}
	}
	return matches
}

// cellAt returns the cell of a packed line that holds a byte of its searchable text.
func cellAt(packed []byte, offset int) (column, width uint32) {
	var text []byte
	for c := range screen.Characters(packed) {
		if text = appendSearchable(text, c); len(text) > offset {
			return column, uint32(c.Width)
		}
		column += uint32(c.Width)
	}
	return column, 0
}

func appendSearchable(folded []byte, c *screen.Cell) []byte {
	if c.Text == "" {
		return append(folded, ' ')
	}
	return appendFolded(folded, c.Text)
}

// appendFolded also folds no-break spaces, which agents print where a user sees a space.
func appendFolded(folded []byte, text string) []byte {
	for _, r := range text {
		if r == '\u00a0' {
			r = ' '
		}
		folded = utf8.AppendRune(folded, unicode.ToLower(unicode.ToUpper(r)))
	}
	return folded
}
