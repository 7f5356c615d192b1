package look

import (
	"image/color"
	"math"
)

const (
	chipTint = 0.16
	// readable is the contrast that WCAG asks of small text.
	readable = 4.5
)

// Chip returns the colours of a chip on a card, for any colour that a user may choose.
// The ink is as near to it as can be read.
func (c Color) Chip() (fill, ink Color) {
	fill = Color{mix(Card.dark, c.dark, chipTint), mix(Card.light, c.light, chipTint)}
	return fill, Color{legible(c.dark, fill.dark, Text.dark), legible(c.light, fill.light, Text.light)}
}

func legible(ink, ground, plain color.NRGBA) color.NRGBA {
	for share := 0.0; share < 1; share += 0.1 {
		if mixed := mix(ink, plain, share); contrast(mixed, ground) >= readable {
			return mixed
		}
	}
	return plain
}

func mix(from, to color.NRGBA, share float64) color.NRGBA {
	part := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + (float64(b)-float64(a))*share)) }
	return color.NRGBA{R: part(from.R, to.R), G: part(from.G, to.G), B: part(from.B, to.B), A: 0xff}
}

// contrast is the ratio that WCAG defines.
func contrast(a, b color.NRGBA) float64 {
	luminance := func(c color.NRGBA) float64 {
		linear := func(part uint8) float64 { return math.Pow((float64(part)/255+0.055)/1.055, 2.4) }
		return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B) + 0.05
	}
	return max(luminance(a)/luminance(b), luminance(b)/luminance(a))
}
