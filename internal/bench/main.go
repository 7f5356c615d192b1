// Command bench measures Kango beside its peers. `make bench` runs every benchmark, and
// `go run ./internal/bench NAME...` runs some. docs/performance.md gives the methods.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
)

type benchmark struct {
	name  string
	about string
	run   func(context.Context, *report) error
}

// benchmarks has one line for each benchmark, whose code is in a file of its own.
var benchmarks = []benchmark{
	{"emulate", "emulating terminal output", benchEmulate},
	{"scrollback", "memory of a terminal with 5,000 lines", benchScrollback},
	{"pty", "PTY to screen, in the host, the server and a viewer", withKango(benchPTY)},
	{"echo", "key echo while 8 terminals flood", withKango(benchEcho)},
	{"stream", "bytes to a viewer during a flood", withKango(benchStream)},
	{"idle", "100 live terminals, watched and idle", withKango(benchIdle)},
	{"memory", "the idle server and host with 1,000 tasks", withKango(benchMemory)},
	{"board", "MCP calls at 10,000 tasks and at 100", withKango(benchBoard)},
	{"hook", "one call of kango hook", withKango(benchHook)},
	{"start", "from a move to the agent's process, on 20,000 files", withKango(benchStart)},
	{"checkpoint", "a checkpoint on 20,000 files", withKango(benchCheckpoint)},
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(names []string) error {
	var known []string
	for _, b := range benchmarks {
		known = append(known, b.name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("there is no benchmark %q; choose from %v", name, known)
		}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	for _, b := range benchmarks {
		if len(names) > 0 && !slices.Contains(names, b.name) {
			continue
		}
		fmt.Printf("\n%s: %s\n", b.name, b.about)
		if err := b.run(ctx, &report{}); err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
	}
	return nil
}
