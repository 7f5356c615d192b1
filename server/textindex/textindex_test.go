package textindex

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kango/kango/internal/rig"
)

func TestAFilterNeverHidesAMatch(t *testing.T) {
	rig.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("abAB éÉ日本-")), 1, 300, -1).Draw(t, "text")
		runes := []rune(text)
		from := rapid.IntRange(0, len(runes)-1).Draw(t, "from")
		part := strings.ToUpper(string(runes[from:rapid.IntRange(from, len(runes)).Draw(t, "to")]))
		if query := Words(part); !query.Matches(Fold(text)) || !query.MayMatch(NewFilter(Fold(text))) {
			t.Fatalf("%q is not found in %q", part, text)
		}
	})
}

func TestAFilterHidesMostOtherTexts(t *testing.T) {
	query, passed := Words("invoice"), 0
	for n := range 1000 {
		if query.MayMatch(NewFilter(fmt.Sprintf("task %d is about part %d of something else", n, n*7919))) {
			passed++
		}
	}
	rig.Equal(t, "over one in a hundred passed", passed > 10, false)
}
