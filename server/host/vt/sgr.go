package vt

import "github.com/kango/kango/internal/screen"

// selectGraphics is SGR.
func (p *pen) selectGraphics(s *sequence) {
	for i := 0; i < s.count; i++ {
		if s.isSubparameter(i) {
			continue
		}
		switch code := s.parameter(i); code {
		case 0:
			*p = pen{}
		case 1:
			p.turnOn(screen.Bold)
		case 2:
			p.turnOn(screen.Dim)
		case 3:
			p.turnOn(screen.Italic)
		case 4:
			p.setUnderline(s.underline(i))
		case 5, 6:
			p.turnOn(screen.Blink)
		case 7:
			p.turnOn(screen.Inverse)
		case 8:
			p.turnOn(screen.Hidden)
		case 9:
			p.turnOn(screen.Strikethrough)
		case 21:
			p.setUnderline(screen.DoubleUnderline)
		case 22:
			p.turnOff(screen.Bold | screen.Dim)
		case 23:
			p.turnOff(screen.Italic)
		case 24:
			p.setUnderline(screen.NoUnderline)
		case 25:
			p.turnOff(screen.Blink)
		case 27:
			p.turnOff(screen.Inverse)
		case 28:
			p.turnOff(screen.Hidden)
		case 29:
			p.turnOff(screen.Strikethrough)
		case 30, 31, 32, 33, 34, 35, 36, 37:
			p.setForeground(screen.Indexed(uint8(code - 30)))
		case 39:
			p.setForeground(0)
		case 40, 41, 42, 43, 44, 45, 46, 47:
			p.setBackground(screen.Indexed(uint8(code - 40)))
		case 49:
			p.setBackground(0)
		case 53:
			p.turnOn(screen.Overline)
		case 55:
			p.turnOff(screen.Overline)
		case 59:
			p.setUnderlineColor(0)
		case 90, 91, 92, 93, 94, 95, 96, 97:
			p.setForeground(screen.Indexed(uint8(code - 90 + 8)))
		case 100, 101, 102, 103, 104, 105, 106, 107:
			p.setBackground(screen.Indexed(uint8(code - 100 + 8)))
		case 38, 48, 58:
			var color screen.Color
			switch color, i = s.color(i); {
			case color == 0:
			case code == 38:
				p.setForeground(color)
			case code == 48:
				p.setBackground(color)
			default:
				p.setUnderlineColor(color)
			}
		}
	}
}

func (s *sequence) underline(i int) screen.Underline {
	if kind := s.parameter(i + 1); s.isSubparameter(i+1) && kind <= int(screen.DashedUnderline) {
		return screen.Underline(kind)
	}
	return screen.SingleUnderline
}

// color reads the colour that follows parameter i, and returns the last parameter that it used.
// The forms are 5;index and 2;r;g;b, both also with colons, and 2:space:r:g:b. Others give 0.
func (s *sequence) color(i int) (color screen.Color, last int) {
	switch s.parameter(i + 1) {
	case 2:
		if s.isSubparameter(i+1) && s.isSubparameter(i+5) {
			i++
		}
		return screen.RGB(uint8(s.parameter(i+2)), uint8(s.parameter(i+3)), uint8(s.parameter(i+4))), i + 4
	case 5:
		return screen.Indexed(uint8(s.parameter(i + 2))), i + 2
	}
	return 0, i + 1
}
