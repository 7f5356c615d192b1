package e2e

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	_ "github.com/mattn/go-sqlite3"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
	pb "github.com/kango/kango/proto/kango/v1"
)

func TestAgentOutlivesAKilledServer(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	gate := filepath.Join(k.UserHome, "gate")
	n := k.Launch("fake", "Outlive", "[[run echo before the crash]] [[await "+gate+"]] [[say ended meanwhile]]")
	k.AwaitScreen(n, "\nbefore the crash")
	before, card := k.Status(), k.Task(n)

	k.Crash(before.GetPid())
	rig.WriteFile(t, gate, "")
	k.AwaitScreenOnHost(card, "said: ended meanwhile")

	task := k.Await(n, "idle")
	rig.Equal(t, "the agent's process", task.PID, card.GetSession().GetPid())
	rig.Equal(t, "the last message", task.Detail, "ended meanwhile")
	rig.Equal(t, "the host", k.Status().GetHostPid(), before.GetHostPid())
	rig.Equal(t, "the address", k.Status().GetUrl(), before.GetUrl())
	rig.Contains(t, k.Run("task", "screen", n), "\nbefore the crash", "said: ended meanwhile")
	k.Run("task", "send", n, `[[mcp kangentic_create_task {"title":"Same token"}]]`)
	k.Await(n, "idle")
	rig.Equal(t, "the follow-up", k.Summary("2").Title, "Same token")
}

func TestAgentsComeBackWithoutTheirHost(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*kangotest.Kango){
		"host killed":   func(k *kangotest.Kango) { k.Crash(k.Status().GetHostPid()) },
		"stop --agents": func(k *kangotest.Kango) { k.Run("stop", "--agents") },
		"both killed": func(k *kangotest.Kango) {
			status := k.Status()
			k.Crash(status.GetPid())
			k.Crash(status.GetHostPid())
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k := kangotest.Start(t)
			running, paused := k.Launch("fake", "Running", "[[run echo start >> starts]]"), k.Launch("fake", "Paused", "")
			before := k.Await(running, "idle")
			k.Run("task", "pause", paused)

			end(k)
			k.Run("task", "list")
			rig.Eventually(t, "a new process", func() bool { pid := k.Summary(running).PID; return pid != 0 && pid != before.PID })
			k.Await(running, "idle")
			rig.Equal(t, "the old process lives", rig.Alive(before.PID), false)
			rig.Eventually(t, "the second start", func() bool { return rig.ReadFile(t, before.Worktree, "starts") == "start\nstart\n" })
			rig.Equal(t, "the paused agent", k.Summary(paused).State, "suspended")
		})
	}
}

func TestAHostThatDiesAsItStartsAnAgentHoldsNothingUp(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	n := k.Launch("fake", "Half started", "")
	k.Await(n, "idle")
	status, terminal := k.Status(), k.Task(n).GetSession().GetTerminalId()
	k.Crash(status.GetPid())
	k.Crash(status.GetHostPid())
	// Neither had got as far as noting the process.
	rig.WriteFile(t, k.Home.Join("host", "running", terminal), "")
	database, err := sql.Open("sqlite3", k.Home.Join("projects", k.Project.GetId()+".db"))
	rig.Must(t, err)
	_, err = database.ExecContext(t.Context(), "UPDATE sessions SET pid = 0")
	rig.Must(t, errors.Join(err, database.Close()))

	k.Run("task", "list")
	rig.Eventually(t, "a new terminal", func() bool { id := k.Task(n).GetSession().GetTerminalId(); return id != "" && id != terminal })
	k.Await(n, "idle")
}

func TestAgentsDoNotInheritNohup(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	k.Run("stop", "--agents")
	rig.Must(t, k.Command(t.Context(), "sh", "-c", `trap "" HUP; kango task list`).Run())
	n := k.Launch("fake", "Hang up", "[[run kill -HUP $$]]")
	k.Await(n, "idle")
	rig.Contains(t, k.Run("task", "screen", n), "signal: hangup")
}

func TestStopLeavesAgentsRunning(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	n := k.Launch("fake", "Stay", "")
	before := k.Await(n, "idle")
	k.Run("stop")
	rig.Equal(t, "the agent's process", k.Await(n, "idle").PID, before.PID)
}

func TestMovesSurviveACrashAtAnyStep(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	n := k.Launch("fake", "Shuttle", "")
	task := k.Await(n, "idle")
	pids, status := []int32{task.PID}, ""
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 12 {
		name := fmt.Sprintf("file-%02d", round)
		rig.WriteFile(t, filepath.Join(task.Worktree, name), name)
		status += "?? " + name + "\n"
		for _, column := range []string{"Done", "Executing"} {
			request := &pb.MoveTaskRequest{Project: k.Project.GetId(), Task: n, Column: column, RequestId: name + column}
			server := k.Status().GetPid()
			_, err := k.Tasks.MoveTask(t.Context(), request)
			rig.Must(t, err)
			time.Sleep(time.Duration(random.IntN(80)) * time.Millisecond) // Chooses the step to crash in.
			k.Crash(server)
			k.Run("task", "list")
			request.Wait = true
			_, err = k.Tasks.MoveTask(t.Context(), request)
			rig.Must(t, err)
		}
		for _, pid := range pids {
			rig.Equal(t, "an earlier agent lives", rig.Alive(pid), false)
		}
		pids = append(pids, k.Await(n, "idle").PID)
		rig.Equal(t, "the worktree", k.Git(task.Worktree, "status", "--porcelain")+"\n", status)
		rig.Equal(t, "the number of worktrees", strings.Count(k.Git(k.Repo, "worktree", "list", "--porcelain"), "worktree "), 2)
	}
}
