package host

import (
	"context"
	"strings"
	"time"
	"unicode"

	"connectrpc.com/connect"

	pb "github.com/kango/kango/proto/kango/v1"
)

// submitPatience is how long a caller waits for a program that does not read.
const submitPatience = 30 * time.Second

// submission is one message. It goes on if its caller leaves, since half of one cannot be taken back.
type submission struct {
	done chan struct{}
	err  error
}

func errNotRunning() error {
	return refuse(connect.CodeFailedPrecondition, "the program is not running")
}

func (t *terminal) submit(ctx context.Context, request *pb.SubmitRequest) error {
	s := t.submissionFor(request)
	if s == nil {
		return errNotRunning()
	}
	select {
	case <-s.done:
		return s.err
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(submitPatience + request.GetEnterAfter().AsDuration()):
		return refuse(connect.CodeDeadlineExceeded, "the program is not reading its input; the message will be typed when it does")
	}
}

// submissionFor returns the earlier one with the same id, or starts one if the program runs.
func (t *terminal) submissionFor(request *pb.SubmitRequest) *submission {
	t.mu.Lock()
	defer t.mu.Unlock()
	id := request.GetMessageId()
	if earlier := t.messages[id]; earlier != nil || t.phase != phaseRunning {
		return earlier
	}
	s := &submission{done: make(chan struct{})}
	if id != "" {
		t.messages[id] = s
	}
	t.workers.Go(func() {
		defer close(s.done)
		t.submitTurn <- struct{}{}
		defer func() { <-t.submitTurn }()
		var written <-chan struct{}
		if written, s.err = t.typeText(request); s.err != nil {
			return
		}
		t.reporter.printed()
		if written != nil {
			<-written
		}
		select {
		case <-time.After(request.GetEnterAfter().AsDuration()):
		case <-t.running.Done():
		}
		s.err = t.pressEnter()
		t.reporter.printed()
	})
	return s
}

// typeText starts holding viewers' input. It returns a channel to wait on if the text did not fit at once.
func (t *terminal) typeText(request *pb.SubmitRequest) (written <-chan struct{}, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.phase != phaseRunning {
		err = errNotRunning()
	} else if t.blocked {
		err = refuse(connect.CodeFailedPrecondition, "the program is waiting for an answer; give that first")
	}
	if err != nil {
		delete(t.messages, request.GetMessageId()) // Nothing was typed, so the id can be tried again.
		return nil, err
	}
	var text []byte
	if t.emulator.BracketedPaste() {
		text = t.emulator.Encode(&pb.Input{Kind: &pb.Input_Paste{Paste: request.GetText()}})
	} else {
		text = []byte(strings.Map(dropControl, request.GetText()))
	}
	t.input.submitting = true
	t.sendLocked(t.tty.KeepWhole(text))
	return t.input.written, nil
}

func dropControl(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return -1
	}
	return r
}

// pressEnter ends a submission, and lets through what viewers typed meanwhile.
func (t *terminal) pressEnter() (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.phase != phaseRunning:
		err = refuse(connect.CodeAborted, "the program ended while the message was typed")
	case t.blocked: // Enter would approve whatever it asks.
		err = refuse(connect.CodeAborted, "the program asked a question while the message was typed, so Enter was not pressed")
	default:
		t.sendLocked(t.emulator.Encode(&pb.Input{Kind: &pb.Input_Key{Key: &pb.KeyPress{Key: pb.Key_KEY_ENTER}}}))
	}
	t.sendLocked(t.input.held)
	t.input.submitting, t.input.held = false, nil
	return err
}
