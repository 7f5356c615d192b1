package daemon

import (
	"cmp"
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
)

const (
	maxLogBytes = 10 << 20
	// launchWatch is how long Launch stays to see whether the app fails at once.
	launchWatch = time.Second
)

// Launch starts the desktop app apart from the caller's terminal.
func Launch(ctx context.Context, dir home.Dir, program string, args []string) error {
	exited, err := start(dir, dir.Log("desktop"), program, args...)
	if err != nil {
		return err
	}
	select {
	case err = <-exited:
	case <-time.After(launchWatch):
	case <-ctx.Done():
	}
	return err
}

// start runs a process apart from ours. When it ends, the channel gives what it complained of,
// or nil if it ended well or only lost the race for its lock.
func start(dir home.Dir, logPath, program string, args ...string) (<-chan error, error) {
	log, logStart, err := openLog(logPath)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program, args...) //nolint:noctx // It must outlive the caller.
	cmd.Dir = string(dir)
	// Started from inside an agent session, it is still no process of that task.
	cmd.Env = append(os.Environ(), home.EnvHome+"="+string(dir), home.EnvTaskID+"=")
	cmd.Stdout, cmd.Stderr = log, log
	detach(cmd)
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
		exited <- fmt.Errorf("a background process failed to start (%s):\n%s", cmd.ProcessState,
			cmp.Or(strings.TrimSpace(string(output)), "It could not even write "+logPath+"; if that disk is full, free some space and try again."))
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
