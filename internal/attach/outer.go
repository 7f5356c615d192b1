package attach

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	uv "github.com/charmbracelet/ultraviolet"
	"golang.org/x/term"
)

const (
	enterSequence = "\x1b[22;0t" + // save the title
		"\x1b[?1049h" + // alternate screen
		"\x1b[?7l" + // no wrapping
		"\x1b[?2004h\x1b[?1004h\x1b[?1006h" + // report pastes and focus, and the mouse in SGR form
		"\x1b[>4;2m\x1b[>1u" // report keys such as Shift+Enter, in xterm's way or kitty's
	leaveSequence = "\x1b[<u\x1b[>4m" +
		mouseOff + "\x1b[?1006l\x1b[?1004l\x1b[?2004l" +
		"\x1b[?7h\x1b[0 q\x1b[?25h" + plainPen +
		"\x1b[?1049l" +
		"\x1b[23;0t"

	// The size of a terminal that does not know its own, such as a serial line.
	fallbackColumns, fallbackRows = 80, 24
)

// outerTerminal is the user's terminal while it is in raw mode.
type outerTerminal struct {
	in, out *os.File

	mu    sync.Mutex  // guards writing to out, and saved
	saved *term.State // nil once restored
}

func takeOver(in, out *os.File) (*outerTerminal, error) {
	if !term.IsTerminal(int(in.Fd())) || !term.IsTerminal(int(out.Fd())) {
		return nil, errors.New("attaching needs a terminal as its input and output; in a script, use `kango task screen` and `kango task send`")
	}
	saved, err := term.MakeRaw(int(in.Fd()))
	if err != nil {
		return nil, fmt.Errorf("set up your terminal: %w", err)
	}
	outer := &outerTerminal{in: in, out: out, saved: saved}
	outer.write([]byte(enterSequence))
	return outer, nil
}

// restore gives the terminal back. Every goroutine of a session defers it, so a panic does too.
func (o *outerTerminal) restore() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.saved != nil {
		_, _ = o.out.WriteString(leaveSequence)
		_ = term.Restore(int(o.in.Fd()), o.saved)
		o.saved = nil
	}
}

// write fails only after a hang-up, which also ends the events.
func (o *outerTerminal) write(frame []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.saved != nil {
		_, _ = o.out.Write(frame)
	}
}

func (o *outerTerminal) size() (columns, rows int) {
	columns, rows, err := term.GetSize(int(o.out.Fd()))
	if err != nil || columns == 0 || rows == 0 {
		return fallbackColumns, fallbackRows
	}
	return columns, rows
}

// readEvents decodes what the user does. The channel is closed when the input ends.
func (o *outerTerminal) readEvents() (_ <-chan uv.Event, stop func(), _ error) {
	reader, err := uv.NewCancelReader(o.in)
	if err != nil {
		return nil, nil, fmt.Errorf("read your terminal: %w", err)
	}
	events := make(chan uv.Event)
	go func() {
		defer close(events)
		defer o.restore()
		_ = uv.NewTerminalReader(reader, os.Getenv("TERM")).StreamEvents(context.Background(), events)
	}()
	return events, func() {
		reader.Cancel()
		for range events {
			continue
		}
		_ = reader.Close()
	}, nil
}
