// Package daemon starts Kango's background processes on demand.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/socket"
)

const (
	startTimeout = 30 * time.Second
	dialEvery    = 3 * time.Millisecond
	// restartAfter is the pause before another try, when a process that is starting
	// or stopping holds the lock.
	restartAfter = 200 * time.Millisecond
	maxLogBytes  = 10 << 20

	// ExitLocked is the exit code of a server or host that finds another holding its lock.
	ExitLocked = 3
)

// Process is a background process that answers on a socket.
type Process struct {
	Home home.Dir
	// Program is the kango executable, and Command its one argument.
	Program, Command string
	Socket, Log      string
}

// Server describes the server of a data folder.
func Server(dir home.Dir, program string) Process {
	return Process{Home: dir, Program: program, Command: "serve", Socket: dir.ServerSocket(), Log: dir.Log("server")}
}

// Host describes the terminal host of a data folder.
func Host(dir home.Dir, program string) Process {
	return Process{Home: dir, Program: program, Command: "host", Socket: dir.HostSocket(), Log: dir.Log("host")}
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

// Ensure starts the process unless it runs, and returns once it answers.
func (p Process) Ensure(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	var exited <-chan error
	var nextStart time.Time
	for !p.Running(ctx) {
		if exited == nil && time.Now().After(nextStart) {
			var err error
			if exited, err = p.start(); err != nil {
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

// start runs the process apart from ours. When it ends, the channel gives what it
// complained of, or nil if it only lost the race for the lock.
func (p Process) start() (<-chan error, error) {
	log, logStart, err := openLog(p.Log)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(p.Program, p.Command) //nolint:noctx // It must outlive the caller.
	cmd.Dir = string(p.Home)
	cmd.Env = append(os.Environ(), home.EnvHome+"="+string(p.Home), home.EnvToken+"=")
	cmd.Stdout, cmd.Stderr = log, log
	Detach(cmd)
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, log.Close())
	}
	exited := make(chan error, 1)
	go func() {
		defer log.Close()
		if err := cmd.Wait(); err == nil || cmd.ProcessState.ExitCode() == ExitLocked {
			exited <- nil
			return
		}
		output, _ := io.ReadAll(io.NewSectionReader(log, logStart, 4096))
		exited <- fmt.Errorf("kango %s failed (%s): %s", p.Command, cmd.ProcessState, strings.TrimSpace(string(output)))
	}()
	return exited, nil
}

// openLog opens a log for appending and returns its size. A full one is set aside first.
func openLog(path string) (*os.File, int64, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, 0, err
	}
	var size int64
	if info, err := os.Stat(path); err == nil {
		size = info.Size()
	}
	if size > maxLogBytes && os.Rename(path, path+".1") == nil {
		size = 0
	}
	log, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	return log, size, err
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
