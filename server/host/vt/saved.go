package vt

import (
	"fmt"
	"maps"

	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
)

// Save returns what viewers can see of the terminal, for [Load]. It is not compressed.
func (t *Terminal) Save() ([]byte, error) {
	saved := &pb.SavedTerminal{Screen: t.NewView().Update()}
	for number := t.firstLine(); number < t.history.end(); number++ {
		saved.Scrollback = append(saved.Scrollback, t.history.line(number))
	}
	return proto.Marshal(saved)
}

// Load returns a terminal with the screen, scrollback and line numbers of a saved one.
// Its program has ended, so no mode of input is on.
func Load(data []byte) (*Terminal, error) {
	saved := &pb.SavedTerminal{}
	if err := proto.Unmarshal(data, saved); err != nil {
		return nil, fmt.Errorf("read saved terminal: %w", err)
	}
	last := saved.Screen
	if err := screen.Validate(last); err != nil {
		return nil, fmt.Errorf("read saved terminal: %w", err)
	}
	t := New(int(last.Columns), int(last.Rows))
	t.useAlternate(last.Modes.GetAlternateScreen())
	for _, line := range last.Lines {
		t.rows[line.Row].load(line.Cells)
	}
	first := last.Extent.GetFirstLine()
	t.history, t.generation = history{first: first, base: first}, last.Extent.GetGeneration()
	for _, packed := range saved.Scrollback {
		t.history.pushPacked(packed)
	}
	t.x, t.y, t.cursorShape = int(last.Cursor.GetColumn()), int(last.Cursor.GetRow()), last.Cursor.GetShape()
	t.modes.set(cursorVisible, !last.Cursor.GetHidden())
	t.modes.set(cursorBlinks, last.Cursor.GetBlinks())
	t.title = last.GetTitle()
	maps.Copy(t.colors, last.Colors.GetChanged())
	return t, nil
}
