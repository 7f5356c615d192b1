package tty

import (
	"context"
	"log/slog"
	"sync"
	"syscall"
	"time"

	"github.com/kango/kango/server/host/bulk"
)

const (
	readBytes      = 4 << 10
	floodReadBytes = 64 << 10

	// A terminal floods once it is floodLead ahead of a steady 2 MB a second.
	steadyByteTime = 500 * time.Nanosecond
	floodLead      = 50 * time.Millisecond

	turnLength = 4 * time.Millisecond
	lingerFor  = 500 * time.Microsecond

	// drainBytes is more than the kernel holds for a terminal.
	drainBytes = 256 << 10
	// retryAfter is the pause when there is no file descriptor to wait with.
	retryAfter = 100 * time.Millisecond
)

var floodBuffers = sync.Pool{New: func() any { return new([floodReadBytes]byte) }}

// Pump passes the program's output to consume, which must not keep it. When the context ends it
// passes on what has been printed so far, and returns even if something goes on printing.
func (t *TTY) Pump(ctx context.Context, consume func([]byte)) {
	buffer := make([]byte, readBytes)
	var pace pace
	for err := error(nil); err == nil && ctx.Err() == nil; {
		var count int
		if count, err = t.read(ctx, buffer); count > 0 {
			consume(buffer[:count])
		}
		for count > 0 && pace.floods(count) && ctx.Err() == nil {
			bulk.Do(func() { count = t.readFlood(consume) })
		}
	}
	for left := drainBytes; left > 0; {
		count, _ := t.tryRead(buffer)
		if count == 0 {
			return
		}
		consume(buffer[:count])
		left -= count
	}
}

// read waits for output. It returns none if the wait was cut short.
func (t *TTY) read(ctx context.Context, buffer []byte) (count int, err error) {
	try := func() bool {
		count, err = t.tryRead(buffer)
		return count > 0 || err != nil
	}
	if try() {
		return count, err
	}
	if waitErr := t.await(ctx, syscall.RawConn.Read, try); waitErr != nil && ctx.Err() == nil {
		slog.Warn("cannot wait for a terminal's output", "error", waitErr)
		time.Sleep(retryAfter)
	}
	return count, err
}

// readFlood reads for one turn, and returns how much it read.
func (t *TTY) readFlood(consume func([]byte)) (total int) {
	buffer := floodBuffers.Get().(*[floodReadBytes]byte)
	defer floodBuffers.Put(buffer)
	for start := time.Now(); time.Since(start) < turnLength; {
		count, err := t.tryRead(buffer[:])
		if count > 0 {
			consume(buffer[:count])
			total += count
		} else if err != nil || !linger(t.master, lingerFor) {
			break
		}
	}
	return total
}

// pace tells a flood from ordinary output, such as the redrawing of a whole screen.
type pace struct {
	// steadyUntil is when the output so far would have ended at the steady rate.
	steadyUntil time.Time
}

func (p *pace) floods(count int) bool {
	now := time.Now()
	lead := min(max(p.steadyUntil.Sub(now), 0)+time.Duration(count)*steadyByteTime, 2*floodLead)
	p.steadyUntil = now.Add(lead)
	return lead > floodLead
}
