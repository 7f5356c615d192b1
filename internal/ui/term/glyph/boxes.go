package glyph

import (
	"image"
	"math"
)

// weight is the kind of line from the middle of a cell to one of its sides.
type weight uint16

const (
	absent weight = iota
	light
	heavy
	double
)

// boxArms has a hex digit for the weight of each arm: left, right, up and down.
var boxArms = [...]uint16{
	0x1100, 0x2200, 0x0011, 0x0022, 0x1100, 0x2200, 0x0011, 0x0022, // ─ ━ │ ┃ ┄ ┅ ┆ ┇
	0x1100, 0x2200, 0x0011, 0x0022, 0x0101, 0x0201, 0x0102, 0x0202, // ┈ ┉ ┊ ┋ ┌ ┍ ┎ ┏
	0x1001, 0x2001, 0x1002, 0x2002, 0x0110, 0x0210, 0x0120, 0x0220, // ┐ ┑ ┒ ┓ └ ┕ ┖ ┗
	0x1010, 0x2010, 0x1020, 0x2020, 0x0111, 0x0211, 0x0121, 0x0112, // ┘ ┙ ┚ ┛ ├ ┝ ┞ ┟
	0x0122, 0x0221, 0x0212, 0x0222, 0x1011, 0x2011, 0x1021, 0x1012, // ┠ ┡ ┢ ┣ ┤ ┥ ┦ ┧
	0x1022, 0x2021, 0x2012, 0x2022, 0x1101, 0x2101, 0x1201, 0x2201, // ┨ ┩ ┪ ┫ ┬ ┭ ┮ ┯
	0x1102, 0x2102, 0x1202, 0x2202, 0x1110, 0x2110, 0x1210, 0x2210, // ┰ ┱ ┲ ┳ ┴ ┵ ┶ ┷
	0x1120, 0x2120, 0x1220, 0x2220, 0x1111, 0x2111, 0x1211, 0x2211, // ┸ ┹ ┺ ┻ ┼ ┽ ┾ ┿
	0x1121, 0x1112, 0x1122, 0x2121, 0x1221, 0x2112, 0x1212, 0x2221, // ╀ ╁ ╂ ╃ ╄ ╅ ╆ ╇
	0x2212, 0x2122, 0x1222, 0x2222, 0x1100, 0x2200, 0x0011, 0x0022, // ╈ ╉ ╊ ╋ ╌ ╍ ╎ ╏
	0x3300, 0x0033, 0x0301, 0x0103, 0x0303, 0x3001, 0x1003, 0x3003, // ═ ║ ╒ ╓ ╔ ╕ ╖ ╗
	0x0310, 0x0130, 0x0330, 0x3010, 0x1030, 0x3030, 0x0311, 0x0133, // ╘ ╙ ╚ ╛ ╜ ╝ ╞ ╟
	0x0333, 0x3011, 0x1033, 0x3033, 0x3301, 0x1103, 0x3303, 0x3310, // ╠ ╡ ╢ ╣ ╤ ╥ ╦ ╧
	0x1130, 0x3330, 0x3311, 0x1133, 0x3333, 0x0101, 0x1001, 0x1010, // ╨ ╩ ╪ ╫ ╬ ╭ ╮ ╯
	0x0110, 0x0000, 0x0000, 0x0000, 0x1000, 0x0010, 0x0100, 0x0001, // ╰ ╱ ╲ ╳ ╴ ╵ ╶ ╷
	0x2000, 0x0020, 0x0200, 0x0002, 0x1200, 0x0012, 0x2100, 0x0021, // ╸ ╹ ╺ ╻ ╼ ╽ ╾ ╿
}

// dashes counts the pieces of the broken lines.
var dashes = map[rune]int{'┄': 3, '┅': 3, '┆': 3, '┇': 3, '┈': 4, '┉': 4, '┊': 4, '┋': 4, '╌': 2, '╍': 2, '╎': 2, '╏': 2}

func (c *Cache) drawBox(cell *image.Alpha, r rune) {
	arms := boxArms[r-'─']
	left, right, up, down := weight(arms>>12), weight(arms>>8&0xf), weight(arms>>4&0xf), weight(arms&0xf)
	switch {
	case r >= '╭' && r <= '╰':
		c.drawArc(cell, right != absent, down != absent)
	case r >= '╱' && r <= '╳':
		c.drawDiagonals(cell, r != '╲', r != '╱')
	default:
		c.drawArms(cell, [2]axis{
			{c.Stroke, c.Width, c.Height, [2]weight{left, right}, [2]weight{up, down}, false},
			{c.Stroke, c.Height, c.Width, [2]weight{up, down}, [2]weight{left, right}, true},
		})
		c.breakLine(cell, dashes[r], up != absent)
	}
}

// axis is a cell seen along one direction, so that one piece of code draws both.
type axis struct {
	stroke, length, breadth int
	// arms lie along the axis, and crossing ones across it.
	arms, crossing [2]weight
	upright        bool
}

// band returns where a line starts and ends, across a side of the given length.
func (a axis) band(length int, w weight) (from, to int) {
	// A double line is a band of three strokes, whose middle one is rubbed out.
	thickness := max(int(w), 1) * a.stroke
	from = (length - thickness) / 2
	return from, from + thickness
}

// arm returns the rectangle of the arm on one side, which reaches over a crossing line of some weight.
func (a axis) arm(side int, w, over weight) image.Rectangle {
	from, to := a.band(a.length, over)
	if side == 0 {
		from = 0
	} else {
		to = a.length
	}
	near, far := a.band(a.breadth, w)
	if a.upright {
		return image.Rect(near, from, far, to)
	}
	return image.Rect(from, near, to, far)
}

// drawArms draws double lines, rubs out their middles, and then adds the solid lines.
func (c *Cache) drawArms(cell *image.Alpha, axes [2]axis) {
	each := func(doubled bool, draw func(a axis, side int, w weight)) {
		for _, a := range axes {
			for side, w := range a.arms {
				if w != absent && (w == double) == doubled {
					draw(a, side, w)
				}
			}
		}
	}
	each(true, func(a axis, side int, w weight) { fill(cell, a.arm(side, w, max(a.crossing[0], a.crossing[1])), 0xff) })
	each(true, func(a axis, side int, _ weight) { fill(cell, a.arm(side, light, light), 0) })
	each(false, func(a axis, side int, w weight) {
		arm := a.arm(side, w, max(a.crossing[0], a.crossing[1]))
		if a.crossing == [2]weight{double, double} && a.arms[1-side] == absent {
			// It stops at the nearer of two lines that pass by, as in ╢.
			arm = arm.Intersect(arm.Add(a.towards(side).Mul(2 * c.Stroke)))
		}
		fill(cell, arm, 0xff)
	})
}

func (a axis) towards(side int) image.Point {
	if a.upright {
		return image.Pt(0, 2*side-1)
	}
	return image.Pt(2*side-1, 0)
}

func (c *Cache) breakLine(cell *image.Alpha, pieces int, upright bool) {
	for piece := 1; piece <= pieces; piece++ {
		if upright {
			end := piece * c.Height / pieces
			fill(cell, image.Rect(0, end-max(c.Height/pieces/3, 1), c.Width, end), 0)
		} else {
			end := piece * c.Width / pieces
			fill(cell, image.Rect(end-max(c.Width/pieces/3, 1), 0, end, c.Height), 0)
		}
	}
}

func (c *Cache) drawArc(cell *image.Alpha, right, down bool) {
	half := float64(c.Stroke) / 2
	centerX, centerY := float64((c.Width-c.Stroke)/2)+half, float64((c.Height-c.Stroke)/2)+half
	// The curve ends inside the cell, so that its last pixels are those of a straight line.
	radius := min(centerX, float64(c.Width)-centerX) - 0.5
	shade(cell, func(x, y float64) float64 {
		x, y = x-centerX, y-centerY
		if !right {
			x = -x
		}
		if !down {
			y = -y
		}
		// The distance to the edge of a quarter plane with a rounded corner.
		x, y = radius-x, radius-y
		return math.Abs(math.Hypot(max(x, 0), max(y, 0))+min(max(x, y), 0)-radius) - half
	})
}

func (c *Cache) drawDiagonals(cell *image.Alpha, rising, falling bool) {
	width, height := float64(c.Width), float64(c.Height)
	from := func(x, y float64) float64 {
		return math.Abs(x*height-y*width)/math.Hypot(width, height) - float64(c.Stroke)/2
	}
	if falling {
		shade(cell, from)
	}
	if rising {
		shade(cell, func(x, y float64) float64 { return from(width-x, y) })
	}
}
