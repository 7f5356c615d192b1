package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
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
	var sizes [3]float64
	for i, p := range []*process.Process{k.server, k.host, {Pid: int32(peer.Process.Pid)}} {
		use, err := p.MemoryInfo()
		if err != nil {
			return err
		}
		sizes[i] = float64(use.RSS) / megabyte
	}
	r.compare(comparison{work: "resident", unit: "MB", kango: sizes[0] + sizes[1], peerName: "TypeScript SDK", peer: sizes[2], lowerIsBetter: true, goal: 2})
	r.note("The server has %.0f MB and the host %.0f MB. Pages of the program that they share count twice.", sizes[0], sizes[1])
	return nil
}
