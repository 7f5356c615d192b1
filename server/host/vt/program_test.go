package vt_test

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"github.com/kango/kango/internal/bench/termload"
	"github.com/kango/kango/internal/rig"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/host/vt"
)

// program is a real program on a PTY, whose queries the emulator answers.
type program struct {
	t   *testing.T
	pty *os.File

	mu        sync.Mutex // guards the fields below
	terminal  *vt.Terminal
	recording []byte
}

// startProgram runs a program in home, with only the given variables and the few that all need.
func startProgram(t *testing.T, home string, environment []string, path string, arguments ...string) *program {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), path, arguments...)
	cmd.Dir = home
	cmd.Env = append([]string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "TERM=xterm-256color", "LANG=C.UTF-8"}, environment...)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: termload.Columns, Rows: termload.Rows})
	rig.Must(t, err)
	p := &program{t: t, pty: file, terminal: vt.New(termload.Columns, termload.Rows)}
	var reading sync.WaitGroup
	reading.Go(p.read)
	t.Cleanup(func() {
		_ = cmd.Wait() // it was killed
		file.Close()
		reading.Wait()
		if t.Failed() {
			t.Logf("the screen was:\n%s", p.terminal.Text())
		}
	})
	return p
}

func (p *program) read() {
	for buffer := make([]byte, 4096); ; {
		n, err := p.pty.Read(buffer)
		if err != nil {
			return
		}
		p.mu.Lock()
		p.recording = append(p.recording, buffer[:n]...)
		write(p.terminal, string(buffer[:n]))
		replies := p.terminal.TakeReplies()
		p.mu.Unlock()
		if _, err := p.pty.Write(replies); err != nil {
			return
		}
	}
}

func (p *program) send(inputs ...*pb.Input) {
	p.t.Helper()
	for _, input := range inputs {
		p.mu.Lock()
		encoded := p.terminal.Encode(input)
		p.mu.Unlock()
		_, err := p.pty.Write(encoded)
		rig.Must(p.t, err)
	}
}

func (p *program) until(what string, holds func(*vt.Terminal) bool) {
	p.t.Helper()
	rig.Eventually(p.t, what, func() bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		return holds(p.terminal)
	})
}

func (p *program) await(text string) {
	p.t.Helper()
	p.until(text, func(terminal *vt.Terminal) bool { return strings.Contains(terminal.Text(), text) })
}

func (p *program) awaitGone(text string) {
	p.t.Helper()
	p.until(text+" to go", func(terminal *vt.Terminal) bool { return !strings.Contains(terminal.Text(), text) })
}

func (p *program) compareWithXterm() {
	p.t.Helper()
	p.mu.Lock()
	s := cutScript(p.t.Name(), p.recording, 60)
	p.mu.Unlock()
	compareWithXterm(p.t, s)
}
