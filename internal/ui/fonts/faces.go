package fonts

import (
	"bytes"
	"io"
	"log"
	"slices"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"

	"github.com/kango/kango/internal/screen"
)

const emojiPresentation = '\uFE0F'

// Typeface is a bundled font, which is parsed when it is first used.
type Typeface struct {
	File []byte
	face *font.Face
}

// Face returns nil if there is no file.
func (t *Typeface) Face() *font.Face {
	if t.face == nil && t.File != nil {
		t.face, _ = font.ParseTTF(bytes.NewReader(t.File)) // The tests parse each one.
	}
	return t.face
}

// SpareEmoji is for systems with no colour emoji. The app may give it a file before any text is drawn.
var SpareEmoji = &Typeface{}

// source gives a face that may have a character, or nil.
type source func(rune) *font.Face

func (t *Typeface) source(rune) *font.Face { return t.Face() }

// CJK and colour emoji are too large to bundle, and come from the system.
var (
	textSources = []source{shapes.source, symbols.source, maths.source, Regular.source, installed(fontscan.SansSerif), SpareEmoji.source}
	// Apple's emoji font would be read whole and is very large, so it is only reached for what the spare lacks.
	emojiSources = []source{ifInstalled("Noto Color Emoji"), SpareEmoji.source}
)

var system = sync.OnceValue(func() *fontscan.FontMap {
	all := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	_ = all.UseSystemFonts("") // A system with no fonts leaves the map empty, which is right.
	return all
})

func installed(family string) source {
	return func(r rune) *font.Face {
		system().SetQuery(fontscan.Query{Families: []string{family}})
		return system().ResolveFace(r)
	}
}

// ifInstalled takes no substitute for a family.
func ifInstalled(family string) source {
	present := sync.OnceValue(func() bool { _, found := system().FindSystemFont(family); return found })
	return func(r rune) *font.Face {
		if !present() {
			return nil
		}
		return installed(family)(r)
	}
}

// HasColor reports whether a glyph is a picture rather than an outline.
func HasColor(face *font.Face, id font.GID) bool {
	_, outline := face.GlyphData(id).(font.GlyphOutline)
	return !outline
}

// FaceFor returns the typeface's own face if it has a grapheme cluster, or else the best other.
// It is nil if no font has even the first character.
func (t *Typeface) FaceFor(cluster []rune) *font.Face {
	if isEmoji(cluster) {
		if face := firstWith(emojiSources, cluster[:1]); face != nil {
			return face
		}
	}
	// A font that lacks an accent is better than none.
	for _, needed := range [][]rune{cluster, cluster[:1]} {
		if has(t.Face(), needed) {
			return t.Face()
		}
		if face := firstWith(textSources, needed); face != nil {
			return face
		}
	}
	return nil
}

func isEmoji(cluster []rune) bool {
	first := cluster[0]
	pictograph := first >= 0x1F000 && first < 0x20000 || first >= 0x2300 && first < 0x2C00
	return slices.Contains(cluster[1:], emojiPresentation) || pictograph && screen.Width([]byte(string(cluster))) == 2
}

func firstWith(sources []source, cluster []rune) *font.Face {
	for _, source := range sources {
		if face := source(cluster[0]); has(face, cluster) {
			return face
		}
	}
	return nil
}

func has(face *font.Face, cluster []rune) bool {
	return face != nil && !slices.ContainsFunc(cluster, func(r rune) bool {
		_, found := face.NominalGlyph(r)
		return !found && !unicode.In(r, unicode.Cf, unicode.Variation_Selector)
	})
}
