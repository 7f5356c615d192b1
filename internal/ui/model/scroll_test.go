package model

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/kango/kango/internal/rig"
)

func TestScrollingByRowsEqualsScrollingByPixels(t *testing.T) {
	rig.Check(t, func(t *rapid.T) {
		heights := rapid.SliceOfN(rapid.IntRange(20, 150), 0, 30).Draw(t, "heights")
		rows := Rows{Count: len(heights), View: float32(rapid.IntRange(150, 600).Draw(t, "view")), Height: func(i int) float32 { return float32(heights[i]) }}
		pixels := func(at Scroll) float32 {
			for _, height := range heights[:at.Index] {
				at.Offset += float32(height)
			}
			return at.Offset
		}
		limit := max(pixels(Scroll{Index: rows.Count})-rows.View, 0)
		var at Scroll
		for _, distance := range rapid.SliceOfN(rapid.IntRange(-900, 900), 1, 10).Draw(t, "distances") {
			want := min(max(pixels(at)+float32(distance), 0), limit)
			if at = rows.By(at, float32(distance)); pixels(at) != want {
				t.Fatalf("scrolled to %v, want %v", pixels(at), want)
			}
		}
		if rows.Count > 0 {
			index := rapid.IntRange(0, rows.Count-1).Draw(t, "revealed")
			if top := pixels(Scroll{Index: index}) - pixels(rows.Reveal(at, index)); top < 0 || top+rows.Height(index) > rows.View {
				t.Fatalf("the revealed row is at %v", top)
			}
		}
	})
}

func TestScrollingMeasuresOnlyRowsNearTheView(t *testing.T) {
	measured := map[int]bool{}
	rows := Rows{Count: 10_000, View: 500, Height: func(i int) float32 { measured[i] = true; return 100 }}
	at := rows.By(rows.AtShare(0.5), 250)
	if share := rows.Share(rows.Reveal(at, 9000)); share < 0.89 || share > 0.91 || len(measured) > 40 {
		t.Fatalf("the share is %v, after measuring %d rows", share, len(measured))
	}
}
