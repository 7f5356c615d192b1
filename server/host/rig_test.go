package host_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"connectrpc.com/connect"
	"go.uber.org/goleak"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/daemon"
	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/rig"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/host"
)

// envHostOf makes the test program the host of a data folder, for tests that kill it.
const envHostOf = "KANGO_TEST_HOST_OF"

func TestMain(m *testing.M) {
	if dir := os.Getenv(envHostOf); dir != "" {
		fmt.Println(host.Run(context.Background(), home.Dir(dir)))
		return
	}
	goleak.VerifyTestMain(m)
}

// fixture is a data folder, a folder for programs to work in, and a client of the host.
type fixture struct {
	*testing.T
	client.Host
	dir  home.Dir
	work string
	// stop ends the host as a signal would, and waits for it.
	stop func()
}

func newFolders(t *testing.T) *fixture {
	t.Parallel()
	dir := home.Dir(t.TempDir())
	t.Cleanup(func() { _ = os.RemoveAll(filepath.Dir(dir.HostSocket())) })
	return &fixture{T: t, Host: client.NewHost(dir), dir: dir, work: t.TempDir()}
}

func newFixture(t *testing.T) *fixture {
	f := newFolders(t)
	f.start()
	return f
}

func (f *fixture) start() {
	ctx, cancel := context.WithCancel(context.Background())
	result := make(chan error, 1)
	go func() { result <- host.Run(ctx, f.dir) }()
	f.stop = sync.OnceFunc(func() {
		cancel()
		f.check(<-result)
	})
	f.Cleanup(f.stop)
	f.connect()
}

// startProcess runs the host as a process of its own, and returns what kills it.
func (f *fixture) startProcess() (kill func()) {
	self, err := os.Executable()
	f.check(err)
	cmd := exec.CommandContext(f.Context(), self)
	cmd.Env = append(os.Environ(), envHostOf+"="+string(f.dir))
	f.check(cmd.Start())
	kill = sync.OnceFunc(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	f.Cleanup(kill)
	f.connect()
	return kill
}

func (f *fixture) connect() {
	f.Host = client.NewHost(f.dir)
	rig.Eventually(f, "the host", func() bool { return daemon.Host(f.dir, "").Running(f.Context()) })
}

func (f *fixture) check(err error) {
	f.Helper()
	rig.Must(f, err)
}

func (f *fixture) refused(err error, code connect.Code, words string) {
	f.Helper()
	if err == nil || connect.CodeOf(err) != code || !strings.Contains(err.Error(), words) {
		f.Errorf("got %v, want %v with %q", err, code, words)
	}
}

// shell describes a terminal that runs a script. Its token is its id.
func (f *fixture) shell(id, script string) *pb.SpawnRequest {
	return &pb.SpawnRequest{
		TerminalId: id, Token: id, Arguments: []string{"/bin/sh", "-c", script},
		Directory: f.work, Environment: []string{"PATH=" + os.Getenv("PATH")},
	}
}

func (f *fixture) spawn(id, script string) int32 {
	f.Helper()
	spawned, err := f.Control.Spawn(f.Context(), f.shell(id, script))
	f.check(err)
	return spawned.GetPid()
}

// record starts a program that prints something, and then keeps all of its raw input in the file "typed".
func (f *fixture) record(id, prints string) {
	f.Helper()
	f.spawn(id, "stty raw -echo; printf '"+prints+"ready'; exec cat > typed")
	f.awaitText(id, "ready")
}

func (f *fixture) terminate(id string) {
	f.Helper()
	_, err := f.Control.Terminate(f.Context(), &pb.TerminateRequest{TerminalId: id})
	f.check(err)
}

func (f *fixture) hook(token, name string, payload []byte) error {
	_, err := f.Control.Hook(f.Context(), &pb.HookRequest{Token: token, Event: &pb.HookEvent{Name: name, Payload: payload}})
	return err
}

func (f *fixture) text(id string) string {
	f.Helper()
	response, err := f.Terminals.GetScreen(f.Context(), &pb.GetScreenRequest{TerminalId: id})
	f.check(err)
	return response.GetText()
}

func (f *fixture) awaitText(id, text string) {
	f.Helper()
	rig.Eventually(f, fmt.Sprintf("%q on the screen", text), func() bool { return strings.Contains(f.text(id), text) })
}

func (f *fixture) write(name, content string) {
	f.Helper()
	f.check(os.WriteFile(filepath.Join(f.work, name), []byte(content), 0o600))
}

// awaitFile returns a file of the working folder once it has a given end.
func (f *fixture) awaitFile(name, end string) (content string) {
	f.Helper()
	rig.Eventually(f, fmt.Sprintf("%q in %s", end, name), func() bool {
		read, _ := os.ReadFile(filepath.Join(f.work, name))
		content = string(read)
		return strings.HasSuffix(content, end)
	})
	return content
}

func (f *fixture) expectFile(name, want string) {
	f.Helper()
	if got := f.awaitFile(name, want[max(len(want)-3, 0):]); got != want {
		f.Errorf("%s has %d bytes, %.200q; want %d, %.200q", name, len(got), got, len(want), want)
	}
}

func (f *fixture) pidIn(name string) int32 {
	f.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(f.awaitFile(name, "\n")))
	f.check(err)
	return int32(pid)
}

// listener reads events as the server does.
type listener struct {
	*fixture
	greeting *pb.Greeting
	stream   *connect.ServerStreamForClient[pb.EventsResponse]
	unread   []*pb.HostEvent
}

func (f *fixture) listen() *listener {
	f.Helper()
	ctx, cancel := context.WithTimeout(f.Context(), rig.Patience)
	f.Cleanup(cancel)
	stream, err := f.Control.Events(ctx, &pb.EventsRequest{})
	f.check(err)
	if !stream.Receive() {
		f.Fatalf("no greeting: %v", stream.Err())
	}
	return &listener{fixture: f, stream: stream, greeting: stream.Msg().GetGreeting()}
}

func (l *listener) next() (event *pb.HostEvent) {
	l.Helper()
	for len(l.unread) == 0 {
		if !l.stream.Receive() {
			l.Fatalf("the events ended: %v", l.stream.Err())
		}
		l.unread = l.stream.Msg().GetEvents()
	}
	event, l.unread = l.unread[0], l.unread[1:]
	return event
}

// expect reads events that are described as "terminal kind detail", and returns the last.
func (l *listener) expect(descriptions ...string) (last *pb.HostEvent) {
	l.Helper()
	for _, want := range descriptions {
		if last = l.next(); last.GetTerminalId()+" "+describe(last) != want {
			l.Fatalf("got the event %v, want %q", last, want)
		}
	}
	return last
}

func describe(event *pb.HostEvent) string {
	switch kind := event.GetKind().(type) {
	case *pb.HostEvent_Hook:
		return "hook " + kind.Hook.GetName()
	case *pb.HostEvent_Status:
		return "status " + kind.Status.GetState()
	case *pb.HostEvent_Output:
		return fmt.Sprint("quiet ", kind.Output.GetQuiet())
	default:
		causes := map[pb.ExitCause]string{
			pb.ExitCause_EXIT_CAUSE_UNSPECIFIED: "exit", pb.ExitCause_EXIT_CAUSE_TERMINATED: "terminated",
			pb.ExitCause_EXIT_CAUSE_INTERRUPTED: "interrupted",
		}
		return fmt.Sprint(causes[event.GetExit().GetCause()], " ", event.GetExit().GetCode())
	}
}

func (l *listener) acknowledge(event *pb.HostEvent) {
	l.Helper()
	_, err := l.Control.Acknowledge(l.Context(), &pb.AcknowledgeRequest{Sequence: event.GetSequence()})
	l.check(err)
}

func (l *listener) expectTerminals(ids ...string) *listener {
	l.Helper()
	if got := l.greeting.GetTerminalIds(); !slices.Equal(got, ids) {
		l.Errorf("the greeting lists %v, want %v", got, ids)
	}
	return l
}
