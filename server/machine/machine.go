// Package machine is the one seam between a task and the computer that it runs on.
package machine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// Machine runs a task's programs and holds its files. Paths are absolute.
// Methods that write a path create its parent folders.
type Machine interface {
	// Run executes a program to its end and returns its standard output. A non-zero exit is an *ExitError.
	Run(ctx context.Context, command Command) ([]byte, error)
	// LookPath finds an executable by name or path.
	LookPath(name string) (string, error)
	// Environment is what programs start with, as NAME=value.
	Environment() []string

	// Lstat describes a path without following a final symbolic link.
	Lstat(path string) (fs.FileInfo, error)
	WriteFile(path string, data []byte) error
	// Copy copies a file or merges a folder into another, with modes, times and symbolic links.
	Copy(from, to string) error
	// Link is Copy with hard links where possible, for files that will not be written again.
	Link(from, to string) error
	Rename(from, to string) error
	RemoveAll(path string) error
}

// Command is a program with its arguments. No shell reads it.
type Command struct {
	Arguments []string
	// Environment is added to the machine's own.
	Environment []string
	Input       []byte
	// Directory is where it runs. Empty means anywhere.
	Directory string
}

// ExitError is a program's failure.
type ExitError struct {
	Code   int
	Stderr string
}

func (e *ExitError) Error() string {
	if text := strings.TrimSpace(e.Stderr); text != "" {
		return text
	}
	return fmt.Sprintf("exit code %d", e.Code)
}

// Exists reports whether there is anything at a path. What cannot be looked at counts as there.
func Exists(m Machine, path string) bool {
	_, err := m.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
