// Package glyph draws the characters of a terminal, each fitted to its cells, and keeps the pictures.
// Nothing in it is safe for concurrent use.
package glyph

import (
	"image"
	"math"
	"unicode/utf8"
)

const (
	// maxBytes bounds a cache, which starts afresh when it is full. It holds some 5,000 CJK characters at 200%.
	maxBytes = 4 << 20
	// entryBytes is about what a glyph costs apart from its pixels.
	entryBytes = 160

	// The proportions of JetBrains Mono, in ems.
	advance    = 0.6
	capHeight  = 0.73
	lineHeight = 1.36
)

// Style picks one of the four faces.
type Style uint8

// The styles, which can be combined.
const (
	Bold Style = 1 << iota
	Italic
)

// Glyph is the picture of a character. Its bounds count from the top left of the cell, and those of
// a slanted letter can reach past it. A blank has neither picture.
type Glyph struct {
	// Mask is to be filled with the colour of the text.
	Mask *image.Alpha
	// Color is a picture with colours of its own.
	Color *image.RGBA
}

// Metrics are the measures of a cell, in pixels.
type Metrics struct {
	Width, Height, Baseline int
	// Stroke is the thickness of a thin line.
	Stroke int
}

// Cache holds the glyphs of one font size.
type Cache struct {
	Metrics
	em float32

	ascii  [4][utf8.RuneSelf]*Glyph
	others map[key]*Glyph
	bytes  int
}

type key struct {
	text    string
	style   Style
	columns uint8
}

// NewCache returns an empty cache for a font size in pixels.
func NewCache(em float32) *Cache {
	round := func(pixels float32) int { return max(int(math.Round(float64(pixels))), 1) }
	height := round(em * lineHeight)
	return &Cache{em: em, others: map[key]*Glyph{}, Metrics: Metrics{
		Width: round(em * advance), Height: height, Baseline: round((float32(height) + em*capHeight) / 2 * 0.97), Stroke: round(em / 13),
	}}
}

// Em returns the font size in pixels.
func (c *Cache) Em() float32 { return c.em }

// Get returns the picture of a grapheme cluster that takes one or two columns.
func (c *Cache) Get(text string, style Style, columns uint8) *Glyph {
	if len(text) == 1 && text[0] < utf8.RuneSelf {
		slot := &c.ascii[style][text[0]]
		if *slot == nil {
			*slot = c.draw(key{text, style, 1})
		}
		return *slot
	}
	wanted := key{text, style, columns}
	if found := c.others[wanted]; found != nil {
		return found
	}
	drawn := c.draw(wanted)
	if c.bytes+drawn.bytes() > maxBytes {
		clear(c.others)
		c.bytes = 0
	}
	c.others[wanted] = drawn
	c.bytes += drawn.bytes()
	return drawn
}

func (c *Cache) draw(wanted key) *Glyph {
	if r, size := utf8.DecodeRuneInString(wanted.text); size == len(wanted.text) {
		if mask := c.drawShape(r); mask != nil {
			return &Glyph{Mask: mask}
		}
	}
	return c.drawText(wanted)
}

func (g *Glyph) bytes() int {
	switch {
	case g.Mask != nil:
		return entryBytes + len(g.Mask.Pix)
	case g.Color != nil:
		return entryBytes + len(g.Color.Pix)
	default:
		return entryBytes
	}
}
