package fonts

import (
	"image/color"
	"image/draw"
	"slices"

	"github.com/go-text/render"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

// ShapeSize is the font size at which all text is shaped. The shaper takes whole sizes only, so its result is scaled.
const ShapeSize = 256

// maxWidths bounds the cache of widths, which starts afresh when it is full.
const maxWidths = 8192

type measured struct {
	typeface *Typeface
	text     string
}

var (
	shaper    = newShaper()
	segmenter shaping.Segmenter
	widths    = map[measured]float32{}
	// noLigatures keeps "--" in a command or a branch looking like what must be typed.
	noLigatures = []shaping.FontFeature{{Tag: opentype.MustNewTag("calt")}}
)

func newShaper() *shaping.HarfbuzzShaper {
	var s shaping.HarfbuzzShaper
	s.SetFontCacheSize(16)
	return &s
}

// Shape shapes text that one face has.
func Shape(input shaping.Input) shaping.Output {
	input.Size, input.FontFeatures = fixed.I(ShapeSize), noLigatures
	return shaper.Shape(input)
}

// Units converts a length from Shape.
func Units(length fixed.Int26_6) float32 { return float32(length) / 64 }

// DrawRun draws shaped text, with its pen starting between pixels. The image must start at the origin.
func DrawRun(onto draw.Image, run shaping.Output, scale, x, y float32, ink color.Color) {
	// The renderer takes whole pixels, so the place goes into the glyphs' offsets.
	run.Glyphs = slices.Clone(run.Glyphs)
	for i := range run.Glyphs {
		run.Glyphs[i].XOffset += fixed.Int26_6(x / scale * 64)
		run.Glyphs[i].YOffset -= fixed.Int26_6(y / scale * 64)
	}
	renderer := render.Renderer{FontSize: ShapeSize, PixScale: scale, Color: ink}
	renderer.DrawShapedRunAt(run, onto, 0, 0)
}

// ResolveFace implements shaping.Fontmap.
func (t *Typeface) ResolveFace(r rune) *font.Face {
	if face := t.FaceFor([]rune{r}); face != nil {
		return face
	}
	return t.Face()
}

func (t *Typeface) runs(text string) []shaping.Output {
	runes := []rune(text)
	var runs []shaping.Output
	for _, input := range segmenter.Split(shaping.Input{Text: runes, RunEnd: len(runes)}, t) {
		runs = append(runs, t.withOwnSpaces(Shape(input), runes))
	}
	return runs
}

// withOwnSpaces corrects the spaces after a fallback character, which are shaped in its font. An emoji font's have no width.
func (t *Typeface) withOwnSpaces(run shaping.Output, text []rune) shaping.Output {
	if run.Face == t.Face() {
		return run
	}
	for i, glyph := range run.Glyphs {
		if text[glyph.ClusterIndex] == ' ' {
			run.Glyphs[i].XAdvance = Shape(shaping.Input{Text: []rune{' '}, RunEnd: 1, Face: t.Face()}).Advance
		}
	}
	run.RecomputeAdvance()
	return run
}

// Width returns the width of a line of text, in ems.
func (t *Typeface) Width(text string) float32 {
	width, known := widths[measured{t, text}]
	if known || text == "" {
		return width
	}
	for _, run := range t.runs(text) {
		width += Units(run.Advance) / ShapeSize
	}
	if len(widths) >= maxWidths {
		clear(widths)
	}
	widths[measured{t, text}] = width
	return width
}

// Draw draws a line of text from a point on its baseline, at a font size in pixels.
func (t *Typeface) Draw(onto draw.Image, text string, em, x, baseline float32, ink color.Color) {
	scale := em / ShapeSize
	for _, run := range t.runs(text) {
		DrawRun(onto, run, scale, x, baseline, ink)
		x += Units(run.Advance) * scale
	}
}
