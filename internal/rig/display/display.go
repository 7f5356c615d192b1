// Package display runs windows on a private Xvfb, drives them with xdotool and reads their pixels.
package display

import (
	"bufio"
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/kango/kango/internal/rig"
)

// Display is an X server with no window manager. It and its programs end with the test.
type Display struct {
	t testing.TB
	// name is the value of DISPLAY, and frames the folder where Xvfb keeps the screen.
	name, frames string
}

// Start starts an X server with a screen of the given size in pixels, or skips.
func Start(t testing.TB, width, height int) *Display {
	t.Helper()
	rig.Program(t, "xdotool")
	d := &Display{t: t, frames: t.TempDir()}
	// Xvfb picks a free display number, and writes it once it takes connections.
	// -r keeps a key from repeating when a busy machine delays its release.
	ready, tell, err := os.Pipe()
	rig.Must(t, err)
	defer ready.Close()
	server := exec.Command(rig.Program(t, "Xvfb"), //nolint:noctx // The clean-up ends it, after its clients.
		"-displayfd", "3", "-nolisten", "tcp", "-noreset", "-nocursor", "-r", "-fbdir", d.frames, "-screen", "0", strconv.Itoa(width)+"x"+strconv.Itoa(height)+"x24")
	server.ExtraFiles = []*os.File{tell}
	d.launch(server)
	rig.Must(t, tell.Close())
	number, err := bufio.NewReader(ready).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb did not start: %v", err)
	}
	d.name = ":" + strings.TrimSpace(number)
	return d
}

// launch starts a program that is ended with the test, and whose output a failed test shows.
func (d *Display) launch(cmd *exec.Cmd) {
	d.t.Helper()
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	rig.Must(d.t, cmd.Start())
	d.t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
		if d.t.Failed() && output.Len() > 0 {
			d.t.Logf("%s printed:\n%s", cmd.Path, &output)
		}
	})
}

// Open starts a program, and waits for its window. That then fills the screen and has the keyboard.
// A failed test leaves a screenshot among its artifacts.
func (d *Display) Open(cmd *exec.Cmd) {
	d.t.Helper()
	// A bus that is not there keeps the program from finding the user's own, and the theme of their desktop.
	cmd.Env = append(slices.Clip(cmd.Env), "DISPLAY="+d.name, "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(d.frames, "no-bus"))
	d.launch(cmd)
	d.t.Cleanup(d.saveIfFailed)
	var window string
	rig.Eventually(d.t, "a window", func() bool {
		found, _ := d.output("xdotool", "search", "--onlyvisible", "--limit", "1", "--pid", strconv.Itoa(cmd.Process.Pid))
		window = strings.TrimSpace(found)
		return window != ""
	})
	screen := d.Screenshot().Rect
	d.Do("windowmove", window, "0", "0", "windowsize", window, strconv.Itoa(screen.Dx()), strconv.Itoa(screen.Dy()), "windowfocus", "--sync", window)
}

func (d *Display) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, rig.Program(d.t, program), args...)
	cmd.Env = []string{"DISPLAY=" + d.name, "LC_ALL=C.UTF-8"}
	return cmd
}

func (d *Display) output(program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(d.t.Context(), rig.Patience)
	defer cancel()
	output, err := d.command(ctx, program, args...).CombinedOutput()
	return string(output), err
}

// Clipboard returns the text on the clipboard, or "" if there is none.
func (d *Display) Clipboard() string {
	text, err := d.output("xclip", "-out", "-selection", "clipboard")
	if err != nil {
		return ""
	}
	return text
}

// SetClipboard puts text on the clipboard.
func (d *Display) SetClipboard(text string) {
	d.t.Helper()
	owner := d.command(d.t.Context(), "xclip", "-in", "-quiet", "-selection", "clipboard")
	owner.Stdin = strings.NewReader(text)
	d.launch(owner)
	rig.Eventually(d.t, "the clipboard to change", func() bool { return d.Clipboard() == text })
}
