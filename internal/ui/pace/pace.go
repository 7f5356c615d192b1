// Package pace turns a burst of changes into a few calls on the UI thread.
package pace

import (
	"context"
	"sync"
	"time"
)

// interval is one frame. Fyne paints no more often.
const interval = time.Second / 60

// Post runs a function on the UI thread, and does not wait for it. The apps use fyne.Do.
type Post func(func())

// Coalesce returns a function that any goroutine may call to have update run on the UI thread.
// A lone call is posted at once. Calls in a burst share one update a frame.
func Coalesce(post Post, update func()) (poke func()) {
	var (
		mu      sync.Mutex // guards the two below
		waiting bool
		next    time.Time
	)
	run := func() {
		mu.Lock()
		waiting, next = false, time.Now().Add(interval)
		mu.Unlock()
		update()
	}
	return func() {
		mu.Lock()
		defer mu.Unlock()
		if !waiting {
			waiting = true
			post.After(time.Until(next), run)
		}
	}
}

// Until returns a Post that drops what has not run by the time a context ends.
func Until(ctx context.Context, post Post) Post {
	return func(run func()) {
		if ctx.Err() != nil {
			return
		}
		post(func() {
			if ctx.Err() == nil {
				run()
			}
		})
	}
}

// After posts a function once a delay has passed.
func (post Post) After(delay time.Duration, run func()) { time.AfterFunc(delay, func() { post(run) }) }
