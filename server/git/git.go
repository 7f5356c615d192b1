// Package git runs the git program.
package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/machine"
)

// quiet keeps git in English, away from prompts, and off the locks that the user's own git needs.
var quiet = []string{"LC_ALL=C", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0"}

// Repo runs git in one folder.
type Repo struct {
	Machine machine.Machine
	Dir     string

	environment []string
	config      []string
	input       []byte
}

// At returns a Repo for another folder of the same machine.
func (r Repo) At(dir string) Repo { return Repo{Machine: r.Machine, Dir: dir} }

// WithEnv returns a Repo whose commands also get these NAME=value variables.
func (r Repo) WithEnv(variables ...string) Repo {
	r.environment = slices.Concat(r.environment, variables)
	return r
}

// WithConfig returns a Repo whose commands also get this name=value setting.
func (r Repo) WithConfig(setting string) Repo {
	r.config = slices.Concat(r.config, []string{"-c", setting})
	return r
}

// WithInput returns a Repo whose commands read these records, each ended by a NUL.
func (r Repo) WithInput(records []string) Repo {
	r.input = []byte(strings.Join(records, "\x00") + "\x00")
	return r
}

// WithLines is WithInput for a command that reads lines.
func (r Repo) WithLines(lines []string) Repo {
	r.input = []byte(strings.Join(lines, "\n") + "\n")
	return r
}

// Output runs git and returns what it printed, less the final newline.
func (r Repo) Output(ctx context.Context, args ...string) (string, error) {
	output, err := r.Machine.Run(ctx, machine.Command{
		Arguments:   slices.Concat([]string{"git", "-C", r.Dir}, r.config, args),
		Environment: slices.Concat(quiet, r.environment),
		Input:       r.input,
		// A signal that comes just as git takes a ref's lock leaves the lock for good.
		Brief: args[0] == "update-ref" || args[0] == "symbolic-ref",
	})
	if errors.Is(err, exec.ErrNotFound) {
		return "", fault.Refused("git is not installed; install it and try again")
	}
	if err != nil {
		return string(output), fmt.Errorf("git %s: %w", args[0], err)
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}

// Run runs git for its effect.
func (r Repo) Run(ctx context.Context, args ...string) error {
	_, err := r.Output(ctx, args...)
	return err
}

// Records runs git with output that -z has split at NULs.
func (r Repo) Records(ctx context.Context, args ...string) ([]string, error) {
	output, err := r.Output(ctx, args...)
	return strings.FieldsFunc(output, func(c rune) bool { return c == 0 }), err
}

// Optional is Output for a command that exits with 1 when there is no answer, which gives "".
func (r Repo) Optional(ctx context.Context, args ...string) (string, error) {
	output, err := r.Output(ctx, args...)
	if answeredNo(err) {
		return "", nil
	}
	return output, err
}

// Test runs a command that answers yes or no by its exit code.
func (r Repo) Test(ctx context.Context, args ...string) (bool, error) {
	err := r.Run(ctx, args...)
	if answeredNo(err) {
		return false, nil
	}
	return err == nil, err
}

func answeredNo(err error) bool {
	exit, ok := errors.AsType[*machine.ExitError](err)
	return ok && exit.Code == 1
}

// Commit returns the id of the commit that a revision names, or "" if there is none.
func (r Repo) Commit(ctx context.Context, revision string) (string, error) {
	return r.Optional(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
}
