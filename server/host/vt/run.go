package vt

import (
	"encoding/binary"
	"unicode/utf8"

	"github.com/kango/kango/internal/screen"
)

// printRun is the fast path of printing. It copies characters for as long as they fit in the row
// and need no context, and returns how many bytes that was. printRune would give the same result.
func (t *Terminal) printRun(p []byte) (read int) {
	r, start := t.rows[t.y], t.x
	var ink cell
	if t.link != "" {
		ink = r.ink(r.linked(t.pen, t.link))
	} else if t.pen != (pen{}) {
		ink = r.ink(t.pen)
	}
	inWide := r.cells[start].content() == secondHalf
	cells := r.cells[:t.columns]
	read = copyASCII(cells[start:], p, ink)
	x := start + read
	if read < len(p) && p[read] >= utf8.RuneSelf {
		size, width := copyMixed(cells[x:], p[read:], ink)
		read, x = read+size, x+width
	}
	if read > 0 {
		// Half of a wide character may be left at either end.
		if inWide {
			cells[start-1] = ink
		}
		if r.cells[x].content() == secondHalf {
			r.cells[x] = ink
		}
		t.x = x
		r.changed(x)
	}
	return read
}

func copyASCII(cells []cell, p []byte, ink cell) (count int) {
	const ones = 0x0101010101010101
	p = p[:min(len(p), len(cells))]
	cells = cells[:len(p)]
	for ; count < len(p)-7; count += 8 {
		// The first byte below space or above ~ sets its top bit in one of the terms.
		word := binary.LittleEndian.Uint64(p[count:])
		if ((word-' '*ones)|(word+ones))&(0x80*ones) != 0 {
			break
		}
		from, to := (*[8]byte)(p[count:]), (*[8]cell)(cells[count:])
		to[0], to[1], to[2], to[3] = ink|cell(from[0]), ink|cell(from[1]), ink|cell(from[2]), ink|cell(from[3])
		to[4], to[5], to[6], to[7] = ink|cell(from[4]), ink|cell(from[5]), ink|cell(from[6]), ink|cell(from[7])
	}
	for ; count < len(p) && p[count]-' ' < del-' '; count++ {
		cells[count] = ink | cell(p[count])
	}
	return count
}

// copyMixed copies narrow and wide characters, and returns their bytes and their columns.
func copyMixed(cells []cell, p []byte, ink cell) (read, x int) {
	for read < len(p) && x < len(cells) {
		if b := p[read]; b-' ' < del-' ' {
			cells[x] = ink | cell(b)
			read, x = read+1, x+1
			continue
		}
		r, size := utf8.DecodeRune(p[read:])
		class := screen.Classify(r)
		if size == 1 || class == screen.Contextual || x+int(class) > len(cells) {
			break
		}
		c := ink | cell(r)
		cells[x] = c
		if class == screen.Wide {
			cells[x+1] = ink | secondHalf
		} else if size == 3 {
			// Rules and bars, which are most of what agents print beyond ASCII, repeat one character.
			for len(p)-read > 6 && x+1 < len(cells) && sameThreeBytes(p[read:], p[read+3:]) {
				read, x = read+3, x+1
				cells[x] = c
			}
		}
		read, x = read+size, x+int(class)
	}
	return read, x
}

func sameThreeBytes(a, b []byte) bool {
	return (binary.LittleEndian.Uint32(a)^binary.LittleEndian.Uint32(b))<<8 == 0
}
