package api

import (
	"context"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/diagnostics"
	"github.com/kango/kango/server/fault"
)

type diagnosticsService struct{ *API }

func (s diagnosticsService) QueryDatabase(ctx context.Context, r *pb.QueryDatabaseRequest) (*pb.QueryDatabaseResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.QueryDatabaseResponse, error) {
		return diagnostics.Query(ctx, s.Sessions.HostProcess.Program, p.Database, r.GetSql())
	})
}

func (s diagnosticsService) TailLog(_ context.Context, r *pb.TailLogRequest) (*pb.TailLogResponse, error) {
	entries, err := diagnostics.TailLog(s.Projects.Home, r)
	return &pb.TailLogResponse{Entries: entries}, err
}

func (s diagnosticsService) ListCrashes(_ context.Context, r *pb.ListCrashesRequest) (*pb.ListCrashesResponse, error) {
	crashes, err := diagnostics.Crashes(s.Projects.Home, r)
	return &pb.ListCrashesResponse{Crashes: crashes}, err
}

func (s diagnosticsService) GetMetrics(ctx context.Context, _ *pb.GetMetricsRequest) (*pb.GetMetricsResponse, error) {
	return diagnostics.Metrics(ctx, s.Projects, s.Sessions.HostPID()), nil
}

func (s diagnosticsService) ListCalls(_ context.Context, r *pb.ListCallsRequest) (*pb.ListCallsResponse, error) {
	if !s.Projects.Settings.Current().Developer.RecordIPCTraffic {
		return nil, fault.Refused("calls are not being recorded; the owner turns that on with `kango config set developer.recordIpcTraffic true`")
	}
	calls, err := diagnostics.Calls(s.Projects.Home, r)
	return &pb.ListCallsResponse{Calls: calls}, err
}
