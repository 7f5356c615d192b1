package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/kango/kango/internal/bench/termload"
)

const (
	ptyRuns      = 3
	ptyLoadBytes = 50 * megabyte
)

// playerScript prints the file $0 for each line that is written to the pipe $1, and then shows
// that line as its title. It matches tools/pty-bench/pty-bench.mjs.
const playerScript = `stty raw -echo; mkfifo "$1"; cat </dev/tty >/dev/null & printf '\033]2;ready\007'
while read -r title <"$1"; do cat "$0"; printf '\033c\033]2;%s\007' "$title"; done`

// player is a watched agent that prints a load on cue.
type player struct {
	*installation
	viewer    *viewer
	load, cue string
	plays     int
}

// playback is the cost of printing a load once.
type playback struct {
	// cpu is that of the server, the host and the viewer.
	cpu, elapsed      time.Duration
	received, updates int64
}

// eachLoad calls measure with a player of each recording and each synthetic load.
func eachLoad(ctx context.Context, k *installation, measure func(work string, p *player, size int) error) error {
	p := &player{installation: k, load: k.path("load"), cue: k.path("cue")}
	id, err := k.startAgent(ctx, playerScript, p.load, p.cue)
	if err != nil {
		return err
	}
	p.viewer = k.view(ctx, id)
	defer p.viewer.Close()
	if err := p.viewer.awaitTitle("ready"); err != nil {
		return err
	}
	try := func(work string, output []byte) error {
		if err := os.WriteFile(p.load, output, 0o600); err != nil {
			return err
		}
		return measure(work, p, len(output))
	}
	recordings, err := termload.Recordings()
	if err != nil {
		return err
	}
	for _, recording := range recordings {
		if err := try(recording.Name, bytes.Repeat(recording.Output, ptyLoadBytes/len(recording.Output)+1)); err != nil {
			return err
		}
	}
	for _, kind := range termload.Kinds {
		if err := try(string(kind), termload.Generate(kind, 2, ptyLoadBytes)); err != nil {
			return err
		}
	}
	return nil
}

func (p *player) play() (playback, error) {
	p.plays++
	title := fmt.Sprint("play ", p.plays)
	before, err := p.cpuTime()
	if err != nil {
		return playback{}, err
	}
	own, received, updates, start := cpuTime(), p.received.Load(), p.viewer.updates.Load(), time.Now()
	if err := os.WriteFile(p.cue, []byte(title+"\n"), 0o600); err != nil {
		return playback{}, err
	}
	if err := p.viewer.awaitTitle(title); err != nil {
		return playback{}, err
	}
	after, err := p.cpuTime()
	return playback{
		cpu: after - before + cpuTime() - own, elapsed: time.Since(start),
		received: p.received.Load() - received, updates: p.viewer.updates.Load() - updates,
	}, err
}

func benchPTY(ctx context.Context, r *report, k *installation) error {
	return eachLoad(ctx, k, func(work string, p *player, size int) error {
		peer, err := runNode[float64](ctx, nil, "pty-bench/pty-bench.mjs", p.load, strconv.Itoa(ptyRuns))
		if err != nil {
			return err
		}
		rates := make([]float64, ptyRuns)
		for i := range rates {
			played, err := p.play()
			if err != nil {
				return err
			}
			rates[i] = float64(size) / megabyte / played.cpu.Seconds()
		}
		r.compare(comparison{work: work, unit: "MB per CPU second", kango: median(rates), peerName: "node-pty + xterm.js", peer: peer, goal: 2})
		return nil
	})
}

func benchStream(ctx context.Context, r *report, k *installation) error {
	var updates int64
	var elapsed time.Duration
	err := eachLoad(ctx, k, func(work string, p *player, size int) error {
		played, err := p.play()
		if err != nil {
			return err
		}
		updates, elapsed = updates+played.updates, elapsed+played.elapsed
		r.compare(comparison{
			work: work, unit: "kB", kango: float64(played.received) / 1000,
			peerName: "raw stream", peer: float64(size) / 1000, lowerIsBetter: true, goal: 50,
		})
		return nil
	})
	if err == nil {
		r.note("The viewer got %.0f updates a second.", float64(updates)/elapsed.Seconds())
	}
	return err
}
