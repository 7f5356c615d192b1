// Package feed keeps the present state of the boards, and streams changes to it.
package feed

import (
	"context"
	"crypto/rand"
	"sync"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
)

// history is how many changes a reader may fall behind before it gets a snapshot instead.
const history = 4096

// Feed never waits for a reader: each one takes what it lacks, when it is ready.
type Feed struct {
	epoch string

	mu       sync.RWMutex // guards the fields below; no other lock is taken while it is held
	state    boards.State
	sequence uint64
	// recent holds change n at n % history, counting from 0.
	recent [history]*pb.Change
	// changed is closed and replaced at each change.
	changed chan struct{}
}

// New returns an empty feed.
func New() *Feed { return &Feed{epoch: rand.Text(), changed: make(chan struct{})} }

// Publish applies changes as one step. Their messages must not be altered afterwards.
func (f *Feed) Publish(changes ...*pb.Change) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, change := range changes {
		f.state.Apply(change)
		f.recent[f.sequence%history] = change
		f.sequence++
	}
	close(f.changed)
	f.changed = make(chan struct{})
}

// Read calls read with the state, which it must not keep, and returns the state's cursor.
func (f *Feed) Read(read func(*boards.State)) *pb.Cursor {
	f.mu.RLock()
	defer f.mu.RUnlock()
	read(&f.state)
	return f.cursor()
}

func (f *Feed) cursor() *pb.Cursor { return &pb.Cursor{Epoch: f.epoch, Sequence: f.sequence} }

// Task returns a card, or nil.
func (f *Feed) Task(id string) (task *pb.Task) {
	f.Read(func(state *boards.State) { task = state.Task(id) })
	return task
}

// Follow gives send everything after a cursor, at once and then after each change,
// until send fails or the context ends.
func (f *Feed) Follow(ctx context.Context, after *pb.Cursor, send func(*pb.WatchResponse) error) error {
	return f.Until(ctx, func() (bool, error) {
		response := f.since(after)
		after = response.GetCursor()
		return false, send(response)
	})
}

func (f *Feed) since(after *pb.Cursor) *pb.WatchResponse {
	f.mu.RLock()
	defer f.mu.RUnlock()
	response := &pb.WatchResponse{Cursor: f.cursor()}
	if after.GetEpoch() != f.epoch || after.GetSequence() > f.sequence || f.sequence-after.GetSequence() > history {
		response.Snapshot, response.Changes = true, f.state.Snapshot()
		return response
	}
	for n := after.GetSequence(); n < f.sequence; n++ {
		response.Changes = append(response.Changes, f.recent[n%history])
	}
	return response
}

// Until calls done now and after each change, until it returns true or an error.
func (f *Feed) Until(ctx context.Context, done func() (bool, error)) error {
	for {
		f.mu.RLock()
		changed := f.changed
		f.mu.RUnlock()
		if finished, err := done(); finished || err != nil {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
