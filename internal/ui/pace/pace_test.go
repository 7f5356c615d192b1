package pace

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kango/kango/internal/rig"
)

func TestABurstMakesOneUpdateAFrameAndTheLastIsNotLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		updates := make(chan time.Time, 1000)
		poke := Coalesce(func(run func()) { run() }, func() { updates <- time.Now() })
		start := time.Now()
		poke()
		rig.Equal(t, "the wait for a lone call", (<-updates).Sub(start), 0)
		for range 1000 {
			time.Sleep(interval / 100)
			poke()
		}
		last := time.Now()
		time.Sleep(time.Second)
		rig.Equal(t, "the number of updates", len(updates), 10)
		for len(updates) > 1 {
			<-updates
		}
		rig.Equal(t, "the last update coming too soon", (<-updates).Before(last), false)
	})
}

func TestWhatIsPostedDoesNotOutliveItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var waiting func()
	Until(ctx, func(run func()) { waiting = run })(func() { t.Error("it ran") })
	cancel()
	waiting()
}
