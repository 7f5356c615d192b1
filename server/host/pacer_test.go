package host

import (
	"fmt"
	"testing"
	"time"

	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/host/vt"
)

// paced is a terminal with one viewer, on a clock that the test moves.
type paced struct {
	*testing.T
	terminal *terminal
	viewer   *viewer
	mirror   screen.Mirror
	now      time.Time
}

func newPaced(t *testing.T) *paced {
	p := &paced{T: t, terminal: &terminal{emulator: vt.New(20, 2)}, now: time.Unix(1000, 0)}
	p.viewer = p.terminal.join(&pb.OpenTerminal{})
	return p
}

// step lets time pass and the program print, and reports whether the viewer got an update.
func (p *paced) step(passed time.Duration, output string) bool {
	p.now = p.now.Add(passed)
	p.terminal.emulateLocked([]byte(output))
	update, _ := p.viewer.next(p.now, p.terminal.emulator.Holding())
	if update != nil {
		if _, err := p.mirror.Apply(update); err != nil {
			p.Fatal(err)
		}
	}
	return update != nil
}

func (p *paced) expect(passed time.Duration, output, shown string) {
	p.Helper()
	if p.step(passed, output); p.mirror.Text() != shown {
		p.Fatalf("after %q the viewer shows %q, want %q", output, p.mirror.Text(), shown)
	}
}

func TestAFloodIsSentAtTheFullRateOverASlowLink(t *testing.T) {
	p := newPaced(t)
	const roundTripMillis = 100
	sentAt := map[int]bool{}
	for millis := range 1000 {
		if sentAt[millis-roundTripMillis] {
			p.viewer.acknowledge()
		}
		if p.step(time.Millisecond, fmt.Sprintln(millis)) {
			sentAt[millis] = true
		}
	}
	if len(sentAt) != defaultRate {
		t.Errorf("%d updates in a second, want %d", len(sentAt), defaultRate)
	}
}

func TestAnEchoDoesNotWaitItsTurn(t *testing.T) {
	p := newPaced(t)
	p.expect(0, "a", "a")
	p.expect(0, "b", "a")
	p.viewer.expectEcho(p.now)
	p.expect(0, "c", "abc")
	p.expect(0, "d", "abcd")
	p.expect(0, "e", "abcde")
	p.expect(0, "f", "abcde")
}

func TestOnlyWholeFramesAreSent(t *testing.T) {
	const begin, end = "\x1b[?2026h\r", "\x1b[?2026l"
	p := newPaced(t)
	p.expect(0, "old", "old")
	p.expect(time.Second, begin+"n", "old")
	p.expect(holdLimit/2, "ew"+end+begin+"x", "new")
	p.expect(time.Second, "x", "new")
	p.expect(holdLimit, "", "xxw")
	p.expect(time.Second, "x"+end+begin+"y", "xxx")
	p.expect(time.Second, "y", "xxx")
}
