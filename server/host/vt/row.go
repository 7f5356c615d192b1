package vt

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/kango/kango/internal/screen"
)

// cell holds its content in the low bits and its ink, an index into its row's pens, in the rest.
// The content is blank, secondHalf, a code point, or firstCluster plus an offset in row.clusters.
type cell uint32

const (
	inkShift         = 21
	contentMask cell = 1<<inkShift - 1

	// These two equal their packed bytes, so that they are packed like ASCII.
	blank        cell = screen.PackedBlank
	secondHalf   cell = screen.PackedWide
	firstCluster cell = unicode.MaxRune + 1

	maxPens = 1 << (32 - inkShift)
	// maxRowLinkBytes bounds the links of a row, and of its packed form.
	maxRowLinkBytes = 4 * screen.MaxLinkBytes
	// linkOverhead is counted for each link, so that short ones are bounded too.
	linkOverhead = 16
)

func (c cell) content() cell { return c & contentMask }

func (c cell) ink() cell { return c &^ contentMask }

// row is one row of a screen. Its pens, links and clusters only grow while the program overwrites
// cells; the dead ones are dropped when a list reaches its limit.
type row struct {
	// cells has one more than the columns, always zero, so a cell always has a next.
	cells []cell
	// used is where the cells that are certainly zero start.
	used int
	// pens starts with the default pen.
	pens []pen
	// links are numbered from 1.
	links     []string
	linkBytes int
	// clusters is texts that each follow a byte with their length.
	clusters     []byte
	continuation bool

	// packed is never altered, because updates share it. It is out of date unless drawn is set.
	drawn  bool
	packed []byte
}

func newRow(columns int) *row { return &row{cells: make([]cell, columns+1), pens: make([]pen, 1, 4)} }

func blankRows(columns, count int) []*row {
	rows := make([]*row, count)
	for y := range rows {
		rows[y] = newRow(columns)
	}
	return rows
}

func (r *row) columns() int { return len(r.cells) - 1 }

// ink returns the bits that give a cell of this row the pen. It can renumber the row's cells.
func (r *row) ink(p pen) cell {
	if p == (pen{}) {
		return 0
	}
	if r.pens[len(r.pens)-1] != p {
		if len(r.pens) >= 2*len(r.cells) {
			r.dropDeadPens()
		}
		r.pens = append(r.pens, p)
	}
	return cell(len(r.pens)-1) << inkShift
}

func (r *row) dropDeadPens() {
	var renumbered [maxPens]uint16
	cells := r.cells[:r.used]
	for _, c := range cells {
		renumbered[c>>inkShift] = 1
	}
	renumbered[0] = 0
	live := r.pens[:1]
	for i, p := range r.pens {
		if renumbered[i] != 0 {
			renumbered[i], live = uint16(len(live)), append(live, p)
		}
	}
	r.pens = live
	for x, c := range cells {
		cells[x] = c.content() | cell(renumbered[c>>inkShift])<<inkShift
	}
}

// linked returns the pen with a link of this row. It can renumber the row's cells.
func (r *row) linked(p pen, link string) pen {
	if link == "" {
		return p
	}
	if i := slices.Index(r.links, link); i >= 0 {
		return p.withLink(i + 1)
	}
	if r.linkBytes+len(link) > maxRowLinkBytes {
		r.rebuild()
		// Keeping a nearly full list would mean rebuilding for every character.
		if r.linkBytes > maxRowLinkBytes/2 {
			clear(r.links)
			r.rebuild()
		}
	}
	r.links, r.linkBytes = append(r.links, link), r.linkBytes+len(link)+linkOverhead
	return p.withLink(len(r.links))
}

func (r *row) rebuild() { r.load(r.appendPacked(nil)) }

// appendText appends what a cell with a character shows.
func (r *row) appendText(text []byte, c cell) []byte {
	if c.content() >= firstCluster {
		return append(text, r.cluster(c)...)
	}
	return utf8.AppendRune(text, rune(c.content()))
}

func (r *row) cluster(c cell) []byte {
	entry := r.clusters[c.content()-firstCluster:]
	return entry[1 : 1+int(entry[0])]
}

// put writes one grapheme cluster, which must fit, or a blank for no text.
func (r *row) put(x int, text []byte, width int, p pen, link string) {
	ink := r.ink(r.linked(p, link))
	r.splitAt(x, ink)
	r.splitAt(x+width, ink)
	r.cells[x] = ink | ' '
	if width == 2 {
		r.cells[x+1] = ink | secondHalf
	}
	r.changed(x + width)
	r.replaceText(x, text)
}

// replaceText changes what a cell shows, and keeps its width and pen.
func (r *row) replaceText(x int, text []byte) {
	content := blank
	if first, size := utf8.DecodeRune(text); size < len(text) {
		if len(r.clusters) > 2*len(r.cells)*screen.MaxClusterBytes {
			r.rebuild()
		}
		content = firstCluster + cell(len(r.clusters))
		r.clusters = append(append(r.clusters, byte(len(text))), text...)
	} else if size > 0 {
		content = cell(first)
	}
	r.cells[x], r.drawn = r.cells[x].ink()|content, false
}

// changed records that cells before column end were written.
func (r *row) changed(end int) { r.used, r.drawn = max(r.used, end), false }

// splitAt erases a wide character that lies on both sides of the start of column x.
func (r *row) splitAt(x int, ink cell) {
	if r.cells[x].content() == secondHalf {
		r.cells[x-1], r.cells[x] = ink, ink
	}
}

func (r *row) setContinuation(continuation bool) { r.continuation, r.drawn = continuation, false }

// clear erases the whole row.
func (r *row) clear(eraser pen) {
	clear(r.cells[:r.used])
	r.used, r.pens, r.clusters = 0, r.pens[:1], r.clusters[:0]
	if r.links != nil {
		r.links, r.linkBytes = nil, 0
	}
	r.setContinuation(false)
	if eraser != (pen{}) {
		r.fill(0, r.columns(), r.ink(eraser))
	}
}

// erase blanks the columns from start up to but not including end.
func (r *row) erase(start, end int, eraser pen) {
	ink := r.ink(eraser)
	r.splitAt(start, ink)
	r.splitAt(end, ink)
	r.fill(start, end, ink)
}

func (r *row) fill(start, end int, ink cell) {
	if ink != 0 {
		cells := r.cells[start:end]
		for x := range cells {
			cells[x] = ink
		}
		r.changed(end)
	} else if start < r.used {
		clear(r.cells[start:min(end, r.used)])
		if end >= r.used {
			r.used = start
		}
	}
	r.drawn = false
}

// insert moves the cells from x on to the right, and blanks the gap.
func (r *row) insert(x, count int, eraser pen) {
	columns, ink := r.columns(), r.ink(eraser)
	count = min(count, columns-x)
	r.splitAt(x, ink)
	r.splitAt(columns-count, ink)
	copy(r.cells[x+count:columns], r.cells[x:])
	r.changed(min(r.used+count, columns))
	r.fill(x, x+count, ink)
}

// remove takes cells out at x, and blanks the end of the row.
func (r *row) remove(x, count int, eraser pen) {
	columns, ink := r.columns(), r.ink(eraser)
	count = min(count, columns-x)
	r.splitAt(x, ink)
	r.splitAt(x+count, ink)
	copy(r.cells[x:], r.cells[x+count:columns])
	r.fill(columns-count, columns, ink)
}
