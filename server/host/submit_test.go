package host_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/kango/kango/proto/kango/v1"
)

func (f *fixture) submit(terminal, id, text string, enterAfter time.Duration) error {
	return f.submitWithin(f.Context(), terminal, id, text, enterAfter)
}

func (f *fixture) submitWithin(ctx context.Context, terminal, id, text string, enterAfter time.Duration) error {
	_, err := f.Control.Submit(ctx, &pb.SubmitRequest{TerminalId: terminal, MessageId: id, Text: text, EnterAfter: durationpb.New(enterAfter)})
	return err
}

func (f *fixture) submitInBackground(terminal, id, text string) <-chan error {
	result := make(chan error, 1)
	go func() { result <- f.submit(terminal, id, text, 0) }()
	return result
}

// clogging is more than the kernel holds, so a Submit of it stays under way until the program reads.
var clogging = strings.Repeat("0123456789", 30_000)

// clog starts a program that reads one byte, then prints what is written to "cue", and only then reads on.
func (f *fixture) clog(id string) {
	f.spawn(id, "stty raw -echo; mkfifo cue; echo ready; dd bs=1 count=1 of=typed 2>/dev/null; cat cue; read go < cue; exec cat >> typed")
	f.awaitText(id, "ready")
}

// unclog prints something, waits until it has been emulated, and lets the program read.
func (f *fixture) unclog(id, prints string) {
	f.write("cue", prints+"cued")
	f.awaitText(id, "cued")
	f.write("cue", "\n")
}

func TestSubmitTypesOnceWithoutControlCharacters(t *testing.T) {
	f := newFixture(t)
	f.record("a", "")
	for range 2 {
		f.check(f.submit("a", "1", "a\tb\r\nc\x03\x1b[A\u009b日本", 0))
	}
	f.check(f.submit("a", "2", "end", 0))
	f.expectFile("typed", "a\tb\nc[A日本\rend\r")
	f.terminate("a")
	f.refused(f.submit("a", "3", "late", 0), connect.CodeFailedPrecondition, "not running")
}

func TestSubmitPastesIfAsked(t *testing.T) {
	f := newFixture(t)
	f.record("a", `\033[?2004h`)
	f.check(f.submit("a", "1", "one\ntwo\x1b[201~three", 10*time.Millisecond))
	f.expectFile("typed", "\x1b[200~one\ntwothree\x1b[201~\r")
}

func TestLongTextPassesTheKernelsLineEditor(t *testing.T) {
	f := newFixture(t)
	f.spawn("a", "exec cat > typed")
	text := strings.Repeat("x", 1000) + "\n" + strings.Repeat("long 日本語 é", 2000) + "end"
	f.check(f.submit("a", "1", text, 0))
	f.expectFile("typed", text+"\n")
}

func TestSubmitIsRefusedWhileBlocked(t *testing.T) {
	f := newFixture(t)
	f.spawn("a", `stty raw -echo; mkfifo cue; printf '\033]7501;state=blocked\007ready'; cat cue; exec cat > typed`)
	f.awaitText("a", "ready")
	f.refused(f.submit("a", "1", "hello", 0), connect.CodeFailedPrecondition, "waiting for an answer")
	f.write("cue", "\x1b]7501;state=idle\aanswered")
	f.awaitText("a", "answered")
	f.check(f.submit("a", "1", "hello", 0))
	f.expectFile("typed", "hello\r")
}

func TestSubmitDoesNotAnswerAQuestionThatAppears(t *testing.T) {
	f := newFixture(t)
	f.clog("a")
	result := f.submitInBackground("a", "1", clogging)
	f.awaitFile("typed", "0")
	f.unclog("a", "\x1b]7501;state=blocked\a")
	f.refused(<-result, connect.CodeAborted, "Enter was not pressed")
	f.refused(f.submit("a", "1", clogging, 0), connect.CodeAborted, "Enter was not pressed")
	f.view("a", nil).typeText("end")
	f.expectFile("typed", clogging+"end")
}

func TestSubmitStaysWholeAmongViewersAndOutlastsItsCaller(t *testing.T) {
	f := newFixture(t)
	f.clog("a")
	ctx, leave := context.WithCancel(t.Context())
	left := make(chan error)
	go func() { left <- f.submitWithin(ctx, "a", "1", clogging, 0) }()
	f.awaitFile("typed", "0")
	leave()
	f.refused(<-left, connect.CodeCanceled, "")

	v := f.view("a", &pb.Size{Columns: 80, Rows: 24})
	v.typeText("viewer")
	v.awaitSize(80, 24) // so the host has the input
	f.unclog("a", "")
	f.check(f.submit("a", "1", clogging, 0))
	f.expectFile("typed", clogging+"\rviewer")
}

func TestAProgramThatNeverReadsBlocksNothing(t *testing.T) {
	f := newFixture(t)
	f.clog("a")
	result := f.submitInBackground("a", "1", clogging)
	f.awaitFile("typed", "0")
	f.write("cue", strings.Repeat("\x1b[6n", 200_000)+"still printing")
	f.awaitText("a", "still printing")
	f.terminate("a")
	f.refused(<-result, connect.CodeAborted, "ended")
}
