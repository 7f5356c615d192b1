package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
)

// staleAfter is how long input waits for a connection. Later, it could answer
// a question that the user has not seen.
const staleAfter = 5 * time.Second

type attachStream = connect.BidiStreamForClientSimple[pb.AttachRequest, pb.AttachResponse]

// TerminalOptions says how to view a terminal. The zero value is a preview.
type TerminalOptions struct {
	// Size is the room that the viewer has. Nil makes a preview, which never resizes the terminal.
	Size *pb.Size
	// UpdatesPerSecond defaults to 30.
	UpdatesPerSecond uint32
	// OnChange is called after each update, and with an empty change when the connection is lost.
	// Calls come from one goroutine with no lock held, and the next update waits for each.
	OnChange func(screen.Change)
	// OnStop is that goroutine's last call, even if it panics.
	OnStop func()
}

// Terminal is a live copy of a terminal's screen, and the way to type into it.
// Only Close and Finish ever wait for the network.
type Terminal struct {
	client  *Client
	id      string
	options TerminalOptions
	queued  chan struct{} // signals that the queue has grown
	cancel  context.CancelFunc
	done    chan struct{}

	screenMu sync.RWMutex // guards mirror; taken before mu
	mirror   *screen.Mirror

	mu      sync.Mutex // guards the fields below
	queue   []queuedRequest
	size    *pb.Size
	claimed bool // this viewer has typed, or has claimed the size
	leaving bool
	ended   bool
	lost    error
}

type queuedRequest struct {
	request *pb.AttachRequest // nil ends the stream
	at      time.Time
}

// OpenTerminal follows a terminal, through lost connections, until its program ends,
// the server refuses it, the context ends or Close is called.
func (c *Client) OpenTerminal(ctx context.Context, id string, options TerminalOptions) *Terminal {
	ctx, cancel := context.WithCancel(ctx)
	if options.OnChange == nil {
		options.OnChange = func(screen.Change) {}
	}
	t := &Terminal{
		client: c, id: id, options: options,
		queued: make(chan struct{}, 1), cancel: cancel, done: make(chan struct{}),
		mirror: new(screen.Mirror), size: options.Size, lost: ErrConnecting,
	}
	go t.run(ctx)
	return t
}

// Close stops following, and waits for the last OnChange. It must not be called from there.
func (t *Terminal) Close() {
	t.cancel()
	<-t.done
}

// Finish is Close, but first gives the queued input some time to reach the host.
func (t *Terminal) Finish(patience time.Duration) {
	t.enqueue(nil)
	defer time.AfterFunc(patience, t.cancel).Stop()
	<-t.done
}

// Done is closed once nothing more will change. Ended and Lost then say why.
func (t *Terminal) Done() <-chan struct{} { return t.done }

// Read calls read with the screen, which it must not keep. A lost terminal keeps its last screen.
func (t *Terminal) Read(read func(*screen.Mirror)) {
	t.screenMu.RLock()
	defer t.screenMu.RUnlock()
	read(t.mirror)
}

// Ended reports whether the program has ended and the screen is its last.
func (t *Terminal) Ended() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.ended
}

// Lost says why the screen may be stale, or is nil. Before the first update it is ErrConnecting.
func (t *Terminal) Lost() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.lost
}

// Send queues input for the program. Input that finds no connection for five seconds is dropped.
func (t *Terminal) Send(input *pb.Input) {
	switch kind := input.GetKind().(type) { // The wire takes only valid UTF-8.
	case *pb.Input_Text:
		input = &pb.Input{Kind: &pb.Input_Text{Text: strings.ToValidUTF8(kind.Text, "\uFFFD")}}
	case *pb.Input_Paste:
		input = &pb.Input{Kind: &pb.Input_Paste{Paste: strings.ToValidUTF8(kind.Paste, "\uFFFD")}}
	}
	t.enqueue(&pb.AttachRequest{Kind: &pb.AttachRequest_Input{Input: input}})
}

// maxPasteBytes is just under what the server takes in one request.
const maxPasteBytes = 8_000_000

// CheckPaste refuses a text that Send could not deliver, and would lose the connection over.
func CheckPaste(text string) error {
	if len(text) > maxPasteBytes {
		return fmt.Errorf("over %d MB; put it in a file instead", maxPasteBytes/1_000_000)
	}
	return nil
}

// Resize tells the room that the viewer now has. The terminal takes that size once this viewer
// types or calls ClaimSize. For a preview it does nothing.
func (t *Terminal) Resize(columns, rows int) {
	if t.options.Size != nil {
		t.enqueue(&pb.AttachRequest{Kind: &pb.AttachRequest_Size{Size: NewSize(columns, rows)}})
	}
}

// NewSize returns the nearest size that a terminal can have.
func NewSize(columns, rows int) *pb.Size {
	columns, rows = screen.ClampSize(columns, rows)
	return &pb.Size{Columns: uint32(columns), Rows: uint32(rows)}
}

// ClaimSize gives the terminal this viewer's size, as typing would.
func (t *Terminal) ClaimSize() { t.enqueue(claimRequest()) }

func claimRequest() *pb.AttachRequest {
	return &pb.AttachRequest{Kind: &pb.AttachRequest_ClaimSize{ClaimSize: true}}
}

func (t *Terminal) enqueue(request *pb.AttachRequest) {
	select {
	case <-t.done:
		return
	default:
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if size := request.GetSize(); size != nil {
		t.size = size
	}
	t.claimed = t.claimed || request.GetClaimSize() || request.GetInput() != nil
	t.leaving = t.leaving || request == nil
	t.queue = append(t.queue, queuedRequest{request, time.Now()})
	select {
	case t.queued <- struct{}{}:
	default:
	}
}

func (t *Terminal) run(ctx context.Context) {
	defer close(t.done)
	defer t.cancel()
	if t.options.OnStop != nil {
		defer t.options.OnStop()
	}
	pause := NewBackOff()
	for {
		err := t.follow(ctx, pause.Reset)
		if ctx.Err() != nil || !t.lose(err) {
			return
		}
		t.options.OnChange(screen.Change{})
		if isRefusal(err) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause.NextBackOff()):
		}
	}
}

// lose records why a connection ended, unless no other is wanted.
func (t *Terminal) lose(cause error) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ended || t.leaving {
		return false
	}
	t.lost = cause
	return true
}

// isRefusal reports an answer that asking again would not change.
func isRefusal(err error) bool {
	final := []connect.Code{connect.CodeNotFound, connect.CodePermissionDenied, connect.CodeUnauthenticated}
	return slices.Contains(final, connect.CodeOf(err))
}

// follow uses one connection until it fails or the program ends.
func (t *Terminal) follow(ctx context.Context, onLive func()) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	opening := t.opening()
	stream, err := t.client.Terminals.Attach(ctx)
	if err != nil {
		return err
	}
	var helpers sync.WaitGroup
	var unsent error
	helpers.Go(func() {
		// HTTP/2 overlooks a context's end while it waits for the next request.
		<-ctx.Done()
		_, _ = stream.CloseRequest(), stream.CloseResponse()
	})
	helpers.Go(func() {
		// If the stream is gone, receiving tells why.
		if err := t.sendAll(ctx, stream, opening); err != nil && !errors.Is(err, io.EOF) && ctx.Err() == nil {
			unsent = err
			cancel()
		}
	})
	err = t.receiveAll(stream, onLive)
	cancel()
	helpers.Wait()
	return cmp.Or(unsent, err)
}

// opening returns the first requests of a connection, and drops what was meant for the last.
func (t *Terminal) opening() []queuedRequest {
	var shown *pb.Size
	t.Read(func(m *screen.Mirror) {
		if m.Rows != nil {
			shown = NewSize(m.Columns, len(m.Rows))
		}
	})
	t.mu.Lock()
	defer t.mu.Unlock()
	t.queue = slices.DeleteFunc(t.queue, func(q queuedRequest) bool {
		return q.request.GetAck() || q.request.GetInput() != nil && time.Since(q.at) > staleAfter
	})
	open := &pb.OpenTerminal{TerminalId: t.id, Size: t.size, UpdatesPerSecond: t.options.UpdatesPerSecond}
	requests := []queuedRequest{{request: &pb.AttachRequest{Kind: &pb.AttachRequest_Open{Open: open}}}}
	if t.claimed && shown != nil && proto.Equal(shown, t.size) { // The size was ours.
		requests = append(requests, queuedRequest{request: claimRequest()})
	}
	return requests
}

func (t *Terminal) sendAll(ctx context.Context, stream *attachStream, batch []queuedRequest) error {
	for {
		for _, queued := range batch {
			if queued.request == nil {
				return stream.CloseRequest()
			}
			if err := stream.Send(queued.request); err != nil {
				return err
			}
		}
		t.mu.Lock()
		batch, t.queue = t.queue, nil
		t.mu.Unlock()
		if len(batch) > 0 {
			continue
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-t.queued:
		}
	}
}

func (t *Terminal) receiveAll(stream *attachStream, onLive func()) error {
	mirror := new(screen.Mirror)
	for {
		response, err := stream.Receive()
		if errors.Is(err, io.EOF) {
			return errors.New("the server stopped")
		} else if err != nil {
			return err
		}
		change, err := t.apply(mirror, response)
		if err != nil {
			return fmt.Errorf("show terminal: %w", err)
		}
		onLive()
		t.options.OnChange(change)
		if response.GetEnded() {
			return nil
		}
		t.enqueue(&pb.AttachRequest{Kind: &pb.AttachRequest_Ack{Ack: true}})
	}
}

func (t *Terminal) apply(mirror *screen.Mirror, response *pb.AttachResponse) (change screen.Change, err error) {
	t.screenMu.Lock()
	defer t.screenMu.Unlock()
	if update := response.GetUpdate(); update != nil {
		if change, err = mirror.Apply(update); err != nil {
			return change, err
		}
		t.mirror = mirror
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ended, t.lost = response.GetEnded(), nil
	return change, nil
}
