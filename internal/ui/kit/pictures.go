package kit

import (
	"image"
	"image/color"
	"math"

	"fyne.io/fyne/v2/canvas"

	"github.com/kango/kango/internal/ui/look"
)

const (
	// overhang is the room at each end of a text for ink that lies outside its advance.
	overhang = 2
	// capHeight is that of both bundled families, in ems. Capitals are centred in the line.
	capHeight = 0.73
)

// newText returns a picture of one line. Fyne's own text cuts off the foot of a line that starts in
// a CJK font, splits joined emoji, and loads its fallback fonts once more for every style.
func newText(text string, font look.Font, ink color.NRGBA, area Area) *canvas.Raster {
	return newPicture(func(picture *image.RGBA) {
		scale := float32(picture.Rect.Dx()) / area.W
		baseline := math.Round(float64(float32(picture.Rect.Dy())+font.Size*capHeight*scale) / 2)
		font.Typeface.Draw(picture, text, font.Size*scale, overhang*scale, float32(baseline), ink)
	})
}

// textArea returns the area of a text's picture. Its sides are multiples of ten, and Fyne's scales
// are multiples of a tenth, so it is a whole number of pixels and is never stretched.
func textArea(within Area, width float32, font look.Font) Area {
	roundUp := func(length float32) float32 { return float32(math.Ceil(float64(length)/10) * 10) }
	area := within.Center(width+2*overhang, roundUp(font.Leading))
	area.W = roundUp(area.W)
	return area
}

// newBox returns a picture of a rectangle with round corners. Fyne blurs the edge of its own at high scales.
func newBox(fill, edge color.NRGBA, radius float32, area Area) *canvas.Raster {
	return newPicture(func(picture *image.RGBA) {
		width, height := picture.Rect.Dx(), picture.Rect.Dy()
		scale := float64(width) / float64(area.W)
		corner := min(float64(radius)*scale, float64(min(width, height))/2)
		var stroke float64
		if edge.A > 0 {
			stroke = max(math.Floor(scale), 1)
		}
		// outside returns how far a pixel's centre is past the straight part of a side.
		outside := func(at, length int) float64 { return max(corner-float64(min(at, length-1-at))-0.5, 0) }
		for y := range height {
			row := picture.Pix[y*picture.Stride:][:picture.Stride]
			if y > 0 && outside(y, height) == 0 && outside(y-1, height) == 0 {
				copy(row, picture.Pix[(y-1)*picture.Stride:])
				continue
			}
			for x := range width {
				depth := corner - math.Hypot(outside(x, width), outside(y, height)) + 0.5
				inner := min(max(depth-stroke, 0), 1)
				picture.SetRGBA(x, y, mix(fill, inner, edge, min(max(depth, 0), 1)-inner))
			}
		}
	})
}

// mix returns a pixel that two colours each cover a share of.
func mix(a color.NRGBA, shareA float64, b color.NRGBA, shareB float64) color.RGBA {
	shareA, shareB = shareA*float64(a.A)/0xff, shareB*float64(b.A)/0xff
	part := func(ofA, ofB uint8) uint8 { return uint8(float64(ofA)*shareA + float64(ofB)*shareB + 0.5) }
	return color.RGBA{R: part(a.R, b.R), G: part(a.G, b.G), B: part(a.B, b.B), A: part(0xff, 0xff)}
}

// newPicture returns an object that is drawn in the display's pixels whenever Fyne needs its texture.
func newPicture(draw func(*image.RGBA)) *canvas.Raster {
	return canvas.NewRaster(func(width, height int) image.Image {
		picture := image.NewRGBA(image.Rect(0, 0, width, height))
		draw(picture)
		return picture
	})
}
