package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
)

// onSmallDisk starts an installation whose data folder is a file system of its own.
// fill takes all its free space but some bytes, and free gives that back.
func onSmallDisk(t *testing.T) (k *kangotest.Kango, fill func(leave int64), free func()) {
	t.Helper()
	t.Parallel()
	k = kangotest.New(t)
	rig.Must(t, os.MkdirAll(string(k.Home), 0o700))
	if output, err := exec.CommandContext(t.Context(), "mount", "-t", "tmpfs", "-o", "size=16m,mode=700", "tmpfs", string(k.Home)).CombinedOutput(); err != nil {
		rig.Skip(t, "mounting a tmpfs needs Linux and root: %s", output)
	}
	filler := k.Home.Join("filler")
	t.Cleanup(func() {
		_, err := k.Try("stop", "--agents")
		rig.Must(t, err)
		rig.Must(t, exec.Command("umount", "--lazy", string(k.Home)).Run()) //nolint:noctx // The test's context has ended.
	})
	k.Start()
	return k, func(leave int64) {
		rig.Fails(t, os.WriteFile(filler, make([]byte, 16<<20), 0o600), "no space")
		info, err := os.Stat(filler)
		rig.Must(t, err)
		rig.Must(t, os.Truncate(filler, info.Size()-leave))
	}, func() { rig.Must(t, os.Remove(filler)) }
}

func TestAFullDiskGivesErrorsAndLosesNothing(t *testing.T) {
	k, fill, free := onSmallDisk(t)
	n := k.Launch("fake", "Busy", "[[write work.txt precious]]")
	k.Await(n, "idle")
	k.Run("task", "checkpoint", n) // Nothing is under way after this.
	task, config := k.Summary(n), rig.ReadFile(t, k.Home.Config())
	fill(0)

	for _, command := range [][]string{{"task", "add", "No room"}, {"task", "move", n, "Done", "--wait"}, {"backup", "create"}} {
		_, err := k.Try(command...)
		rig.Fails(t, err, "is full", "free some space")
	}
	_, err := k.Try("config", "set", "stopLeftoverProcesses", "false")
	rig.Fails(t, err, "free some space")
	rig.Equal(t, "the settings", rig.ReadFile(t, k.Home.Config()), config)
	rig.Equal(t, "the column", k.Summary(n).Column, "Executing")

	k.Run("stop", "--agents")
	rig.Equal(t, "the agent lives", rig.Alive(task.PID), false)

	free()
	rig.Lacks(t, k.Run("task", "list"), "No room")
	k.Run("stop", "--agents")
	fill(0)
	_, err = k.Try("task", "list")
	rig.Fails(t, err, "is full", "free some space")

	free()
	k.Run("task", "move", n, "Done", "--wait")
	k.Run("task", "move", n, "Executing", "--wait")
	rig.Equal(t, "the work", rig.ReadFile(t, task.Worktree, "work.txt"), "precious\n")
}

func TestADiskThatFillsDuringAMoveLosesNothing(t *testing.T) {
	k, fill, free := onSmallDisk(t)
	n := k.Launch("fake", "Busy", "[[write work.txt precious]]")
	worktree := k.Await(n, "idle").Worktree
	rig.WriteFile(t, filepath.Join(worktree, ".gitignore"), ".env\n")
	rig.WriteFile(t, filepath.Join(worktree, ".env"), strings.Repeat("secret", 10000))
	// Each amount runs out at another step.
	for room := int64(16 << 10); room < 200<<10; room += 40 << 10 {
		k.Run("task", "checkpoint", n)
		fill(room)
		// The move may fail or not, but it must answer.
		_, _ = k.Try("task", "move", n, "Done", "--wait")
		free()
		k.Run("task", "move", n, "Executing", "--wait")
		k.Run("task", "start", n)
		k.Await(n, "idle")
		rig.Equal(t, "the work", rig.ReadFile(t, worktree, "work.txt"), "precious\n")
		rig.Equal(t, "the ignored file's size", len(rig.ReadFile(t, worktree, ".env")), 60000)
	}
}
