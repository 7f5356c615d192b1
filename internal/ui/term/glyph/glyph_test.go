package glyph

import (
	"bytes"
	"image"
	"testing"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/screen"
)

// ems are the default size at common scales, and the ends of the zoom.
var ems = []float32{7, 13, 13 * 1.3, 13 * 1.5, 26, 40}

// edge returns the pixels along one side of a cell.
func edge(mask *image.Alpha, side int) (pixels []byte) {
	w, h := mask.Rect.Dx(), mask.Rect.Dy()
	line := [...]image.Rectangle{image.Rect(0, 0, 1, h), image.Rect(w-1, 0, w, h), image.Rect(0, 0, w, 1), image.Rect(0, h-1, w, h)}[side]
	for y := line.Min.Y; y < line.Max.Y; y++ {
		for x := line.Min.X; x < line.Max.X; x++ {
			pixels = append(pixels, mask.AlphaAt(x, y).A>>7)
		}
	}
	return pixels
}

func TestEveryBoxArmMeetsTheStraightLineOfItsWeight(t *testing.T) {
	straight := [2][4]string{{"⠀", "─", "━", "═"}, {"⠀", "│", "┃", "║"}}
	for _, em := range ems[1:] {
		cache := NewCache(em)
		for r := '─'; r <= '╿'; r++ {
			if dashes[r] > 0 || r >= '╱' && r <= '╳' {
				continue
			}
			for side := range 4 {
				line := straight[side/2][boxArms[r-'─']>>(12-4*side)&0xf]
				got, want := edge(cache.Get(string(r), 0, 1).Mask, side), edge(cache.Get(line, 0, 1).Mask, side^1)
				if !bytes.Equal(got, want) {
					t.Errorf("at %v pixels, side %d of %c is %v, and %s meets it with %v", em, side, r, got, line, want)
				}
			}
		}
	}
}

func TestBlocksThatCompleteEachOtherCoverACellOnce(t *testing.T) {
	for _, em := range ems {
		cache := NewCache(em)
		for _, pair := range [][2]string{{"▀", "▄"}, {"▌", "▐"}, {"▚", "▞"}, {"▛", "▗"}, {"▜", "▖"}, {"▙", "▝"}, {"▟", "▘"}, {"\U0001FB00", "\U0001FB3B"}, {"\U0001FB14", "\U0001FB27"}} {
			a, b := cache.Get(pair[0], 0, 1).Mask, cache.Get(pair[1], 0, 1).Mask
			for i := range a.Pix {
				if int(a.Pix[i])+int(b.Pix[i]) != 0xff {
					t.Fatalf("at %v pixels, %s and %s leave a gap or overlap", em, pair[0], pair[1])
				}
			}
		}
	}
}

func requireFitted(t *testing.T, cache *Cache, text string) *Glyph {
	t.Helper()
	columns := screen.Width([]byte(text))
	drawn := cache.Get(text, 0, uint8(columns))
	var bounds image.Rectangle
	if drawn.Color != nil {
		bounds = drawn.Color.Rect
	} else if drawn.Mask != nil && !bytes.Equal(drawn.Mask.Pix, cache.missing(columns*cache.Width).Pix) {
		bounds = drawn.Mask.Rect
	}
	if bounds.Empty() || !bounds.In(image.Rect(-1, 0, columns*cache.Width+1, cache.Height)) {
		t.Errorf("at %v pixels, %s is missing or out of its cells: %v", cache.Em(), text, bounds)
	}
	return drawn
}

func TestTheSymbolsOfAgentsAreDrawnInsideTheirCells(t *testing.T) {
	for _, em := range ems {
		cache := NewCache(em)
		for _, r := range "⎿⏵⏺✻✽✶✳✢·●○◐◯✔✓✗✘⚠❯›▶▸⏸↵⇧⌘⎇☐☒☑★◆◇⬝■⧉⟳↻↳⋮∴✦⊷⊶⏎⎯⬢⚙▣◉➜" {
			requireFitted(t, cache, string(r))
		}
	}
}

func TestCJKAndEmojiComeFromTheSystem(t *testing.T) {
	cache := NewCache(13)
	if typefaces[0].FaceFor([]rune("한")) == nil || typefaces[0].FaceFor([]rune("🧪")) == nil {
		rig.Skip(t, "the Noto CJK and Color Emoji fonts are not installed; `make test` installs them")
	}
	for _, text := range []string{"中", "の", "한", "Ａ"} {
		requireFitted(t, cache, text)
	}
	for _, text := range []string{"🧪", "👩‍💻", "🇯🇵", "👍🏽", "➡️", "⏳"} {
		rig.Equal(t, text+" having colour", requireFitted(t, cache, text).Color != nil, true)
	}
}

func TestEachStyleHasItsOwnFace(t *testing.T) {
	cache, seen := NewCache(13), map[string]bool{}
	for style := range Style(len(typefaces)) {
		seen[string(cache.Get("a", style, 1).Mask.Pix)] = true
	}
	rig.Equal(t, "the number of pictures", len(seen), 4)
}

func TestTheCacheIsBounded(t *testing.T) {
	cache := NewCache(300)
	for r := '⠀'; r <= '⠀'+80; r++ {
		cache.Get(string(r), 0, 1)
	}
	var held int
	for _, drawn := range cache.others {
		held += len(drawn.Mask.Pix)
	}
	if held == 0 || held > maxBytes {
		t.Fatalf("the cache holds %d bytes", held)
	}
}
