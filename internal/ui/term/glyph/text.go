package glyph

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"

	"github.com/kango/kango/internal/ui/fonts"
)

// wideScale makes up for two cells being wider than the em that a CJK character fills.
const wideScale = 1.12

var typefaces = [...]*fonts.Typeface{fonts.Mono, Bold: fonts.MonoBold, Italic: fonts.MonoItalic, Bold | Italic: fonts.MonoBoldItalic}

// box is a rectangle in shaping units, from the pen's start, with y growing downwards.
type box struct{ left, top, right, bottom float32 }

func (c *Cache) drawText(wanted key) *Glyph {
	cluster := []rune(wanted.text)
	width := c.Width * int(wanted.columns)
	face := typefaces[wanted.style].FaceFor(cluster)
	monospaced := face == typefaces[wanted.style].Face() && wanted.columns == 1
	if face == nil {
		return &Glyph{Mask: c.missing(width)}
	}
	run, ink := shape(cluster, face)
	if ink.right <= ink.left || ink.bottom <= ink.top {
		return &Glyph{}
	}
	colored := fonts.HasColor(face, run.Glyphs[0].GlyphID)
	scale := c.em / fonts.ShapeSize
	x, y := (float32(width)-fonts.Units(run.Advance)*scale)/2, float32(c.Baseline)
	if !monospaced {
		scale, x, y = c.fit(ink, width, colored)
	}

	margin := c.Width
	sheet := image.NewRGBA(image.Rect(0, 0, width+2*margin, c.Height))
	fonts.DrawRun(sheet, run, scale, x+float32(margin), y, color.White)
	sheet.Rect = sheet.Rect.Sub(image.Pt(margin, 0))

	inked := inkedBounds(sheet)
	if !monospaced {
		inked = inked.Intersect(image.Rect(0, 0, width, c.Height))
	}
	if colored {
		picture := image.NewRGBA(inked)
		draw.Draw(picture, inked, sheet, inked.Min, draw.Src)
		return &Glyph{Color: picture}
	}
	return &Glyph{Mask: toMask(sheet, inked)}
}

func shape(cluster []rune, face *font.Face) (shaping.Output, box) {
	run := fonts.Shape(shaping.Input{Text: cluster, RunEnd: len(cluster), Face: face, Script: language.LookupScript(cluster[0])})
	ink := box{math.MaxFloat32, math.MaxFloat32, -math.MaxFloat32, -math.MaxFloat32}
	var pen fixed.Int26_6
	for _, g := range run.Glyphs {
		if g.Width != 0 {
			left, top := fonts.Units(pen+g.XOffset+g.XBearing), -fonts.Units(g.YOffset+g.YBearing)
			ink = box{min(ink.left, left), min(ink.top, top), max(ink.right, left+fonts.Units(g.Width)), max(ink.bottom, top-fonts.Units(g.Height))}
		}
		pen += g.XAdvance
	}
	return run, ink
}

// fit returns the scale and the pen's start that centre a glyph of another font in its cells.
// Text stays near the baseline, and a picture fills the cells.
func (c *Cache) fit(ink box, width int, picture bool) (scale, x, y float32) {
	natural := c.em / fonts.ShapeSize
	if width > c.Width {
		natural *= wideScale
	}
	height := float32(c.Height)
	scale = min(float32(width)/(ink.right-ink.left), height/(ink.bottom-ink.top))
	middle := height / 2
	if !picture {
		scale = min(scale, natural)
		half := (ink.bottom - ink.top) * scale / 2
		middle = min(max(float32(c.Baseline)+(ink.top+ink.bottom)/2*natural, half), height-half)
	}
	return scale, (float32(width) - (ink.left+ink.right)*scale) / 2, middle - (ink.top+ink.bottom)/2*scale
}

func inkedBounds(sheet *image.RGBA) image.Rectangle {
	var inked image.Rectangle
	for y := sheet.Rect.Min.Y; y < sheet.Rect.Max.Y; y++ {
		for x := sheet.Rect.Min.X; x < sheet.Rect.Max.X; x++ {
			if sheet.RGBAAt(x, y).A > 0 {
				inked = inked.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return inked
}

// toMask also strengthens partly covered pixels, since unhinted light text on a dark ground looks thin.
func toMask(sheet *image.RGBA, inked image.Rectangle) *image.Alpha {
	const gamma = 0.8
	mask := image.NewAlpha(inked)
	for y := inked.Min.Y; y < inked.Max.Y; y++ {
		for x := inked.Min.X; x < inked.Max.X; x++ {
			mask.SetAlpha(x, y, color.Alpha{A: uint8(math.Pow(float64(sheet.RGBAAt(x, y).A)/0xff, gamma) * 0xff)})
		}
	}
	return mask
}

// missing is the hollow box for a character that no font has.
func (c *Cache) missing(width int) *image.Alpha {
	outline := image.Rect(c.Stroke, c.Height/5, width-c.Stroke, c.Baseline)
	mask := image.NewAlpha(outline)
	fill(mask, outline, 0xa0)
	fill(mask, outline.Inset(c.Stroke), 0)
	return mask
}
