package api

import (
	"context"
	"os"

	"github.com/kango/kango/internal/version"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/board"
)

type serverService struct{ *API }

func (s serverService) GetStatus(ctx context.Context, _ *pb.GetStatusRequest) (*pb.GetStatusResponse, error) {
	status := &pb.GetStatusResponse{
		Url: s.Port.URL(), Pid: int32(os.Getpid()), HostPid: s.Sessions.HostPID(), Version: version.String(),
	}
	if auth.From(ctx).Kind == auth.Owner {
		status.Remote, status.Problems = s.Port.Remote(), s.problems()
	}
	return status, nil
}

func (s serverService) StopServer(ctx context.Context, r *pb.StopServerRequest) (*pb.StopServerResponse, error) {
	defer s.Stop()
	return &pb.StopServerResponse{}, s.Sessions.Drain(ctx, r.GetAgents())
}

func (s serverService) GetMcpAccess(ctx context.Context, r *pb.GetMcpAccessRequest) (*pb.GetMcpAccessResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.GetMcpAccessResponse, error) {
		return &pb.GetMcpAccessResponse{Url: s.Port.URL() + MCPPath, Token: p.OwnerToken}, nil
	})
}

func (a *API) problems() (texts []string) {
	_, broken := a.Projects.Settings.Global()
	for _, problem := range append(a.Projects.Problems(), broken, a.Port.Problem()) {
		if problem != nil {
			texts = append(texts, problem.Error())
		}
	}
	return texts
}

// scope gives the id of the project that a request names, where naming none means all.
func (a *API) scope(ctx context.Context, r projectRequest) (string, error) {
	if r.GetProject() == "" {
		return "", nil
	}
	project, err := a.Projects.Find(ctx, r.GetProject())
	if err != nil {
		return "", err
	}
	return project.ID, nil
}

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
