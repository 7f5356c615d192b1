package paint

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"

	"github.com/kango/kango/internal/ui/term/glyph"
)

func packed(c color.RGBA) uint32 {
	return uint32(c.R) | uint32(c.G)<<8 | uint32(c.B)<<16 | 0xff<<24
}

// paintGround draws one line of pixels and copies it down the row.
func (p *Painter) paintGround(top int) {
	stride := p.Image.Stride
	row := p.Image.Pix[top*stride : (top+p.glyphs.Height)*stride]
	at := 0
	for column := range p.inks {
		ground := packed(p.inks[column].ground)
		for range p.glyphs.Width {
			binary.LittleEndian.PutUint32(row[at:], ground)
			at += 4
		}
	}
	for at < len(row) {
		at += copy(row[at:], row[:at])
	}
}

// paintGlyph blends by hand, which is several times faster than image/draw for pictures this small.
func (p *Painter) paintGlyph(picture *glyph.Glyph, at image.Point, text color.RGBA) {
	if picture.Color != nil {
		draw.Draw(p.Image, picture.Color.Rect.Add(at), picture.Color, picture.Color.Rect.Min, draw.Over)
	}
	mask := picture.Mask
	if mask == nil {
		return
	}
	area := mask.Rect.Add(at).Intersect(p.Image.Rect)
	if area.Empty() {
		return
	}
	// Red and blue are blended in one multiplication, and green in another.
	const redBlue, green = 0x00ff00ff, 0x0000ff00
	solid := packed(text)
	from, to, width := mask.PixOffset(area.Min.X-at.X, area.Min.Y-at.Y), p.Image.PixOffset(area.Min.X, area.Min.Y), area.Dx()
	for range area.Dy() {
		pixels := p.Image.Pix[to : to+4*width]
		for x, alpha := range mask.Pix[from : from+width] {
			if alpha == 0 {
				continue
			}
			pixel := pixels[4*x : 4*x+4]
			cover := uint32(alpha) + uint32(alpha>>7)
			ground := binary.LittleEndian.Uint32(pixel)
			binary.LittleEndian.PutUint32(pixel, 0xff<<24|
				(solid&redBlue*cover+ground&redBlue*(256-cover))>>8&redBlue|
				(solid&green*cover+ground&green*(256-cover))>>8&green)
		}
		from, to = from+mask.Stride, to+p.Image.Stride
	}
}

func (p *Painter) fill(area image.Rectangle, with color.RGBA) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			p.Image.SetRGBA(x, y, with)
		}
	}
}
