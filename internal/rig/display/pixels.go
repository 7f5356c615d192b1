package display

import (
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"time"

	"github.com/kango/kango/internal/rig"
)

// Screenshot returns the screen, from the XWD file that Xvfb keeps it in.
func (d *Display) Screenshot() *image.RGBA {
	d.t.Helper()
	file, err := os.ReadFile(filepath.Join(d.frames, "Xvfb_screen0"))
	rig.Must(d.t, err)
	field := func(index int) int { return int(binary.BigEndian.Uint32(file[4*index:])) }
	const colorBytes = 12
	headerBytes, width, height, stride, colors := field(0), field(4), field(5), field(12), field(19)
	pixels := file[headerBytes+colors*colorBytes:]
	screen := &image.RGBA{Pix: pixels, Stride: stride, Rect: image.Rect(0, 0, width, height)}
	for i := 0; i+3 < len(pixels); i += 4 {
		pixels[i], pixels[i+2], pixels[i+3] = pixels[i+2], pixels[i], 0xff
	}
	return screen
}

// Save writes a screenshot as a PNG file.
func (d *Display) Save(path string) {
	d.t.Helper()
	file, err := os.Create(path)
	rig.Must(d.t, err)
	rig.Must(d.t, (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(file, d.Screenshot()))
	rig.Must(d.t, file.Close())
}

func (d *Display) saveIfFailed() {
	if d.t.Failed() {
		path := filepath.Join(d.t.ArtifactDir(), "screen.png")
		d.Save(path)
		d.t.Logf("the screen is in %s; run with -artifacts to keep it", path)
	}
}

// Find returns the first patch of one colour in an area of the screen, in reading order, that is
// at least a given size. Text has no such patches, so a size of 3 by 3 finds only dots and boxes.
func (d *Display) Find(within image.Rectangle, wanted color.Color, least image.Point) (image.Rectangle, bool) {
	d.t.Helper()
	screen, target := d.Screenshot(), color.RGBAModel.Convert(wanted).(color.RGBA)
	within = within.Intersect(screen.Rect)
	filled := func(area image.Rectangle) bool {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if screen.RGBAAt(x, y) != target {
					return false
				}
			}
		}
		return true
	}
	for y := within.Min.Y; y <= within.Max.Y-least.Y; y++ {
		for x := within.Min.X; x <= within.Max.X-least.X; x++ {
			patch := image.Rect(x, y, x+least.X, y+least.Y)
			if !filled(patch) {
				continue
			}
			for filled(image.Rect(patch.Max.X, y, patch.Max.X+1, patch.Max.Y)) {
				patch.Max.X++
			}
			for filled(image.Rect(x, patch.Max.Y, patch.Max.X, patch.Max.Y+1)) {
				patch.Max.Y++
			}
			return patch, true
		}
	}
	return image.Rectangle{}, false
}

// Await waits until Find finds a patch, and returns it. A frame that is half drawn cannot
// deceive it, since it must find the same patch twice running.
func (d *Display) Await(what string, within image.Rectangle, wanted color.Color, least image.Point) (patch image.Rectangle) {
	d.t.Helper()
	rig.Eventually(d.t, what, func() bool {
		time.Sleep(lookEvery)
		before := patch
		patch, _ = d.Find(within, wanted, least)
		return !patch.Empty() && patch == before
	})
	return patch
}

// lookEvery leaves the processor to the window between screenshots.
const lookEvery = 40 * time.Millisecond

// Middle returns the centre of a rectangle.
func Middle(area image.Rectangle) image.Point { return area.Min.Add(area.Max).Div(2) }
