package vt_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kango/kango/internal/bench/termload"
	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/screen"
	"github.com/kango/kango/server/host/vt"
)

// These types and the descriptions of lines match tools/xterm-snapshots.mjs.
type (
	script struct {
		name    string
		Columns int    `json:"columns"`
		Rows    int    `json:"rows"`
		Steps   []step `json:"steps"`
	}
	step struct {
		Output  []byte `json:"output"`
		Columns int    `json:"columns"`
		Rows    int    `json:"rows"`
	}
	snapshot struct {
		Cursor, Title, Modes string
		Lines                []string
	}
)

// cutScript stops at evenly spaced bytes, also inside sequences. It keeps characters whole,
// because xterm.js loses one that is split after a byte of 0x80.
func cutScript(name string, output []byte, stops int) script {
	s := script{name: name, Columns: termload.Columns, Rows: termload.Rows}
	for size := len(output)/stops + 1; len(output) > 0; {
		end := min(size, len(output))
		for end < len(output) && !utf8.RuneStart(output[end]) {
			end++
		}
		s.Steps, output = append(s.Steps, step{output[:end], s.Columns, s.Rows}), output[end:]
	}
	return s
}

func describeLine(line screen.Line) string {
	var description strings.Builder
	if line.Continuation {
		description.WriteString("↪")
	}
	style := ""
	for _, cell := range line.Cells {
		if cell.Width == 0 {
			continue
		}
		if next := describeStyle(cell); next != style {
			style = next
			description.WriteString(style)
		}
		switch {
		case cell.Text == "":
			description.WriteString(" ")
		case cell.Width == 2:
			description.WriteString("[" + cell.Text + "]")
		default:
			description.WriteString(cell.Text)
		}
	}
	return description.String()
}

// describeStyle leaves out what cannot be seen, and the underline of a link, which xterm.js replaces.
func describeStyle(cell screen.Cell) string {
	s := cell.Style
	if cell.Text == "" {
		return fmt.Sprintf("{%x}", s.Background)
	}
	if cell.Link != "" || s.Underline == screen.NoUnderline {
		s.Underline, s.UnderlineColor = 0, 0
	}
	return fmt.Sprintf("{%x %x %x %x %x %s}", s.Foreground, s.Background, s.UnderlineColor, s.Attributes, s.Underline, cell.Link)
}

func describe(v *viewer, lines []screen.Line) snapshot {
	s := snapshot{
		Title:  v.Title,
		Cursor: fmt.Sprintf("%d,%d %t", v.Cursor.Column, v.Cursor.Row, v.Cursor.Hidden),
		Modes:  fmt.Sprintf("%t %d %t %t", v.Modes.AlternateScreen, v.Modes.Mouse, v.Modes.BracketedPaste, v.Modes.FocusReports),
	}
	for _, line := range lines {
		s.Lines = append(s.Lines, describeLine(line))
	}
	return s
}

func (s snapshot) difference(want snapshot) string {
	state := func(s snapshot) string {
		return fmt.Sprintf("cursor %s, title %q, modes %s, %d lines", s.Cursor, s.Title, s.Modes, len(s.Lines))
	}
	if state(s) != state(want) {
		return fmt.Sprintf("got  %s\nwant %s", state(s), state(want))
	}
	for y := range s.Lines {
		if s.Lines[y] != want.Lines[y] {
			return fmt.Sprintf("line %d\ngot  %q\nwant %q", y, s.Lines[y], want.Lines[y])
		}
	}
	return ""
}

func playInXterm(t *testing.T, scripts []script) (snapshots [][]snapshot) {
	t.Helper()
	rig.NodeModule(t, "@xterm/addon-unicode-graphemes")
	input, err := json.Marshal(scripts)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), rig.Program(t, "node"), filepath.Join(rig.Root(), "tools", "xterm-snapshots.mjs"))
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &snapshots)
	}
	if err != nil {
		t.Fatalf("run xterm.js: %v", err)
	}
	return snapshots
}

// compareWithXterm checks what a viewer sees after every step, and the scrollback after the last.
func compareWithXterm(t *testing.T, scripts ...script) {
	t.Helper()
	snapshots, failures := playInXterm(t, scripts), 0
	for i, s := range scripts {
		terminal := vt.New(s.Columns, s.Rows)
		v := watch(t, terminal)
		for n, step := range s.Steps {
			write(terminal, string(step.Output))
			terminal.Resize(step.Columns, step.Rows)
			v.catchUp(t)
			lines := v.Rows
			if n == len(s.Steps)-1 {
				lines = allLines(terminal)
			}
			if difference := describe(v, lines).difference(snapshots[i][n]); difference != "" {
				t.Errorf("%s, at %dx%d after step %d, …%q:\n%s", s.name, step.Columns, step.Rows, n, s.outputBefore(n+1), difference)
				failures++
				break
			}
		}
		if failures == 8 {
			t.FailNow()
		}
	}
}

func (s script) outputBefore(step int) []byte {
	var output []byte
	for _, earlier := range s.Steps[:step] {
		output = append(output, earlier.Output...)
	}
	return output[max(len(output)-200, 0):]
}

func TestAgentRecordingsMatchXterm(t *testing.T) {
	t.Parallel()
	rig.Shared(t, "data/recordings")
	recordings, err := termload.Recordings()
	if err != nil || len(recordings) == 0 {
		t.Fatalf("found %d recordings: %v", len(recordings), err)
	}
	var scripts []script
	for _, recording := range recordings {
		scripts = append(scripts, cutScript(recording.Name, recording.Output, 100))
	}
	compareWithXterm(t, scripts...)
}

func TestSyntheticLoadsMatchXterm(t *testing.T) {
	t.Parallel()
	var scripts []script
	for _, kind := range termload.Kinds {
		s := script{name: string(kind), Columns: termload.Columns, Rows: termload.Rows}
		for seed := range uint64(10) {
			s.Steps = append(s.Steps, step{termload.Generate(kind, seed, 45_000), s.Columns, s.Rows})
		}
		scripts = append(scripts, s)
	}
	compareWithXterm(t, scripts...)
}
