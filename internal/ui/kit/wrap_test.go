package kit

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/ui/look"
)

func TestWrappedTextFitsAndLosesNothingUnlessItSaysSo(t *testing.T) {
	pieces := []string{"a", "word", "AVAWAY", strings.Repeat("long", 12), " ", " ", "\n", "\r\n", "\t", "/", "-", "设置页面", "，", "한국어", "👩‍💻", "e\u0301"}
	rig.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, "pieces"), "")
		width, maxLines := float32(rapid.IntRange(40, 300).Draw(t, "width")), rapid.IntRange(1, 6).Draw(t, "lines")
		lines := Wrap(text, look.Strong, width, maxLines)
		for _, line := range append(lines, Shorten(text, look.Strong, width)) {
			// Pieces are measured apart, and kerning between them can add a little.
			if look.Strong.Width(line) > width*1.03 || strings.ContainsAny(line, "\n\r\t") || strings.Count(line, "👩") != strings.Count(line, "💻") {
				t.Fatalf("%q is too wide or is badly broken", line)
			}
		}
		squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
		kept, cut := strings.CutSuffix(squeeze(strings.Join(lines, "")), ellipsis)
		if len(lines) > maxLines || !strings.HasPrefix(squeeze(text), kept) || !cut && kept != squeeze(text) {
			t.Fatalf("%q became %q", text, lines)
		}
	})
}

func TestWrapBreaksBetweenWordsAndKeepsIndents(t *testing.T) {
	lines := Wrap("one two three\n\n  four", look.Code, look.Code.Width("one two t"), 9)
	rig.Equal(t, "the lines", strings.Join(lines, "|"), "one two|three||  four")
}
