package attach_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/attach"
	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/daemon"
	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
	rpc "github.com/kango/kango/proto/kango/v1/kangov1connect"
)

// envAttach makes the test program attach to the terminal that it names.
const envAttach = "KANGO_TEST_ATTACH"

func TestMain(m *testing.M) {
	id := os.Getenv(envAttach)
	if id == "" {
		os.Exit(m.Run())
	}
	terminals := client.NewHost(home.Dir(os.Getenv(home.EnvHome))).Terminals
	if id == "panic" {
		terminals = panicking{}
	}
	if err := attach.Run(context.Background(), &client.Client{Terminals: terminals}, id, os.Stdin, os.Stdout); err != nil {
		fmt.Println(client.Message(err))
	}
}

type panicking struct{ rpc.TerminalServiceClient }

func (panicking) Attach(context.Context) (*connect.BidiStreamForClientSimple[pb.AttachRequest, pb.AttachResponse], error) {
	panic("on purpose")
}

// nest has two terminals of a real host. The outer stands for the user's, and attaches to the inner.
type nest struct {
	*testing.T
	work         string
	inner, outer *client.Terminal
}

const userScript = `read go; before=$(stty -g); echo earlier
sh -c 'echo $$ > pid; exec "$0" 2>errors' "$0"
[ "$(stty -g)" = "$before" ] && echo restored; exec sleep 600`

func newNest(t *testing.T, attachTo, script string) *nest {
	t.Parallel()
	n, dir := &nest{T: t, work: t.TempDir()}, home.Dir(t.TempDir())
	process := exec.CommandContext(t.Context(), rig.Build(t, "./cmd/kango"), "host")
	process.Env = []string{home.EnvHome + "=" + string(dir)}
	process.Cancel = func() error { return process.Process.Signal(syscall.SIGTERM) }
	rig.Must(t, process.Start())
	t.Cleanup(func() { _, _ = process.Wait(), os.RemoveAll(filepath.Dir(dir.HostSocket())) })
	rig.Eventually(t, "the host", func() bool { return daemon.Host(dir, "").Running(t.Context()) })

	self, err := os.Executable()
	rig.Must(t, err)
	host := client.NewHost(dir)
	open := func(id, script string, size *pb.Size) *client.Terminal {
		_, err := host.Control.Spawn(t.Context(), &pb.SpawnRequest{
			TerminalId: id, Arguments: []string{"/bin/sh", "-c", script, self}, Directory: n.work,
			Environment: append(process.Env, "PATH="+os.Getenv("PATH"), envAttach+"="+attachTo),
		})
		rig.Must(t, err)
		terminal := (&client.Client{Terminals: host.Terminals}).OpenTerminal(t.Context(), id, client.TerminalOptions{Size: size})
		t.Cleanup(terminal.Close)
		return terminal
	}
	n.inner, n.outer = open("inner", script, nil), open("outer", userScript, client.NewSize(60, 12))
	n.press(&pb.KeyPress{Key: pb.Key_KEY_ENTER})
	return n
}

func (n *nest) press(key *pb.KeyPress) { n.outer.Send(&pb.Input{Kind: &pb.Input_Key{Key: key}}) }
func (n *nest) typeText(text string)   { n.outer.Send(&pb.Input{Kind: &pb.Input_Text{Text: text}}) }

func snapshot(terminal *client.Terminal) (copied screen.Mirror) {
	terminal.Read(func(m *screen.Mirror) {
		copied = *m
		copied.Rows = append([]screen.Line(nil), m.Rows...)
	})
	return copied
}

func (n *nest) awaitText(text string) (shown screen.Mirror) {
	n.Helper()
	rig.Eventually(n, fmt.Sprintf("%q on the user's screen", text), func() bool {
		shown = snapshot(n.outer)
		return strings.Contains(shown.Text(), text)
	})
	return shown
}

func (n *nest) expectTyped(want string) {
	n.Helper()
	var typed []byte
	rig.Eventually(n, "the input", func() bool {
		typed, _ = os.ReadFile(filepath.Join(n.work, "typed"))
		return strings.HasSuffix(string(typed), want[len(want)-3:])
	})
	if string(typed) != want {
		n.Errorf("the program read %q, want %q", typed, want)
	}
}

func (n *nest) expectRestored(message string) {
	n.Helper()
	shown := n.awaitText("restored")
	if !proto.Equal(shown.Modes, &pb.ScreenModes{}) || shown.Cursor.GetHidden() || shown.Title != "" ||
		!strings.Contains(shown.Text(), "earlier\n"+message) {
		n.Errorf("left with modes %v, cursor %v, title %q and\n%s", shown.Modes, shown.Cursor, shown.Title, shown.Text())
	}
}

// demanding turns on what a TUI does, and keeps its input in the file "typed".
const demanding = `stty raw -echo; printf '\033[?25l\033[?1002;1006;2004h\033[>1u\033]2;agent\007ready'; exec cat > typed`

func TestInputReachesTheProgram(t *testing.T) {
	n := newNest(t, "inner", demanding)
	if shown := n.awaitText("ready"); !strings.HasSuffix(shown.Text(), "Ctrl+] detaches") || !strings.HasPrefix(shown.Title, "agent") {
		t.Errorf("the title is %q, and the screen\n%s", shown.Title, shown.Text())
	}
	n.typeText("Hé 日")
	n.press(&pb.KeyPress{Key: pb.Key_KEY_ENTER, Modifiers: &pb.Modifiers{Shift: true}})
	n.press(&pb.KeyPress{Character: 'c', Modifiers: &pb.Modifiers{Control: true}})
	n.press(&pb.KeyPress{Key: pb.Key_KEY_ESCAPE})
	n.press(&pb.KeyPress{Key: pb.Key_KEY_F5})
	n.outer.Send(&pb.Input{Kind: &pb.Input_Paste{Paste: "one\ntwo"}})
	n.outer.Send(&pb.Input{Kind: &pb.Input_Mouse{Mouse: &pb.MouseEvent{
		Action: pb.MouseAction_MOUSE_ACTION_PRESS, Button: pb.MouseButton_MOUSE_BUTTON_LEFT, Column: 4, Row: 2,
	}}})
	n.typeText("end")
	n.press(&pb.KeyPress{Character: ']', Modifiers: &pb.Modifiers{Control: true}})
	n.expectRestored("Detached.")
	n.expectTyped("Hé 日\x1b[13;2u\x1b[99;5u\x1b[27u\x1b[15~\x1b[200~one\ntwo\x1b[201~\x1b[<0;5;3Mend")
}

func TestAPasteThatIsTooLargeIsRefusedWithTheReason(t *testing.T) {
	n := newNest(t, "inner", demanding)
	n.awaitText("ready")
	n.outer.Send(&pb.Input{Kind: &pb.Input_Paste{Paste: strings.Repeat("x", 8_000_001)}})
	n.awaitText("Not pasted: over 8 MB")
	n.typeText("end")
	n.expectTyped("end")
}

func TestFocusReachesTheProgram(t *testing.T) {
	n := newNest(t, "inner", `stty raw -echo; printf ready; head -c 1 >/dev/null; printf '\033[?1004h again'; exec cat > typed`)
	n.awaitText("ready")
	n.typeText("x")
	n.awaitText("again")
	n.outer.Send(&pb.Input{Kind: &pb.Input_Focus{Focus: false}})
	n.expectTyped("\x1b[O")
}

func TestTheUserSeesTheProgramsScreenAtTheirSize(t *testing.T) {
	n := newNest(t, "inner", `stty -echo; echo ready; while read line; do printf "\033[H\033[J"; stty size
		printf '\033[1;3;31;48;5;200mstyled\033[m \033[4:3;58:2::1:2:3;92mcurly\033[m 日本 👩‍💻 \033]8;;https://example.com\007link\033]8;;\007\n'
		printf '\033[7;38;2;9;8;7m%s\033[m' "$line"; done`)
	n.awaitText("ready")
	for _, size := range []*pb.Size{client.NewSize(60, 12), client.NewSize(90, 30), client.NewSize(40, 8)} {
		n.outer.Resize(int(size.Columns), int(size.Rows))
		rig.Eventually(t, "the size", func() bool { return snapshot(n.inner).Columns == int(size.Columns) })
		word := fmt.Sprint("wide", size.Columns)
		n.typeText(word + "\r")
		rig.Eventually(t, "equal screens", func() bool {
			inner, outer := snapshot(n.inner), snapshot(n.outer)
			return strings.HasPrefix(inner.Text(), fmt.Sprintln(size.Rows, size.Columns)) && strings.HasSuffix(inner.Text(), word) &&
				reflect.DeepEqual(inner.Rows, outer.Rows) && proto.Equal(inner.Cursor, outer.Cursor)
		})
	}
}

func TestTheTerminalIsRestoredAfterASignal(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT} {
		t.Run(signal.String(), func(t *testing.T) {
			n := newNest(t, "inner", demanding)
			n.awaitText("ready")
			pid, err := strconv.Atoi(strings.TrimSpace(rig.ReadFile(t, n.work, "pid")))
			rig.Must(t, err)
			rig.Must(t, syscall.Kill(pid, signal))
			n.expectRestored("Detached.")
		})
	}
}

func TestTheTerminalIsRestoredAfterAPanic(t *testing.T) {
	n := newNest(t, "panic", demanding)
	n.expectRestored("")
	if report, _ := os.ReadFile(filepath.Join(n.work, "errors")); !strings.Contains(string(report), "on purpose") {
		t.Errorf("the panic's report is %q", report)
	}
}

func TestAnUnknownTerminalIsAnError(t *testing.T) {
	newNest(t, "other", demanding).expectRestored(`there is no terminal "other"`)
}

func TestTheLastScreenStaysWhenTheProgramEnds(t *testing.T) {
	n := newNest(t, "inner", "echo ready; read line; echo goodbye")
	n.awaitText("ready")
	n.typeText("x\r")
	n.expectRestored("ready\nx\ngoodbye\n\nThe program has ended.")
}

func TestAttachingNeedsATerminal(t *testing.T) {
	file, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := attach.Run(t.Context(), nil, "a", file, file); err == nil || !strings.Contains(err.Error(), "needs a terminal") {
		t.Errorf("got %v", err)
	}
}
