package api

import (
	"context"

	pb "github.com/kango/kango/proto/kango/v1"
)

type projectService struct{ *API }

func (s projectService) AddProject(ctx context.Context, request *pb.AddProjectRequest) (*pb.AddProjectResponse, error) {
	project, err := s.Projects.Add(ctx, request.GetPath())
	if err != nil {
		return nil, err
	}
	if request.GetTrust() {
		err = s.Projects.Trust(ctx, project)
	}
	return &pb.AddProjectResponse{Project: project.Info()}, err
}

func (s projectService) GetProject(ctx context.Context, request *pb.GetProjectRequest) (*pb.GetProjectResponse, error) {
	project, err := s.Projects.Find(ctx, request.GetProject())
	if err != nil {
		return nil, err
	}
	return &pb.GetProjectResponse{Project: project.Info()}, nil
}

func (s projectService) ListProjects(context.Context, *pb.ListProjectsRequest) (*pb.ListProjectsResponse, error) {
	response := new(pb.ListProjectsResponse)
	for _, project := range s.Projects.All() {
		response.Projects = append(response.Projects, project.Info())
	}
	return response, nil
}

func (s projectService) TrustProject(ctx context.Context, request *pb.TrustProjectRequest) (*pb.TrustProjectResponse, error) {
	project, err := s.Projects.Find(ctx, request.GetProject())
	if err != nil {
		return nil, err
	}
	err = s.Projects.Trust(ctx, project)
	return &pb.TrustProjectResponse{Project: project.Info()}, err
}
