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

// newPicture returns an object that is drawn in the display's pixels whenever Fyne needs its texture.
func newPicture(draw func(*image.RGBA)) *canvas.Raster {
	raster := canvas.NewRaster(func(width, height int) image.Image {
		picture := image.NewRGBA(image.Rect(0, 0, width, height))
		draw(picture)
		return picture
	})
	raster.ScaleMode = canvas.ImageScalePixels
	return raster
}
