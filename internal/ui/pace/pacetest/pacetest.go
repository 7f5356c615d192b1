// Package pacetest makes a test's own goroutine the UI thread.
package pacetest

import (
	"sync"
	"testing"

	"github.com/kango/kango/internal/rig"
)

// Thread holds what was posted until the test waits for something. Its zero value is ready.
type Thread struct {
	mu     sync.Mutex // guards posted
	posted []func()
}

// Post is a pace.Post.
func (th *Thread) Post(run func()) {
	th.mu.Lock()
	defer th.mu.Unlock()
	th.posted = append(th.posted, run)
}

// Until runs what is posted until a condition holds.
func (th *Thread) Until(t testing.TB, what string, holds func() bool) {
	t.Helper()
	rig.Eventually(t, what, func() bool {
		th.mu.Lock()
		posted := th.posted
		th.posted = nil
		th.mu.Unlock()
		for _, run := range posted {
			run()
		}
		return holds()
	})
}
