package kangotest

import (
	"context"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/rig"
	pb "github.com/kango/kango/proto/kango/v1"
)

// Launch creates a task in Executing and returns its number. The script is its description.
func (k *Kango) Launch(agent, title, script string) string {
	k.t.Helper()
	return k.Run("task", "add", "--column", "Executing", "--agent", agent, "--description", script, "--", title)
}

// Task returns a task's card.
func (k *Kango) Task(number string) *pb.Task {
	k.t.Helper()
	response, err := k.Tasks.GetTask(k.t.Context(), &pb.GetTaskRequest{Project: k.Project.GetId(), Task: number})
	rig.Must(k.t, err)
	return response.GetTask()
}

// Summary returns a task as `kango task show --json` gives it.
func (k *Kango) Summary(number string) boards.Summary {
	k.t.Helper()
	return boards.Summarize(k.Project, k.Task(number))
}

// Await waits until a task's agent is in a state, such as "idle", and returns the task.
func (k *Kango) Await(number, state string) boards.Summary {
	k.t.Helper()
	k.Run("task", "wait", number, "--state", state, "--timeout", rig.Patience.String())
	return k.Summary(number)
}

// AwaitScreen waits until a task's terminal shows a text, and returns the screen.
func (k *Kango) AwaitScreen(number, text string) (screen string) {
	k.t.Helper()
	rig.Eventually(k.t, "the terminal to show "+strconv.Quote(text), func() bool {
		screen = k.screen(k.t.Context(), k.Task(number))
		return strings.Contains(screen, text)
	})
	return screen
}

// AwaitScreenOnHost is AwaitScreen for a time when the server is down.
func (k *Kango) AwaitScreenOnHost(task *pb.Task, text string) {
	k.t.Helper()
	host := client.NewHost(k.Home)
	rig.Eventually(k.t, "the terminal to show "+strconv.Quote(text), func() bool {
		response, _ := host.Terminals.GetScreen(k.t.Context(), &pb.GetScreenRequest{TerminalId: task.GetSession().GetTerminalId()})
		return strings.Contains(response.GetText(), text)
	})
}

func (k *Kango) screen(ctx context.Context, task *pb.Task) string {
	response, _ := k.Terminals.GetScreen(ctx, &pb.GetScreenRequest{TerminalId: task.GetSession().GetTerminalId()})
	return response.GetText()
}

// Type sends input to a task's terminal, as a viewer does.
func (k *Kango) Type(number string, inputs ...*pb.Input) {
	k.t.Helper()
	stream, err := k.Terminals.Attach(k.t.Context())
	rig.Must(k.t, err)
	open := &pb.OpenTerminal{TerminalId: k.Task(number).GetSession().GetTerminalId()}
	rig.Must(k.t, stream.Send(&pb.AttachRequest{Kind: &pb.AttachRequest_Open{Open: open}}))
	for _, input := range inputs {
		rig.Must(k.t, stream.Send(&pb.AttachRequest{Kind: &pb.AttachRequest_Input{Input: input}}))
	}
	rig.Must(k.t, stream.CloseRequest())
	for err == nil {
		_, err = stream.Receive()
	}
	rig.Must(k.t, stream.CloseResponse())
}

// Text is typed text.
func Text(text string) *pb.Input { return &pb.Input{Kind: &pb.Input_Text{Text: text}} }

// Key is the press of a named key.
func Key(key pb.Key) *pb.Input { return &pb.Input{Kind: &pb.Input_Key{Key: &pb.KeyPress{Key: key}}} }

// Status describes the running server.
func (k *Kango) Status() *pb.GetStatusResponse {
	k.t.Helper()
	status, err := k.Server.GetStatus(k.t.Context(), &pb.GetStatusRequest{})
	rig.Must(k.t, err)
	return status
}

// Crash is kill -9 for this installation's server or host.
func (k *Kango) Crash(pid int32) {
	k.t.Helper()
	if pid <= 1 {
		k.t.Fatalf("there is no process to kill: %d", pid)
	}
	rig.Must(k.t, syscall.Kill(int(pid), syscall.SIGKILL))
	rig.Eventually(k.t, "the process to die", func() bool { return !rig.Alive(pid) })
}

// logState gives a failed test's reader the logs and what each card and terminal showed.
func (k *Kango) logState() {
	for _, name := range []string{"server", "host"} {
		log, _ := os.ReadFile(k.Home.Log(name))
		k.t.Logf("%s log:\n%s", name, log)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	listed, _ := k.Tasks.ListTasks(ctx, &pb.ListTasksRequest{Project: k.Project.GetId(), IncludeDone: true, Limit: 10})
	for _, placed := range listed.GetTasks() {
		k.t.Logf("%+v\n%s", boards.Summarize(k.Project, placed.GetTask()), k.screen(ctx, placed.GetTask()))
	}
}
