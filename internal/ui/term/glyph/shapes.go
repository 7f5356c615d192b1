package glyph

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

// drawShape draws the characters that must meet their neighbours with no seam, which no font
// does at every size. It returns nil for any other.
func (c *Cache) drawShape(r rune) *image.Alpha {
	cell := image.NewAlpha(image.Rect(0, 0, c.Width, c.Height))
	switch {
	case r >= '─' && r <= '╿':
		c.drawBox(cell, r)
	case r == '⎿': // Agents draw trees with it. Shrunk from a font to fit a cell, it reads as the letter L.
		c.drawBox(cell, '└')
	case r >= '▀' && r <= '▟':
		c.drawBlock(cell, r)
	case r >= '⠀' && r <= '⣿':
		c.drawBraille(cell, int(r-'⠀'))
	case r >= firstSextant && r <= lastSextant:
		c.drawSextant(cell, int(r-firstSextant))
	case r == powerlineRight || r == powerlineLeft:
		c.drawWedge(cell, r == powerlineLeft)
	default:
		return nil
	}
	return cell
}

const (
	firstSextant, lastSextant     = 0x1FB00, 0x1FB3B
	powerlineRight, powerlineLeft = 0xE0B0, 0xE0B2
)

func fill(mask *image.Alpha, area image.Rectangle, alpha uint8) {
	draw.Draw(mask, area, image.NewUniform(color.Alpha{A: alpha}), image.Point{}, draw.Src)
}

// shade adds a smooth shape, given as the distance from a point to its edge, which is negative inside.
func shade(mask *image.Alpha, distance func(x, y float64) float64) {
	for y := range mask.Rect.Dy() {
		for x := range mask.Rect.Dx() {
			cover := min(max(0.5-distance(float64(x)+0.5, float64(y)+0.5), 0), 1)
			mask.SetAlpha(x, y, color.Alpha{A: max(mask.AlphaAt(x, y).A, uint8(cover*0xff))})
		}
	}
}

// part returns a part of the cell, with its sides in 24ths, which halves, thirds and eighths all divide.
func (c *Cache) part(left, top, right, bottom int) image.Rectangle {
	at := func(share, length int) int { return (share*length + 12) / 24 }
	area := image.Rect(at(left, c.Width), at(top, c.Height), at(right, c.Width), at(bottom, c.Height))
	// An eighth of a small cell is still a pixel.
	area.Min = image.Pt(min(area.Min.X, c.Width-1), min(area.Min.Y, c.Height-1))
	area.Max = image.Pt(max(area.Max.X, 1), max(area.Max.Y, 1))
	return area
}

// quadrants has a bit for each quarter of ▖ to ▟, from the top left in reading order.
var quadrants = [...]int{0b0100, 0b1000, 0b0001, 0b1101, 0b1001, 0b0111, 0b1011, 0b0010, 0b0110, 0b1110}

func (c *Cache) drawBlock(cell *image.Alpha, r rune) {
	switch {
	case r == '▀':
		fill(cell, c.part(0, 0, 24, 12), 0xff)
	case r <= '█':
		fill(cell, c.part(0, 3*int('█'-r), 24, 24), 0xff)
	case r <= '▏':
		fill(cell, c.part(0, 0, 24-3*int(r-'█'), 24), 0xff)
	case r == '▐':
		fill(cell, c.part(12, 0, 24, 24), 0xff)
	case r <= '▓':
		fill(cell, cell.Rect, uint8(r-'▐')*0x40)
	case r == '▔':
		fill(cell, c.part(0, 0, 24, 3), 0xff)
	case r == '▕':
		fill(cell, c.part(21, 0, 24, 24), 0xff)
	default:
		c.drawTiles(cell, quadrants[r-'▖'], 2)
	}
}

func (c *Cache) drawSextant(cell *image.Alpha, index int) {
	// The series leaves out the patterns that are blocks already: blank, ▌, ▐ and █.
	c.drawTiles(cell, index+1+index/20, 3)
}

func (c *Cache) drawTiles(cell *image.Alpha, bits, rows int) {
	for tile := range 2 * rows {
		if bits>>tile&1 == 1 {
			left, top := tile%2*12, tile/2*24/rows
			fill(cell, c.part(left, top, left+12, top+24/rows), 0xff)
		}
	}
}

// brailleDots gives the column and row of each bit.
var brailleDots = [8]image.Point{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}}

func (c *Cache) drawBraille(cell *image.Alpha, bits int) {
	radius := float64(c.Width) / 6
	for bit, dot := range brailleDots {
		if bits>>bit&1 == 1 {
			centerX, centerY := float64(c.Width*(2*dot.X+1)/4), float64(c.Height*(2*dot.Y+1)/8)
			shade(cell, func(x, y float64) float64 { return math.Hypot(x-centerX, y-centerY) - radius })
		}
	}
}

func (c *Cache) drawWedge(cell *image.Alpha, pointsLeft bool) {
	width, half := float64(c.Width), float64(c.Height)/2
	shade(cell, func(x, y float64) float64 {
		if pointsLeft {
			x = width - x
		}
		return (x*half + math.Abs(y-half)*width - width*half) / math.Hypot(width, half)
	})
}
