package screen

import "image/color"

// The slots of a palette that follow the 256 indexed colours.
const (
	ForegroundSlot = 256 + iota
	BackgroundSlot
	CursorSlot
	paletteSlots
)

// Palette gives every colour of a terminal its value, as 0xRRGGBB.
type Palette [paletteSlots]uint32

// DefaultPalette returns the colours that a terminal starts with.
func DefaultPalette() Palette { return defaultPalette }

var defaultPalette = func() Palette {
	palette := Palette{
		0x2a303c, 0xf0717a, 0x4cc38a, 0xf5b544, 0x6ea8fe, 0xc792ea, 0x4cc9dd, 0xc9ced8,
		0x737c8f, 0xff9399, 0x74dba7, 0xffd07a, 0x9ac3ff, 0xdbb4f5, 0x83e0ee, 0xffffff,
		ForegroundSlot: 0xe6e9ef, BackgroundSlot: 0x0b0d11, CursorSlot: 0xe6e9ef,
	}
	// The colour cube and the greys are the same in every terminal.
	levels := [6]uint32{0, 95, 135, 175, 215, 255}
	for i := range 216 {
		palette[16+i] = levels[i/36]<<16 | levels[i/6%6]<<8 | levels[i%6]
	}
	for i := range uint32(24) {
		palette[232+i] = (8 + 10*i) * 0x010101
	}
	return palette
}()

// With returns the palette with the colours that a program changed.
func (p Palette) With(changed map[uint32]uint32) Palette {
	for slot, value := range changed {
		if slot < paletteSlots {
			p[slot] = value
		}
	}
	return p
}

// Slot returns an indexed colour, or that of [ForegroundSlot], [BackgroundSlot] or [CursorSlot].
func (p *Palette) Slot(slot int) color.RGBA {
	return color.RGBA{R: uint8(p[slot] >> 16), G: uint8(p[slot] >> 8), B: uint8(p[slot]), A: 0xff}
}

// Resolve returns the colours in which to draw a style, with Inverse, Dim and Hidden applied.
func (p *Palette) Resolve(style Style) (foreground, background, underline color.RGBA) {
	foreground = p.value(style.Foreground, p.Slot(ForegroundSlot))
	background = p.value(style.Background, p.Slot(BackgroundSlot))
	if style.Has(Inverse) {
		foreground, background = background, foreground
	}
	switch {
	case style.Has(Hidden):
		return background, background, background
	case style.Has(Dim):
		fade := func(text, behind uint8) uint8 { return uint8((3*int(text) + 2*int(behind)) / 5) }
		foreground.R = fade(foreground.R, background.R)
		foreground.G = fade(foreground.G, background.G)
		foreground.B = fade(foreground.B, background.B)
	}
	return foreground, background, p.value(style.UnderlineColor, foreground)
}

func (p *Palette) value(c Color, byDefault color.RGBA) color.RGBA {
	if red, green, blue, ok := c.RGB(); ok {
		return color.RGBA{R: red, G: green, B: blue, A: 0xff}
	}
	if index, ok := c.Index(); ok {
		return p.Slot(int(index))
	}
	return byDefault
}
