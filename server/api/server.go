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
