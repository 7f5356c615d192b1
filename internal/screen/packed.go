package screen

import (
	"encoding/binary"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A packed line is UTF-8 text, one code point a cell, in which these control bytes say the rest.
// It starts in the default style and leaves out the blank cells at its end, so a blank line is
// no bytes. Numbers are little-endian. Saved terminals hold this form: only add to it.
const (
	PackedBlank        = 0 // a cell in which nothing was written
	PackedWide         = 1 // the cell before takes a second column
	PackedContinuation = 2 // as the first byte: see Line.Continuation

	packedCluster        = 3 // a length byte, then the text of one cell
	packedForeground     = 4 // a Color in 4 bytes
	packedBackground     = 5
	packedUnderlineColor = 6
	packedAttributes     = 7 // Attributes and Underline, a byte each
	packedLink           = 8 // a length in 2 bytes, then the address; empty ends the link
)

// MaxLinkBytes is the length of the longest link.
const MaxLinkBytes = 4096

// AppendStyle appends to a packed line what changes its style for the cells that follow.
func AppendStyle(packed []byte, from, to *Style) []byte {
	if from.Foreground != to.Foreground {
		packed = appendColor(packed, packedForeground, to.Foreground)
	}
	if from.Background != to.Background {
		packed = appendColor(packed, packedBackground, to.Background)
	}
	if from.UnderlineColor != to.UnderlineColor {
		packed = appendColor(packed, packedUnderlineColor, to.UnderlineColor)
	}
	if from.Attributes != to.Attributes || from.Underline != to.Underline {
		packed = append(packed, packedAttributes, byte(to.Attributes), byte(to.Underline))
	}
	return packed
}

func appendColor(packed []byte, code byte, c Color) []byte {
	return append(packed, code, byte(c), byte(c>>8), byte(c>>16), byte(c>>24))
}

// AppendLink appends to a packed line the link of the cells that follow.
func AppendLink(packed []byte, link string) []byte {
	return append(binary.LittleEndian.AppendUint16(append(packed, packedLink), uint16(len(link))), link...)
}

// AppendCluster appends to a packed line a cell of several code points.
func AppendCluster(packed, cluster []byte) []byte {
	return append(append(packed, packedCluster, byte(len(cluster))), cluster...)
}

// IsContinuation returns [Line.Continuation] of a packed line.
func IsContinuation(packed []byte) bool { return len(packed) > 0 && packed[0] == PackedContinuation }

// Unpack returns a packed line with exactly the given number of cells.
func Unpack(packed []byte, columns int) Line {
	cells := make([]Cell, 0, columns)
	for cell := range Characters(packed) {
		if len(cells)+int(cell.Width) > columns {
			break
		}
		cells = append(cells, *cell)
		if cell.Width == 2 {
			cells = append(cells, Cell{Link: cell.Link, Style: cell.Style})
		}
	}
	for len(cells) < columns {
		cells = append(cells, Blank)
	}
	return Line{Cells: cells, Continuation: IsContinuation(packed)}
}

// Characters yields the cells of a packed line, without the second columns of wide characters.
// The cell is reused from one step to the next. A malformed line ends where it stops making sense.
func Characters(packed []byte) iter.Seq[*Cell] {
	return func(yield func(*Cell) bool) {
		reader := lineReader{rest: string(packed)}
		if IsContinuation(packed) {
			reader.take(1)
		}
		for reader.next() && yield(&reader.cell) {
			continue
		}
	}
}

type lineReader struct {
	rest   string
	cell   Cell
	broken bool
}

// next reads up to and including the next character.
func (r *lineReader) next() bool {
	for style := &r.cell.Style; r.rest != "" && !r.broken; {
		if first := r.rest[0]; first >= ' ' && first <= '~' {
			return r.character(r.take(1))
		} else if first >= utf8.RuneSelf {
			_, size := utf8.DecodeRuneInString(r.rest)
			return r.character(r.text(size))
		}
		switch r.number(1) {
		case PackedBlank:
			r.cell.Text, r.cell.Width = "", 1
			return true
		case packedCluster:
			text := r.text(int(r.number(1)))
			return text != "" && len(text) <= MaxClusterBytes && r.character(text)
		case packedForeground:
			style.Foreground = Color(r.number(4))
		case packedBackground:
			style.Background = Color(r.number(4))
		case packedUnderlineColor:
			style.UnderlineColor = Color(r.number(4))
		case packedAttributes:
			style.Attributes = Attributes(r.number(1))
			style.Underline = min(Underline(r.number(1)), DashedUnderline)
		case packedLink:
			r.cell.Link = r.text(int(r.number(2)))
		default:
			return false
		}
	}
	return false
}

func (r *lineReader) character(text string) bool {
	r.cell.Text, r.cell.Width = text, 1
	if r.rest != "" && r.rest[0] == PackedWide {
		r.rest, r.cell.Width = r.rest[1:], 2
	}
	return !r.broken
}

func (r *lineReader) take(length int) (taken string) {
	if length > len(r.rest) {
		r.broken = true
		return ""
	}
	taken, r.rest = r.rest[:length], r.rest[length:]
	return taken
}

// text refuses control characters because `kango attach` prints cells into the user's own terminal.
func (r *lineReader) text(length int) string {
	text := r.take(length)
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		r.broken = true
	}
	return text
}

func (r *lineReader) number(length int) (value uint32) {
	for i, b := range []byte(r.take(length)) {
		value |= uint32(b) << (8 * i)
	}
	return value
}
