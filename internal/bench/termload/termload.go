// Package termload provides terminal output for benchmarks and tests: seeded synthetic loads,
// and recordings of real agents where they are present.
package termload

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The size of the terminal that all the output is for.
const (
	Columns = 120
	Rows    = 40
)

// Kind is a kind of synthetic load.
type Kind string

// The kinds of load.
const (
	Plain Kind = "plain" // a scrolling ASCII log, some of whose lines wrap
	SGR   Kind = "sgr"   // highlighted code, with a 24-bit colour for each word
	TUI   Kind = "tui"   // synchronised frames drawn in place, with an occasional scroll
	CJK   Kind = "cjk"   // scrolling wide characters and emoji clusters
)

// Kinds lists every kind.
var Kinds = []Kind{Plain, SGR, TUI, CJK}

var (
	words = strings.Fields(`if err != nil return fetch parse queue index retry deploy socket merge lint
		internal/api/routes.go:88 PASS FAIL skipped 3/17 500 48ms -> [ ] == && let const await to in is`)
	wideWords = strings.Fields(`接続 完了しました ファイル 変更 检查 提交 服务器 依赖 실행 파일 변경사항 ログ`)
	clusters  = []string{"🔥", "📦", "❌", "👋\U0001f3ff", "🧑\u200d🔬", "🇰🇷", "⚠\ufe0f", "nai\u0308ve"}
)

type generator struct {
	*rand.Rand
	output []byte
	pieces int
}

// Generate returns at least size bytes, ending with a whole line or frame. The same arguments give
// the same bytes. Lines end in CR LF, so a PTY that carries them should be in raw mode.
func Generate(kind Kind, seed uint64, size int) []byte {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), output: make([]byte, 0, size+Columns*Rows)}
	next := map[Kind]func(){Plain: g.logLine, SGR: g.codeLine, TUI: g.frame, CJK: g.wideLine}[kind]
	for ; len(g.output) < size; g.pieces++ {
		next()
	}
	return g.output
}

func (g *generator) print(format string, values ...any) {
	g.output = fmt.Appendf(g.output, format, values...)
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// text returns ASCII words, cut to a width from least up to but not including limit.
func (g *generator) text(least, limit int) string {
	width := least + g.IntN(limit-least)
	var text []byte
	for len(text) < width {
		text = append(append(text, g.pick(words...)...), ' ')
	}
	return string(text[:width])
}

func (g *generator) color() string {
	return fmt.Sprintf("\x1b[38;2;%d;%d;%dm", g.IntN(256), g.IntN(256), g.IntN(256))
}

func (g *generator) logLine() {
	g.print("[%08d] %s: %s\r\n", g.pieces, g.pick("info", "info", "trace", "warning"), g.text(8, Columns))
}

func (g *generator) codeLine() {
	g.print("%s", g.pick("", "", "\x1b[48;2;16;48;32m", "\x1b[48;2;64;24;28m"))
	for word := range strings.FieldsSeq(g.text(24, Columns)) {
		if g.IntN(8) == 0 {
			word = "\x1b[1m" + word + "\x1b[22m"
		}
		g.print("%s%s ", g.color(), word)
	}
	g.print("\x1b[m\r\n")
}

func (g *generator) frame() {
	const promptRow = Rows - 2
	rule := strings.Repeat("─", Columns-2)
	g.print("\x1b[?2026h\x1b[?25l")
	if g.IntN(4) == 0 {
		g.print("\x1b[%dH\n", Rows)
	}
	for row := 1 + g.IntN(6); row < promptRow-2; row += 1 + g.IntN(6) {
		g.print("\x1b[%d;1H\x1b[2K\x1b[38;5;%dm•\x1b[0m %s", row, g.IntN(256), g.text(8, Columns-3))
	}
	g.print("\x1b[%d;1H%s%s Thinking… %d\x1b[0m\x1b[K", promptRow-2, g.color(), g.pick("◐", "◓", "◑", "◒"), g.pieces)
	g.print("\r\n\x1b[2m┌%s┐\x1b[22m\r\n\x1b[2K│ ❯ %s\x1b[%dG│\r\n\x1b[2m└%[1]s┘\x1b[22m", rule, g.text(1, 60), Columns)
	g.print("\x1b[%d;5H\x1b[?25h\x1b[?2026l", promptRow)
}

func (g *generator) wideLine() {
	pools := [][]string{wideWords, wideWords, wideWords, clusters, words}
	for range 3 + g.IntN(20) {
		g.print("%s ", g.pick(pools[g.IntN(len(pools))]...))
	}
	g.print("\r\n")
}
