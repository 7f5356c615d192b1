package host_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"connectrpc.com/connect"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
	rpc "github.com/kango/kango/proto/kango/v1/kangov1connect"
)

type viewer struct {
	*client.Terminal
	t *testing.T
}

func (f *fixture) view(id string, size *pb.Size) viewer {
	terminal := (&client.Client{Terminals: f.Terminals}).OpenTerminal(f.Context(), id, client.TerminalOptions{Size: size})
	f.Cleanup(terminal.Close)
	return viewer{terminal, f.T}
}

func (v viewer) typeText(text string) { v.Send(&pb.Input{Kind: &pb.Input_Text{Text: text}}) }

func (v viewer) await(what string, holds func(*screen.Mirror) bool) {
	v.t.Helper()
	rig.Eventually(v.t, what, func() (held bool) {
		v.Read(func(m *screen.Mirror) { held = holds(m) })
		return held
	})
}

func (v viewer) awaitText(text string) {
	v.t.Helper()
	v.await(text, func(m *screen.Mirror) bool { return strings.Contains(m.Text(), text) })
}

func (v viewer) awaitSize(columns, rows int) {
	v.t.Helper()
	v.await(fmt.Sprint("the size ", columns, rows), func(m *screen.Mirror) bool { return m.Columns == columns && len(m.Rows) == rows })
}

func randomOutput(random *rand.Rand, pieces int) string {
	kinds := []string{
		"text ", "a longer run of plain text ", "日本語", "👩‍💻", "e\u0301", "\r\n", "\r\n", "\r\n", "\t", "\x1b[K", "\x1b[2L", "\x1b[M", "\x1bM",
		"\x1b[3S", "\x1b[5;20r", "\x1b[r", "\x1b[1;31m", "\x1b[48;2;1;2;3m", "\x1b[m", "\x1b[9;30H", "\x1b[99H",
		"\x1b[?2026h", "\x1b[?2026l", "\x1b[?1049h", "\x1b[?1049l",
	}
	var output strings.Builder
	for range pieces {
		output.WriteString(kinds[random.IntN(len(kinds))])
	}
	return output.String()
}

func TestAViewerEqualsTheHostsScreen(t *testing.T) {
	f := newFixture(t)
	f.spawn("a", "stty raw -echo; mkfifo cue; echo > ready; exec cat 0<> cue")
	f.awaitFile("ready", "\n")
	random := rand.New(rand.NewPCG(1, 2))
	viewers := []viewer{f.view("a", &pb.Size{Columns: 120, Rows: 40})}
	viewers[0].ClaimSize()
	expectEqual := func(v viewer) {
		v.Read(func(m *screen.Mirror) {
			response, err := f.Terminals.GetLines(t.Context(), &pb.GetLinesRequest{TerminalId: "a", First: m.Extent.GetTopLine(), Count: 1000})
			f.check(err)
			var lines []screen.Line
			for _, line := range response.GetLines() {
				lines = append(lines, screen.Unpack(line.GetCells(), m.Columns))
			}
			if !reflect.DeepEqual(lines, m.Rows) {
				t.Fatalf("the viewer has\n%s\nand the host\n%s", m.Text(), screen.Text(lines))
			}
		})
	}
	for round := range 20 {
		if round%5 == 4 {
			columns, rows := 30+random.IntN(150), 10+random.IntN(50)
			viewers[0].Resize(columns, rows)
			viewers[0].awaitSize(columns, rows)
			viewers = append(viewers, f.view("a", nil))
		}
		title := fmt.Sprint("round ", round)
		f.write("cue", randomOutput(random, 1<<random.IntN(18))+"\x1b[?2026l\x1b]2;"+title+"\a")
		for _, v := range viewers {
			v.await(title, func(m *screen.Mirror) bool { return m.Title == title })
			expectEqual(v)
		}
	}
	f.terminate("a")
	for _, v := range append(viewers, f.view("a", nil)) {
		if <-v.Done(); !v.Ended() {
			t.Fatalf("the viewer stopped with %v", v.Lost())
		}
		expectEqual(v)
	}
}

func TestTheViewerThatTypesOwnsTheSize(t *testing.T) {
	f := newFixture(t)
	f.spawn("a", `while read word; do echo "$word" $(stty size); done`)
	preview := f.view("a", nil)
	desk, phone := f.view("a", &pb.Size{Columns: 150, Rows: 50}), f.view("a", &pb.Size{Columns: 40, Rows: 20})
	ask := func(v viewer, word, size string) {
		t.Helper()
		v.typeText(word)
		v.Send(&pb.Input{Kind: &pb.Input_Key{Key: &pb.KeyPress{Key: pb.Key_KEY_ENTER}}})
		preview.awaitText(word + " " + size)
	}
	desk.awaitSize(120, 40)
	phone.awaitSize(120, 40)
	preview.ClaimSize()
	ask(preview, "untouched", "40 120")
	ask(desk, "desk", "50 150")
	ask(phone, "phone", "20 40")
	desk.Resize(5000, 60)
	ask(preview, "kept", "20 40")
	phone.Close()
	preview.awaitSize(screen.MaxColumns, 60)
	desk.Close()
	preview.awaitSize(120, 40)
	ask(preview, "restored", "40 120")
}

func TestAStalledViewerBlocksNothing(t *testing.T) {
	f := newFixture(t)
	f.spawn("a", "read go; seq 500000; echo finished; exec sleep 600")
	stalled, err := f.Terminals.Attach(t.Context())
	f.check(err)
	defer func() { _, _ = stalled.CloseRequest(), stalled.CloseResponse() }()
	f.check(stalled.Send(&pb.AttachRequest{Kind: &pb.AttachRequest_Open{Open: &pb.OpenTerminal{TerminalId: "a", UpdatesPerSecond: 10}}}))
	_, err = stalled.Receive()
	f.check(err)

	f.check(f.submit("a", "1", "", 0))
	f.view("a", nil).awaitText("finished")
	f.terminate("a")
	// Its window is two updates, and the last screen needs no room.
	for updates := 2; ; updates++ {
		response, err := stalled.Receive()
		if f.check(err); updates > 3 {
			t.Fatal("updates came without acknowledgements")
		} else if response.GetEnded() {
			return
		}
	}
}

func TestAnUnfinishedFrameIsShownInTheEnd(t *testing.T) {
	f := newFixture(t)
	f.spawn("a", `printf '\033[?2026hunfinished'; exec sleep 600`)
	f.view("a", nil).awaitText("unfinished")
}

func TestAViewerOfAnUnknownTerminalGivesUp(t *testing.T) {
	f := newFixture(t)
	v := f.view("unknown", nil)
	<-v.Done()
	f.refused(v.Lost(), connect.CodeNotFound, "no terminal")
}

func TestAViewerReconnects(t *testing.T) {
	f := newFixture(t)
	f.spawn("a", "echo hello; exec sleep 600")
	kill := make(chan struct{})
	f.Terminals = &breakable{TerminalServiceClient: f.Terminals, broken: kill}
	v := f.view("a", &pb.Size{Columns: 80, Rows: 24})
	v.ClaimSize()
	v.awaitSize(80, 24)
	kill <- struct{}{}
	rig.Eventually(t, "the loss", func() bool { return v.Lost() != nil })
	v.awaitText("hello")
	rig.Eventually(t, "the host to notice", func() bool {
		lines, err := f.Terminals.GetLines(t.Context(), &pb.GetLinesRequest{TerminalId: "a", Count: 100})
		return err == nil && len(lines.GetLines()) == 40
	})
	close(kill)
	rig.Eventually(t, "the new connection", func() bool { return v.Lost() == nil })
	v.awaitSize(80, 24)
	v.typeText("again")
	v.awaitText("hello\nagain")
}

// breakable cuts its first stream at a signal on broken, and makes no other until that is closed.
type breakable struct {
	rpc.TerminalServiceClient
	broken chan struct{}
	used   bool
}

func (b *breakable) Attach(ctx context.Context) (*connect.BidiStreamForClientSimple[pb.AttachRequest, pb.AttachResponse], error) {
	if b.used {
		<-b.broken
		return b.TerminalServiceClient.Attach(ctx)
	}
	b.used = true
	stream, err := b.TerminalServiceClient.Attach(ctx)
	go func() {
		<-b.broken
		_ = stream.CloseResponse()
	}()
	return stream, err
}
