package host

import (
	"context"
	"errors"
	"io"
	"time"

	"connectrpc.com/connect"

	pb "github.com/kango/kango/proto/kango/v1"
	rpc "github.com/kango/kango/proto/kango/v1/kangov1connect"
	"github.com/kango/kango/server/host/vt"
)

var _ rpc.TerminalServiceHandler = (*host)(nil)

type attachStream = connect.BidiStream[pb.AttachRequest, pb.AttachResponse]

func (h *host) Attach(ctx context.Context, stream *attachStream) error {
	first, err := stream.Receive()
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	open := first.GetOpen()
	if open == nil {
		return refuse(connect.CodeInvalidArgument, "the first request must be open")
	}
	if t := h.find(open.GetTerminalId()); t != nil {
		return t.show(ctx, stream, open)
	}
	ended, err := h.store.loadScreen(open.GetTerminalId())
	if err != nil {
		return err
	}
	return stream.Send(&pb.AttachResponse{Update: ended.NewView().Update(), Ended: true})
}

// show serves one viewer. Only this goroutine ever waits for it.
func (t *terminal) show(ctx context.Context, stream *attachStream, open *pb.OpenTerminal) error {
	v := t.join(open)
	defer t.leave(v)
	// Only the handler's return can interrupt Receive, so this goroutine ends just after it.
	hungUp := make(chan error, 1)
	go func() { hungUp <- t.listen(v, stream) }()

	alarm := time.NewTimer(0)
	defer alarm.Stop()
	for {
		select {
		case <-v.wakeUp:
		case <-alarm.C:
		case err := <-hungUp:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
		response, wait := t.nextResponse(v)
		for ; response != nil; response, wait = t.nextResponse(v) {
			if err := stream.Send(response); err != nil || response.GetEnded() {
				return err
			}
		}
		if wait > 0 {
			alarm.Reset(wait)
		}
	}
}

func (t *terminal) listen(v *viewer, stream *attachStream) error {
	for {
		request, err := stream.Receive()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = t.obey(v, request)
		}
		if err != nil {
			return err
		}
	}
}

// read lends a terminal's emulator. That of an ended terminal is loaded for the one call.
func (h *host) read(id string, read func(*vt.Terminal)) error {
	if t := h.find(id); t != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		read(t.emulator)
		return nil
	}
	ended, err := h.store.loadScreen(id)
	if err == nil {
		read(ended)
	}
	return err
}

func (h *host) GetScreen(_ context.Context, request *pb.GetScreenRequest) (*pb.GetScreenResponse, error) {
	response := new(pb.GetScreenResponse)
	return response, h.read(request.GetTerminalId(), func(emulator *vt.Terminal) { response.Text = emulator.Text() })
}

func (h *host) GetLines(_ context.Context, request *pb.GetLinesRequest) (*pb.GetLinesResponse, error) {
	response := new(pb.GetLinesResponse)
	return response, h.read(request.GetTerminalId(), func(emulator *vt.Terminal) {
		response.First, response.Lines = emulator.Lines(request.GetFirst(), int(request.GetCount()))
	})
}

func (h *host) SearchLines(_ context.Context, request *pb.SearchLinesRequest) (*pb.SearchLinesResponse, error) {
	response := new(pb.SearchLinesResponse)
	return response, h.read(request.GetTerminalId(), func(emulator *vt.Terminal) {
		response.Matches = emulator.Search(request.GetText())
	})
}
