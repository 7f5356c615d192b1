package host

import (
	"context"
	"crypto/subtle"
	"errors"
	"os"
	"slices"

	"connectrpc.com/connect"

	pb "github.com/kango/kango/proto/kango/v1"
)

const maxHookBytes = 1 << 20

func (h *host) Events(ctx context.Context, _ *pb.EventsRequest, stream *connect.ServerStream[pb.EventsResponse]) error {
	if err := stream.Send(&pb.EventsResponse{Greeting: h.greeting()}); err != nil {
		return err
	}
	var sent int64
	for stopped := false; ; {
		events, changed := h.journal.After(sent)
		if len(events) > 0 {
			if err := stream.Send(&pb.EventsResponse{Events: events}); err != nil {
				return err
			}
			sent = events[len(events)-1].GetSequence()
			continue
		}
		if stopped {
			return nil
		}
		select {
		case <-changed:
		case <-h.stopped:
			stopped = true
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// greeting reads the journal last, so that a program that ends meanwhile is not missed.
func (h *host) greeting() *pb.Greeting {
	var ids []string
	for _, t := range h.all() {
		if !t.reporter.hasExited() {
			ids = append(ids, t.id)
		}
	}
	ids = append(ids, h.journal.Exited()...)
	slices.Sort(ids)
	return &pb.Greeting{Pid: int32(os.Getpid()), TerminalIds: slices.Compact(ids), Build: h.build}
}

func (h *host) Acknowledge(_ context.Context, request *pb.AcknowledgeRequest) (*pb.AcknowledgeResponse, error) {
	h.journal.Acknowledge(request.GetSequence())
	return &pb.AcknowledgeResponse{}, nil
}

func (h *host) Hook(_ context.Context, request *pb.HookRequest) (*pb.HookResponse, error) {
	event, token := request.GetEvent(), []byte(request.GetToken())
	if event.GetName() == "" {
		return nil, refuse(connect.CodeInvalidArgument, "a hook needs a name")
	}
	if size := len(event.GetPayload()); size > maxHookBytes {
		return nil, refuse(connect.CodeInvalidArgument, "the hook's input is %d bytes, and the limit is 1 MiB; send less", size)
	}
	for _, t := range h.all() {
		if len(token) == 0 || subtle.ConstantTimeCompare(token, []byte(t.token)) != 1 {
			continue
		}
		if err := t.reporter.hook(event); err == nil {
			return &pb.HookResponse{}, nil
		} else if !errors.Is(err, errExited) {
			return nil, connect.NewError(connect.CodeResourceExhausted, err)
		}
	}
	return nil, refuse(connect.CodeUnauthenticated, "no running agent has this token; hooks work only inside an agent that Kango started")
}
