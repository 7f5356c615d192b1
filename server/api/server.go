package api

import (
	"context"
	"os"

	"connectrpc.com/connect"

	"github.com/kango/kango/internal/version"
	pb "github.com/kango/kango/proto/kango/v1"
)

type serverService struct{ *API }

func (s serverService) GetStatus(context.Context, *pb.GetStatusRequest) (*pb.GetStatusResponse, error) {
	return &pb.GetStatusResponse{Url: s.URL, Pid: int32(os.Getpid()), HostPid: s.Sessions.HostPID(), Version: version.String()}, nil
}

func (s serverService) StopServer(ctx context.Context, request *pb.StopServerRequest) (*pb.StopServerResponse, error) {
	defer s.Stop()
	return &pb.StopServerResponse{}, s.Sessions.Drain(ctx, request.GetAgents())
}

func (s serverService) GetMcpAccess(ctx context.Context, request *pb.GetMcpAccessRequest) (*pb.GetMcpAccessResponse, error) {
	project, err := s.Projects.Find(ctx, request.GetProject())
	if err != nil {
		return nil, err
	}
	return &pb.GetMcpAccessResponse{Url: s.URL + MCPPath, Token: project.OwnerToken}, nil
}

type boardService struct{ *API }

func (s boardService) Watch(ctx context.Context, request *pb.WatchRequest, stream *connect.ServerStream[pb.WatchResponse]) error {
	return s.Projects.Feed.Follow(ctx, request.GetAfter(), stream.Send)
}
