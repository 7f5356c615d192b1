package machine

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/kango/kango/internal/home"
)

// pipeGrace bounds the wait for a background child, such as one from a git hook, that holds a pipe open.
const pipeGrace = time.Second

// callerOnly are variables that describe whatever started the server: a git hook, an agent or a terminal.
var callerOnly = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX",
	home.EnvToken, home.EnvMCPURL, home.EnvTaskNumber, home.EnvTaskID,
	"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CODEX_THREAD_ID",
	"TMUX", "TMUX_PANE", "STY", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "COLUMNS", "LINES", "PWD", "OLDPWD",
}

// Local is the computer that the server runs on.
type Local struct{}

var _ Machine = Local{}

// Run implements Machine.
func (l Local) Run(ctx context.Context, command Command) ([]byte, error) {
	cmd := exec.CommandContext(ctx, command.Arguments[0], command.Arguments[1:]...)
	cmd.Env = append(l.Environment(), command.Environment...)
	cmd.Dir = command.Directory
	if command.Input != nil {
		cmd.Stdin = bytes.NewReader(command.Input)
	}
	// With no terminal, nothing can prompt. SIGTERM lets git remove its locks.
	if cmd.SysProcAttr = childAttributes(); command.Brief {
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = pipeGrace
	var output []byte
	var err error
	if command.Output == nil {
		output, err = cmd.Output()
	} else {
		cmd.Stdout, cmd.Stderr = command.Output, command.Output
		err = cmd.Run()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if ctx.Err() != nil {
			return output, ctx.Err()
		}
		return output, &ExitError{Code: exit.ExitCode(), Stderr: string(exit.Stderr)}
	}
	if errors.Is(err, exec.ErrWaitDelay) {
		return output, nil
	}
	return output, err
}

// LookPath implements Machine.
func (Local) LookPath(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// Environment implements Machine.
func (Local) Environment() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(callerOnly, name)
	})
}

// Lstat implements Machine.
func (Local) Lstat(path string) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if errors.Is(err, syscall.ENOTDIR) {
		return nil, fs.ErrNotExist
	}
	return info, err
}

// ReadFile implements Machine.
func (Local) ReadFile(path string) ([]byte, error) { return os.ReadFile(path) }

// WriteFile implements Machine.
func (Local) WriteFile(path string, data []byte) error {
	if err := makeParent(path); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// MakeFolder implements Machine.
func (Local) MakeFolder(path string) error { return os.MkdirAll(path, 0o755) }

// List implements Machine.
func (Local) List(path string) (names []string, err error) {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

// Measure implements Machine. What cannot be read counts for nothing.
func (Local) Measure(path string, budget *Usage) (usage Usage) {
	_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.IsDir() {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			usage.Files, usage.Bytes = usage.Files+1, usage.Bytes+info.Size()
		}
		if budget != nil && usage.Exceeds(*budget) {
			return fs.SkipAll
		}
		return nil
	})
	return usage
}

// Snapshot implements Machine.
func (Local) Snapshot(from, to, earlier string) error {
	return cloneTree(from, to, func(source, target string, info fs.FileInfo) error {
		twin := earlier + strings.TrimPrefix(source, from)
		if old, err := os.Lstat(twin); err == nil && old.Size() == info.Size() && old.Mode() == info.Mode() && old.ModTime().Equal(info.ModTime()) {
			return linkFile(twin, target, info)
		}
		return copyFile(source, target, info)
	})
}

// Copy implements Machine.
func (Local) Copy(from, to string) error { return cloneTree(from, to, copyFile) }

// Link implements Machine.
func (Local) Link(from, to string) error { return cloneTree(from, to, linkFile) }

// Rename implements Machine.
func (Local) Rename(from, to string) error {
	if err := makeParent(to); err != nil {
		return err
	}
	return os.Rename(from, to)
}

// RemoveAll implements Machine.
func (Local) RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	// Package managers leave read-only folders.
	_ = filepath.WalkDir(path, func(dir string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(dir, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}

func makeParent(path string) error { return os.MkdirAll(filepath.Dir(path), 0o755) }

// Touch implements Machine.
func (Local) Touch(path string) error { return os.Chtimes(path, time.Time{}, time.Now()) }
