package vt_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/host/vt"
)

func numberedLines(from, to int) string {
	var lines strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&lines, "line %d\r\n", i)
	}
	return lines.String()
}

// TestText covers what the comparisons with xterm.js cannot, because the two differ there.
func TestText(t *testing.T) {
	for _, c := range []struct{ name, output, want string }{
		{"invalid UTF-8", "a\xffb\xe2\x94c", "a�b��c"},
		{"C1 controls", "a\u009b2Jb", "a2Jb"},
		{"invisible characters", "\u0301a\u200bb", "ab"},
		{"a mark after a colour", "e\x1b[31m\u0301x", "e\u0301x"},
		{"an emoji that widens at the edge", "12345❤\ufe0fx", "12345\n❤\ufe0fx"},
		{"three regional indicators", "🇯🇵🇯\x1b[5Gx", "🇯🇵🇯x"},
		{"a conjunct and jamo", "क्षि\u1112\u1161\u11ab\x1b[4Gx", "क्षि\u1112\u1161\u11abx"},
		{"no wrap over a wide character", "\x1b[?7l1234日x", "1234 x"},
		{"SU keeps what it scrolls off", "a\r\nb\x1b[S", "a\nb"},
		{"the saved cursor stays on its row", "\n\x1b7\n\n\x1b8x", "\n\nx"},
		{"relative moves in origin mode", "\x1b[2;3r\x1b[?6h\x1b[Cx", "\n x"},
		{"ED 1 from the last cell", "a\x1b[3;6H\x1b[1Jx", "\n\n     x"},
		{"the alternate screen", "a\x1b[?47hb\x1b[?47l\x1b[?1047hc", "  c"},
		{"G2", "\x1b*0\x1bnq\x0fq", "─q"},
		{"reset", "a\n\n\n\x1b[?1049h\x1b(0\x1bcq", "q"},
	} {
		if got := screen.Text(allLines(played(6, 3, c.output))); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestReplies(t *testing.T) {
	for query, want := range map[string]string{
		"\x1b[c":                                  "\x1b[?62;22;52c",
		"\x1b[>c":                                 "\x1b[>1;277;0c",
		"\x1b[>0q":                                "\x1bP>|Kango\x1b\\",
		"\x1b[5n":                                 "\x1b[0n",
		"\n1234567890\x1b[6n":                     "\x1b[2;10R",
		"\x1b[2;4r\x1b[?6h\n\x1b[?6n":             "\x1b[?2;1R",
		"\x1b[18t":                                "\x1b[8;5;10t",
		"\x1b[?u\x1b[>7u\x1b[?u":                  "\x1b[?0u\x1b[?5u",
		"\x1b[>1u\x1b[>5u\x1b[<u\x1b[?u":          "\x1b[?1u",
		"\x1b[=5u\x1b[=4;3u\x1b[?u":               "\x1b[?1u",
		"\x1b[>1u\x1b[<9u\x1b[?u":                 "\x1b[?0u",
		"\x1b[?2026$p\x1b[?2027$p":                "\x1b[?2026;2$y\x1b[?2027;3$y",
		"\x1b[?1002h\x1b[?1002$p":                 "\x1b[?1002;1$y",
		"\x1b[?1049$p\x1b[?1016$p":                "\x1b[?1049;2$y\x1b[?1016;0$y",
		"\x1b[4h\x1b[4$p":                         "\x1b[4;1$y",
		"\x1b]7501;?\a":                           "\x1b]7501;?\a",
		"\x1b]11;?\x1b\\":                         "\x1b]11;rgb:0b0b/0d0d/1111\x1b\\",
		"\x1b]10;#F0F6FC\a\x1b]10;?;?\a":          "\x1b]10;rgb:f0f0/f6f6/fcfc\a\x1b]11;rgb:0b0b/0d0d/1111\a",
		"\x1b]4;1;rgb:f/80/0000;1;?;16;?\a":       "\x1b]4;1;rgb:ffff/8080/0000\a\x1b]4;16;rgb:0000/0000/0000\a",
		"\x1b]4;16;#fff\a\x1b]104\a\x1b]4;16;?\a": "\x1b]4;16;rgb:0000/0000/0000\a",
		"\x1b[?996n\x1b]11;#fff\a\x1b[?996n":      "\x1b[?997;1n\x1b[?997;2n",
		"\x1bP+q436f;78\x1b\\":                    "\x1bP1+r436F=323536\x1b\\\x1bP0+r78\x1b\\",
		"\x1bP$qr\x1b\\\x1bP$qx\x1b\\":            "\x1bP1$r1;5r\x1b\\\x1bP0$r\x1b\\",
		// A program must not be able to read the clipboard, or type by way of the title.
		"\x1b]52;c;eA==\a\x1b]52;c;?\a\x1b]0;x\a\x1b[21t": "",
	} {
		if got := string(played(10, 5, query).TakeReplies()); got != want {
			t.Errorf("%q is answered with %q, want %q", query, got, want)
		}
	}
}

func TestStatuses(t *testing.T) {
	terminal := played(10, 2, "\x1b]7501;state=working:app=codex\x1b\\\x1b]7501;?\a\x1b]7501;state=blocked:kind=permission:msg=UnVuIGxzPw==\a")
	want := []vt.Status{{State: "working"}, {State: "blocked", Kind: "permission", Message: "Run ls?"}}
	if got := terminal.TakeStatuses(); !slices.Equal(got, want) || terminal.TakeStatuses() != nil {
		t.Errorf("got %v, want %v once", got, want)
	}
}

func TestHolding(t *testing.T) {
	rig.Equal(t, "holding inside a frame", played(10, 2, "\x1b[?2026hx").Holding(), true)
	rig.Equal(t, "holding after a frame", played(10, 2, "\x1b[?2026hx\x1b[?2026l").Holding(), false)
}

func TestEffectsReachEachViewerOnce(t *testing.T) {
	terminal := played(10, 2, "\a\x1b]9;old\a\x1b]52;c;b2xk\a")
	rig.Equal(t, "the past", terminal.NewView().Update().Bell, false)
	viewers := []*viewer{watch(t, terminal), watch(t, terminal)}
	write(terminal, "\a\x1b]52;c;5pel\a\x1b]9;done\a\x1b]9;4;1;50\a\x1b]777;notify;Tests;all; passed\a")
	want := &pb.ScreenUpdate{
		Columns: 10, Rows: 2, Bell: true, Clipboard: "日",
		Notifications: []*pb.ScreenNotification{{Body: "done"}, {Title: "Tests", Body: "all; passed"}},
	}
	for _, v := range viewers {
		if got := v.catchUp(t); !proto.Equal(got, want) || v.catchUp(t) != nil {
			t.Errorf("got %v, want %v once", got, want)
		}
	}
}

func TestStateReachesViewer(t *testing.T) {
	terminal := vt.New(10, 2)
	v := watch(t, terminal)
	write(terminal, "\x1b]2;✳ a\xff\u009bb\a\x1b[22t\x1b]2;other\a\x1b[23t\x1b[5 q\x1b]11;#102030\a")
	v.catchUp(t)
	rig.Equal(t, "title", v.Title, "✳ ab")
	rig.Equal(t, "cursor", fmt.Sprint(v.Cursor.Shape, v.Cursor.Blinks), "CURSOR_SHAPE_BAR true")
	rig.Equal(t, "background", v.Palette[screen.BackgroundSlot], 0x102030)
	write(terminal, "\x1b]111\a")
	v.catchUp(t)
	rig.Equal(t, "palette", v.Palette, screen.DefaultPalette())
}

func TestUpdatesSendOnlyWhatIsNew(t *testing.T) {
	start := "\x1b[H" + numberedLines(0, 9) + "status"
	for _, c := range []struct {
		name, output string
		scroll       *pb.ScreenScroll
		rows         int
	}{
		{"an echo", "x", nil, 1},
		{"a scroll", "\r\nnew\r\nnewer", &pb.ScreenScroll{Bottom: 8, By: 2}, 2},
		{"a region scrolled down", "\x1b[2;9r\x1b[T", &pb.ScreenScroll{Top: 2, Bottom: 9, By: -1}, 1},
		{"a scroll by drawing again", "\x1b[H" + numberedLines(3, 12), &pb.ScreenScroll{Bottom: 6, By: 3}, 3},
		{"the same drawn again", "\x1b[2J" + start, nil, 0},
	} {
		terminal := played(20, 10, start)
		v := watch(t, terminal)
		write(terminal, c.output)
		if update := v.catchUp(t); !proto.Equal(update.GetScroll(), c.scroll) || len(update.GetLines()) != c.rows {
			t.Errorf("%s: got %v, want %v and %d rows", c.name, update, c.scroll, c.rows)
		}
	}
}

func TestLinesKeepTheirNumbers(t *testing.T) {
	terminal := played(20, 4, numberedLines(0, 6003))
	extent := watch(t, terminal).Extent
	rig.Equal(t, "extent", [2]int64{extent.FirstLine, extent.TopLine}, [2]int64{1000, 6000})
	for _, c := range []struct {
		first     int64
		count     int
		wantFirst int64
		want      string
	}{
		{998, 4, 1000, "line 1000\nline 1001"},
		{5999, 2, 5999, "line 5999\nline 6000"},
		{6002, math.MaxInt, 6002, "line 6002"},
		{math.MaxInt64, 5, 6004, ""},
		{math.MinInt64, -5, 1000, ""},
	} {
		first, packed := terminal.Lines(c.first, c.count)
		var lines []screen.Line
		for _, line := range packed {
			lines = append(lines, screen.Unpack(line.Cells, 20))
		}
		if got := screen.Text(lines); first != c.wantFirst || got != c.want {
			t.Errorf("%d lines from %d are %q from %d, want %q from %d", c.count, c.first, got, first, c.want, c.wantFirst)
		}
	}
}

func TestSearch(t *testing.T) {
	terminal := played(8, 2, "an ÉCHO\r\n日本 x éCho\r\na\x1b[3Gb\u00a0c\r\néc\r\nho")
	for wanted, want := range map[string]string{
		"écho":  "0:3-0:7 1:7-2:3",
		"本":     "1:2-1:4",
		"a b c": "3:0-3:5",
		"c\nho": "",
		"":      "",
	} {
		var got []string
		for _, m := range terminal.Search(wanted) {
			got = append(got, fmt.Sprintf("%d:%d-%d:%d", m.StartLine, m.StartColumn, m.EndLine, m.EndColumn))
		}
		rig.Equal(t, "matches of "+wanted, strings.Join(got, " "), want)
	}
	matches := played(20, 4, numberedLines(0, 3000)).Search("LINE")
	rig.Equal(t, "oldest of too many matches", matches[0].StartLine, 3000-vt.MaxMatches)
}

func TestResize(t *testing.T) {
	for _, c := range []struct {
		name, before  string
		columns, rows int
		after, want   string
	}{
		{"the cursor follows its character", "abcdefghij\x1b[1;6H", 4, 4, "X", "abcd\neXgh\nij"},
		{"a cleared screen stays clear", numberedLines(0, 9) + "\x1b[H\x1b[2J$", 20, 8, "", "$"},
		{"a full screen takes scrollback", numberedLines(0, 9) + "$", 8, 5, "", "line 5\nline 6\nline 7\nline 8\n$"},
		{"blank rows go first", "a\r\nb", 8, 2, "", "a\nb"},
		{"rows below the cursor are kept", "a\r\nb\r\nc\r\nd\x1b[2H", 8, 3, "X", "X\nc\nd"},
		{"a gap survives", "a\x1b[7Gb", 3, 4, "", "a\n\nb"},
		{"a coloured margin does not wrap", "\x1b[44ma\x1b[K\r\nb", 3, 4, "", "a\nb"},
		{"the alternate screen is cut", "\x1b[?1049habcdefgh\r\n1234日", 5, 4, "", "abcde\n1234"},
		{"the main screen reflows meanwhile", "abcdefghij\x1b[?1049h", 12, 4, "\x1b[?1049lX", "abcdefghijX"},
	} {
		terminal := played(8, 4, c.before)
		terminal.Resize(c.columns, c.rows)
		if write(terminal, c.after); terminal.Text() != c.want {
			t.Errorf("%s: got %q, want %q", c.name, terminal.Text(), c.want)
		}
	}
}

func TestLoadRefusesOtherFiles(t *testing.T) {
	for _, data := range []string{"", "not a terminal"} {
		_, err := vt.Load([]byte(data))
		rig.Fails(t, err, "read saved terminal")
	}
}
