package api

import (
	"context"
	"errors"
	"net/http"
	"os"
	"sync"
	"sync/atomic"

	"connectrpc.com/connect"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/version"
	pb "github.com/kango/kango/proto/kango/v1"
	rpc "github.com/kango/kango/proto/kango/v1/kangov1connect"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	"github.com/kango/kango/server/store/global"
)

// Rescue is the API while the global database is damaged. Any method that needs it answers with Damage.
type Rescue struct {
	Home   home.Dir
	File   store.File
	Damage error
	// Stop ends the rescue once the request has been answered.
	Stop     func()
	Restored atomic.Bool

	restoring sync.Mutex
}

// Handler must be served through a Door.
func (s *Rescue) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { refuse(w, r, fault.Code(s.Damage), s.Damage) })
	handle(mux, rpc.ServerServiceGetStatusProcedure, s.status)
	handle(mux, rpc.ServerServiceStopServerProcedure, s.stop)
	handle(mux, rpc.BackupServiceListBackupsProcedure, s.list)
	handle(mux, rpc.BackupServiceRestoreBackupProcedure, s.restore)
	return mux
}

func handle[Request, Response any](mux *http.ServeMux, procedure string, method func(context.Context, *Request) (*Response, error)) {
	mux.Handle(procedure, connect.NewUnaryHandlerSimple(procedure, method, connect.WithInterceptors(connect.UnaryInterceptorFunc(codeErrors))))
}

func (s *Rescue) status(context.Context, *pb.GetStatusRequest) (*pb.GetStatusResponse, error) {
	return &pb.GetStatusResponse{Pid: int32(os.Getpid()), Version: version.String(), Problems: []string{s.Damage.Error()}}, nil
}

func (s *Rescue) stop(ctx context.Context, r *pb.StopServerRequest) (*pb.StopServerResponse, error) {
	defer s.Stop()
	if r.GetAgents() {
		_, _ = client.NewHost(s.Home).Control.Shutdown(ctx, &pb.ShutdownRequest{}) // There may be no host.
	}
	return &pb.StopServerResponse{}, nil
}

func (s *Rescue) list(context.Context, *pb.ListBackupsRequest) (*pb.ListBackupsResponse, error) {
	return &pb.ListBackupsResponse{Backups: backupsOf("", s.File)}, nil
}

func (s *Rescue) restore(ctx context.Context, r *pb.RestoreBackupRequest) (*pb.RestoreBackupResponse, error) {
	s.restoring.Lock()
	defer s.restoring.Unlock()
	backup, err := s.File.Restore(ctx, r.GetName(), func(path string) error {
		database, err := store.OpenGlobal(ctx, path)
		if err != nil {
			return err
		}
		// The backup may have named tokens that were revoked since.
		return errors.Join(database.Write(ctx, func(q *global.Queries) error { return q.DeleteTokens(ctx) }), database.Close())
	})
	if err != nil {
		return nil, err
	}
	s.Restored.Store(true)
	s.Stop()
	return &pb.RestoreBackupResponse{Backup: describeBackup("", backup)}, nil
}
