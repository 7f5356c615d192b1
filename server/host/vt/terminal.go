// Package vt emulates a terminal: it turns a program's output into a screen and scrollback, and a
// viewer's input into the bytes that the program asked for. docs/emulator.md lists what it supports.
//
// The host calls [Terminal.Write] with what it reads from the PTY, then writes
// [Terminal.TakeReplies] back and records [Terminal.TakeStatuses]. Each viewer gets a [View], and
// is sent [View.Update] at its own pace, except while [Terminal.Holding]. Write does nothing for
// viewers, and the package starts no goroutine and reads no clock.
//
// A terminal and its views are not safe for concurrent use: one lock must guard every call, reads
// included. What a call returns is never altered later, so it can be sent after unlocking.
package vt

import (
	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
)

// Terminal is one emulated terminal.
type Terminal struct {
	columns int
	// rows is the buffer being shown. The alternate one has no rows until it is used.
	rows            []*row
	buffer          *buffer
	main, alternate buffer
	history         history
	// generation changes whenever a line of history may have changed or gone.
	generation uint32

	cursor
	// The scroll region is the rows from top up to but not including bottom.
	top, bottom int
	tabStops    []bool
	modes       mode
	mouse       pb.MouseTracking
	cursorShape pb.CursorShape
	// otherKeys is the level of xterm's modifyOtherKeys.
	otherKeys int
	link      string
	// clusterOpen says that the last code point was a contextual one, which the next may join.
	clusterOpen bool

	title  string
	titles []string
	// colors are the slots of the palette that the program changed.
	colors map[uint32]uint32

	parser   parser
	replies  []byte
	statuses []Status
	effects  effects
	scratch  []byte
}

// buffer is what the main and the alternate screen each have of their own.
type buffer struct {
	rows     []*row
	saved    savedCursor
	keyboard keyboardStack
}

// New returns a blank terminal. A size beyond the limits of package screen is brought within them.
func New(columns, rows int) *Terminal {
	columns, rows = screen.ClampSize(columns, rows)
	t := &Terminal{columns: columns}
	t.main.rows = blankRows(columns, rows)
	t.reset()
	return t
}

// Size returns the number of columns and rows.
func (t *Terminal) Size() (columns, rows int) { return t.columns, len(t.rows) }

// Holding reports whether the program is partway through a synchronised frame, which viewers
// should not see. A program can fail to finish one, so the caller must limit its wait.
func (t *Terminal) Holding() bool { return t.modes.has(synchronised) }

// BracketedPaste reports whether the program can tell a paste from typing.
func (t *Terminal) BracketedPaste() bool { return t.modes.has(bracketedPaste) }

// Title returns the title that the program set.
func (t *Terminal) Title() string { return t.title }

// Text returns the visible screen as plain text, as [screen.Text] does.
func (t *Terminal) Text() string {
	lines := make([]screen.Line, len(t.rows))
	for y, r := range t.rows {
		lines[y] = screen.Unpack(t.draw(r), t.columns)
	}
	return screen.Text(lines)
}

func (t *Terminal) onAlternate() bool { return t.buffer == &t.alternate }

func (t *Terminal) show(b *buffer) { t.buffer, t.rows = b, b.rows }

// reset is RIS.
func (t *Terminal) reset() {
	t.main, t.alternate = buffer{rows: t.main.rows}, buffer{}
	t.show(&t.main)
	t.softReset()
	t.cursor, t.modes, t.mouse = cursor{}, defaultModes, pb.MouseTracking_MOUSE_TRACKING_UNSPECIFIED
	t.otherKeys, t.colors, t.tabStops = 0, map[uint32]uint32{}, resizeTabStops(nil, t.columns)
	t.clearRows(t.rows)
	t.clearHistory()
}

// softReset is DECSTR.
func (t *Terminal) softReset() {
	const affected = insert | origin | autowrap | reverseWrap | cursorVisible | cursorBlinks | applicationCursor |
		bracketedPaste | focusReports | synchronised
	t.modes = t.modes&^affected | defaultModes&affected
	t.top, t.bottom = 0, len(t.rows)
	t.pen, t.charsets, t.link = pen{}, charsets{}, ""
	t.cursorShape, t.buffer.saved = pb.CursorShape_CURSOR_SHAPE_UNSPECIFIED, savedCursor{}
}

func (t *Terminal) clearHistory() {
	t.history = history{first: t.history.end(), base: t.history.end()}
	t.generation++
}
