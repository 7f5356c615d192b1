package api

import (
	"context"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
)

type portService struct{ *API }

// namedOrOwnTask returns the task that a request names, or else the calling agent's, or else nil.
func namedOrOwnTask(ctx context.Context, p *board.Project, r taskRequest) (*pb.Task, error) {
	if r.GetTask() != "" {
		return p.Task(r.GetTask())
	}
	session, _ := p.Read.GetSession(ctx, auth.From(ctx).Name) // Other callers have none.
	return p.Card(session.TaskID), nil
}

func (s portService) ReservePorts(ctx context.Context, r *pb.ReservePortsRequest) (*pb.ReservePortsResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.ReservePortsResponse, error) {
		task, err := namedOrOwnTask(ctx, p, r)
		if err != nil {
			return nil, err
		}
		if task == nil {
			return nil, fault.Invalid("name the task that the ports are for")
		}
		count := 1
		if r.Count != nil {
			count = int(r.GetCount())
		}
		ports, err := s.DevPorts.Reserve(ctx, task, count)
		return &pb.ReservePortsResponse{Ports: ports}, err
	})
}

func (s portService) ListPorts(ctx context.Context, r *pb.ListPortsRequest) (*pb.ListPortsResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.ListPortsResponse, error) {
		task, err := namedOrOwnTask(ctx, p, r)
		if err != nil {
			return nil, err
		}
		if task == nil && len(r.GetPorts()) == 0 {
			return nil, fault.Invalid("name a task, some ports or both")
		}
		ports, err := s.DevPorts.Check(ctx, task.GetId(), r.GetPorts())
		return &pb.ListPortsResponse{Ports: ports}, err
	})
}
