package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
)

// mockSystemctl notes its calls, and starts a unit's program with only the unit's environment.
const mockSystemctl = `#!/bin/sh
echo "$*" >> "$HOME/calls"
test ! -e "$HOME/no-bus" || { echo "Failed to connect to bus" >&2; exit 1; }
test "$2" = start || exit 0
unit="$HOME/.config/systemd/user/$3"
exec >/dev/null 2>&1
eval "exec env -i HOME=\"$HOME\" UNIT=$3 $(sed -n 's/^Environment=//p; s/^ExecStart=//p' "$unit" | sed 's/%%/%/g' | tr '\n' ' ')" &
`

func withMockSystemd(t *testing.T) (k *kangotest.Kango, units func() []string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("systemd is for Linux")
	}
	k = kangotest.New(t)
	rig.Must(t, os.WriteFile(filepath.Join(k.Bin, "systemctl"), []byte(mockSystemctl), 0o755))
	k.Env = append(k.Env, "PATH="+k.Bin+`:/odd "100%" folder`)
	k.Start()
	return k, func() []string {
		files, _ := filepath.Glob(filepath.Join(k.UserHome, ".config/systemd/user/*.service"))
		return files
	}
}

func environmentOf(t *testing.T, pid int32) string {
	t.Helper()
	return rig.ReadFile(t, "/proc", strconv.Itoa(int(pid)), "environ")
}

func TestServiceKeepsTheHostInItsOwnUnit(t *testing.T) {
	t.Parallel()
	k, units := withMockSystemd(t)
	n := k.Launch("fake", "Stay", "")
	agent := k.Await(n, "idle").PID

	rig.Contains(t, k.Run("service", "install"), "runs as a service")
	rig.Equal(t, "the agent after the installation", k.Await(n, "idle").PID, agent)
	rig.Equal(t, "the number of units", len(units()), 2)
	server, host := filepath.Base(units()[0]), filepath.Base(units()[1])
	rig.Contains(t, rig.ReadFile(t, k.UserHome, "calls"), "--user enable "+server)

	// A client that finds no server asks the service for one, and so does the server for a host.
	k.Run("stop", "--agents")
	agent = k.Await(n, "idle").PID
	rig.Contains(t, environmentOf(t, k.Status().GetPid()), "UNIT="+server, `/odd "100%" folder`)
	rig.Contains(t, environmentOf(t, k.Status().GetHostPid()), "UNIT="+host)

	verify := exec.CommandContext(t.Context(), rig.Program(t, "systemd-analyze"), append([]string{"verify", "--man=no", "--user"}, units()...)...)
	verify.Env = []string{"HOME=" + k.UserHome, "XDG_RUNTIME_DIR=" + t.TempDir()}
	complaints, err := verify.CombinedOutput()
	rig.Lacks(t, string(complaints), "kango")
	rig.Must(t, err)

	k.Run("service", "uninstall")
	rig.Equal(t, "the number of units", len(units()), 0)
	rig.Contains(t, rig.ReadFile(t, k.UserHome, "calls"), "--user disable "+server)
	rig.Equal(t, "the agent after the removal", k.Await(n, "idle").PID, agent)
	rig.Lacks(t, environmentOf(t, k.Status().GetPid()), "UNIT=")
}

func TestAServiceNamesItsProgramInFull(t *testing.T) {
	t.Parallel()
	k, units := withMockSystemd(t)
	install := k.Command(t.Context(), "kango", "service", "install")
	install.Env = append(install.Env, "PATH=.:"+k.Bin)
	rig.Must(t, os.Mkdir(filepath.Join(k.UserHome, "near"), 0o700))
	rig.Must(t, os.Symlink(install.Path, filepath.Join(k.UserHome, "near", "kango")))
	install.Dir = filepath.Join(k.UserHome, "near")
	rig.Must(t, install.Run())
	rig.Contains(t, rig.ReadFile(t, units()[0]), `ExecStart="/`)
}

func TestKangoWorksWithoutAServiceManager(t *testing.T) {
	t.Parallel()
	k, units := withMockSystemd(t)
	k.Run("service", "install")
	rig.WriteFile(t, filepath.Join(k.UserHome, "no-bus"), "")
	k.Run("stop")
	k.Run("task", "list")

	_, err := k.Try("service", "install")
	rig.Fails(t, err, "no service was installed", "Failed to connect to bus")
	rig.Equal(t, "the number of units", len(units()), 0)
}

func TestAnOlderHostStaysUntilItHasNoAgents(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	n := k.Launch("fake", "Stay", "")
	agent, oldHost := k.Await(n, "idle").PID, k.Status().GetHostPid()

	// Another process writes the new build, so that none of ours holds it open as it starts.
	link, upgraded := filepath.Join(k.Bin, "kango"), filepath.Join(t.TempDir(), "kango")
	rig.Must(t, k.Command(t.Context(), "cp", link, upgraded).Run())
	rig.Must(t, os.Chtimes(upgraded, time.Time{}, time.Now().Add(time.Hour)))
	k.Run("stop")
	rig.Must(t, os.Remove(link))
	k.Install("kango", upgraded)

	k.Run("task", "send", n, "[[say still here]]")
	k.AwaitScreen(n, "said: still here")
	rig.Equal(t, "the agent", k.Await(n, "idle").PID, agent)
	rig.Equal(t, "the host", k.Status().GetHostPid(), oldHost)

	k.Run("task", "pause", n)
	k.Run("task", "start", n)
	k.Await(n, "idle")
	newHost := k.Status().GetHostPid()
	rig.Equal(t, "the old host is in use", newHost == oldHost, false)
	k.Run("task", "pause", n)
	rig.Equal(t, "the host", k.Status().GetHostPid(), newHost)
}
