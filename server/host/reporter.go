package host

import (
	"errors"
	"strings"
	"sync"
	"time"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/host/journal"
	"github.com/kango/kango/server/host/vt"
)

const lastOutputLines = 12

var errExited = errors.New("the program has ended")

// reporter puts the events of one terminal in the journal, and none after its exit.
type reporter struct {
	id      string
	journal *journal.Journal
	// quietAfter is 0 if silences are not reported.
	quietAfter time.Duration
	// silence fires when the program may have been silent for long enough. It is not
	// moved at each piece of output, which would cost more than the rest of that work.
	silence *time.Timer

	mu        sync.Mutex // guards the fields below; taken before the journal's lock
	printedAt time.Time
	quiet     bool
	exited    bool
}

func newReporter(id string, journal *journal.Journal, quietAfter time.Duration) *reporter {
	r := &reporter{id: id, journal: journal, quietAfter: quietAfter, silence: time.NewTimer(quietAfter), printedAt: time.Now()}
	if quietAfter <= 0 {
		r.silence.Stop()
	}
	return r
}

// reportLocked fails only for a hook, or after the exit.
func (r *reporter) reportLocked(event *pb.HostEvent) error {
	if r.exited {
		return errExited
	}
	event.TerminalId, r.exited = r.id, event.GetExit() != nil
	return r.journal.Append(event)
}

func (r *reporter) report(event *pb.HostEvent) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.reportLocked(event)
}

func (r *reporter) hook(event *pb.HookEvent) error {
	return r.report(&pb.HostEvent{Kind: &pb.HostEvent_Hook{Hook: event}})
}

func (r *reporter) status(status vt.Status) {
	_ = r.report(&pb.HostEvent{Kind: &pb.HostEvent_Status{
		Status: &pb.StatusEvent{State: status.State, Kind: status.Kind, Message: status.Message},
	}})
}

func (r *reporter) exit(code int32, cause pb.ExitCause, screen string) {
	r.silence.Stop()
	var lines []string
	for line := range strings.Lines(screen) {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	last := strings.Join(lines[max(len(lines)-lastOutputLines, 0):], "")
	_ = r.report(&pb.HostEvent{Kind: &pb.HostEvent_Exit{Exit: &pb.ExitEvent{Code: code, Cause: cause, LastOutput: last}}})
}

func (r *reporter) hasExited() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.exited
}

// printed ends a silence.
func (r *reporter) printed() {
	if r.quietAfter <= 0 {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.printedAt = time.Now()
	if r.quiet {
		r.setQuietLocked(false)
		r.silence.Reset(r.quietAfter)
	}
}

// checkSilence is for when the silence timer has fired.
func (r *reporter) checkSilence() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if left := r.quietAfter - time.Since(r.printedAt); left > 0 {
		r.silence.Reset(left)
	} else {
		r.setQuietLocked(true)
	}
}

func (r *reporter) setQuietLocked(quiet bool) {
	r.quiet = quiet
	_ = r.reportLocked(&pb.HostEvent{Kind: &pb.HostEvent_Output{Output: &pb.OutputEvent{Quiet: quiet}}})
}
