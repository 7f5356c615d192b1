package client

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
)

// Mirror is a live copy of the server's boards.
type Mirror struct {
	client   *Client
	onChange func()

	mu     sync.RWMutex // guards the fields below
	state  boards.State
	cursor *pb.Cursor
	lost   error
}

// ErrConnecting is what Mirror.Lost gives before the server's first answer.
var ErrConnecting = errors.New("connecting")

// NewMirror returns an empty mirror. Run calls onChange after the boards or the connection change.
func NewMirror(client *Client, onChange func()) *Mirror {
	return &Mirror{client: client, onChange: onChange, lost: ErrConnecting}
}

// Read calls read with the state, which it must not keep.
func (m *Mirror) Read(read func(*boards.State)) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	read(&m.state)
}

// Lost says why the copy may be stale, or is nil while it is live.
func (m *Mirror) Lost() error {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.lost
}

// Run follows the server until the context ends, and resumes after each lost connection.
func (m *Mirror) Run(ctx context.Context) {
	pause := NewBackOff()
	for {
		err := m.follow(ctx, pause.Reset)
		if ctx.Err() != nil {
			return
		}
		m.mu.Lock()
		m.lost = err
		m.mu.Unlock()
		m.onChange()
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause.NextBackOff()):
		}
	}
}

// NewBackOff gives the pauses between tries at a lost connection.
func NewBackOff() *backoff.ExponentialBackOff {
	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.MaxInterval = 50*time.Millisecond, 2*time.Second
	return pause
}

func (m *Mirror) follow(ctx context.Context, onLive func()) error {
	stream, err := m.client.Board.Watch(ctx, &pb.WatchRequest{After: m.cursor})
	if err != nil {
		return err
	}
	defer stream.Close()
	for stream.Receive() {
		m.apply(stream.Msg())
		onLive()
		m.onChange()
	}
	if err := stream.Err(); err != nil {
		return err
	}
	return errors.New("the server stopped")
}

func (m *Mirror) apply(response *pb.WatchResponse) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if response.GetSnapshot() {
		m.state = boards.State{}
	}
	for _, change := range response.GetChanges() {
		m.state.Apply(change)
	}
	m.cursor, m.lost = response.GetCursor(), nil
}
