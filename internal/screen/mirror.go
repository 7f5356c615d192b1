package screen

import (
	"fmt"
	"slices"

	pb "github.com/kango/kango/proto/kango/v1"
)

// Mirror is a viewer's copy of a terminal's screen. The zero value has no rows; each stream of
// updates needs a new one. It is not safe for concurrent use. Only Apply may change its fields.
type Mirror struct {
	Columns int
	// Rows each have Columns cells. Apply replaces a row and never alters its cells,
	// so a Line can be kept or handed to another goroutine.
	Rows    []Line
	Title   string
	Palette Palette
	// These are nil before the first update, which their getters allow.
	Cursor *pb.ScreenCursor
	Modes  *pb.ScreenModes
	Extent *pb.ScreenExtent
}

// Change is what one update did, for a viewer that draws only the difference.
type Change struct {
	// All says that the size or the palette changed. Rows then lists every row, and Scroll is nil.
	All bool
	// Scroll, if not nil, moved rows before Rows were replaced.
	Scroll *pb.ScreenScroll
	Rows   []int

	Bell bool
	// Clipboard, if not empty, is text that the program asked to put on the clipboard.
	Clipboard     string
	Notifications []*pb.ScreenNotification
}

// Apply brings the mirror up to date. After an error it is as it was.
func (m *Mirror) Apply(update *pb.ScreenUpdate) (Change, error) {
	if err := Validate(update); err != nil {
		return Change{}, err
	}
	change := Change{Bell: update.Bell, Clipboard: update.Clipboard, Notifications: update.Notifications}
	if m.Rows == nil || update.Colors != nil {
		m.Palette, change.All = DefaultPalette().With(update.Colors.GetChanged()), true
	}
	if columns, rows := int(update.Columns), int(update.Rows); columns != m.Columns || rows != len(m.Rows) {
		m.Columns, m.Rows, change.All = columns, slices.Repeat([]Line{Unpack(nil, columns)}, rows), true
	}
	ApplyScroll(m.Rows, update.Scroll)
	for _, line := range update.Lines {
		m.Rows[line.Row] = Unpack(line.Cells, m.Columns)
	}
	if change.All {
		for row := range m.Rows {
			change.Rows = append(change.Rows, row)
		}
	} else {
		change.Scroll = update.Scroll
		for _, line := range update.Lines {
			change.Rows = append(change.Rows, int(line.Row))
		}
	}
	m.applyState(update)
	return change, nil
}

func (m *Mirror) applyState(update *pb.ScreenUpdate) {
	if update.Title != nil {
		m.Title = *update.Title
	}
	if update.Cursor != nil {
		m.Cursor = update.Cursor
	}
	if update.Modes != nil {
		m.Modes = update.Modes
	}
	if update.Extent != nil {
		m.Extent = update.Extent
	}
}

// Text returns the screen as plain text.
func (m *Mirror) Text() string { return Text(m.Rows) }

// ApplyScroll moves rows of any kind as a valid scroll says. A nil scroll moves nothing.
func ApplyScroll[Row any](rows []Row, scroll *pb.ScreenScroll) {
	top, bottom, by := int(scroll.GetTop()), int(scroll.GetBottom()), int(scroll.GetBy())
	copy(rows[top:bottom], rows[top+by:])
}

// Validate checks that an update stays within its own size, and that within the limits.
func Validate(update *pb.ScreenUpdate) error {
	columns, rows := update.GetColumns(), update.GetRows()
	if columns < MinColumns || columns > MaxColumns || rows < 1 || rows > MaxRows {
		return fmt.Errorf("screen update: size %dx%d is outside %dx1 to %dx%d", columns, rows, MinColumns, MaxColumns, MaxRows)
	}
	top, bottom, by := int64(update.Scroll.GetTop()), int64(update.Scroll.GetBottom()), int64(update.Scroll.GetBy())
	if top > bottom || top+by < 0 || max(bottom, bottom+by) > int64(rows) {
		return fmt.Errorf("screen update: scrolling rows %d to %d by %d leaves a screen of %d rows", top, bottom, by, rows)
	}
	if len(update.Lines) > int(rows) || slices.ContainsFunc(update.Lines, func(l *pb.Line) bool { return l.GetRow() >= rows }) {
		return fmt.Errorf("screen update: its lines do not fit a screen of %d rows", rows)
	}
	if update.Cursor.GetColumn() >= columns || update.Cursor.GetRow() >= rows {
		return fmt.Errorf("screen update: the cursor is outside a screen of %dx%d", columns, rows)
	}
	return nil
}
