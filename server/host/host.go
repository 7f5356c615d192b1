// Package host is the process that owns terminals, so that agents outlive the server.
// It emulates each terminal once, streams screens to viewers, and keeps the events
// of programs until the server acknowledges them. docs/terminals.md describes it.
package host

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"

	"connectrpc.com/connect"
	"github.com/gofrs/flock"

	"github.com/kango/kango/internal/daemon"
	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/logbook"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/host/journal"
)

// ErrLocked means that another host uses the data folder.
var ErrLocked = fmt.Errorf("a Kango host is %w in this data folder", daemon.ErrLocked)

// host implements HostService and TerminalService.
type host struct {
	store   store
	journal *journal.Journal
	build   string
	// stop begins the shutdown. stopped is closed once the programs and the socket are gone.
	stop    context.CancelFunc
	stopped chan struct{}

	mu sync.Mutex // guards the fields below; taken before any lock of a terminal
	// terminals has those that run, and those that have ended but are not on disk.
	terminals map[string]*terminal
	stopping  bool
}

// Run serves a data folder's terminals until Shutdown is called or the context ends.
// Either way it interrupts every program, and returns once they are gone.
func Run(ctx context.Context, dir home.Dir) error {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return fmt.Errorf("make data folder: %w", err)
	}
	lock := flock.New(dir.HostLock())
	if locked, err := lock.TryLock(); err != nil {
		return fmt.Errorf("lock data folder: %w", err)
	} else if !locked {
		return ErrLocked
	}
	defer lock.Close()
	cleanEnd, err := logbook.WatchForCrash(dir, "host")
	if err != nil {
		return fmt.Errorf("open the logs: %w", err)
	}
	defer cleanEnd()

	// Under nohup, programs would inherit an ignored SIGHUP and outlive their terminals. A handled one is reset for them.
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	defer signal.Stop(hangups)

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	h := &host{store: newStore(dir), build: daemon.Build(), stop: stop, stopped: make(chan struct{}), terminals: map[string]*terminal{}}
	h.journal = journal.Open(h.store.journal())
	defer h.journal.Close()
	h.buryOrphans()
	return h.serve(ctx, dir.HostSocket())
}

func (h *host) interruptAll() {
	h.mu.Lock()
	h.stopping = true
	h.mu.Unlock()
	var ending sync.WaitGroup
	for _, t := range h.all() {
		ending.Go(func() {
			warn("end a terminal", t.id, t.end(context.Background(), pb.ExitCause_EXIT_CAUSE_INTERRUPTED))
		})
	}
	ending.Wait()
}

func (h *host) all() []*terminal {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.terminals))
}

// find returns nil for a terminal that is only on disk, or unknown.
func (h *host) find(id string) *terminal {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.terminals[id]
}

func (h *host) remove(id string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.terminals, id)
}

func refuse(code connect.Code, format string, args ...any) error {
	return connect.NewError(code, fmt.Errorf(format, args...))
}

// warn logs a failure that must not stop a terminal, such as a full disk.
func warn(step, id string, err error) {
	if err != nil {
		slog.Warn("cannot "+step, "terminal", id, "error", err)
	}
}

// wake signals a channel that has room for one signal.
func wake(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}
