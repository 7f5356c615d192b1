package api

import (
	"context"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
)

type backlogService struct{ *API }

func (s backlogService) ListBacklog(ctx context.Context, r *pb.ListBacklogRequest) (*pb.ListBacklogResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.ListBacklogResponse, error) {
		return p.ListBacklog(ctx, r)
	})
}

func (s backlogService) UpdateItem(ctx context.Context, r *pb.UpdateItemRequest) (*pb.UpdateItemResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.UpdateItemResponse, error) {
		item, err := p.UpdateItem(ctx, r)
		return &pb.UpdateItemResponse{Item: item}, err
	})
}

func (s backlogService) DeleteItems(ctx context.Context, r *pb.DeleteItemsRequest) (*pb.DeleteItemsResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.DeleteItemsResponse, error) {
		return &pb.DeleteItemsResponse{}, p.DeleteItems(ctx, r.GetItems())
	})
}

func (s backlogService) PromoteItems(ctx context.Context, r *pb.PromoteItemsRequest) (*pb.PromoteItemsResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.PromoteItemsResponse, error) {
		return s.Moves.Promote(ctx, p, r)
	})
}
