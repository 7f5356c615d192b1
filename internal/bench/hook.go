package main

import (
	"context"
	"os"
	"os/exec"
	"time"

	"github.com/kango/kango/internal/home"
)

const hookCalls = 100

func benchHook(ctx context.Context, r *report, k *installation) error {
	id, err := k.startAgent(ctx, `printf %s "$KANGO_MCP_TOKEN" > "$0"; printf '\033]2;ready\007'; exec cat`, k.path("token"))
	if err != nil {
		return err
	}
	v := k.view(ctx, id)
	defer v.Close()
	if err := v.awaitTitle("ready"); err != nil {
		return err
	}
	token, err := os.ReadFile(k.path("token"))
	if err != nil {
		return err
	}
	var times [2][]float64
	for range hookCalls {
		for i, command := range [][]string{{k.path("kango"), "hook", "turn-start"}, {"node", "-e", "0"}} {
			cmd := exec.CommandContext(ctx, command[0], command[1:]...)
			cmd.Env = append(os.Environ(), home.EnvHome+"="+k.path("home"), home.EnvToken+"="+string(token))
			start := time.Now()
			if err := cmd.Run(); err != nil {
				return err
			}
			times[i] = append(times[i], time.Since(start).Seconds()*1000)
		}
	}
	r.compare(comparison{work: "median", unit: "ms", kango: median(times[0]), peerName: "node -e 0", peer: median(times[1]), lowerIsBetter: true, goal: 5})
	return nil
}
