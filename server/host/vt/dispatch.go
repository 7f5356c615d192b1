package vt

func (t *Terminal) dispatchEscape(intermediate, final byte) {
	switch intermediate {
	case 0:
		t.plainEscape(final)
	case '(', ')', '*', '+':
		t.charsets.designate(intermediate-'(', final)
	case '#':
		if final == '8' {
			t.alignmentTest()
		}
	}
}

func (t *Terminal) plainEscape(final byte) {
	switch final {
	case '[':
		t.parser.state = inCSI
	case ']':
		t.beginString(inOSC)
	case 'P':
		t.beginString(inDCS)
	case 'X', '^', '_': // SOS, PM, APC
		t.beginString(inIgnoredString)
	case '7':
		t.saveCursor()
	case '8':
		t.restoreCursor()
	case 'D':
		t.index()
	case 'E': // NEL
		t.x = 0
		t.index()
	case 'H': // HTS
		t.tabStops[t.column()] = true
	case 'M':
		t.reverseIndex()
	case 'c':
		t.reset()
	case 'n', 'o': // LS2, LS3
		t.charsets.shift(final - 'n' + 2)
	}
}

func (t *Terminal) dispatchCSI(s *sequence, final byte) {
	if s.prefix|s.intermediate != 0 {
		t.privateCSI(s, final)
		return
	}
	switch n := s.amount(0); final {
	case 'm':
		t.pen.selectGraphics(s)
	case 'A': // CUU
		t.moveUp(n)
	case 'B': // CUD
		t.moveDown(n)
	case 'C', 'a': // CUF, HPR
		t.moveToColumn(t.x + n)
	case 'D': // CUB
		t.moveToColumn(t.column() - n)
	case 'E': // CNL
		t.moveDown(n)
		t.x = 0
	case 'F': // CPL
		t.moveUp(n)
		t.x = 0
	case 'G', '`': // CHA, HPA
		t.moveToColumn(n - 1)
	case 'H', 'f': // CUP, HVP
		t.moveTo(s.amount(1)-1, n-1)
	case 'd': // VPA
		t.moveTo(t.x, n-1)
	case 'e': // VPR
		t.moveTo(t.x, t.y-t.originRow()+n)
	case 'I': // CHT
		t.tabForward(n)
	case 'Z': // CBT
		t.tabBack(n)
	case 'g':
		t.clearTabStops(s.parameter(0))
	case 'J':
		t.eraseInDisplay(s.parameter(0))
	case 'K':
		t.eraseInLine(s.parameter(0))
	case 'X': // ECH
		t.x = t.column()
		t.rows[t.y].erase(t.x, min(t.x+n, t.columns), t.pen.eraser())
	case '@': // ICH
		t.x = t.column()
		t.rows[t.y].insert(t.x, n, t.pen.eraser())
	case 'P': // DCH
		t.x = t.column()
		t.rows[t.y].remove(t.x, n, t.pen.eraser())
	case 'L':
		t.insertLines(n)
	case 'M':
		t.deleteLines(n)
	case 'S':
		t.scrollUp(n)
	case 'T': // SD
		t.shiftDown(t.top, n)
	case 'b':
		t.repeat(n)
	case 'r':
		t.setScrollRegion(n-1, s.parameter(1))
	case 's':
		t.saveCursor()
	case 'u':
		t.restoreCursor()
	case 'h', 'l':
		t.setModes(s, final == 'h')
	case 'c':
		t.reportAttributes(s)
	case 'n':
		t.reportStatus(s)
	case 't':
		t.windowOperation(s.parameter(0))
	}
}

func (t *Terminal) privateCSI(s *sequence, final byte) {
	type name struct{ prefix, intermediate, final byte }
	switch (name{s.prefix, s.intermediate, final}) {
	case name{'?', 0, 'h'}, name{'?', 0, 'l'}:
		t.setModes(s, final == 'h')
	case name{'?', 0, 'J'}:
		t.eraseInDisplay(s.parameter(0))
	case name{'?', 0, 'K'}:
		t.eraseInLine(s.parameter(0))
	case name{0, ' ', 'q'}:
		t.setCursorStyle(s.parameter(0))
	case name{0, '!', 'p'}:
		t.softReset()
	case name{0, '$', 'p'}, name{'?', '$', 'p'}:
		t.reportMode(s)
	case name{'?', 0, 'n'}:
		t.reportStatus(s)
	case name{'>', 0, 'c'}:
		t.reportAttributes(s)
	case name{'>', 0, 'q'}: // XTVERSION
		t.reply("\x1bP>|Kango\x1b\\")
	case name{'>', 0, 'm'}: // XTMODKEYS
		if resource := s.parameter(0); resource == 4 || resource == 0 && s.count == 1 {
			t.otherKeys = s.parameter(1)
		}
	case name{'?', 0, 'u'}:
		t.reply("\x1b[?%du", t.buffer.keyboard.flags)
	case name{'>', 0, 'u'}:
		t.buffer.keyboard.push(s.parameter(0))
	case name{'<', 0, 'u'}:
		t.buffer.keyboard.pop(s.amount(0))
	case name{'=', 0, 'u'}:
		t.buffer.keyboard.set(s.parameter(0), s.amount(1))
	}
}
