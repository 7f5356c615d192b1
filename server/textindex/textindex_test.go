package textindex

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kango/kango/internal/rig"
)

func TestTheIndexNeverHidesAMatch(t *testing.T) {
	rig.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("abAB éÉ日本-")), 1, 300, -1).Draw(t, "text")
		runes := []rune(text)
		from := rapid.IntRange(0, len(runes)-1).Draw(t, "from")
		part := strings.ToUpper(string(runes[from:rapid.IntRange(from, len(runes)).Draw(t, "to")]))
		var index Index
		number := rapid.IntRange(0, 200).Draw(t, "number")
		index.Put(number, "replaced")
		index.Put(number, Fold(text))
		index.Put(number+1, Fold(text))
		if query := Words(part); !query.Matches(Fold(text)) || index.Below(number+1, query) != number {
			t.Fatalf("%q is not found in %q", part, text)
		}
	})
}

func TestTheIndexHidesOtherTexts(t *testing.T) {
	var index Index
	for n := range 1000 {
		index.Put(n, "an invoice")
		index.Put(n, fmt.Sprintf("task %d is about part %d of something else", n, n*7919))
	}
	rig.Equal(t, "the first candidate", index.Below(math.MaxInt, Words("invoice")), -1)
}
