package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
	pb "github.com/kango/kango/proto/kango/v1"
)

// daemonise has a task's agent leave a shell script running, in a session of its own and with no parent.
func daemonise(t *testing.T, k *kangotest.Kango, n, script string) int32 {
	t.Helper()
	file := filepath.Join(t.TempDir(), "daemon")
	rig.WriteFile(t, file, strings.Replace(script, "READY", "echo $$ > "+file+".pid", 1))
	k.Run("task", "send", n, fmt.Sprintf("[[run %s -f sh %s </dev/null >/dev/null 2>&1]]", rig.Program(t, "setsid"), file))
	var pid int
	rig.Eventually(t, "the daemon", func() bool {
		text, _ := os.ReadFile(file + ".pid")
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid > 1
	})
	// The handle keeps to this process even if its id is used again.
	process, err := os.FindProcess(pid)
	rig.Must(t, err)
	t.Cleanup(func() { _ = process.Signal(syscall.SIGKILL) })
	k.Await(n, "idle")
	return int32(pid)
}

const sleeper = "READY; exec sleep 300"

func leftovers(t *testing.T, k *kangotest.Kango) map[int32]*pb.Leftover {
	t.Helper()
	response, err := k.Leftovers.ListLeftovers(t.Context(), &pb.ListLeftoversRequest{Project: k.Project.GetId()})
	rig.Must(t, err)
	byPID := map[int32]*pb.Leftover{}
	for _, leftover := range response.GetLeftovers() {
		byPID[leftover.GetPid()] = leftover
	}
	return byPID
}

func TestFinishingATaskReapsItsDaemonsAndNoOthers(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	other := k.Launch("fake", "Bystander", "")
	bystander := daemonise(t, k, other, sleeper)
	for _, finish := range [][]string{{"move", "Done", "--wait"}, {"move", "To Do", "--wait"}, {"delete", "--yes"}} {
		n := k.Launch("fake", "Messy", "")
		plain, deaf := daemonise(t, k, n, sleeper), daemonise(t, k, n, "trap '' TERM HUP; cd /; "+sleeper)
		k.Run("task", "pause", n)
		rig.Equal(t, "the daemon lives after a pause", rig.Alive(plain), true)
		k.Run(append([]string{"task", finish[0], n}, finish[1:]...)...)
		rig.Equal(t, "a daemon lives after "+finish[1], rig.Alive(plain) || rig.Alive(deaf), false)
	}
	rig.Equal(t, "the other task's daemon lives", rig.Alive(bystander), true)
	rig.Equal(t, "the number of leftovers, with an agent running", len(leftovers(t, k)), 1)
}

func TestSparedLeftoversAreListedAndCanBeStopped(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	n := k.Launch("fake", "Messy", "")
	spared := map[int32]string{
		// No display is opened: it is enough to have one named, and a toolkit's library loaded.
		daemonise(t, k, n, "export DISPLAY=none LD_PRELOAD=libXcursor.so.1; "+sleeper): "app with a window",
		daemonise(t, k, n, "cd $HOME; "+sleeper):                                       "outside the project",
		daemonise(t, k, n, "KANGO_TASK_ID= sleep 20 & "+sleeper):                       "not the task's",
		daemonise(t, k, n, "exec env KANGO_TASK_ID= sh -c '"+sleeper+"'"):              "",
		daemonise(t, k, n, "exec env KANGO_HOME=$HOME sh -c '"+sleeper+"'"):            "",
	}
	k.Run("task", "delete", n, "--yes")
	listed := leftovers(t, k)
	for pid, reason := range spared {
		rig.Equal(t, "a spared process lives", rig.Alive(pid), true)
		rig.Equal(t, "it is listed", listed[pid] != nil, reason != "")
		rig.Contains(t, listed[pid].GetSpared(), reason)
		if reason != "" {
			rig.Contains(t, k.Run("leftover", "list"), listed[pid].GetId(), reason, "sleep 300")
			// The same pid with another start is another process.
			_, err := k.Try("leftover", "stop", fmt.Sprintf("%d-1000", pid))
			rig.Fails(t, err, "has no leftover")
		}
	}
	rig.Equal(t, "the answer", k.Run("leftover", "stop", "--all"), "Stopped 3.")
	for pid, reason := range spared {
		rig.Equal(t, "a process lives after the stop", rig.Alive(pid), reason == "")
	}
}

func TestTmuxIsSpared(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	k.Install("tmux", rig.Program(t, "tmux"))
	n := k.Launch("fake", "Multiplex", "[[run tmux -S $HOME/tmux new-session -d sleep 60]]")
	k.Await(n, "idle")
	k.Run("task", "move", n, "Done", "--wait")
	rig.Contains(t, k.Run("leftover", "list"), "terminal multiplexer")
	rig.Equal(t, "the answer", k.Run("leftover", "stop", "--all"), "Stopped 1.")
}

func TestAServerThatAnotherTaskUsesIsSpared(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	rig.Program(t, "node")
	owner, user := k.Launch("fake", "Serve", ""), k.Launch("fake", "Use", "")
	server := daemonise(t, k, owner, `READY; exec node -e '
		const fs = require("fs"), home = process.env.HOME
		const s = require("net").createServer(() => fs.writeFileSync(home + "/connected", ""))
		s.listen(0, "127.0.0.1", () => { fs.writeFileSync(home + "/p", "" + s.address().port); fs.renameSync(home + "/p", home + "/port") })'`)
	rig.Eventually(t, "the port", func() bool { return rig.Exists(k.UserHome, "port") })
	daemonise(t, k, user, `READY; exec node -e 'require("net").connect(`+rig.ReadFile(t, k.UserHome, "port")+`, "127.0.0.1")'`)
	rig.Eventually(t, "the connection", func() bool { return rig.Exists(k.UserHome, "connected") })
	k.Run("task", "move", owner, "Done", "--wait")
	rig.Contains(t, leftovers(t, k)[server].GetSpared(), "another task is connected")
}

func TestReapingCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	k.Run("config", "set", "stopLeftoverProcesses", "false")
	n := k.Launch("fake", "Messy", "")
	pid := daemonise(t, k, n, sleeper)
	k.Run("task", "move", n, "Done", "--wait")
	k.Run("leftover", "stop", leftovers(t, k)[pid].GetId())
	rig.Equal(t, "the daemon lives", rig.Alive(pid), false)
}

func TestKangoStartedInsideASessionOutlivesIt(t *testing.T) {
	t.Parallel()
	k, inner := kangotest.Start(t), kangotest.New(t)
	n := k.Launch("fake", "Inception", "")
	task := k.Await(n, "idle")

	// The server of another data folder, as a child of the agent.
	k.Run("task", "send", n, fmt.Sprintf("[[run %s=%s %s -w kango serve >/dev/null 2>&1]]", home.EnvHome, inner.Home, rig.Program(t, "setsid")))
	var status struct{ PID, HostPID int32 }
	rig.Eventually(t, "the inner server", func() bool {
		text, _ := inner.Try("status", "--json")
		return json.Unmarshal([]byte(text), &status) == nil
	})
	// This data folder's own, with the task's mark.
	k.Run("stop")
	serve := k.Command(t.Context(), "kango", "serve")
	serve.Env = append(serve.Env, home.EnvTaskID+"="+task.ID)
	rig.Must(t, serve.Start())
	go serve.Wait() //nolint:errcheck // It is killed when the test ends.
	rig.Eventually(t, "the server", func() bool { _, err := k.Try("status"); return err == nil })

	k.Run("task", "move", n, "Done", "--wait")
	rig.Equal(t, "the server", int(k.Status().GetPid()), serve.Process.Pid)
	rig.Equal(t, "the inner server and host live", rig.Alive(status.PID) && rig.Alive(status.HostPID), true)
	rig.Equal(t, "the number of leftovers", len(leftovers(t, k)), 0)
}
