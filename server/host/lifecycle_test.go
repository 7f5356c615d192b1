package host_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"connectrpc.com/connect"

	"github.com/kango/kango/internal/daemon"
	"github.com/kango/kango/internal/rig"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/host"
	"github.com/kango/kango/server/host/transcript"
)

func TestSpawnRunsAProgramOnce(t *testing.T) {
	f := newFixture(t)
	const script = `echo run >> runs; echo "$TERM $COLORTERM [$HOME]" $(stty size); echo; echo bye; exit 3`
	pid := f.spawn("a", script)
	exit := f.listen().expect("a exit 3").GetExit()
	if want := "xterm-256color truecolor [] 40 120\nbye"; exit.GetLastOutput() != want {
		t.Errorf("the last output is %q, want %q", exit.GetLastOutput(), want)
	}
	f.stop()
	f.start()
	if again := f.spawn("a", script); again != pid {
		t.Errorf("a repeated id gave process %d, not %d", again, pid)
	}
	f.expectFile("runs", "run\n")
}

func TestSpawnNamesWhatIsWrong(t *testing.T) {
	f := newFixture(t)
	f.write("plain", "#!/bin/sh\n")
	f.write("foreign", "#!/missing/interpreter\n")
	f.check(os.Chmod(filepath.Join(f.work, "foreign"), 0o700))
	for _, c := range []struct {
		id, program, dir string
		code             connect.Code
		words            string
	}{
		{"a", f.work + "/missing", f.work, connect.CodeFailedPrecondition, "/missing: no such file"},
		{"a", f.work + "/plain", f.work, connect.CodeFailedPrecondition, "permission denied; check that it is an executable"},
		{"a", f.work + "/foreign", f.work, connect.CodeFailedPrecondition, "interpreter"},
		{"a", "/bin/sh", f.work + "/gone", connect.CodeFailedPrecondition, "/gone: no such file"},
		{"a", "/bin/sh", f.work + "/plain", connect.CodeFailedPrecondition, "/plain: not a directory"},
		{"a", "sh", f.work, connect.CodeInvalidArgument, "absolute"},
		{"a/../b", "/bin/sh", f.work, connect.CodeInvalidArgument, "letters, digits and dashes"},
	} {
		_, err := f.Control.Spawn(t.Context(), &pb.SpawnRequest{TerminalId: c.id, Arguments: []string{c.program}, Directory: c.dir})
		f.refused(err, c.code, c.words)
	}
	f.listen().expectTerminals()
}

func TestOnlyOneHostUsesAFolder(t *testing.T) {
	f := newFixture(t)
	if err := host.Run(t.Context(), f.dir); !errors.Is(err, host.ErrLocked) {
		t.Errorf("a second host gave %v", err)
	}
	f.listen()
}

func TestExitFollowsAllOutputAndWaitsForNoGrandchild(t *testing.T) {
	f := newFixture(t)
	f.spawn("a", `trap '' HUP TERM; sleep 600 & echo $! > child; seq 100000`)
	exit := f.listen().expect("a exit 0").GetExit()
	if !strings.HasSuffix(exit.GetLastOutput(), "99999\n100000") {
		t.Errorf("the last output is %q", exit.GetLastOutput())
	}
	f.terminate("a")
	if rig.Alive(f.pidIn("child")) {
		t.Error("the grandchild outlived its terminal")
	}
}

func TestTerminateEndsTheWholeFamily(t *testing.T) {
	f := newFixture(t)
	perl := rig.Program(t, "perl")
	pid := f.spawn("a", `
		(sleep 600 & echo $! > orphan)
		`+perl+` -MPOSIX -e 'setsid; fork and exec "sleep 600"; fork and exit; system "echo $$ > detached"; sleep 600' &
		sh -c 'trap "" TERM HUP; echo $$ > stubborn; exec sleep 600' &
		set -m; sh -c 'echo $$ > stopped; kill -STOP $$' &
		exec sleep 600`)
	family := []int32{pid, f.pidIn("orphan"), f.pidIn("detached"), f.pidIn("stubborn"), f.pidIn("stopped")}
	bystander := f.spawn("b", "exec sleep 600")
	f.terminate("a")
	for i, member := range family {
		if rig.Alive(member) {
			t.Errorf("member %d of the family is alive", i)
		}
	}
	if !rig.Alive(bystander) {
		t.Error("another terminal was ended")
	}
	f.listen().expect("a terminated 143")
	f.terminate("a")
	f.terminate("unknown")
}

func TestTerminateHangsUpOnAShell(t *testing.T) {
	f := newFixture(t)
	f.spawn("a", `trap '' TERM; echo ready; read line`)
	f.awaitText("a", "ready")
	f.terminate("a")
	f.listen().expect("a terminated 129")
}

func TestShutdownInterruptsAndTheNextHostRemembers(t *testing.T) {
	f := newFixture(t)
	pid := f.spawn("a", "seq 100; exec sleep 600")
	f.awaitText("a", "100")
	events := f.listen()
	_, err := f.Control.Shutdown(t.Context(), &pb.ShutdownRequest{})
	f.check(err)
	if rig.Alive(pid) || daemon.Host(f.dir, "").Running(t.Context()) {
		t.Error("the program or the socket outlasted Shutdown")
	}
	events.expect("a interrupted 143")
	f.stop()

	f.start()
	f.listen().expectTerminals("a").expect("a interrupted 143")
	f.awaitText("a", "99\n100")
	found, err := f.Terminals.SearchLines(t.Context(), &pb.SearchLinesRequest{TerminalId: "a", Text: "17"})
	f.check(err)
	lines, err := f.Terminals.GetLines(t.Context(), &pb.GetLinesRequest{TerminalId: "a", First: 16, Count: 1})
	f.check(err)
	if len(found.GetMatches()) != 1 || found.GetMatches()[0].GetStartLine() != 16 || string(lines.GetLines()[0].GetCells()) != "17" {
		t.Errorf("the scrollback gave %v and %v", found, lines)
	}
	raw, err := transcript.Read(f.dir.Join("host", "terminals", "a"))
	if err != nil || !strings.HasPrefix(string(raw), "1\r\n2\r\n") || !strings.HasSuffix(string(raw), "\n100\r\n") {
		t.Errorf("the transcript is %q: %v", raw, err)
	}
}

func TestANewHostBuriesTheProgramsOfADeadOne(t *testing.T) {
	f := newFolders(t)
	kill := f.startProcess()
	pid := f.spawn("a", `trap '' HUP; sleep 600 & echo $! > child; echo last words; exec sleep 600`)
	child := f.pidIn("child")
	f.check(f.hook("a", "turn-end", nil))
	rig.Eventually(t, "the transcript", func() bool {
		raw, _ := transcript.Read(f.dir.Join("host", "terminals", "a"))
		return len(raw) > 0
	})
	kill()

	// This one has the id of a terminal's process, but not its age.
	stranger := exec.CommandContext(t.Context(), "sleep", "600")
	stranger.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	f.check(stranger.Start())
	defer func() { _, _ = stranger.Process.Kill(), stranger.Wait() }()
	record := fmt.Sprintf(`{"pid": %d, "started": "2020-01-01T00:00:00Z"}`, stranger.Process.Pid)
	f.check(os.WriteFile(f.dir.Join("host", "running", "b"), []byte(record), 0o600))

	f.start()
	events := f.listen().expectTerminals("a", "b")
	if rig.Alive(pid) || rig.Alive(child) || !rig.Alive(int32(stranger.Process.Pid)) {
		t.Error("exactly the terminal's processes should be gone by the greeting")
	}
	exit := events.expect("a hook turn-end", "a interrupted 129").GetExit()
	if exit.GetLastOutput() != "last words" || f.text("a") != "last words" {
		t.Errorf("the last output is %q, and the screen %q", exit.GetLastOutput(), f.text("a"))
	}
	events.acknowledge(events.expect("b interrupted 129"))
	f.stop()
	f.start()
	f.listen().expectTerminals()
}

func TestForgetDeletesOnlyAnEndedTerminal(t *testing.T) {
	f := newFixture(t)
	forget := func(id string) error {
		_, err := f.Control.Forget(t.Context(), &pb.ForgetRequest{TerminalId: id})
		return err
	}
	f.spawn("a", "echo hello; exec sleep 600")
	f.refused(forget("a"), connect.CodeFailedPrecondition, "still running")
	f.terminate("a")
	f.check(errors.Join(forget("a"), forget("a"), forget(".."), forget("")))
	_, err := f.Terminals.GetScreen(t.Context(), &pb.GetScreenRequest{TerminalId: "a"})
	f.refused(err, connect.CodeNotFound, "no terminal")
	if left, err := os.ReadDir(f.dir.Join("host", "terminals")); err != nil || len(left) > 0 {
		t.Errorf("left on disk: %v, %v", left, err)
	}
}

func TestTerminalsWorkWhenNothingCanBeStored(t *testing.T) {
	f := newFolders(t)
	f.check(os.WriteFile(f.dir.Join("host"), nil, 0o600)) // where a folder should be
	f.start()
	f.spawn("a", "echo hello; exec sleep 600")
	f.awaitText("a", "hello")
	f.check(f.hook("a", "turn-end", nil))
	f.terminate("a")
	f.listen().expect("a hook turn-end", "a terminated 143")
	f.awaitText("a", "hello")
}
