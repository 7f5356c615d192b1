// Package machine is the one seam between a task and the computer that it runs on.
package machine

import (
	"context"
	"errors"
	"fmt"
	"io"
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
	ReadFile(path string) ([]byte, error)
	WriteFile(path string, data []byte) error
	MakeFolder(path string) error
	// List returns the names in a folder. One that is missing has none.
	List(path string) ([]string, error)
	// Measure adds up the files in a tree. With a budget, it stops as soon as that is exceeded.
	Measure(path string, budget *Usage) Usage
	// Copy copies a file or merges a folder into another, with modes, times and symbolic links.
	// If there is nothing to copy, it does nothing.
	Copy(from, to string) error
	// Link is Copy with hard links where possible, for files that will not be written again.
	Link(from, to string) error
	// Snapshot is Copy that shares each unchanged file with an earlier snapshot, which need not exist.
	Snapshot(from, to, earlier string) error
	// Touch sets a file's time to now.
	Touch(path string) error
	Rename(from, to string) error
	RemoveAll(path string) error
}

// Usage is an amount of files.
type Usage struct{ Files, Bytes int64 }

// Exceeds reports whether either figure is above a budget's.
func (u Usage) Exceeds(budget Usage) bool { return u.Files > budget.Files || u.Bytes > budget.Bytes }

// Command is a program with its arguments. No shell reads it.
type Command struct {
	Arguments []string
	// Environment is added to the machine's own.
	Environment []string
	Input       []byte
	// Directory is where it runs. Empty means anywhere.
	Directory string
	// Output, if set, gets both output streams as they come, and Run returns none.
	Output io.Writer
	// Brief lets it finish if the server dies, for a program that ends at once and leaves a mess if it is cut short.
	Brief bool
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
