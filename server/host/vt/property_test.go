package vt_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/screen"
	"github.com/kango/kango/server/host/vt"
)

// fragments combine into what no careful program would write.
var fragments = []string{
	"\x1b", "\x1b[", "\x1b]", "\x1bP", "\x1b\\", "\a", "\x18", ";", ":", "?", "1", "38", "65536", "m", "H", "b", "S", "@",
	"\xff", "\xe2", "\xe2\x94", "\xf0\x9f", "\x9c", "\u0085", "\x7f", "\u0301", "\u200d", "\ufe0f", "\u200b", "\u0600",
	"👩", "🏽", "❤", "🇯", "ᄒ", "ᅡ", "क", "\u094d", "日",
	"\x1b7", "\x1b8", "\x1bc", "\x1b[?6h", "\x1b[?7l", "\x1b[?7h", "\x1b[?47h", "\x1b[?1049h", "\x1b[?1049l", "\x1b[44m",
	"\x1b[6n", "\x1b]8;;a:b\a", "\x1b]11;#123\a", "\x1b]7501;state=idle\a", "\x1b[3 q",
}

var anyOutput = rapid.Custom(func(t *rapid.T) string {
	c := composer{rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), 12, 5, true}
	var output strings.Builder
	for range rapid.IntRange(0, 60).Draw(t, "pieces") {
		output.WriteString(c.pick(c.piece(), c.pick(fragments...)))
	}
	return output.String()
})

func drawSize(t *rapid.T) (columns, rows int) {
	return rapid.IntRange(0, 16).Draw(t, "columns"), rapid.IntRange(0, 8).Draw(t, "rows")
}

func checkSameLines(t failer, got, want []screen.Line) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("lines differ:\n%+v\nwant:\n%+v", got, want)
	}
}

func checkSameState(t failer, got, want *viewer) {
	t.Helper()
	checkSameLines(t, got.Rows, want.Rows)
	if got.Title != want.Title || got.Palette != want.Palette || !proto.Equal(got.Cursor, want.Cursor) || !proto.Equal(got.Extent, want.Extent) {
		t.Fatalf("state is %q %v %v, want %q %v %v", got.Title, got.Cursor, got.Extent, want.Title, want.Cursor, want.Extent)
	}
}

func checkSplit(t failer, columns, rows int, output []byte, pieceSize int) {
	t.Helper()
	whole, split := played(columns, rows, string(output)), vt.New(columns, rows)
	for piece := range slices.Chunk(output, pieceSize) {
		write(split, string(piece))
	}
	checkSameState(t, watch(t, split), watch(t, whole))
	checkSameLines(t, allLines(split), allLines(whole))
	if !slices.Equal(split.TakeReplies(), whole.TakeReplies()) || !slices.Equal(split.TakeStatuses(), whole.TakeStatuses()) {
		t.Fatalf("replies or statuses differ")
	}
}

// checkViewer compares a viewer that has followed a terminal with one that starts now.
func checkViewer(t failer, v *viewer, terminal *vt.Terminal) {
	t.Helper()
	v.catchUp(t)
	if again := v.catchUp(t); again != nil {
		t.Fatalf("an update with no change: %v", again)
	}
	fresh := watch(t, terminal)
	checkSameState(t, v, fresh)
	if !proto.Equal(v.Modes, fresh.Modes) || v.Text() != terminal.Text() {
		t.Fatalf("the viewer has %v and\n%s\nwant %v and\n%s", v.Modes, v.Text(), fresh.Modes, terminal.Text())
	}
}

func TestSplittingChangesNothing(t *testing.T) {
	rig.Check(t, func(t *rapid.T) {
		columns, rows := drawSize(t)
		output := []byte(anyOutput.Draw(t, "output"))
		checkSplit(t, columns, rows, output, 1)
		checkSplit(t, columns, rows, output, rapid.IntRange(2, 40).Draw(t, "piece size"))
	})
}

func TestViewerEqualsHost(t *testing.T) {
	rig.Check(t, func(t *rapid.T) {
		columns, rows := drawSize(t)
		// Rows are packed only when they are known to have changed, so a terminal that nobody
		// watches is the check on that knowledge.
		terminal, replay := vt.New(columns, rows), []func(*vt.Terminal){}
		do := func(step func(*vt.Terminal)) {
			step(terminal)
			replay = append(replay, step)
		}
		quick, slow := watch(t, terminal), watch(t, terminal)
		t.Repeat(map[string]func(*rapid.T){
			"write": func(t *rapid.T) {
				for piece := range slices.Chunk([]byte(anyOutput.Draw(t, "output")), 8) {
					do(func(terminal *vt.Terminal) { write(terminal, string(piece)) })
					quick.catchUp(t)
				}
			},
			"resize": func(t *rapid.T) {
				columns, rows := drawSize(t)
				do(func(terminal *vt.Terminal) { terminal.Resize(columns, rows) })
			},
			"slow viewer": func(t *rapid.T) { checkViewer(t, slow, terminal) },
			"unwatched": func(t *rapid.T) {
				unwatched := vt.New(columns, rows)
				for _, step := range replay {
					step(unwatched)
				}
				checkViewer(t, quick, unwatched)
			},
		})
	})
}

func TestScrollbackIsStableWithinAGeneration(t *testing.T) {
	rig.Check(t, func(t *rapid.T) {
		terminal := played(12, 4, anyOutput.Draw(t, "before")+"\x18\x1b[?47l")
		before, kept := watch(t, terminal).Extent, allLines(terminal)
		write(terminal, anyOutput.Draw(t, "after")+"\x18\x1b[?47l")
		if rapid.Bool().Draw(t, "resize") {
			terminal.Resize(drawSize(t))
		}
		if count := before.TopLine - before.FirstLine; watch(t, terminal).Extent.Generation == before.Generation {
			checkSameLines(t, allLines(terminal)[:count], kept[:count])
		}
	})
}

func TestReflowThereAndBackChangesNothing(t *testing.T) {
	words := rapid.SampledFrom([]string{"a", "word", " ", "日本", "👩\u200d💻", "e\u0301", "\x1b[31m", "\x1b[m", "\x1b]8;;a:b\a", "\r\n"})
	rig.Check(t, func(t *rapid.T) {
		output := strings.Repeat("\n", 30) + strings.Join(rapid.SliceOfN(words, 0, 80).Draw(t, "words"), "")
		terminal := played(12, 4, output)
		for range 3 {
			terminal.Resize(drawSize(t))
		}
		terminal.Resize(12, 4)
		write(terminal, "end")
		checkSameLines(t, allLines(terminal), allLines(played(12, 4, output+"end")))
	})
}

func checkSaved(t failer, terminal *vt.Terminal) {
	t.Helper()
	saved, err := terminal.Save()
	if err != nil {
		t.Fatalf("save: %v", err)
	}
	loaded, err := vt.Load(saved)
	if err != nil {
		t.Fatalf("load: %v", err)
	}
	checkSameState(t, watch(t, loaded), watch(t, terminal))
	checkSameLines(t, allLines(loaded), allLines(terminal))
}

func TestSavedTerminalLooksTheSame(t *testing.T) {
	rig.Check(t, func(t *rapid.T) { checkSaved(t, played(12, 4, anyOutput.Draw(t, "output"))) })
}

func FuzzWrite(f *testing.F) {
	f.Add([]byte(strings.Join(fragments, "")), uint8(9), uint8(3))
	for seed := range uint64(20) {
		c := composer{rand.New(rand.NewPCG(seed, 0)), 12, 5, true}
		f.Add([]byte(c.piece()+c.compound()+c.pick(fragments...)+c.text()+c.piece()), uint8(seed), uint8(seed))
	}
	f.Fuzz(func(t *testing.T, output []byte, width, height uint8) {
		columns, rows := int(width%16), int(height%6)
		checkSplit(t, columns, rows, output, 1)
		terminal := played(columns, rows, string(output))
		v := watch(t, terminal)
		terminal.Resize(int(width/16), int(height/32))
		write(terminal, string(output))
		checkViewer(t, v, terminal)
		checkSaved(t, terminal)
		terminal.Search("a")
	})
}

func FuzzLoad(f *testing.F) {
	saved, err := played(8, 2, "one\r\n\x1b[31m日本語 e\u0301 \x1b]8;;a:b\alink").Save()
	rig.Must(f, err)
	f.Add(saved)
	f.Fuzz(func(t *testing.T, data []byte) {
		terminal, err := vt.Load(data)
		if err != nil {
			return
		}
		v := watch(t, terminal)
		terminal.Search("a")
		terminal.Resize(5, 3)
		checkViewer(t, v, terminal)
	})
}
