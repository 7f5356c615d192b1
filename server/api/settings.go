package api

import (
	"context"

	pb "github.com/kango/kango/proto/kango/v1"
)

type settingsService struct{ *API }

func (s settingsService) GetSetting(ctx context.Context, r *pb.GetSettingRequest) (*pb.GetSettingResponse, error) {
	projectID, err := s.scope(ctx, r)
	if err != nil {
		return nil, err
	}
	value, err := s.Projects.Settings.Get(projectID, r.GetKey())
	return &pb.GetSettingResponse{Json: value}, err
}

func (s settingsService) SetSetting(ctx context.Context, r *pb.SetSettingRequest) (*pb.SetSettingResponse, error) {
	projectID, err := s.scope(ctx, r)
	if err != nil {
		return nil, err
	}
	err = s.Projects.Settings.Set(projectID, r.GetKey(), r.Value)
	return &pb.SetSettingResponse{Problems: s.problems()}, err
}
