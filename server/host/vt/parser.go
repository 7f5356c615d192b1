package vt

import "bytes"

const (
	bell       = 0x07
	cancel     = 0x18
	substitute = 0x1a
	escape     = 0x1b
	del        = 0x7f
)

const (
	maxParameters = 32
	maxParameter  = 65535
	// maxStringBytes is the longest OSC or DCS string. A longer one is ignored.
	maxStringBytes = 1 << 20
	// keptStringBytes is the most memory that stays allocated from one string to the next.
	keptStringBytes = 4096
	// unsupported stands for a prefix or intermediate that no known sequence has.
	unsupported = 0xff
)

type state uint8

const (
	inText state = iota
	inCharacter
	inEscape
	inCSI
	inOSC
	inDCS
	inIgnoredString
)

// parser is where the output stopped, so that a write can end anywhere.
type parser struct {
	state    state
	sequence sequence
	// text is the string so far, or the first bytes of a character.
	text []byte
}

// sequence is a control sequence.
type sequence struct {
	// While parsing, values[count] is the parameter being read.
	values [maxParameters + 1]uint16
	count  int
	// subparameters has bit i set if parameter i follows a colon.
	subparameters        uint64
	prefix, intermediate byte
}

// parameter returns parameter i, or 0 if it was left out.
func (s *sequence) parameter(i int) int {
	if i < s.count {
		return int(s.values[i])
	}
	return 0
}

// amount returns parameter i of the sequences in which 0 means 1.
func (s *sequence) amount(i int) int { return max(s.parameter(i), 1) }

func (s *sequence) isSubparameter(i int) bool { return s.subparameters>>(i&63)&1 != 0 }

func (s *sequence) begin() {
	s.values[0], s.count, s.subparameters, s.prefix, s.intermediate = 0, 0, 0, 0, 0
}

func (s *sequence) addIntermediate(b byte) {
	if s.intermediate != 0 {
		b = unsupported
	}
	s.intermediate = b
}

// Write interprets a program's output. It always takes all of it, and never fails.
func (t *Terminal) Write(p []byte) (int, error) {
	for i := 0; i < len(p); {
		switch t.parser.state {
		case inText:
			i = t.parseText(p, i)
		case inCharacter:
			i = t.finishCharacter(p, i)
		case inEscape:
			i = t.parseEscape(p, i)
		case inCSI:
			i = t.parseCSI(p, i)
		case inOSC, inDCS, inIgnoredString:
			i = t.parseString(p, i)
		}
	}
	return len(p), nil
}

// parseText, like the other steps, starts at p[i] and returns where the next step starts.
func (t *Terminal) parseText(p []byte, i int) int {
	for i < len(p) && t.parser.state == inText {
		switch b := p[i]; {
		case b >= ' ':
			i = t.print(p, i)
		case b == escape && i+1 < len(p) && p[i+1] == '[':
			t.parser.sequence.begin()
			i = t.parseCSI(p, i+2)
		default:
			t.control(b)
			i++
		}
	}
	return i
}

// control acts on a C0 control, which is also possible in the middle of a sequence.
func (t *Terminal) control(b byte) {
	switch b {
	case '\r':
		t.x = 0
	case '\n', '\v', '\f':
		t.lineFeed()
	case '\b':
		t.backspace()
	case '\t':
		t.tabForward(1)
	case bell:
		t.effects.bells++
	case 0x0e, 0x0f: // SO, SI
		t.charsets.shift(0x0f - b)
	case cancel, substitute:
		t.parser.state = inText
	case escape:
		t.parser.state = inEscape
		t.parser.sequence.begin()
	}
}

func (t *Terminal) parseEscape(p []byte, i int) int {
	switch b := p[i]; {
	case b < ' ':
		t.control(b)
	case b < '0':
		t.parser.sequence.addIntermediate(b)
	case b < del:
		t.parser.state = inText
		t.dispatchEscape(t.parser.sequence.intermediate, b)
	case b > del:
		t.parser.state = inText
		return i
	}
	return i + 1
}

func (t *Terminal) parseCSI(p []byte, i int) int {
	s := &t.parser.sequence
	if i = s.readParameters(p, i); i == len(p) {
		t.parser.state = inCSI
		return i
	}
	b := p[i]
	if b >= '@' && b < del {
		s.count, t.parser.state = min(s.count+1, maxParameters), inText
		t.dispatchCSI(s, b)
		return i + 1
	}
	switch t.parser.state = inCSI; {
	case b < ' ':
		t.control(b)
	case b < '0':
		s.addIntermediate(b)
	case b == ':':
		s.count = min(s.count+1, maxParameters)
		s.values[s.count] = 0
		s.subparameters |= 1 << s.count
	case b < '@':
		if s.count > 0 || s.values[0] > 0 || s.prefix != 0 {
			b = unsupported
		}
		s.prefix = b
	case b > del:
		t.parser.state = inText
		return i
	}
	return i + 1
}

// readParameters reads digits and semicolons. It calls nothing, so that it runs in registers.
func (s *sequence) readParameters(p []byte, i int) int {
	count := s.count
	value := uint(s.values[count])
	for ; uint(i) < uint(len(p)); i++ {
		if digit := uint(p[i]) - '0'; digit <= 9 {
			// Digits past the limit are skipped.
			if value <= maxParameter {
				value = value*10 + digit
			}
			continue
		}
		if p[i] != ';' {
			break
		}
		s.values[count], count, value = uint16(min(value, maxParameter)), min(count+1, maxParameters), 0
	}
	s.values[count], s.count = uint16(min(value, maxParameter)), count
	return i
}

func (t *Terminal) beginString(kind state) { t.parser.state, t.parser.text = kind, t.parser.text[:0] }

// parseString takes the ESC of the terminator as the end; the backslash after it then does nothing.
// The 8-bit terminator is not one, because that byte is part of characters such as ✳.
func (t *Terminal) parseString(p []byte, start int) int {
	parser := &t.parser
	end := start
	for end < len(p) && !parser.endsString(p[end]) {
		end++
	}
	if parser.state != inIgnoredString && len(parser.text) <= maxStringBytes {
		parser.text = append(parser.text, p[start:min(end, start+maxStringBytes+1)]...)
	}
	if end == len(p) {
		return end
	}
	kind, text, terminator := parser.state, parser.text, p[end]
	parser.state = inText
	if cap(text) > keptStringBytes {
		parser.text = nil
	}
	if terminator == escape {
		t.control(escape)
	}
	switch {
	case len(text) > maxStringBytes || terminator == cancel || terminator == substitute:
	case kind == inOSC:
		command, argument, _ := bytes.Cut(text, []byte(";"))
		t.dispatchOSC(string(command), string(argument), terminator)
	case kind == inDCS:
		t.dispatchDCS(string(text))
	}
	return end + 1
}

func (p *parser) endsString(b byte) bool {
	return b < ' ' && (b == escape || b == cancel || b == substitute || b == bell && p.state == inOSC)
}
