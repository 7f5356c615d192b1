package look

import (
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/kango/kango/internal/rig"
)

func TestTextIsReadableInBothThemes(t *testing.T) {
	pairs := [][2]Color{{OnAccent, Accent}, {OnAccent, Danger}, {Text, Control}, {SoftText, Control}, {Text, WarningGround}, {Text, DangerGround}}
	for _, ink := range []Color{Text, SoftText, MutedText, Accent, Success, Warning, Danger} {
		pairs = append(pairs, [2]Color{ink, Window}, [2]Color{ink, Chrome}, [2]Color{ink, Card})
	}
	for _, chosen := range []string{"#000000", "#101040", "#e5484d", "#ffffa0", "#ffffff"} {
		fill, ink := Parse(chosen).Chip()
		pairs = append(pairs, [2]Color{ink, fill})
	}
	for _, pair := range pairs {
		if ratio := min(contrast(pair[0].dark, pair[1].dark), contrast(pair[0].light, pair[1].light)); ratio < 4.5 {
			t.Errorf("%x on %x has a contrast of %.2f", pair[0], pair[1], ratio)
		}
	}
}

func TestEveryIconDraws(t *testing.T) {
	files, err := icons.ReadDir("icons")
	rig.Must(t, err)
	for _, file := range files {
		picture := image.NewRGBA(image.Rect(0, 0, 32, 32))
		Icon(strings.TrimSuffix(file.Name(), ".svg")).Draw(picture, rgb(0xffffff))
		rig.Equal(t, file.Name()+" having ink", slices.Contains(picture.Pix, 0xff), true)
	}
}
