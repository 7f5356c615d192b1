package vt_test

import (
	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/host/vt"
)

// failer is what testing.T and rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, values ...any)
}

// viewer follows a terminal as a client does, through the wire format.
type viewer struct {
	screen.Mirror
	view *vt.View
}

func watch(t failer, terminal *vt.Terminal) *viewer {
	t.Helper()
	v := &viewer{view: terminal.NewView()}
	v.catchUp(t)
	return v
}

// catchUp applies the next update, and returns it. It is nil if nothing changed.
func (v *viewer) catchUp(t failer) *pb.ScreenUpdate {
	t.Helper()
	sent := v.view.Update()
	if sent == nil {
		return nil
	}
	received := &pb.ScreenUpdate{}
	wire, err := proto.Marshal(sent)
	if err == nil {
		err = proto.Unmarshal(wire, received)
	}
	if err == nil {
		_, err = v.Apply(received)
	}
	if err != nil {
		t.Fatalf("send update: %v", err)
	}
	return received
}

func write(terminal *vt.Terminal, output string) { _, _ = terminal.Write([]byte(output)) }

func played(columns, rows int, output string) *vt.Terminal {
	terminal := vt.New(columns, rows)
	write(terminal, output)
	return terminal
}

// allLines returns the scrollback and the screen.
func allLines(terminal *vt.Terminal) []screen.Line {
	columns, _ := terminal.Size()
	first, _ := terminal.Lines(0, 0)
	_, packed := terminal.Lines(first, vt.ScrollbackLines+screen.MaxRows)
	lines := make([]screen.Line, len(packed))
	for i, line := range packed {
		lines[i] = screen.Unpack(line.Cells, columns)
	}
	return lines
}
