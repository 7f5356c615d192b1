package vt

import "github.com/kango/kango/internal/screen"

// pen is a screen.Style and a link in two words, which are quick to compare and to copy.
// The zero value is the default style.
type pen struct {
	colors uint64 // foreground, then background
	extras uint64 // underline colour, attributes, underline, then the link's number in its row
}

const (
	backgroundShift = 32
	attributesShift = 32
	underlineShift  = 40
	linkShift       = 48
	colorMask       = 1<<32 - 1
)

func penOf(style screen.Style) (p pen) {
	p.setForeground(style.Foreground)
	p.setBackground(style.Background)
	p.setUnderlineColor(style.UnderlineColor)
	p.turnOn(style.Attributes)
	p.setUnderline(style.Underline)
	return p
}

func (p pen) style() screen.Style {
	return screen.Style{
		Foreground:     screen.Color(p.colors),
		Background:     screen.Color(p.colors >> backgroundShift),
		UnderlineColor: screen.Color(p.extras),
		Attributes:     screen.Attributes(p.extras >> attributesShift),
		Underline:      screen.Underline(p.extras >> underlineShift),
	}
}

// eraser returns the pen of erased cells, which keep only the background.
func (p pen) eraser() pen { return pen{colors: p.colors &^ colorMask} }

func (p pen) link() int { return int(p.extras >> linkShift) }

func (p pen) withLink(number int) pen { return pen{p.colors, p.extras | uint64(number)<<linkShift} }

func (p *pen) setForeground(c screen.Color) { p.colors = p.colors&^colorMask | uint64(c) }

func (p *pen) setBackground(c screen.Color) {
	p.colors = p.colors&colorMask | uint64(c)<<backgroundShift
}

func (p *pen) setUnderlineColor(c screen.Color) { p.extras = p.extras&^colorMask | uint64(c) }

func (p *pen) turnOn(a screen.Attributes) { p.extras |= uint64(a) << attributesShift }

func (p *pen) turnOff(a screen.Attributes) { p.extras &^= uint64(a) << attributesShift }

func (p *pen) setUnderline(u screen.Underline) {
	p.extras = p.extras&^(0xff<<underlineShift) | uint64(u)<<underlineShift
}
