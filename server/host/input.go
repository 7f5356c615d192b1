package host

import (
	"connectrpc.com/connect"

	pb "github.com/kango/kango/proto/kango/v1"
)

const (
	// maxUnread is how much may wait for a program that does not read before viewers are refused.
	maxUnread = 16 << 20
	// maxUnreadReplies is how much may wait before the program's queries go unanswered.
	maxUnreadReplies = 1 << 20
)

// inputQueue is what the program's terminal has had no room for, so that nobody waits for the program.
type inputQueue struct {
	pending []byte
	// written is closed once pending has been written. It is nil while nothing waits.
	written chan struct{}

	submitting bool
	// held is what viewers typed during the Submit.
	held []byte
}

func (t *terminal) sendLocked(data []byte) {
	if t.phase != phaseRunning || len(data) == 0 {
		return
	}
	if t.input.written == nil {
		if data = data[t.tty.TryWrite(data):]; len(data) == 0 {
			return
		}
		t.input.written = make(chan struct{})
		t.workers.Go(t.writePending)
	}
	t.input.pending = append(t.input.pending, data...)
}

func (t *terminal) writePending() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.input.pending) > 0 {
		batch := t.input.pending
		t.mu.Unlock()
		err := t.tty.Write(t.running, batch)
		if t.running.Err() == nil {
			warn("write to a terminal", t.id, err)
		}
		t.mu.Lock()
		t.input.pending = t.input.pending[len(batch):]
	}
	close(t.input.written)
	t.input.pending, t.input.written = nil, nil
}

// replyLocked answers the program's queries, even during a Submit, as it may be waiting for that.
func (t *terminal) replyLocked(replies []byte) {
	if len(t.input.pending) < maxUnreadReplies {
		t.sendLocked(replies)
	}
}

// typeLocked passes on a viewer's input, and reports whether the program wanted it.
func (t *terminal) typeLocked(input *pb.Input) (bool, error) {
	if len(t.input.pending)+len(t.input.held) > maxUnread {
		return false, refuse(connect.CodeResourceExhausted, "the program has left 16 MiB of input unread; wait for it, or stop it")
	}
	data := t.emulator.Encode(input)
	if t.input.submitting {
		t.input.held = append(t.input.held, data...)
	} else {
		t.sendLocked(data)
	}
	return len(data) > 0, nil
}
