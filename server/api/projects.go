package api

import (
	"context"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/board"
)

type projectService struct{ *API }

func (s projectService) AddProject(ctx context.Context, r *pb.AddProjectRequest) (*pb.AddProjectResponse, error) {
	if r.GetInit() {
		if err := s.Projects.Init(ctx, r.GetPath()); err != nil {
			return nil, err
		}
	}
	p, err := s.Projects.Add(ctx, r.GetPath())
	if err != nil {
		return nil, err
	}
	s.Moves.Use(p)
	if r.GetTrust() {
		var digests []string
		for _, approval := range p.Approvals(ctx) {
			digests = append(digests, approval.GetDigest())
		}
		err = s.Projects.Trust(ctx, p, digests)
	}
	return &pb.AddProjectResponse{Project: p.Info()}, err
}

func (s projectService) GetProject(ctx context.Context, r *pb.GetProjectRequest) (*pb.GetProjectResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.GetProjectResponse, error) {
		return &pb.GetProjectResponse{Project: p.Info()}, nil
	})
}

func (s projectService) ListProjects(ctx context.Context, _ *pb.ListProjectsRequest) (*pb.ListProjectsResponse, error) {
	response := new(pb.ListProjectsResponse)
	for _, project := range s.Projects.Visible(ctx) {
		response.Projects = append(response.Projects, project.Info())
	}
	if auth.From(ctx).Lacks(pb.Access_ACCESS_READ_ALL) == nil {
		response.Groups = s.Projects.Groups()
	}
	return response, nil
}

func (s projectService) UpdateProject(ctx context.Context, r *pb.UpdateProjectRequest) (*pb.UpdateProjectResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.UpdateProjectResponse, error) {
		err := s.Projects.Update(ctx, p, r)
		return &pb.UpdateProjectResponse{Project: p.Info()}, err
	})
}

func (s projectService) RelocateProject(ctx context.Context, r *pb.RelocateProjectRequest) (*pb.RelocateProjectResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.RelocateProjectResponse, error) {
		err := s.Projects.Relocate(ctx, p, r.GetPath())
		return &pb.RelocateProjectResponse{Project: p.Info()}, err
	})
}

func (s projectService) RemoveProject(ctx context.Context, r *pb.RemoveProjectRequest) (*pb.RemoveProjectResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.RemoveProjectResponse, error) {
		return &pb.RemoveProjectResponse{}, s.Projects.Remove(ctx, p)
	})
}

func (s projectService) SaveGroup(ctx context.Context, r *pb.SaveGroupRequest) (*pb.SaveGroupResponse, error) {
	group, err := s.Projects.SaveGroup(ctx, r)
	return &pb.SaveGroupResponse{Group: group}, err
}

func (s projectService) DeleteGroup(ctx context.Context, r *pb.DeleteGroupRequest) (*pb.DeleteGroupResponse, error) {
	return &pb.DeleteGroupResponse{}, s.Projects.DeleteGroup(ctx, r.GetGroup())
}

func (s projectService) ListApprovals(ctx context.Context, r *pb.ListApprovalsRequest) (*pb.ListApprovalsResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.ListApprovalsResponse, error) {
		approvals := p.Approvals(ctx)
		for _, approval := range approvals {
			if auth.From(ctx).Kind != auth.Owner {
				approval.Content = "" // A webhook's address can be its password.
			}
		}
		return &pb.ListApprovalsResponse{Approvals: approvals}, nil
	})
}

func (s projectService) TrustProject(ctx context.Context, r *pb.TrustProjectRequest) (*pb.TrustProjectResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.TrustProjectResponse, error) {
		err := s.Projects.Trust(ctx, p, r.GetDigests())
		return &pb.TrustProjectResponse{Project: p.Info()}, err
	})
}
