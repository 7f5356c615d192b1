package main

import (
	"bytes"
	"context"
	"runtime"
	"slices"

	"github.com/kango/kango/internal/bench/termload"
	"github.com/kango/kango/server/host/vt"
)

// These match tools/xterm-bench.mjs.
const (
	emulatorRuns      = 5
	emulatorWriteSize = 64 << 10
	memoryTerminals   = 10
)

const (
	emulatorLoadBytes = 20 * megabyte
	// scrollbackLoadBytes fills the scrollback of every synthetic load that mostly scrolls.
	scrollbackLoadBytes = 3 * megabyte
)

func benchEmulate(ctx context.Context, r *report) error {
	recordings, err := termload.Recordings()
	if err != nil {
		return err
	}
	if len(recordings) == 0 {
		r.note("Real agent output is left out: %s has no recordings.", termload.RecordingsFolder())
	}
	for _, recording := range recordings {
		output := bytes.Repeat(recording.Output, emulatorLoadBytes/len(recording.Output)+1)
		if err := compareEmulation(ctx, r, recording.Name, output, 5); err != nil {
			return err
		}
	}
	for _, kind := range termload.Kinds {
		goal := 3.0
		if kind == termload.CJK {
			goal = 2
		}
		if err := compareEmulation(ctx, r, string(kind), termload.Generate(kind, 1, emulatorLoadBytes), goal); err != nil {
			return err
		}
	}
	return nil
}

func compareEmulation(ctx context.Context, r *report, work string, output []byte, goal float64) error {
	peer, err := runNode[float64](ctx, bytes.NewReader(output), "xterm-bench.mjs", "rate")
	if err != nil {
		return err
	}
	runtime.GC()
	rates := make([]float64, emulatorRuns)
	for i := range rates {
		start := cpuTime()
		emulate(output)
		rates[i] = float64(len(output)) / megabyte / (cpuTime() - start).Seconds()
	}
	r.compare(comparison{work: work, unit: "MB per CPU second", kango: median(rates), peerName: "xterm.js", peer: peer, goal: goal})
	return nil
}

func emulate(output []byte) *vt.Terminal {
	terminal := vt.New(termload.Columns, termload.Rows)
	for piece := range slices.Chunk(output, emulatorWriteSize) {
		_, _ = terminal.Write(piece) // never fails
		terminal.TakeReplies()
	}
	return terminal
}

func benchScrollback(ctx context.Context, r *report) error {
	for _, kind := range []termload.Kind{termload.Plain, termload.SGR, termload.CJK} {
		output := termload.Generate(kind, 1, scrollbackLoadBytes)
		peer, err := runNode[float64](ctx, bytes.NewReader(output), "xterm-bench.mjs", "memory")
		if err != nil {
			return err
		}
		r.compare(comparison{
			work: string(kind), unit: "MB", kango: terminalMegabytes(output),
			peerName: "xterm.js", peer: peer, lowerIsBetter: true, goal: 4,
		})
	}
	r.note("A terminal that has printed nothing takes %.3f MB.", terminalMegabytes(nil))
	return nil
}

func terminalMegabytes(output []byte) float64 {
	liveHeap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / megabyte
	}
	before := liveHeap()
	terminals := make([]*vt.Terminal, memoryTerminals)
	for i := range terminals {
		terminals[i] = emulate(output)
	}
	grown := liveHeap() - before
	runtime.KeepAlive(terminals)
	runtime.KeepAlive(output)
	return grown / memoryTerminals
}
