package screen_test

import (
	"image/color"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
)

func TestWidth(t *testing.T) {
	for cluster, want := range map[string]int{
		"a": 1, "─": 1, "⎿": 1, "✳": 1, "e\u0301": 1, "➡": 1, "◐\ufe0e": 1, "ｱ": 1,
		"日": 2, "한": 2, "\u1112\u1161\u11ab": 2, "➡\ufe0f": 2, "1\ufe0f\u20e3": 2, "👍🏽": 2, "👩\u200d💻": 2, "🇯🇵": 2, "🥹": 2,
		"\u0301": 0, "\u200b": 0,
	} {
		if got := screen.Width([]byte(cluster)); got != want || !screen.IsCluster([]byte(cluster)) {
			t.Errorf("%q has width %d, want one cluster of %d", cluster, got, want)
		}
	}
}

// The emulator's fast path rests on this.
func TestOnlyContextualCodePointsJoin(t *testing.T) {
	// One of each kind that the rules of annex 29 tell apart.
	const neighbours = "a日가각क❤🚀"
	for r := rune(0); r <= 0x1ffff; r++ {
		class := screen.Classify(r)
		if class == screen.Contextual || !utf8.ValidRune(r) {
			continue
		}
		if int(class) != screen.Width([]byte(string(r))) {
			t.Fatalf("%U has class %d, which is not its width", r, class)
		}
		for _, n := range neighbours {
			if screen.IsCluster([]byte(string([]rune{r, n}))) || screen.IsCluster([]byte(string([]rune{n, r}))) {
				t.Fatalf("%U is not contextual, but joins %U", r, n)
			}
		}
	}
}

// Saved terminals hold packed lines, so these bytes must keep their meaning.
func TestPackedForm(t *testing.T) {
	const packed = "\x02a\x00\x04\x01\x00\x00\x01\x05\x03\x02\x01\x02\x06\x09\x00\x00\x01\x07\x05\x03\x08\x03\x00a:b日\x01\x08\x00\x00\x03\x03e\u0301"
	style := screen.Style{
		Foreground: screen.Indexed(1), Background: screen.RGB(1, 2, 3), UnderlineColor: screen.Indexed(9),
		Attributes: screen.Bold | screen.Italic, Underline: screen.CurlyUnderline,
	}
	want := screen.Line{Continuation: true, Cells: []screen.Cell{
		{Text: "a", Width: 1}, screen.Blank,
		{Text: "日", Width: 2, Style: style, Link: "a:b"}, {Style: style, Link: "a:b"},
		{Text: "e\u0301", Width: 1, Style: style}, screen.Blank,
	}}
	if got := screen.Unpack([]byte(packed), 6); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	rig.Equal(t, "text", want.Text(), "a 日e\u0301")
	rig.Equal(t, "text of three columns", screen.Unpack([]byte(packed), 3).Text(), "a")
}

func TestAnyBytesUnpackToSafeCells(t *testing.T) {
	parts := rapid.OneOf(
		rapid.StringOfN(rapid.RuneFrom([]rune("\x00\x01\x02\x03\x04\x07\x08\x1b\u009ba日")), 1, 4, -1),
		rapid.SampledFrom([]string{"\xff", "\x03\x02a\x1b", "\x08\x02\x00\x1b\\"}),
	)
	rig.Check(t, func(t *rapid.T) {
		columns := rapid.IntRange(2, 6).Draw(t, "columns")
		line := screen.Unpack([]byte(strings.Join(rapid.SliceOf(parts).Draw(t, "parts"), "")), columns)
		width := 0
		for _, cell := range line.Cells {
			width += int(cell.Width)
			if text := cell.Text + cell.Link; !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
				t.Fatalf("a cell holds %q", text)
			}
		}
		if width != columns || len(line.Cells) != columns {
			t.Fatalf("%d cells are %d wide, want %d", len(line.Cells), width, columns)
		}
	})
}

func threeRows(t *testing.T) *screen.Mirror {
	mirror := &screen.Mirror{}
	change, err := mirror.Apply(&pb.ScreenUpdate{Columns: 4, Rows: 3, Lines: []*pb.Line{{Cells: []byte("one")}, {Row: 1, Cells: []byte("two")}}})
	rig.Must(t, err)
	rig.Equal(t, "all three rows changed", change.All && slices.Equal(change.Rows, []int{0, 1, 2}), true)
	return mirror
}

func TestMirrorScrollsAndResizes(t *testing.T) {
	mirror, scroll := threeRows(t), &pb.ScreenScroll{Top: 1, Bottom: 3, By: -1}
	change, err := mirror.Apply(&pb.ScreenUpdate{Columns: 4, Rows: 3, Scroll: scroll, Lines: []*pb.Line{{Cells: []byte("zero")}}})
	rig.Must(t, err)
	rig.Equal(t, "text", mirror.Text(), "zero\none\ntwo")
	rig.Equal(t, "a scroll and one row changed", !change.All && change.Scroll == scroll && slices.Equal(change.Rows, []int{0}), true)

	change, err = mirror.Apply(&pb.ScreenUpdate{Columns: 5, Rows: 3})
	rig.Must(t, err)
	rig.Equal(t, "blank after a resize", change.All && mirror.Text() == "", true)
}

func TestMirrorRefusesBadUpdates(t *testing.T) {
	for _, update := range []*pb.ScreenUpdate{
		nil,
		{Columns: 1 << 31, Rows: 3},
		{Columns: 4, Rows: 3, Lines: []*pb.Line{{Row: 3}}},
		{Columns: 4, Rows: 3, Scroll: &pb.ScreenScroll{Bottom: 3, By: 1}},
		{Columns: 4, Rows: 3, Scroll: &pb.ScreenScroll{Bottom: 2, By: -1}},
		{Columns: 4, Rows: 3, Scroll: &pb.ScreenScroll{Top: 2, Bottom: 1}},
		{Columns: 4, Rows: 3, Cursor: &pb.ScreenCursor{Column: 4}},
	} {
		mirror := threeRows(t)
		_, err := mirror.Apply(update)
		rig.Fails(t, err, "screen update")
		rig.Equal(t, "text", mirror.Text(), "one\ntwo")
	}
}

func TestResolve(t *testing.T) {
	palette := screen.DefaultPalette().With(map[uint32]uint32{screen.BackgroundSlot: 0, 999: 1})
	black, red := color.RGBA{A: 255}, color.RGBA{R: 255, A: 255}
	for attributes, want := range map[screen.Attributes][2]color.RGBA{
		0:              {red, black},
		screen.Inverse: {black, red},
		screen.Hidden:  {black, black},
		screen.Dim:     {{R: 153, A: 255}, black},
	} {
		foreground, background, underline := palette.Resolve(screen.Style{Foreground: screen.Indexed(196), Attributes: attributes})
		rig.Equal(t, "colours", [3]color.RGBA{foreground, background, underline}, [3]color.RGBA{want[0], want[1], want[0]})
	}
}
