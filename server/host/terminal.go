package host

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/host/family"
	"github.com/kango/kango/server/host/transcript"
	"github.com/kango/kango/server/host/tty"
	"github.com/kango/kango/server/host/vt"
)

const (
	defaultColumns, defaultRows = 120, 40
	// flushAfter is how much of a transcript dies with a host that is killed.
	flushAfter = 2 * time.Second
	signalBase = 128
)

// terminal is a program with its screen. The goroutine of run owns it and its other goroutines.
type terminal struct {
	id, token  string
	pid        int32
	store      store
	tty        *tty.TTY
	reporter   *reporter
	transcript *transcript.Writer
	flush      *time.Timer

	// running ends with the program. The workers use the tty, and stop soon after.
	running context.Context
	workers sync.WaitGroup
	// submitTurn is held for the whole of a Submit.
	submitTurn chan struct{}

	// endWanted is signalled to end the processes. swept is closed once that is over,
	// with sweepErr set, and done once the terminal is on disk too.
	endWanted   chan struct{}
	swept, done chan struct{}
	sweepErr    error

	mu       sync.Mutex // guards the fields below; never held while waiting for the program, a viewer or the disk
	emulator *vt.Terminal
	phase    phase
	cause    pb.ExitCause
	blocked  bool // by the program's latest status report
	flushDue bool
	input    inputQueue
	messages map[string]*submission
	viewers  []*viewer
	// typists are the viewers with a size that have typed. The last owns the size.
	typists []*viewer
}

type phase int

const (
	phaseRunning  phase = iota
	phaseDraining       // the program is gone: only workers may use the tty, and none may start
	phaseEnded          // the screen is final
)

func (h *host) start(request *pb.SpawnRequest, cmd *exec.Cmd) (*terminal, error) {
	device, err := tty.Start(cmd, defaultColumns, defaultRows)
	if err != nil {
		return nil, err
	}
	id := request.GetTerminalId()
	running, stop := context.WithCancel(context.Background())
	t := &terminal{
		id: id, token: request.GetToken(), pid: int32(cmd.Process.Pid), store: h.store, tty: device,
		reporter:   newReporter(id, h.journal, request.GetQuietAfter().AsDuration()),
		transcript: transcript.NewWriter(h.store.folder(id)),
		flush:      time.NewTimer(flushAfter),
		flushDue:   true,
		running:    running,
		submitTurn: make(chan struct{}, 1),
		endWanted:  make(chan struct{}, 1), swept: make(chan struct{}), done: make(chan struct{}),
		emulator: vt.New(defaultColumns, defaultRows),
		messages: map[string]*submission{},
	}
	warn("record a process", id, h.store.begin(id, family.Identify(t.pid)))
	t.workers.Go(func() { device.Pump(running, t.consume) })
	t.workers.Go(t.keepTime)
	go func() {
		defer close(t.done)
		if stored := t.run(cmd, stop); stored {
			h.remove(id)
		}
	}()
	return t, nil
}

// run lasts as long as any process of the terminal. It reports whether the disk now has the terminal.
func (t *terminal) run(cmd *exec.Cmd, stopWorkers context.CancelFunc) bool {
	go func() {
		defer close(t.swept)
		<-t.endWanted
		t.sweepErr = family.End(t.pid)
	}()
	defer func() { <-t.swept }()

	_ = cmd.Wait() // The state has the outcome.
	t.mu.Lock()
	t.phase = phaseDraining
	t.mu.Unlock()
	stopWorkers()
	t.workers.Wait()
	t.tty.Close()
	wake(t.endWanted) // What the program left behind would go on writing to its worktree.

	t.mu.Lock()
	t.phase, t.input = phaseEnded, inputQueue{}
	for _, v := range t.viewers {
		wake(v.wakeUp)
	}
	cause, text := t.cause, t.emulator.Text()
	saved, err := t.emulator.Save()
	t.mu.Unlock()

	warn("write a transcript", t.id, t.transcript.Flush())
	if err == nil {
		err = t.store.saveScreen(t.id, saved)
	}
	t.reporter.exit(exitCode(cmd.ProcessState), cause, text)
	err = errors.Join(err, t.store.end(t.id))
	warn("store a terminal, so it stays in memory", t.id, err)
	return err == nil
}

func exitCode(state *os.ProcessState) int32 {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return signalBase + int32(status.Signal())
	}
	return int32(state.ExitCode())
}

// end returns once the processes are gone and the exit is reported. The first cause counts.
func (t *terminal) end(ctx context.Context, cause pb.ExitCause) error {
	t.mu.Lock()
	if t.phase == phaseRunning && t.cause == pb.ExitCause_EXIT_CAUSE_UNSPECIFIED {
		t.cause = cause
	}
	t.mu.Unlock()
	wake(t.endWanted)
	if err := await(ctx, t.swept); err != nil {
		return err
	}
	if t.sweepErr != nil {
		return t.sweepErr
	}
	return await(ctx, t.done)
}

// consume takes a piece of the program's output.
func (t *terminal) consume(output []byte) {
	t.transcript.Append(output)
	t.mu.Lock()
	t.emulateLocked(output)
	t.replyLocked(t.emulator.TakeReplies())
	statuses := t.emulator.TakeStatuses()
	if len(statuses) > 0 {
		t.blocked = statuses[len(statuses)-1].State == "blocked"
	}
	t.scheduleFlushLocked()
	t.mu.Unlock()

	t.reporter.printed()
	for _, status := range statuses {
		t.reporter.status(status)
	}
}

func (t *terminal) scheduleFlushLocked() {
	if !t.flushDue {
		t.flushDue = true
		t.flush.Reset(flushAfter)
	}
}

// keepTime does what is due some time after output. An idle terminal has no timer set.
func (t *terminal) keepTime() {
	stored := size{defaultColumns, defaultRows}
	for failing := false; ; {
		select {
		case <-t.running.Done():
			return
		case <-t.reporter.silence.C:
			t.reporter.checkSilence()
		case <-t.flush.C:
			t.mu.Lock()
			t.flushDue = false
			current := t.sizeLocked()
			t.mu.Unlock()
			err := t.transcript.Flush()
			if current != stored {
				stored, err = current, errors.Join(err, t.store.saveSize(t.id, current))
			}
			if !failing {
				warn("write a transcript", t.id, err)
			}
			failing = err != nil
		}
	}
}
