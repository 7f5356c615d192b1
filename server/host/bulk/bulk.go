// Package bulk keeps one processor free of the work that floods cause, so that keys echo at once.
// Go looks at the network only when a processor has nothing else to run, or else every 10 ms.
package bulk

import "runtime"

var turns = make(chan struct{}, max(1, runtime.GOMAXPROCS(0)-1))

// Do waits its turn and calls work, which must be brief.
func Do(work func()) {
	turns <- struct{}{}
	defer func() { <-turns }()
	work()
}
