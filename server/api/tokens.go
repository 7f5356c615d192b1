package api

import (
	"context"

	pb "github.com/kango/kango/proto/kango/v1"
)

type tokenService struct{ *API }

func (s tokenService) CreateToken(ctx context.Context, r *pb.CreateTokenRequest) (*pb.CreateTokenResponse, error) {
	projectID, err := s.scope(ctx, r)
	if err != nil {
		return nil, err
	}
	return s.Named.Create(ctx, r.GetName(), projectID, r.GetReadOnly())
}

func (s tokenService) ListTokens(ctx context.Context, _ *pb.ListTokensRequest) (*pb.ListTokensResponse, error) {
	tokens, err := s.Named.List(ctx)
	return &pb.ListTokensResponse{Tokens: tokens}, err
}

func (s tokenService) RevokeToken(ctx context.Context, r *pb.RevokeTokenRequest) (*pb.RevokeTokenResponse, error) {
	return &pb.RevokeTokenResponse{}, s.Named.Revoke(ctx, r.GetName())
}
