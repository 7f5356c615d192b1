// Package daemon starts Kango's background processes on demand.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/service"
	"github.com/kango/kango/internal/socket"
	"github.com/kango/kango/internal/version"
)

const (
	startTimeout = 30 * time.Second
	dialEvery    = 3 * time.Millisecond
	// restartAfter is the pause before another try, when a process that is starting
	// or stopping holds the lock.
	restartAfter = 200 * time.Millisecond
	// serviceTimeout is how long an installed service gets. After that the process is started
	// directly, which either works or shows why it does not.
	serviceTimeout = 5 * time.Second
	askAgainAfter  = time.Second

	// ExitLocked is the exit code for ErrLocked.
	ExitLocked = 3
)

// ErrLocked is the error of a server or host that finds another holding its lock.
var ErrLocked = errors.New("already running")

// Process is a background process that answers on a socket.
type Process struct {
	Home home.Dir
	// Program is the kango executable, and Command its one argument.
	Program, Command  string
	Socket, Lock, Log string
}

// Server describes the server of a data folder.
func Server(dir home.Dir, program string) Process {
	return Process{Home: dir, Program: program, Command: "serve", Socket: dir.ServerSocket(), Lock: dir.ServerLock(), Log: dir.Log("server")}
}

// Host describes the terminal host of a data folder.
func Host(dir home.Dir, program string) Process {
	return Process{Home: dir, Program: program, Command: "host", Socket: dir.HostSocket(), Lock: dir.HostLock(), Log: dir.Log("host")}
}

// Running reports whether the process answers.
func (p Process) Running(ctx context.Context) bool {
	conn, err := socket.Dial(ctx, p.Socket)
	if err != nil {
		return false
	}
	_ = conn.Close()
	return true
}

// Ensure starts the process unless it runs, through its service if one is installed,
// and returns once it answers.
func (p Process) Ensure(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	var exited <-chan error
	var nextStart time.Time
	for began := time.Now(); !p.Running(ctx); {
		if exited == nil && time.Now().After(nextStart) {
			var err error
			if time.Since(began) < serviceTimeout && service.Start(ctx, p.Home, p.Command) {
				nextStart = time.Now().Add(askAgainAfter)
			} else if exited, err = start(p.Home, p.Log, p.Program, p.Command); err != nil {
				return fmt.Errorf("start kango %s: %w", p.Command, err)
			}
		}
		select {
		case err := <-exited:
			if err != nil {
				return err
			}
			exited, nextStart = nil, time.Now().Add(restartAfter)
		case <-ctx.Done():
			return fmt.Errorf("kango %s does not answer; see %s: %w", p.Command, p.Log, ctx.Err())
		case <-time.After(dialEvery):
		}
	}
	return nil
}

// AwaitExit returns once the process has let go of the data folder.
func (p Process) AwaitExit(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	lock := flock.New(p.Lock)
	defer lock.Close()
	if _, err := lock.TryRLockContext(ctx, dialEvery); err != nil {
		return fmt.Errorf("kango %s has not stopped; see %s: %w", p.Command, p.Log, err)
	}
	return nil
}

// FindProgram finds one of Kango's programs beside the running one, or else on PATH.
func FindProgram(name string) (string, error) {
	if self, err := os.Executable(); err == nil {
		if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), name)); err == nil {
			return path, nil
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("%s is not installed; run `go install ./cmd/...` in Kango's source folder", name)
	}
	return path, nil
}

// Build tells builds of the running program apart, also those with one version.
// Call it at the start, before an upgrade can replace the file.
func Build() string {
	program, _ := os.Executable()
	info, err := os.Stat(program)
	if err != nil {
		return version.String()
	}
	return fmt.Sprintf("%s %d", version.String(), info.ModTime().Unix())
}
