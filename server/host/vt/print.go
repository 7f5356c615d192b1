package vt

import (
	"unicode"
	"unicode/utf8"

	"github.com/kango/kango/internal/screen"
)

// print prints at least one character from p[i], and returns where it stopped.
func (t *Terminal) print(p []byte, i int) int {
	if t.x < t.columns && !t.modes.has(insert) && !t.charsets.drawing && !t.clusterOpen {
		if read := t.printRun(p[i:]); read > 0 {
			return i + read
		}
	}
	if !utf8.FullRune(p[i:]) {
		t.parser.state, t.parser.text = inCharacter, append(t.parser.text[:0], p[i:]...)
		return len(p)
	}
	r, size := utf8.DecodeRune(p[i:])
	t.printRune(r)
	return i + size
}

// finishCharacter adds a byte to a character that an earlier write began.
func (t *Terminal) finishCharacter(p []byte, i int) int {
	t.parser.text = append(t.parser.text, p[i])
	text := t.parser.text
	if !utf8.FullRune(text) {
		return i + 1
	}
	t.parser.state = inText
	if r, size := utf8.DecodeRune(text); size == len(text) {
		t.printRune(r)
		return i + 1
	}
	for range len(text) - 1 {
		t.printRune(utf8.RuneError)
	}
	return i
}

// printRune handles every case, one code point at a time.
func (t *Terminal) printRune(r rune) {
	if unicode.IsControl(r) {
		return
	}
	class, wasOpen := screen.Classify(r), t.clusterOpen
	t.clusterOpen = class == screen.Contextual
	if r >= utf8.RuneSelf && (wasOpen || t.clusterOpen) && t.extendCluster(r) {
		return
	}
	t.scratch = utf8.AppendRune(t.scratch[:0], t.charsets.translate(r))
	width := int(class)
	if class == screen.Contextual {
		width = screen.Width(t.scratch)
	}
	if width > 0 {
		t.printCluster(t.scratch, width)
	}
}

// printCluster prints at the cursor, wrapping first if there is no room.
func (t *Terminal) printCluster(text []byte, width int) {
	if t.x+width > t.columns {
		if t.modes.has(autowrap) {
			t.wrap()
		} else if t.x = t.columns - 1; width == 2 {
			return
		}
	}
	r := t.rows[t.y]
	if t.modes.has(insert) {
		r.insert(t.x, width, t.pen.eraser())
	}
	r.put(t.x, text, width, t.pen, t.link)
	t.x += width
}

func (t *Terminal) wrap() {
	t.rows[t.y].erase(t.x, t.columns, t.pen.eraser())
	t.x = 0
	t.index()
	t.rows[t.y].setContinuation(true)
}

// precedingCharacter returns the column and width of the character that ends at the cursor.
// The width is 0 if there is none.
func (t *Terminal) precedingCharacter() (x, width int) {
	cells := t.rows[t.y].cells
	switch {
	case t.x == 0 || cells[t.x-1].content() == blank || cells[t.x].content() == secondHalf:
		return 0, 0
	case cells[t.x-1].content() == secondHalf:
		return t.x - 2, 2
	}
	return t.x - 1, 1
}

// extendCluster adds a code point to the character before the cursor, if they make one cluster.
func (t *Terminal) extendCluster(next rune) bool {
	x, width := t.precedingCharacter()
	if width == 0 {
		return false
	}
	r := t.rows[t.y]
	t.scratch = utf8.AppendRune(r.appendText(t.scratch[:0], r.cells[x]), next)
	text := t.scratch
	switch {
	case !screen.IsCluster(text):
		return false
	case len(text) > screen.MaxClusterBytes:
	case width == 2 || screen.Width(text) < 2 || x+2 > t.columns && !t.modes.has(autowrap):
		r.replaceText(x, text)
	default: // it became an emoji, which may no longer fit
		if t.x = x; t.modes.has(insert) {
			r.remove(x, 1, pen{})
		}
		t.printCluster(text, 2)
	}
	return true
}

// repeat is REP.
func (t *Terminal) repeat(count int) {
	x, width := t.precedingCharacter()
	if width == 0 {
		return
	}
	t.scratch = t.rows[t.y].appendText(t.scratch[:0], t.rows[t.y].cells[x])
	for range min(count, screen.MaxColumns) {
		t.printCluster(t.scratch, width)
	}
}
