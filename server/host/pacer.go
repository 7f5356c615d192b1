package host

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/host/vt"
)

const (
	defaultRate, maxRate = 30, 120
	// The window holds this long's updates, so a round trip below it does not slow them.
	windowTime = 200 * time.Millisecond
	minWindow  = 2

	// After input, a few updates need not wait their turn. A program may draw its echo in parts.
	echoUpdates = 3
	echoTime    = 250 * time.Millisecond
	// echoWindow is the room that echoes have beyond the window.
	echoWindow = 8

	// holdLimit is how long a synchronised frame may keep a viewer waiting.
	holdLimit = 200 * time.Millisecond
)

var frameEnd = []byte("\x1b[?2026l")

// pacer decides when one viewer gets an update. Until then, changes cost nothing but a flag.
type pacer struct {
	view     *vt.View
	interval time.Duration
	window   int
	// wakeUp tells the viewer's stream to call next.
	wakeUp chan struct{}

	dirty     bool
	sentAt    time.Time
	unacked   int
	echoes    int
	echoUntil time.Time
	// heldSince is when an update first found a synchronised frame unfinished, and
	// frame is the update that was taken as it finished.
	heldSince time.Time
	frame     *pb.ScreenUpdate
}

func newPacer(view *vt.View, rate uint32) pacer {
	interval := time.Second / time.Duration(min(cmp.Or(rate, defaultRate), maxRate))
	return pacer{
		view: view, interval: interval, window: max(int(windowTime/interval), minWindow),
		wakeUp: make(chan struct{}, 1), dirty: true,
	}
}

func (p *pacer) changed() {
	if !p.dirty || p.echoes > 0 {
		p.dirty = true
		wake(p.wakeUp)
	}
}

func (p *pacer) expectEcho(now time.Time) { p.echoes, p.echoUntil = echoUpdates, now.Add(echoTime) }

func (p *pacer) acknowledge() {
	if p.dirty && p.unacked >= p.window {
		wake(p.wakeUp)
	}
	p.unacked = max(p.unacked-1, 0)
}

// next returns an update if one is due. If only time stands in its way, it says how much.
func (p *pacer) next(now time.Time, holding bool) (_ *pb.ScreenUpdate, wait time.Duration) {
	if now.After(p.echoUntil) {
		p.echoes = 0
	}
	update := p.frame
	if p.frame = nil; update == nil {
		if due, wait := p.due(now, holding); !due {
			return nil, wait
		}
		update, p.dirty = p.view.Update(), false
	}
	if update != nil {
		p.sentAt, p.unacked, p.echoes = now, p.unacked+1, max(p.echoes-1, 0)
	}
	return update, 0
}

func (p *pacer) due(now time.Time, holding bool) (_ bool, wait time.Duration) {
	window, turn := p.window, p.sentAt.Add(p.interval)
	if p.echoes > 0 {
		window, turn = window+echoWindow, now
	}
	switch {
	case !p.dirty || p.unacked >= window:
		return false, 0
	case turn.After(now):
		return false, turn.Sub(now)
	case !holding:
		return true, 0
	}
	if !p.held() {
		p.heldSince = now
	}
	wait = holdLimit - now.Sub(p.heldSince)
	return wait <= 0, wait
}

func (p *pacer) held() bool { return !p.heldSince.IsZero() }

// frameFinished takes the update that was waiting for this, before the next frame can spoil it.
func (p *pacer) frameFinished() {
	if p.held() {
		p.heldSince, p.frame = time.Time{}, p.view.Update()
		wake(p.wakeUp)
	}
}

// emulateLocked puts output on the screen. A busy program begins its next frame in the same
// write that ends the last, so for a viewer that waits the output is cut between them.
func (t *terminal) emulateLocked(output []byte) {
	if slices.ContainsFunc(t.viewers, (*viewer).held) {
		if at := bytes.LastIndex(output, frameEnd); at >= 0 {
			t.emulatePartLocked(output[:at+len(frameEnd)])
			output = output[at+len(frameEnd):]
		}
	}
	t.emulatePartLocked(output)
}

func (t *terminal) emulatePartLocked(output []byte) {
	_, _ = t.emulator.Write(output)
	for _, v := range t.viewers {
		if !t.emulator.Holding() {
			v.frameFinished()
		}
		v.changed()
	}
}

// nextResponse is next for a terminal that may have ended. Its last screen waits for nothing.
func (t *terminal) nextResponse(v *viewer) (_ *pb.AttachResponse, wait time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.phase == phaseEnded && v.frame == nil {
		return &pb.AttachResponse{Update: v.view.Update(), Ended: true}, 0
	}
	update, wait := v.next(time.Now(), t.emulator.Holding())
	if update == nil {
		return nil, wait
	}
	return &pb.AttachResponse{Update: update}, 0
}
