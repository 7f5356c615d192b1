package main

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/kango/kango/internal/bench/termload"
)

const (
	idleTerminals = 100
	idleLoadBytes = 100_000
	// settleTime covers what follows output: the transcript's flush and the report of the silence.
	settleTime = 10 * time.Second
	idleTime   = 10 * time.Second

	idleScript = `stty raw -echo; cat "$0"; printf '\033]2;ready\007'; exec cat`
)

func benchIdle(ctx context.Context, r *report, k *installation) error {
	empty, err := k.host.MemoryInfo()
	if err != nil {
		return err
	}
	load := k.path("load")
	if err := os.WriteFile(load, termload.Generate(termload.Plain, 1, idleLoadBytes), 0o600); err != nil {
		return err
	}
	for range idleTerminals {
		id, err := k.startAgent(ctx, idleScript, load)
		if err != nil {
			return err
		}
		v := k.view(ctx, id)
		defer v.Close()
		if err := v.awaitTitle("ready"); err != nil {
			return err
		}
	}
	time.Sleep(settleTime)
	before, beforeErr := k.cpuTime()
	time.Sleep(idleTime)
	after, afterErr := k.cpuTime()
	full, err := k.host.MemoryInfo()
	if err = errors.Join(beforeErr, afterErr, err); err != nil {
		return err
	}
	r.note("The server and the host used %v of CPU in %v.", (after - before).Round(time.Millisecond), idleTime)
	r.note("The host is %.0f MB, from %.0f MB: %.2f MB for each terminal, with its viewer and %d kB of output.",
		float64(full.RSS)/megabyte, float64(empty.RSS)/megabyte, float64(full.RSS-empty.RSS)/megabyte/idleTerminals, idleLoadBytes/1000)
	return nil
}
