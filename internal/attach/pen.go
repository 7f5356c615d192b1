package attach

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"github.com/kango/kango/internal/screen"
)

const plainPen = "\x1b[m\x1b]8;;\a"

var attributeCodes = []struct {
	attribute screen.Attributes
	code      string
}{
	{screen.Bold, ";1"}, {screen.Dim, ";2"}, {screen.Italic, ";3"}, {screen.Blink, ";5"},
	{screen.Inverse, ";7"}, {screen.Hidden, ";8"}, {screen.Strikethrough, ";9"}, {screen.Overline, ";53"},
}

var defaultPalette = screen.DefaultPalette()

// pen writes the cells of one frame. It starts and ends in the outer terminal's default style.
type pen struct {
	palette *screen.Palette
	out     []byte
	style   screen.Style
	link    string
}

// drawRow changes a row from one list of cells to another of the same length.
func (p *pen) drawRow(row int, from, to []screen.Cell) {
	first, end := 0, len(to)
	for first < end && from[first] == to[first] {
		first++
	}
	if first == end {
		return
	}
	for end > first && to[end-1] == screen.Blank {
		end--
	}
	// Erasing first also clears what a cluster left behind, if the outer terminal gave it another width.
	p.lift()
	p.out = fmt.Appendf(p.out, "\x1b[%d;%dH\x1b[K", row+1, first+1)
	for column := first; column < end; column++ {
		cell := &to[column]
		if cell.Width == 0 {
			continue
		}
		p.setLink(cell.Link)
		p.setStyle(p.recolor(cell.Style))
		p.out = append(p.out, cmp.Or(cell.Text, " ")...)
		if cell.Width == 2 || len(cell.Text) >= utf8.UTFMax { // Terminals disagree on how wide these are.
			p.out = fmt.Appendf(p.out, "\x1b[%dG", column+int(cell.Width)+1)
		}
	}
}

func (p *pen) lift() {
	p.setLink("")
	p.setStyle(screen.Style{})
}

func (p *pen) setLink(link string) {
	if link != p.link {
		p.link, p.out = link, fmt.Appendf(p.out, "\x1b]8;;%s\a", printable(link))
	}
}

// recolor spells out the indexed colours that the program redefined. The others follow the user's theme.
func (p *pen) recolor(style screen.Style) screen.Style {
	for _, color := range []*screen.Color{&style.Foreground, &style.Background, &style.UnderlineColor} {
		if index, ok := color.Index(); ok && p.palette[index] != defaultPalette[index] {
			value := p.palette.Slot(int(index))
			*color = screen.RGB(value.R, value.G, value.B)
		}
	}
	return style
}

func (p *pen) setStyle(style screen.Style) {
	if style == p.style {
		return
	}
	p.style, p.out = style, append(p.out, "\x1b[0"...)
	for _, known := range attributeCodes {
		if style.Has(known.attribute) {
			p.out = append(p.out, known.code...)
		}
	}
	if style.Underline != screen.NoUnderline {
		p.out = append(p.out, ";4"...)
	}
	p.addColor(style.Foreground, 30)
	p.addColor(style.Background, 40)
	p.out = append(p.out, 'm')

	// These go apart, so that a terminal that does not know them still takes the rest.
	if style.Underline > screen.SingleUnderline {
		p.out = fmt.Appendf(p.out, "\x1b[4:%dm", style.Underline)
	}
	if red, green, blue, ok := style.UnderlineColor.RGB(); ok {
		p.out = fmt.Appendf(p.out, "\x1b[58:2::%d:%d:%dm", red, green, blue)
	} else if index, ok := style.UnderlineColor.Index(); ok {
		p.out = fmt.Appendf(p.out, "\x1b[58:5:%dm", index)
	}
}

// addColor adds SGR parameters. black is 30 for the foreground and 40 for the background.
func (p *pen) addColor(color screen.Color, black int) {
	const extended, bright = 8, 60
	index, indexed := color.Index()
	switch red, green, blue, direct := color.RGB(); {
	case direct:
		p.out = fmt.Appendf(p.out, ";%d;2;%d;%d;%d", black+extended, red, green, blue)
	case indexed && index < 16:
		p.out = fmt.Appendf(p.out, ";%d", black+int(index/8)*bright+int(index%8))
	case indexed:
		p.out = fmt.Appendf(p.out, ";%d;5;%d", black+extended, index)
	}
}
