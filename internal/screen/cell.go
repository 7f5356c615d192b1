// Package screen is what the host and its viewers agree on about a terminal's screen: cells and
// their styles, the width of text, the packed form of a line, and the palette.
// A viewer feeds the updates that it receives to a [Mirror].
package screen

import "strings"

// The limits of a terminal's size.
const (
	MinColumns = 2 // room for a wide character
	MaxColumns = 1000
	MaxRows    = 500
)

// ClampSize returns the nearest size that a terminal can have.
func ClampSize(columns, rows int) (int, int) {
	return min(max(columns, MinColumns), MaxColumns), min(max(rows, 1), MaxRows)
}

// Color is the default colour (its zero value), an index into the palette, or a 24-bit colour.
type Color uint32

const (
	colorIndexed Color = 1 << 24
	colorRGB     Color = 2 << 24
)

// Indexed returns one of the palette's 256 colours.
func Indexed(index uint8) Color { return colorIndexed | Color(index) }

// RGB returns a 24-bit colour.
func RGB(red, green, blue uint8) Color {
	return colorRGB | Color(red)<<16 | Color(green)<<8 | Color(blue)
}

// Index returns the place in the palette of a colour made by [Indexed].
func (c Color) Index() (index uint8, ok bool) { return uint8(c), c&colorIndexed != 0 }

// RGB returns the parts of a colour made by [RGB].
func (c Color) RGB() (red, green, blue uint8, ok bool) {
	return uint8(c >> 16), uint8(c >> 8), uint8(c), c&colorRGB != 0
}

// Attributes is a set of the ways to draw text that are either on or off.
type Attributes uint8

// The attributes.
const (
	Bold Attributes = 1 << iota
	Dim
	Italic
	Blink
	Inverse
	Hidden
	Strikethrough
	Overline
)

// Underline is a kind of underline, numbered as in SGR 4:n.
type Underline uint8

// The kinds of underline.
const (
	NoUnderline Underline = iota
	SingleUnderline
	DoubleUnderline
	CurlyUnderline
	DottedUnderline
	DashedUnderline
)

// Style is how a cell is drawn. The zero value is the terminal's default.
type Style struct {
	Foreground Color
	Background Color
	// UnderlineColor defaults to the colour of the text.
	UnderlineColor Color
	Attributes     Attributes
	Underline      Underline
}

// Has reports whether any of the attributes is on.
func (s Style) Has(attributes Attributes) bool { return s.Attributes&attributes != 0 }

// Cell is one column of a line.
type Cell struct {
	// Text is one grapheme cluster, and never holds a control character. It is empty where
	// nothing was written, and in the second column of a wide character.
	Text string
	// Link is the address that the program attached with OSC 8. It can have any scheme.
	Link  string
	Style Style
	// Width is 1, or 2 for a wide character, whose second column has 0.
	Width uint8
}

// Blank is a cell in which nothing was written.
var Blank = Cell{Width: 1}

// Line is one row of a terminal.
type Line struct {
	Cells []Cell
	// Continuation says that the line above wrapped into this one.
	Continuation bool
}

// Text returns the line as plain text, without trailing spaces.
func (l Line) Text() string { return strings.TrimRight(CellText(l.Cells), " ") }

// CellText returns cells as plain text. Unwritten cells are spaces, except that those at the end
// are left out, so the texts of a wrapped line's rows join to what the program printed.
func CellText(cells []Cell) string {
	var text strings.Builder
	gap := 0
	for _, cell := range cells {
		if cell.Text == "" {
			gap += int(cell.Width)
			continue
		}
		for ; gap > 0; gap-- {
			text.WriteByte(' ')
		}
		text.WriteString(cell.Text)
	}
	return text.String()
}

// Text returns lines as plain text, one row a line, without the blank rows at the end
// and without a final newline.
func Text(lines []Line) string {
	rows := make([]string, len(lines))
	for i, line := range lines {
		rows[i] = line.Text()
	}
	return strings.TrimRight(strings.Join(rows, "\n"), "\n")
}
