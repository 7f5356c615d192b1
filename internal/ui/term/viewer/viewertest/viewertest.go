// Package viewertest is a terminal in memory, for tests of what shows one.
package viewertest

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/screen"
	"github.com/kango/kango/internal/ui/term/viewer"
	pb "github.com/kango/kango/proto/kango/v1"
)

// pageLines is small, so that a long fetch takes several requests.
const pageLines = 50

// Terminal is a viewer.Source that records what it is sent. Its fields belong to the UI thread.
type Terminal struct {
	// Mirror is the screen. Call Changed after altering it.
	Mirror screen.Mirror
	Inputs []*pb.Input
	Claims int
	// Room is the size that the viewer last told.
	Room *pb.Size
	// Changed tells the viewer of a change.
	Changed func(screen.Change)

	mu    sync.Mutex // guards lines
	lines []string
}

// New returns a terminal that has printed some lines, in packed form. The last ones fill its screen.
func New(columns, rows int, lines ...string) *Terminal {
	t := &Terminal{Changed: func(screen.Change) {}}
	t.Mirror = screen.Mirror{Columns: columns, Rows: make([]screen.Line, rows), Palette: screen.DefaultPalette()}
	t.Print(lines...)
	return t
}

// Print adds lines, and leaves the cursor at the start of the last.
func (t *Terminal) Print(lines ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lines = append(t.lines, lines...)
	top := max(len(t.lines)-len(t.Mirror.Rows), 0)
	for row := range t.Mirror.Rows {
		var packed string
		if top+row < len(t.lines) {
			packed = t.lines[top+row]
		}
		t.Mirror.Rows[row] = screen.Unpack([]byte(packed), t.Mirror.Columns)
	}
	t.Mirror.Extent = &pb.ScreenExtent{TopLine: int64(top), Generation: t.Mirror.Extent.GetGeneration()}
	t.Mirror.Cursor = &pb.ScreenCursor{Row: uint32(max(len(t.lines)-top-1, 0))}
	t.Changed(screen.Change{})
}

// Open is a viewer.Opener.
func (t *Terminal) Open(_ context.Context, options client.TerminalOptions) viewer.Source {
	t.Room, t.Changed = options.Size, options.OnChange
	t.Changed(screen.Change{})
	return t
}

// Read implements viewer.Source.
func (t *Terminal) Read(read func(*screen.Mirror)) { read(&t.Mirror) }

// Ended implements viewer.Source.
func (t *Terminal) Ended() bool { return false }

// Lost implements viewer.Source.
func (t *Terminal) Lost() error { return nil }

// Send implements viewer.Source.
func (t *Terminal) Send(input *pb.Input) { t.Inputs = append(t.Inputs, input) }

// Resize implements viewer.Source.
func (t *Terminal) Resize(columns, rows int) { t.Room = client.NewSize(columns, rows) }

// ClaimSize implements viewer.Source.
func (t *Terminal) ClaimSize() { t.Claims++ }

func (t *Terminal) printed() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clip(t.lines)
}

// Lines implements viewer.Source.
func (t *Terminal) Lines(_ context.Context, first int64, count int) (*pb.GetLinesResponse, error) {
	lines := t.printed()[first:]
	page := &pb.GetLinesResponse{First: first}
	for _, line := range lines[:min(count, pageLines, len(lines))] {
		page.Lines = append(page.Lines, &pb.Line{Cells: []byte(line)})
	}
	return page, nil
}

// Search implements viewer.Source, for lines of plain ASCII.
func (t *Terminal) Search(_ context.Context, text string) (matches []*pb.Match, _ error) {
	for number, line := range t.printed() {
		if at := strings.Index(line, text); at >= 0 {
			matches = append(matches, &pb.Match{StartLine: int64(number), StartColumn: uint32(at), EndLine: int64(number), EndColumn: uint32(at + len(text))})
		}
	}
	return matches, nil
}
