package paint

import (
	"bytes"
	"image/color"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/screen"
	"github.com/kango/kango/internal/ui/term/glyph"
	"github.com/kango/kango/internal/ui/term/viewer"
)

var glyphs = glyph.NewCache(13)

func paintOne(style screen.Style, marks ...viewer.Mark) *Painter {
	painter := New(glyphs, 2, 1)
	cells := []screen.Cell{{Text: "x", Width: 1, Style: style}, screen.Blank}
	painter.Paint(viewer.Frame{Palette: screen.DefaultPalette(), Rows: []viewer.Row{{Cells: cells, Marks: marks}}})
	return painter
}

func TestEveryAttributeUnderlineAndMarkLooksDifferent(t *testing.T) {
	looks := []*Painter{paintOne(screen.Style{}), paintOne(screen.Style{Underline: screen.SingleUnderline, UnderlineColor: screen.Indexed(1)})}
	for _, attribute := range []screen.Attributes{screen.Bold, screen.Dim, screen.Italic, screen.Inverse, screen.Hidden, screen.Strikethrough, screen.Overline} {
		looks = append(looks, paintOne(screen.Style{Attributes: attribute}))
	}
	for underline := screen.SingleUnderline; underline <= screen.DashedUnderline; underline++ {
		looks = append(looks, paintOne(screen.Style{Underline: underline}))
	}
	for kind := viewer.Match; kind <= viewer.HollowCursor; kind++ {
		looks = append(looks, paintOne(screen.Style{}, viewer.Mark{Kind: kind, To: 2}))
	}
	for i, a := range looks {
		for j, b := range looks[:i] {
			if bytes.Equal(a.Image.Pix, b.Image.Pix) {
				t.Errorf("looks %d and %d are the same", j, i)
			}
		}
	}
}

func TestColoursAreExact(t *testing.T) {
	painter := New(glyphs, 2, 1)
	style := screen.Style{Foreground: screen.RGB(255, 128, 1), Background: screen.RGB(1, 2, 3)}
	painter.Paint(viewer.Frame{Rows: []viewer.Row{{Cells: []screen.Cell{{Text: "█", Width: 1, Style: style}, {Width: 1, Style: style}}}}})
	rig.Equal(t, "the text", painter.Image.RGBAAt(glyphs.Width-1, 0), color.RGBA{255, 128, 1, 255})
	rig.Equal(t, "the ground", painter.Image.RGBAAt(glyphs.Width, glyphs.Height-1), color.RGBA{1, 2, 3, 255})
}

func TestPaintingOnlyChangedRowsEqualsPaintingAfresh(t *testing.T) {
	const columns, rows = 6, 3
	cell := rapid.Custom(func(t *rapid.T) screen.Cell {
		return screen.Cell{Text: rapid.SampledFrom([]string{"", "W", "j", "╋", "⏵", "Ǻ"}).Draw(t, "text"), Width: rapid.Uint8Range(1, 2).Draw(t, "width"), Style: screen.Style{
			Background: screen.Indexed(rapid.Uint8().Draw(t, "ground")), Attributes: screen.Attributes(rapid.Uint8().Draw(t, "attributes")),
			Underline: screen.Underline(rapid.Uint8Range(0, 5).Draw(t, "underline")),
		}}
	})
	mark := rapid.Custom(func(t *rapid.T) viewer.Mark {
		from := rapid.IntRange(0, 9).Draw(t, "from")
		return viewer.Mark{Kind: viewer.MarkKind(rapid.IntRange(0, int(viewer.HollowCursor)).Draw(t, "kind")), From: from, To: from + 2}
	})
	rig.Check(t, func(t *rapid.T) {
		painter, frame := New(glyphs, columns, rows), viewer.Frame{Palette: screen.DefaultPalette(), Rows: make([]viewer.Row, rows)}
		for range 6 {
			frame.Rows, frame.Left = slices.Clone(frame.Rows), rapid.SampledFrom([]int{0, 0, 0, 3}).Draw(t, "left")
			row := &frame.Rows[rapid.IntRange(0, rows-1).Draw(t, "row")]
			if row.Marks = rapid.SliceOfN(mark, 0, 2).Draw(t, "marks"); rapid.Bool().Draw(t, "new cells") {
				row.Cells = rapid.SliceOfN(cell, 0, 10).Draw(t, "cells")
			}
			painter.Paint(frame)
			fresh := New(glyphs, columns, rows)
			fresh.Paint(frame)
			if !bytes.Equal(painter.Image.Pix, fresh.Image.Pix) || painter.Paint(frame) {
				t.Fatal("the image is stale, or a frame that did not change was painted")
			}
		}
	})
}
