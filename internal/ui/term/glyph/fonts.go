package glyph

import (
	"bytes"
	"io"
	"log"
	"slices"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"

	"github.com/kango/kango/internal/ui/fonts"
)

const emojiPresentation = '\uFE0F'

// source gives a face that may have a character, or nil. It loads its font on first use.
type source func(rune) *font.Face

// Fonts finds a font for each character. CJK and colour emoji are too large to bundle, and come from the system.
type Fonts struct {
	mono [4]source
	// text and emoji are tried in order, after the monospaced font and before it.
	text, emoji []source
}

// NewFonts returns the fonts of a terminal. spareEmoji is a font file for systems that have no emoji, or nil.
func NewFonts(spareEmoji []byte) *Fonts {
	system := sync.OnceValue(func() *fontscan.FontMap {
		all := fontscan.NewFontMap(log.New(io.Discard, "", 0))
		_ = all.UseSystemFonts("") // A system with no fonts leaves the map empty, which is right.
		return all
	})
	installed := func(families ...string) source {
		return func(r rune) *font.Face {
			system().SetQuery(fontscan.Query{Families: families})
			return system().ResolveFace(r)
		}
	}
	spare := bundled(spareEmoji)
	return &Fonts{
		mono:  [4]source{bundled(fonts.Mono), Bold: bundled(fonts.MonoBold), Italic: bundled(fonts.MonoItalic), Bold | Italic: bundled(fonts.MonoBoldItalic)},
		text:  []source{bundled(fonts.Shapes), bundled(fonts.Symbols), bundled(fonts.Math), bundled(fonts.Regular), installed(fontscan.SansSerif), spare},
		emoji: []source{inColor(installed("Noto Color Emoji", "Apple Color Emoji", fontscan.Emoji)), spare},
	}
}

func bundled(file []byte) source {
	load := sync.OnceValue(func() *font.Face {
		face, _ := font.ParseTTF(bytes.NewReader(file)) // Only an absent spare font fails.
		return face
	})
	return func(rune) *font.Face { return load() }
}

// inColor passes over fonts that would draw an emoji as an outline.
func inColor(next source) source {
	return func(r rune) *font.Face {
		if face := next(r); face != nil {
			if id, ok := face.NominalGlyph(r); ok && hasColor(face, id) {
				return face
			}
		}
		return nil
	}
}

func hasColor(face *font.Face, id font.GID) bool {
	_, outline := face.GlyphData(id).(font.GlyphOutline)
	return !outline
}

// faceFor returns nil if no font has the cluster's first character. monospaced says that it needs no fitting.
func (f *Fonts) faceFor(cluster []rune, style Style, columns uint8) (face *font.Face, monospaced bool) {
	if columns == 2 && isEmoji(cluster) {
		if face := firstWith(f.emoji, cluster[:1]); face != nil {
			return face, false
		}
	}
	// A font that lacks an accent is better than none.
	for _, needed := range [][]rune{cluster, cluster[:1]} {
		if face := firstWith(f.mono[style:style+1], needed); face != nil {
			return face, columns == 1
		}
		if face := firstWith(f.text, needed); face != nil {
			return face, false
		}
	}
	return nil, false
}

func isEmoji(wide []rune) bool {
	return slices.Contains(wide, emojiPresentation) || wide[0] >= 0x1F000 && wide[0] < 0x20000 || wide[0] >= 0x2300 && wide[0] < 0x2C00
}

func firstWith(sources []source, cluster []rune) *font.Face {
	for _, source := range sources {
		face := source(cluster[0])
		if face != nil && !slices.ContainsFunc(cluster, func(r rune) bool {
			_, has := face.NominalGlyph(r)
			return !has && !unicode.In(r, unicode.Cf, unicode.Variation_Selector)
		}) {
			return face
		}
	}
	return nil
}
