package viewer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/screen"
	"github.com/kango/kango/internal/ui/pace/pacetest"
	"github.com/kango/kango/internal/ui/term/viewer"
	"github.com/kango/kango/internal/ui/term/viewer/viewertest"
	pb "github.com/kango/kango/proto/kango/v1"
)

const (
	wide    = string(rune(screen.PackedWide))
	wrapped = string(rune(screen.PackedContinuation))
)

type fixture struct {
	*viewer.Viewer
	pacetest.Thread
	t         *testing.T
	changes   int
	clipboard []string
}

func open(t *testing.T, terminal *viewertest.Terminal, columns, rows int) *fixture {
	f := &fixture{t: t}
	f.Viewer = viewer.Open(terminal.Open, viewer.Options{
		Post: f.Post, Columns: columns, Rows: rows,
		OnChange: func() { f.changes++ }, OnClipboard: func(text string) { f.clipboard = append(f.clipboard, text) },
	})
	t.Cleanup(f.Close)
	f.awaitChange()
	return f
}

func (f *fixture) awaitChange() {
	before := f.changes
	f.Until(f.t, "a change", func() bool { return f.changes > before })
}

// awaitView takes the rows in view, joined by commas.
func (f *fixture) awaitView(want string) {
	f.t.Helper()
	f.Until(f.t, "the view to be "+want, func() bool {
		var rows []string
		for _, row := range f.Frame(true).Rows {
			rows = append(rows, screen.CellText(row.Cells))
		}
		return strings.Join(rows, ",") == want
	})
}

func (f *fixture) copied() string {
	f.clipboard = nil
	f.Copy()
	f.Until(f.t, "the copy", func() bool { return len(f.clipboard) > 0 })
	return f.clipboard[0]
}

func numbers(first, last int) (lines []string) {
	for n := first; n <= last; n++ {
		lines = append(lines, fmt.Sprint(n))
	}
	return lines
}

func at(line int64, column int) viewer.Point { return viewer.Point{Line: line, Column: column} }

func TestASmallViewKeepsTheCursorInItAndLeavesTheSizeAlone(t *testing.T) {
	terminal := viewertest.New(100, 40, "0", "1")
	f := open(t, terminal, 20, 3)
	f.awaitView("0,1,")
	terminal.Print(numbers(2, 19)...)
	f.awaitView("17,18,19")

	terminal.Mirror.Cursor = &pb.ScreenCursor{Row: 5, Column: 64}
	terminal.Changed(screen.Change{})
	f.awaitView("5,6,7")
	if left := f.Frame(true).Left; left > 64 || left+20 <= 64 {
		t.Fatalf("the view starts at column %d", left)
	}
	terminal.Mirror.Cursor = &pb.ScreenCursor{Hidden: true}
	terminal.Changed(screen.Change{})
	f.awaitView("17,18,19")
	rig.Equal(t, "the claims", terminal.Claims, 0)
}

func TestScrollbackStaysPutUnderNewOutputUntilTyping(t *testing.T) {
	terminal := viewertest.New(20, 3, numbers(0, 999)...)
	f := open(t, terminal, 20, 3)
	f.Scroll(-497)
	f.awaitView("500,501,502")
	terminal.Print(numbers(1000, 1009)...)
	f.awaitChange()
	f.awaitView("500,501,502")
	rig.Equal(t, "being in history", f.InHistory(), true)
	f.ScrollTo(0)
	f.awaitView("0,1,2")

	f.Type(&pb.Input{Kind: &pb.Input_Text{Text: "x"}})
	f.awaitView("1007,1008,1009")
	f.Scroll(-2)
	f.Scroll(5)
	terminal.Print("1010")
	f.awaitView("1008,1009,1010")
}

func TestRenumberedLinesEndTheSelectionAndTheScroll(t *testing.T) {
	terminal := viewertest.New(20, 2, numbers(0, 99)...)
	f := open(t, terminal, 20, 2)
	f.Scroll(-50)
	f.SelectAll()
	terminal.Mirror.Extent = &pb.ScreenExtent{TopLine: 98, Generation: 1}
	terminal.Changed(screen.Change{})
	f.awaitView("98,99")
	rig.Equal(t, "having a selection", f.HasSelection(), false)
}

func TestSelection(t *testing.T) {
	terminal := viewertest.New(12, 5, "run (src/a.g", wrapped+"o:12) now  ", "a日"+wide+"本"+wide+" b", "", "end")
	for name, c := range map[string]struct {
		unit     viewer.Unit
		from, to viewer.Point
		want     string
	}{
		"forwards":                   {viewer.Characters, at(0, 1), at(0, 2), "un"},
		"backwards":                  {viewer.Characters, at(0, 2), at(0, 0), "run"},
		"over a wrap and line ends":  {viewer.Characters, at(0, 9), at(4, 1), "a.go:12) now\na日本 b\n\nen"},
		"halves of wide characters":  {viewer.Characters, at(2, 2), at(2, 3), "日本"},
		"a path that wraps":          {viewer.Words, at(1, 0), at(1, 0), "src/a.go:12"},
		"a word of wide characters":  {viewer.Words, at(2, 4), at(2, 4), "a日本"},
		"words, grown backwards":     {viewer.Words, at(1, 7), at(0, 1), "run (src/a.go:12) now"},
		"a line, with what it wraps": {viewer.Lines, at(1, 3), at(1, 3), "run (src/a.go:12) now"},
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, terminal, 12, 5)
			f.Select(c.from, c.unit)
			f.Extend(c.to)
			rig.Equal(t, "the copy", f.copied(), c.want)
		})
	}
}

func TestCopyFetchesScrollbackThatWasNeverShown(t *testing.T) {
	f := open(t, viewertest.New(20, 3, numbers(0, 499)...), 20, 3)
	f.SelectAll()
	rig.Equal(t, "the copy", f.copied(), strings.Join(numbers(0, 499), "\n"))
}

func TestAProgramCanSetTheClipboard(t *testing.T) {
	terminal := viewertest.New(20, 3)
	f := open(t, terminal, 20, 3)
	terminal.Changed(screen.Change{Clipboard: "copied"})
	f.Until(t, "the copy", func() bool { return slices.Equal(f.clipboard, []string{"copied"}) })
}

func TestSearchStartsAtTheNewestAndKeepsUpWithOutput(t *testing.T) {
	terminal := viewertest.New(20, 1, numbers(0, 299)...)
	f := open(t, terminal, 20, 1)
	f.Find("77")
	f.awaitView("277")
	f.FindNext(-1)
	f.awaitView("177")
	if marks := f.Frame(true).Rows[0].Marks; !slices.Contains(marks, viewer.Mark{Kind: viewer.CurrentMatch, From: 1, To: 3}) {
		t.Fatalf("the marks are %v", marks)
	}
	terminal.Print("777")
	f.Until(t, "a fourth match", func() bool { current, count := f.Matches(); return current == 2 && count == 4 })
	f.FindNext(-2)
	f.awaitView("777")
}

func TestLinks(t *testing.T) {
	marked := func(address string) string { return string(screen.AppendLink(nil, address)) + "a marked link" }
	for _, c := range []struct{ line, next, want string }{
		{"see https://a.io/x.", "", "https://a.io/x"},
		{"(at https://a.io/x)", "", "https://a.io/x"},
		{"http://a.io/b_(c), ", "", "http://a.io/b_(c)"},
		{"│http://a.io/boxed│", "", "http://a.io/boxed"},
		{"    http://a.io/long", wrapped + "er?q=1 then", "http://a.io/longer?q=1"},
		{"    http://a.io/long", "er", "http://a.io/long"},
		{"no address in here", "", ""},
		{"    http://...", "", ""},
		{"file:///etc/hostname", "", ""},
		{marked("https://a.io/marked"), "", "https://a.io/marked"},
		{marked("mailto:a@a.io"), "", "mailto:a@a.io"},
		{marked("file:///bin/sh"), "", ""},
		{marked("javascript:alert(1)"), "", ""},
		{marked("--help"), "", ""},
	} {
		var got string
		if link := open(t, viewertest.New(20, 2, c.line, c.next), 20, 2).LinkAt(at(0, 8)); link.URL != nil {
			got = link.URL.String()
		}
		rig.Equal(t, "the link in "+c.line, got, c.want)
	}
}

func TestTheHoveredLinkIsTheOneUnderThePointerNow(t *testing.T) {
	terminal := viewertest.New(20, 1, "https://a.io/first")
	f := open(t, terminal, 20, 1)
	f.Hover(new(at(0, 3)))
	rig.Equal(t, "the link", f.Hovered().URL.Path, "/first")
	terminal.Print("https://a.io/second")
	f.awaitView("https://a.io/second")
	rig.Equal(t, "the link after a scroll", f.Hovered().URL.Path, "/second")
	terminal.Print("no link")
	f.awaitView("no link")
	rig.Equal(t, "the link over plain text", f.Hovered(), viewer.Link{})
}

func TestASelectionDoesNotHideMatches(t *testing.T) {
	f := open(t, viewertest.New(20, 1, "a needle"), 20, 1)
	f.SelectAll()
	f.Find("needle")
	rig.Equal(t, "there being a selection", f.HasSelection(), false)
}
