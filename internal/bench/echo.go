package main

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"github.com/creack/pty"

	"github.com/kango/kango/internal/bench/termload"
	"github.com/kango/kango/internal/rig/kangotest"
	"github.com/kango/kango/internal/screen"
)

const (
	floodingTerminals = 8
	floodLoadBytes    = 10 * megabyte
	// echoKeys fit on the screen, so that each moves the cursor and nothing scrolls.
	echoKeys = 1000
	keyPause = 10 * time.Millisecond
	// echoKey is in no escape sequence that tmux sends.
	echoKey = "_"

	floodScript = `stty raw -echo; while cat "$0"; do :; done`
	echoScript  = `stty raw -echo; printf ready; exec cat`
)

func benchEcho(ctx context.Context, r *report, k *installation) error {
	loads := make([]string, floodingTerminals)
	for i := range loads {
		loads[i] = k.path("flood-" + strconv.Itoa(i))
		output := termload.Generate(termload.Kinds[i%len(termload.Kinds)], uint64(i), floodLoadBytes)
		if err := os.WriteFile(loads[i], output, 0o600); err != nil {
			return err
		}
	}
	peer, err := tmuxEchoes(ctx, k, loads)
	if err != nil {
		return err
	}
	kango, err := kangoEchoes(ctx, k, loads)
	if err != nil {
		return err
	}
	r.compare(comparison{
		work: "99th percentile", unit: "ms", kango: kango[echoKeys*99/100],
		peerName: "tmux", peer: peer[echoKeys*99/100], lowerIsBetter: true, goal: 2,
	})
	r.note("The medians are %.2f ms for Kango and %.2f ms for tmux.", median(kango), median(peer))
	return nil
}

// timeEchoes returns the sorted milliseconds that each key took to show. Keys count from 1.
func timeEchoes(echo func(key int) error) ([]float64, error) {
	times := make([]float64, echoKeys)
	for i := range times {
		time.Sleep(keyPause)
		start := time.Now()
		if err := echo(i + 1); err != nil {
			return nil, err
		}
		times[i] = time.Since(start).Seconds() * 1000
	}
	slices.Sort(times)
	return times, nil
}

func kangoEchoes(ctx context.Context, k *installation, loads []string) ([]float64, error) {
	id, err := k.startAgent(ctx, echoScript)
	if err != nil {
		return nil, err
	}
	v := k.view(ctx, id)
	defer v.Close()
	for _, load := range loads {
		if _, err := k.startAgent(ctx, floodScript, load); err != nil {
			return nil, err
		}
	}
	if err := v.await(func(m *screen.Mirror) bool { return m.Text() == "ready" }); err != nil {
		return nil, err
	}
	return timeEchoes(func(key int) error {
		v.Send(kangotest.Text(echoKey))
		cell := len("ready") + key - 1
		return v.await(func(m *screen.Mirror) bool { return m.Rows[cell/m.Columns].Cells[cell%m.Columns].Text == echoKey })
	})
}

// tmuxEchoes types into a tmux client, whose other windows flood.
func tmuxEchoes(ctx context.Context, k *installation, loads []string) (_ []float64, err error) {
	tmux := []string{"-S", k.path("tmux"), "-f", os.DevNull}
	setUp := append(slices.Clip(tmux), "set", "-g", "status", "off", ";", "set", "-g", "history-limit", "5000", ";",
		"new-session", "/bin/sh", "-c", echoScript)
	for _, load := range loads {
		setUp = append(setUp, ";", "new-window", "-d", "/bin/sh", "-c", floodScript, load)
	}
	client := exec.CommandContext(ctx, "tmux", setUp...)
	client.Env = append(os.Environ(), "TERM=xterm-256color", "TMUX=", "LC_ALL=C.UTF-8")
	terminal, err := pty.StartWithSize(client, &pty.Winsize{Cols: termload.Columns, Rows: termload.Rows})
	if err != nil {
		return nil, err
	}
	defer func() {
		_, stopErr := k.run(context.WithoutCancel(ctx), "tmux", append(tmux, "kill-server")...)
		_, _ = terminal.Close(), client.Wait()
		err = errors.Join(err, stopErr)
	}()
	buffer := make([]byte, 64<<10)
	await := func(text string) error {
		for {
			if count, err := terminal.Read(buffer); err != nil || bytes.Contains(buffer[:count], []byte(text)) {
				return err
			}
		}
	}
	if err := await("ready"); err != nil {
		return nil, err
	}
	return timeEchoes(func(int) error {
		if _, err := terminal.WriteString(echoKey); err != nil {
			return err
		}
		return await(echoKey)
	})
}
