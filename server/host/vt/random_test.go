package vt_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

var randomScripts = flag.Int("scripts", 200, "how many random scripts to compare with xterm.js")

// composer makes random output that stays clear of the differences in docs/emulator.md.
type composer struct {
	*rand.Rand
	columns, rows int
	// wide output has no backgrounds, which xterm.js leaves behind when it moves half a character.
	wide bool
}

func (c composer) pick(choices ...string) string { return choices[c.IntN(len(choices))] }

func (c composer) number() string {
	return c.pick("", "0", "1", "2", fmt.Sprint(c.IntN(c.rows+2)), fmt.Sprint(c.IntN(c.columns+2)), "200")
}

func (c composer) text() string {
	var text strings.Builder
	for range 1 + c.IntN(c.columns/2+1) {
		text.WriteString(c.pick("a", "qx", "Zebra", " ", "é", "─"))
		if c.wide {
			text.WriteString(c.pick("", "日", "本語", "한", "🚀"))
		}
	}
	return text.String()
}

func (c composer) graphics() string {
	color := func(base string) string {
		r, g, b := c.IntN(256), c.IntN(256), c.IntN(256)
		return base + c.pick(fmt.Sprintf(";5;%d", r), fmt.Sprintf(":5:%d", r), fmt.Sprintf(";2;%d;%d;%d", r, g, b), fmt.Sprintf(":2::%d:%d:%d", r, g, b))
	}
	parts := make([]string, 1+c.IntN(3))
	for i := range parts {
		parts[i] = c.pick(
			c.pick("", "0", "1", "2", "3", "4", "5", "7", "8", "9", "21", "22", "23", "24", "25", "27", "28", "29", "53", "55", "39", "49", "77"),
			fmt.Sprint([]int{30, 40, 90, 100}[c.IntN(4)]+c.IntN(8)),
			fmt.Sprintf("4:%d", c.IntN(6)),
			color(c.pick("38", "48", "58")),
		)
	}
	if c.wide {
		parts = append(parts, "49")
	}
	return "\x1b[" + strings.Join(parts, ";") + "m"
}

func (c composer) position() string {
	return "\x1b[" + c.number() + ";" + c.number() + c.pick("H", "f")
}

func (c composer) piece() string {
	switch c.IntN(20) {
	case 0, 1, 2, 3, 4:
		return c.text()
	case 5, 6:
		return c.pick("\r", "\n", "\r\n", "\r\n", "\b", "\t", "\v", "\a", "\x00", "\x1bD", "\x1bE", "\x1bM")
	case 7, 8:
		return c.graphics()
	case 9:
		return c.position()
	case 10, 11:
		return "\x1b[" + c.number() + c.pick("A", "B", "C", "D", "E", "F", "G", "`", "a", "d", "e", "I", "Z")
	case 12, 13:
		return "\x1b[" + c.number() + c.pick("@", "P", "X", "L", "M")
	case 14:
		return "\x1b[" + c.pick("K", "0K", "1K", "2K", "3K", "J", "0J", "2J", "3J", "3G\x1b[1J")
	case 15:
		return "\x1b[" + c.number() + ";" + c.number() + "r"
	case 16:
		return "\x1b[" + c.pick("4", "20", "?25", "?45", "?1000", "?1002", "?1003", "?9", "?1004", "?2004") + c.pick("h", "l", "l")
	case 17:
		return c.pick("\x1b(0", "\x1b(B", "\x1b(B", "\x1b)0", "\x0e", "\x0f", "\x0f", "\r\t\x1b[g", "\r\x1b[3C\x1bH", "\x1b[3g")
	case 18:
		return c.pick("\x1b]0;✳ one\a", "\x1b]2;two\x1b\\", "\x1b_ignored\x1b\\", "\x1bPzignored\x1b\\", "\x1b[12\x18", "\x1b[1\r;2H", "\x1b[=5z")
	}
	return c.compound()
}

func (c composer) compound() string {
	return c.pick(
		"\x1b[m\x1b["+c.number()+"T",
		"\x1b[0;32m\x1b[r\x1b[?1049h"+c.text()+"\x1b["+c.number()+"S\x1b[?1049l",
		"\x1b[0;1;33m\x1b7"+c.position()+"\x1b[0;3;44m\x1b8",
		"\x1b[?6h"+c.position()+c.text()+"\x1b[?6l",
		"\rX\x1b["+c.number()+"b",
		"\r\x1b]8;;https://example.com/"+c.number()+"\alink\x1b]8;;\a",
		"\x1b[?7l\x1b[2K"+strings.Repeat("no wrap ", 3)+"\x1b[?7h",
		"\x1b[!p",
		"\x1b[m\x1b#8",
	)
}

func TestRandomSequencesMatchXterm(t *testing.T) {
	t.Parallel()
	scripts := make([]script, *randomScripts)
	for seed := range scripts {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		c := composer{random, 4 + random.IntN(20), 2 + random.IntN(6), seed%2 == 0}
		s := script{name: fmt.Sprint("seed ", seed), Columns: c.columns, Rows: c.rows}
		for range 80 {
			s.Steps = append(s.Steps, step{[]byte(c.piece()), c.columns, c.rows})
		}
		scripts[seed] = s
	}
	compareWithXterm(t, scripts...)
}

func TestReflowMatchesXterm(t *testing.T) {
	t.Parallel()
	scripts := make([]script, *randomScripts/4)
	for seed := range scripts {
		c := composer{rand.New(rand.NewPCG(uint64(seed), 1)), 20, 5, seed%2 == 0}
		s := script{name: fmt.Sprint("seed ", seed), Columns: c.columns, Rows: c.rows}
		output := strings.Repeat("\r\n", 20)
		for range 10 {
			for range c.IntN(4) {
				output += fmt.Sprintf("\x1b[3%dm%s.\r\n", c.IntN(8), c.text())
			}
			s.Steps, output = append(s.Steps, step{[]byte(output), 6 + c.IntN(30), 2 + c.IntN(8)}), ""
		}
		scripts[seed] = s
	}
	compareWithXterm(t, scripts...)
}
