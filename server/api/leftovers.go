package api

import (
	"context"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
)

type leftoverService struct{ *API }

func (s leftoverService) ListLeftovers(ctx context.Context, r *pb.ListLeftoversRequest) (*pb.ListLeftoversResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.ListLeftoversResponse, error) {
		leftovers, err := s.Leftovers.List(ctx, p)
		return &pb.ListLeftoversResponse{Leftovers: leftovers}, err
	})
}

func (s leftoverService) StopLeftovers(ctx context.Context, r *pb.StopLeftoversRequest) (*pb.StopLeftoversResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.StopLeftoversResponse, error) {
		return &pb.StopLeftoversResponse{}, s.Leftovers.Stop(ctx, p, r.GetIds())
	})
}
