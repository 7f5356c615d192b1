package vt

// charsets is which of G0 to G3 hold the DEC line-drawing set, and which is in use.
// Every other set is taken for ASCII.
type charsets struct {
	designated [4]bool
	current    byte
	// drawing is designated[current].
	drawing bool
}

func (c *charsets) designate(slot, name byte) {
	c.designated[slot] = name == '0'
	c.shift(c.current)
}

func (c *charsets) shift(slot byte) { c.current, c.drawing = slot, c.designated[slot] }

// lineDrawing replaces the characters from ` to ~.
var lineDrawing = []rune("◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·")

func (c *charsets) translate(r rune) rune {
	if c.drawing && r >= '`' && r <= '~' {
		return lineDrawing[r-'`']
	}
	return r
}
