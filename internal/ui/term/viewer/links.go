package viewer

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/kango/kango/internal/screen"
)

// Link is an address on the screen. Its zero value is no link.
type Link struct {
	URL  *url.URL
	Span Span
}

var plainAddress = regexp.MustCompile(`(?i)\bhttps?://[^\s<>"'` + "`" + `\x{2500}-\x{259f}\x{3000}-\x{303f}\x{ff00}-\x{ff0f}]+`)

// LinkAt returns the link at a point: one that the program marked, or else an address in the text.
func (v *Viewer) LinkAt(at Point) Link {
	p := v.paragraphAt(at.Line)
	index, ok := p.indexOf(at)
	if !ok {
		return Link{}
	}
	if marked := p.cells[index].Link; marked != "" {
		return safeLink(marked, p.run(index, func(cell screen.Cell) bool { return cell.Link == marked }))
	}
	text, cellOf := p.text()
	for _, found := range plainAddress.FindAllStringIndex(text, -1) {
		address := withoutPunctuation(text[found[0]:found[1]])
		from, last := cellOf[found[0]], cellOf[found[0]+len(address)-1]
		if from <= index && index <= last {
			return safeLink(address, p.span(from, last+int(p.cells[last].Width)))
		}
	}
	return Link{}
}

// Hover says which cell the pointer is over, or that it has left if that is nil.
func (v *Viewer) Hover(at *Point) {
	v.pointer = nil
	if at != nil {
		v.pointer = &Point{at.Line - v.top, at.Column - v.left}
	}
}

// Hovered returns the link that is under the pointer now. Text can move or change while the pointer rests.
func (v *Viewer) Hovered() Link {
	if v.pointer == nil {
		return Link{}
	}
	return v.LinkAt(v.PointAt(v.pointer.Column, int(v.pointer.Line)))
}

// safeLink takes only web and mail addresses. Any program can print a link, and one with another
// scheme, such as file, could have the system run something.
func safeLink(address string, span Span) Link {
	parsed, err := url.Parse(address)
	if err != nil {
		return Link{}
	}
	if web := parsed.Scheme == "http" || parsed.Scheme == "https"; web && parsed.Host != "" || parsed.Scheme == "mailto" {
		return Link{parsed, span}
	}
	return Link{}
}

// withoutPunctuation drops what ends the sentence or closes a bracket that opened before the address.
func withoutPunctuation(address string) string {
	for {
		address = strings.TrimRight(address, ".,:;!?*")
		closer := strings.IndexByte(")]}", address[len(address)-1])
		if closer < 0 || strings.Count(address, "([{"[closer:closer+1]) >= strings.Count(address, ")]}"[closer:closer+1]) {
			return address
		}
		address = address[:len(address)-1]
	}
}

// text returns the paragraph's text, and for each of its bytes the cell that it came from.
func (p paragraph) text() (text string, cellOf []int) {
	var all strings.Builder
	for index, cell := range p.cells {
		if cell.Text == "" && cell.Width > 0 {
			cell.Text = " "
		}
		all.WriteString(cell.Text)
		for range len(cell.Text) {
			cellOf = append(cellOf, index)
		}
	}
	return all.String(), cellOf
}
