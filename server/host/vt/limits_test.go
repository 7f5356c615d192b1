package vt_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/screen"
	"github.com/kango/kango/server/host/vt"
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func repeating(piece string) func(int) string {
	batch := strings.Repeat(piece, 1+4096/len(piece))
	return func(int) string { return batch }
}

func longLink(i int) string {
	return fmt.Sprintf("\x1b]8;;x:%d%s\a", i, strings.Repeat("a", screen.MaxLinkBytes-20))
}

// endless are outputs that would exhaust a careless terminal.
var endless = []struct {
	name, start string
	piece       func(i int) string
	// After this many kilobytes of output, the heap has grown by at most so many.
	output, heap int
}{
	{"OSC", "\x1b]0;", repeating("x"), 4096, 2048},
	{"DCS", "\x1bP+q", repeating("41;"), 4096, 2048},
	{"APC", "\x1b_", repeating("x"), 512, 256},
	{"digits", "\x1b[", repeating("9"), 512, 256},
	{"parameters", "\x1b[", repeating("1;2:"), 512, 256},
	{"intermediates", "\x1b", repeating("("), 512, 256},
	{"invalid UTF-8", "", repeating("\xff\xe2\x94"), 64, 256},
	{"marks", "a", repeating("\u0301"), 256, 128},
	{"clusters in place", "", repeating("\re\u0301\u0302"), 256, 128},
	{"colours in place", "", func(i int) string { return fmt.Sprintf("\r\x1b[38;2;%d;%d;0mx", i%256, i/256%256) }, 512, 256},
	{"links in place", "", func(i int) string { return longLink(i) + "\rx" }, 1024, 256},
	{"a long link on every line", longLink(0), repeating("x\r\n"), 32, 20480},
	{"a link that keeps resuming", longLink(0) + strings.Repeat("x", 119) + longLink(1) + "\r", repeating("x\x1b[C"), 64, 256},
	{"queries", "", repeating("\x1b[c\x1b]4;1;?\a"), 256, 256},
	{"stacks", "", repeating("\x1b[>1u\x1b[22t"), 512, 256},
	{"reports", "", repeating("\x1b]9;x\a\x1b]7501;state=idle\a"), 512, 256},
	{"huge counts", "", repeating("x\x1b[99999999999b\x1b[99999S\x1b[99999T\x1b[99999L\x1b[99999M\x1b[99999@\x1b[99999P\x1b[99999X\x1b[99999I\x1b[99999Z"), 64, 1024},
}

func TestEndlessOutputTakesBoundedMemory(t *testing.T) {
	for _, c := range endless {
		before, terminal := liveHeap(), played(120, 40, c.start)
		for i, written := 0, 0; written < c.output<<10; i++ {
			piece := c.piece(i)
			write(terminal, piece)
			written += len(piece)
		}
		if grown := liveHeap() - before; grown > c.heap<<10 {
			t.Errorf("%s: the heap grew by %d bytes", c.name, grown)
		}
		if size := proto.Size(terminal.NewView().Update()); size > 1<<20 {
			t.Errorf("%s: an update takes %d bytes", c.name, size)
		}
		write(terminal, "\x18\x1b[H\x1b[2Jstill works")
		rig.Equal(t, "the screen after "+c.name, terminal.Text(), "still works")
	}
}

// BenchmarkEndless shows what the most expensive outputs cost for each byte.
func BenchmarkEndless(b *testing.B) {
	for _, c := range endless {
		b.Run(c.name, func(b *testing.B) {
			terminal, written := played(120, 40, c.start), 0
			for i := 0; b.Loop(); i++ {
				piece := c.piece(i)
				write(terminal, piece)
				written += len(piece)
			}
			b.SetBytes(int64(written / b.N))
		})
	}
}

func TestOverlongStringIsIgnored(t *testing.T) {
	terminal := played(10, 2, "\x1b]0;kept\a\x1b]0;"+strings.Repeat("x", 1<<20)+"\aok")
	rig.Equal(t, "title and text", terminal.Title()+" "+terminal.Text(), "kept ok")
}

func TestRowSurvivesDroppingWhatIsDead(t *testing.T) {
	const kept = "\x1b[31m\x1b]8;;kept:1\ae\u0301日\x1b[m\x1b]8;;\a"
	terminal := played(6, 1, kept)
	last := ""
	for i := range 2000 {
		last = fmt.Sprintf("\x1b[4G\x1b[38;5;%dm\x1b]8;;other:%d\ao\u0308", i%256, i)
		write(terminal, last)
	}
	checkSameLines(t, allLines(terminal), allLines(played(6, 1, kept+last)))
}

func TestSizeIsLimited(t *testing.T) {
	terminal := vt.New(-1, 0)
	rig.Equal(t, "least size", fmt.Sprint(terminal.Size()), "2 1")
	terminal.Resize(1<<30, 1<<30)
	rig.Equal(t, "greatest size", fmt.Sprint(terminal.Size()), "1000 500")
	for i := range 3 * screen.MaxColumns {
		write(terminal, fmt.Sprintf("\x1b[%dG\x1b[38;2;%d;%d;0mx", i%screen.MaxColumns+1, i%256, i/256))
	}
	for x, cell := range allLines(terminal)[0].Cells {
		i := 2*screen.MaxColumns + x
		rig.Equal(t, "colour", cell.Style.Foreground, screen.RGB(uint8(i), uint8(i/256), 0))
	}
}
