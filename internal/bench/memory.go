package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/kango/kango/internal/rig"
)

const restTime = 5 * time.Second

func benchMemory(ctx context.Context, r *report, k *installation) error {
	peer := exec.CommandContext(ctx, "node", filepath.Join(rig.Root(), "tools", "empty-mcp-server.mjs"))
	input, inputErr := peer.StdinPipe()
	output, outputErr := peer.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, peer.Start()); err != nil {
		return err
	}
	defer peer.Wait() //nolint:errcheck // Only its memory matters.
	defer input.Close()
	var empty mcpCaller
	_, err := fmt.Fscanln(output, &empty.url)
	for i := 0; i < memoryBoard && err == nil; i++ {
		err = empty.request(ctx, "ping", "{}")
	}
	if err == nil {
		_, err = k.fill(ctx, "board", memoryBoard)
	}
	if err != nil {
		return err
	}
	time.Sleep(restTime)
	var shares, resident [3]float64
	for i, p := range []*process.Process{k.server, k.host, {Pid: int32(peer.Process.Pid)}} {
		totals, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", p.Pid))
		if err != nil {
			return fmt.Errorf("this benchmark needs Linux: %w", err)
		}
		_, figures, _ := strings.Cut(string(totals), "\n")
		if _, err := fmt.Sscanf(figures, "Rss: %f kB\nPss: %f kB", &resident[i], &shares[i]); err != nil {
			return err
		}
		shares[i], resident[i] = shares[i]/1024, resident[i]/1024
	}
	r.compare(comparison{work: "PSS", unit: "MB", kango: shares[0] + shares[1], peerName: "TypeScript SDK", peer: shares[2], lowerIsBetter: true, goal: 2})
	r.note("RSS, which counts the pages of Kango's program twice: server %.0f MB, host %.0f MB, peer %.0f MB.", resident[0], resident[1], resident[2])
	return nil
}
