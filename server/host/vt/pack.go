package vt

import (
	"bytes"
	"unicode/utf8"

	"github.com/kango/kango/internal/screen"
)

// appendPacked appends the row in the packed form of package screen.
func (r *row) appendPacked(packed []byte) []byte {
	if r.continuation {
		packed = append(packed, screen.PackedContinuation)
	}
	cells := r.cells[:r.used]
	for len(cells) > 0 && cells[len(cells)-1] == 0 {
		cells = cells[:len(cells)-1]
	}
	var (
		ink       cell
		style     screen.Style
		link      int
		linkBytes int
	)
	packed, cells = appendPlain(packed, cells)
	for _, c := range cells {
		if content := c ^ ink; content < utf8.RuneSelf {
			packed = append(packed, byte(content))
			continue
		}
		if c.ink() != ink {
			ink = c.ink()
			p := r.pens[ink>>inkShift]
			next := p.style()
			packed, style = screen.AppendStyle(packed, &style, &next), next
			if p.link() != link {
				link = p.link()
				packed, linkBytes = r.appendLink(packed, link, linkBytes)
			}
		}
		if c.content() < firstCluster {
			packed = utf8.AppendRune(packed, rune(c.content()))
		} else {
			packed = screen.AppendCluster(packed, r.cluster(c))
		}
	}
	return packed
}

// appendPlain appends the leading cells that are ASCII in the default pen, which is most of a log,
// and returns the other cells.
func appendPlain(packed []byte, cells []cell) ([]byte, []cell) {
	for ; len(cells) >= 4 && cells[0]|cells[1]|cells[2]|cells[3] < utf8.RuneSelf; cells = cells[4:] {
		packed = append(packed, byte(cells[0]), byte(cells[1]), byte(cells[2]), byte(cells[3]))
	}
	return packed, cells
}

// appendLink keeps count of the bytes spent, because a link is repeated wherever it resumes.
func (r *row) appendLink(packed []byte, number, spent int) ([]byte, int) {
	link := ""
	if number > 0 && spent+len(r.links[number-1])+linkOverhead <= maxRowLinkBytes {
		link = r.links[number-1]
		spent += len(link) + linkOverhead
	}
	return screen.AppendLink(packed, link), spent
}

// load replaces the row with as much of a packed line as fits.
func (r *row) load(packed []byte) {
	r.clear(pen{})
	r.continuation = screen.IsContinuation(packed)
	x := 0
	for c := range screen.Characters(packed) {
		if x+int(c.Width) > r.columns() {
			break
		}
		r.putCell(x, c)
		x += int(c.Width)
	}
}

func (r *row) putCell(x int, c *screen.Cell) {
	r.put(x, []byte(c.Text), int(c.Width), penOf(c.Style), c.Link)
}

// draw returns a row's packed form, which all viewers share until the row changes.
func (t *Terminal) draw(r *row) []byte {
	if !r.drawn {
		t.scratch, r.drawn = r.appendPacked(t.scratch[:0]), true
		if !bytes.Equal(t.scratch, r.packed) {
			r.packed = bytes.Clone(t.scratch)
		}
	}
	return r.packed
}
