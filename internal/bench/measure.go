package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/kango/kango/internal/rig"
)

const megabyte = 1e6

// cpuTime returns the user and system time of this process so far.
// On a busy machine it is much steadier than the clock.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// runNode runs a script of the tools folder, and decodes the JSON that it prints.
func runNode[Result any](ctx context.Context, input io.Reader, script string, arguments ...string) (result Result, err error) {
	path := filepath.Join(rig.Root(), "tools", script)
	cmd := exec.CommandContext(ctx, "node", append([]string{"--expose-gc", path}, arguments...)...)
	var problems bytes.Buffer
	cmd.Stdin, cmd.Stderr = input, &problems
	output, err := cmd.Output()
	if err != nil {
		return result, fmt.Errorf("run %s, which needs Node and `npm ci` in tools: %w\n%s", script, err, &problems)
	}
	err = json.Unmarshal(output, &result)
	return result, err
}
