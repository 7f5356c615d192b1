// Package attach shows a live terminal inside the user's own.
//
// It draws cells and never forwards the program's bytes, so a program cannot
// send escape sequences to the user's terminal or leave it in a strange mode.
package attach

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
)

const (
	detachHint = "Ctrl+] detaches"
	// finishPatience is how long the keys typed just before detaching get to arrive.
	finishPatience = time.Second
)

// Run shows a terminal until the user presses Ctrl+], its program ends, the context ends or
// a signal asks to stop. However it ends, the user's terminal is left as it was found.
func Run(ctx context.Context, server *client.Client, terminalID string, in, out *os.File) error {
	ctx, cancel := signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer cancel()
	// Catching SIGTSTP keeps the user's shell from getting a raw terminal.
	redraws := make(chan os.Signal, 1)
	signal.Notify(redraws, syscall.SIGWINCH, syscall.SIGCONT, syscall.SIGTSTP)
	defer signal.Stop(redraws)

	outer, err := takeOver(in, out)
	if err != nil {
		return err
	}
	defer outer.restore()
	events, stopReading, err := outer.readEvents()
	if err != nil {
		return err
	}
	defer stopReading()

	s := session{outer: outer, painter: newPainter(outer.size()), notice: detachHint}
	changes, left := make(chan screen.Change), make(chan struct{})
	s.terminal = server.OpenTerminal(context.WithoutCancel(ctx), terminalID, client.TerminalOptions{
		Size: client.NewSize(outer.size()),
		OnChange: func(change screen.Change) {
			select {
			case changes <- change:
			case <-left:
			}
		},
		OnStop: outer.restore,
	})
	defer s.terminal.Finish(finishPatience)
	defer close(left)
	s.terminal.ClaimSize()
	s.terminal.Send(&pb.Input{Kind: &pb.Input_Focus{Focus: true}})

	farewell, err := s.run(ctx, events, changes, redraws)
	outer.restore()
	if err == nil {
		_, _ = fmt.Fprintln(out, farewell) // After a hang-up there is nobody to tell.
	}
	return err
}

// session is one visit to a terminal. It belongs to the goroutine of Run.
type session struct {
	outer    *outerTerminal
	terminal *client.Terminal
	painter  *painter
	notice   string // shown until the next key
	live     bool   // a screen has arrived
}

// run returns what to tell the user afterwards.
func (s *session) run(ctx context.Context, events <-chan uv.Event, changes <-chan screen.Change, redraws <-chan os.Signal) (string, error) {
	const detached = "Detached. The program keeps running."
	for {
		select {
		case <-ctx.Done():
			return detached, nil
		case event, open := <-events:
			if !open || isDetach(event) {
				return detached, nil
			}
			s.forward(event)
		case change := <-changes:
			if lost := s.terminal.Lost(); lost != nil && !s.live {
				return "", lost
			}
			s.live = true
			s.paint(change)
		case <-redraws:
			s.painter.resize(s.outer.size())
			s.terminal.Resize(s.outer.size())
			s.paint(screen.Change{})
		case <-s.terminal.Done():
			return s.lastWords()
		}
	}
}

func (s *session) forward(event uv.Event) {
	input := translate(event, s.painter.top)
	if input == nil {
		return
	}
	if err := client.CheckPaste(input.GetPaste()); err != nil {
		s.notice = "Not pasted: " + err.Error()
		s.paint(screen.Change{})
		return
	}
	s.terminal.Send(input)
	if _, isKey := event.(uv.KeyPressEvent); isKey && s.notice != "" {
		s.notice = ""
		s.paint(screen.Change{})
	}
}

func (s *session) paint(change screen.Change) {
	notice := s.notice
	if lost := s.terminal.Lost(); lost != nil && !errors.Is(lost, client.ErrConnecting) {
		notice = "Reconnecting to Kango. " + detachHint
	}
	var frame []byte
	s.terminal.Read(func(mirror *screen.Mirror) { frame = s.painter.paint(mirror, change, notice) })
	s.outer.write(frame)
}

// lastWords keeps the last screen in view, since it may say why the program ended.
func (s *session) lastWords() (string, error) {
	if !s.terminal.Ended() {
		return "", s.terminal.Lost()
	}
	var text string
	s.terminal.Read(func(mirror *screen.Mirror) { text = mirror.Text() })
	if text != "" {
		text += "\n\n"
	}
	return text + "The program has ended.", nil
}
