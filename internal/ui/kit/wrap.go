package kit

import (
	"strings"
	"unicode"

	"github.com/go-text/typesetting/segmenter"

	"github.com/kango/kango/internal/ui/look"
)

const (
	ellipsis = "…"
	// narrowest is less than the width of any visible character, which bounds how many fit in a line.
	narrowest = 2
)

// Shorten returns text as one line that fits a width, ending in an ellipsis if some was cut.
func Shorten(text string, font look.Font, width float32) string {
	runes := clip(strings.Map(visible, text), width)
	if whole := string(runes); font.Width(whole) <= width {
		return whole
	}
	return withEllipsis(runes, font, width)
}

// Wrap breaks text into lines that fit a width. Past maxLines, the last line ends in an ellipsis.
func Wrap(text string, font look.Font, width float32, maxLines int) []string {
	var lines []string
	for paragraph := range strings.Lines(text) {
		paragraph = strings.TrimRightFunc(strings.Map(visible, paragraph), unicode.IsSpace)
		lines = wrapParagraph(lines, clip(paragraph, width*float32(maxLines+1)), font, width, maxLines)
		if len(lines) > maxLines {
			lines[maxLines-1] = withEllipsis([]rune(lines[maxLines-1]+lines[maxLines]), font, width)
			lines = lines[:maxLines]
			break
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}

// wrapParagraph adds a paragraph's lines, with their trailing spaces, and stops one past maxLines.
func wrapParagraph(lines []string, paragraph []rune, font look.Font, width float32, maxLines int) []string {
	var line string
	var used float32
	add := func(piece string, pieceWidth float32) {
		if line != "" && used+pieceWidth > width {
			lines, line, used = append(lines, line), "", 0
		}
		line, used = line+piece, used+pieceWidth
	}
	var breaks segmenter.Segmenter
	breaks.Init(paragraph)
	for words := breaks.LineIterator(); words.Next() && len(lines) <= maxLines; {
		spaced := string(words.Line().Text)
		word := strings.TrimRight(spaced, " ")
		if wordWidth := font.Width(word); wordWidth <= width {
			add(word, wordWidth)
		} else {
			for _, character := range characters([]rune(word)) {
				add(character, font.Width(character))
			}
		}
		spaces := spaced[len(word):]
		line, used = line+spaces, used+float32(len(spaces))*font.Width(" ")
	}
	return append(lines, line)
}

// withEllipsis returns as much of the text as fits a width with an ellipsis after it.
func withEllipsis(text []rune, font look.Font, width float32) string {
	room := width - font.Width(ellipsis)
	if room < 0 {
		return ""
	}
	var kept string
	for _, character := range characters(text) {
		if room -= font.Width(character); room < 0 {
			break
		}
		kept += character
	}
	// Kerning can make the whole wider than its characters.
	kept = strings.TrimRight(kept, " ")
	if over := font.Width(kept+ellipsis) - width; over > 0 {
		return withEllipsis(text, font, width-max(over, 1))
	}
	return kept + ellipsis
}

// characters splits text where a reader would, so that an emoji or an accent stays whole.
func characters(text []rune) []string {
	var all []string
	var breaks segmenter.Segmenter
	breaks.Init(text)
	for each := breaks.GraphemeIterator(); each.Next(); {
		all = append(all, string(each.Grapheme().Text))
	}
	return all
}

// clip drops the end of a text that is surely past a width, so that it is never measured.
func clip(text string, width float32) []rune {
	runes := []rune(text)
	return runes[:min(len(runes), int(max(width, 0)/narrowest)+1)]
}

func visible(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}
