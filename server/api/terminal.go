package api

import (
	"context"
	"errors"
	"io"

	"connectrpc.com/connect"

	pb "github.com/kango/kango/proto/kango/v1"
	rpc "github.com/kango/kango/proto/kango/v1/kangov1connect"
)

// terminalProxy passes TerminalService on to the host, which owns the terminals.
type terminalProxy struct {
	host rpc.TerminalServiceClient
}

var _ rpc.TerminalServiceHandler = terminalProxy{}

func (p terminalProxy) Attach(ctx context.Context, viewer *connect.BidiStream[pb.AttachRequest, pb.AttachResponse]) error {
	host, err := p.host.Attach(ctx)
	if err != nil {
		return err
	}
	hangUp := func() { _, _ = host.CloseRequest(), host.CloseResponse() }
	defer hangUp()
	// HTTP/2 overlooks a context's end while it waits for the next request.
	defer context.AfterFunc(ctx, hangUp)()

	// Only this handler's return can interrupt Receive, so the goroutine ends just after it.
	go func() {
		defer host.CloseRequest() //nolint:errcheck // It closes a pipe, which cannot fail.
		for {
			request, err := viewer.Receive()
			if err != nil || host.Send(request) != nil {
				return
			}
		}
	}()
	for {
		response, err := host.Receive()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := viewer.Send(response); err != nil {
			return err
		}
	}
}

func (p terminalProxy) GetScreen(ctx context.Context, request *pb.GetScreenRequest) (*pb.GetScreenResponse, error) {
	return p.host.GetScreen(ctx, request)
}

func (p terminalProxy) GetLines(ctx context.Context, request *pb.GetLinesRequest) (*pb.GetLinesResponse, error) {
	return p.host.GetLines(ctx, request)
}

func (p terminalProxy) SearchLines(ctx context.Context, request *pb.SearchLinesRequest) (*pb.SearchLinesResponse, error) {
	return p.host.SearchLines(ctx, request)
}
