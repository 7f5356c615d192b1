package attach

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
)

const mouseOff = "\x1b[?1003l\x1b[?1002l\x1b[?1000l"

// mouseOn asks only for what the program wants, which otherwise leaves selecting to the user's terminal.
var mouseOn = map[pb.MouseTracking]string{
	pb.MouseTracking_MOUSE_TRACKING_PRESSES: "\x1b[?1000h",
	pb.MouseTracking_MOUSE_TRACKING_CLICKS:  "\x1b[?1000h",
	pb.MouseTracking_MOUSE_TRACKING_DRAGS:   "\x1b[?1002h",
	pb.MouseTracking_MOUSE_TRACKING_MOVES:   "\x1b[?1003h",
}

// painter turns a screen into what changes the outer terminal to show it.
type painter struct {
	columns, rows int
	// top is the first row shown. It is not 0 if another viewer made the terminal taller than ours.
	top int

	// What the outer terminal has now.
	shown [][]screen.Cell // nil if unknown
	title string
	mouse pb.MouseTracking
	shape int
}

func newPainter(columns, rows int) *painter { return &painter{columns: columns, rows: rows} }

func (p *painter) resize(columns, rows int) { p.columns, p.rows, p.shown = columns, rows, nil }

// paint returns one frame, with the notice, which must be ASCII, over the bottom right corner.
func (p *painter) paint(mirror *screen.Mirror, change screen.Change, notice string) []byte {
	pen := pen{palette: &mirror.Palette, out: []byte("\x1b[?2026h\x1b[?25l")}
	if p.shown == nil || change.All {
		p.shown = slices.Repeat([][]screen.Cell{p.fit(nil)}, p.rows)
		pen.out = append(pen.out, "\x1b[2J"...)
	}
	cursorRow := int(mirror.Cursor.GetRow())
	p.top = min(max(p.top, cursorRow-p.rows+1), cursorRow, max(len(mirror.Rows)-p.rows, 0))
	for row := range p.rows {
		var cells []screen.Cell
		if p.top+row < len(mirror.Rows) {
			cells = mirror.Rows[p.top+row].Cells
		}
		cells = p.fit(cells)
		if row == p.rows-1 && notice != "" {
			cells = overlay(cells, " "+notice+" ")
		}
		pen.drawRow(row, p.shown[row], cells)
		p.shown[row] = cells
	}
	pen.lift()
	frame := p.appendState(pen.out, mirror)
	if change.Bell || len(change.Notifications) > 0 {
		frame = append(frame, '\a')
	}
	if change.Clipboard != "" {
		frame = fmt.Appendf(frame, "\x1b]52;c;%s\a", base64.StdEncoding.EncodeToString([]byte(change.Clipboard)))
	}
	return append(frame, "\x1b[?2026l"...)
}

func (p *painter) fit(cells []screen.Cell) []screen.Cell { return fit(cells, p.columns) }

// fit returns exactly so many cells, without half a wide character at the end.
func fit(cells []screen.Cell, columns int) []screen.Cell {
	if len(cells) == columns {
		return cells
	}
	fitted := slices.Repeat([]screen.Cell{screen.Blank}, columns)
	if copy(fitted, cells); columns > 0 && fitted[columns-1].Width == 2 {
		fitted[columns-1] = screen.Blank
	}
	return fitted
}

func overlay(cells []screen.Cell, notice string) []screen.Cell {
	notice = notice[max(len(notice)-len(cells), 0):]
	cells = fit(cells, len(cells)-len(notice))
	for _, letter := range notice {
		cells = append(cells, screen.Cell{Text: string(letter), Width: 1, Style: screen.Style{Attributes: screen.Inverse}})
	}
	return cells
}

func (p *painter) appendState(frame []byte, mirror *screen.Mirror) []byte {
	title := detachHint
	if mirror.Title != "" {
		title = printable(mirror.Title) + " · " + detachHint
	}
	if title != p.title {
		p.title, frame = title, fmt.Appendf(frame, "\x1b]2;%s\a", title)
	}
	if mouse := mirror.Modes.GetMouse(); mouse != p.mouse {
		p.mouse, frame = mouse, append(frame, mouseOff+mouseOn[mouse]...)
	}
	cursor := mirror.Cursor
	if shape := cursorStyle(cursor); shape != p.shape {
		p.shape, frame = shape, fmt.Appendf(frame, "\x1b[%d q", shape)
	}
	frame = fmt.Appendf(frame, "\x1b[%d;%dH", int(cursor.GetRow())-p.top+1, cursor.GetColumn()+1)
	if !cursor.GetHidden() && int(cursor.GetColumn()) < p.columns {
		frame = append(frame, "\x1b[?25h"...)
	}
	return frame
}

// cursorStyle numbers a cursor as DECSCUSR does: each shape blinking, then steady.
func cursorStyle(cursor *pb.ScreenCursor) int {
	style := 2 * int(cursor.GetShape())
	if style > 0 && cursor.GetBlinks() {
		style--
	}
	return style
}

// printable drops what could end a string of the outer terminal, or start a sequence.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, text)
}
