// Package api serves the Connect API behind one door.
package api

import (
	"context"
	"net/http"

	"connectrpc.com/connect"

	pb "github.com/kango/kango/proto/kango/v1"
	rpc "github.com/kango/kango/proto/kango/v1/kangov1connect"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/devport"
	"github.com/kango/kango/server/leftover"
	"github.com/kango/kango/server/move"
	"github.com/kango/kango/server/network"
	"github.com/kango/kango/server/session"
)

// Limits of one request. Those that can carry attachments get more room.
const (
	maxRequestBytes = 8 << 20
	maxUploadBytes  = 64 << 20
)

// API is what the handlers work with. They translate; the rules are in the packages that they call.
type API struct {
	Projects  *board.Registry
	Moves     *move.Engine
	Sessions  *session.Manager
	Leftovers leftover.Reaper
	DevPorts  devport.Ledger
	Named     auth.Named
	Port      *network.Port
	Terminals rpc.TerminalServiceClient
	// Stop makes the server exit once the request has been answered.
	Stop func()
}

// Handler returns every service. It must be served through a Door.
func (a *API) Handler() http.Handler {
	options := connect.WithHandlerOptions(
		connect.WithInterceptors(a.recordCalls(), connect.UnaryInterceptorFunc(codeErrors), connect.UnaryInterceptorFunc(a.confineTerminals)),
		connect.WithInterceptors(connect.UnaryInterceptorFunc(scopeRequestIDs)),
		connect.WithRecover(a.survive),
		connect.WithCodec(strictJSON{"json"}),
		connect.WithCodec(strictJSON{"json; charset=utf-8"}),
		connect.WithReadMaxBytes(maxRequestBytes),
		connect.WithCompressMinBytes(1024),
	)
	uploads := connect.WithReadMaxBytes(maxUploadBytes)
	mux := http.NewServeMux()
	mux.Handle(rpc.NewServerServiceHandler(serverService{a}, options))
	mux.Handle(rpc.NewSettingsServiceHandler(settingsService{a}, options))
	mux.Handle(rpc.NewTokenServiceHandler(tokenService{a}, options))
	mux.Handle(rpc.NewDiagnosticsServiceHandler(diagnosticsService{a}, options))
	mux.Handle(rpc.NewProjectServiceHandler(projectService{a}, options))
	mux.Handle(rpc.NewColumnServiceHandler(columnService{a}, options))
	mux.Handle(rpc.NewTaskServiceHandler(taskService{a}, options, uploads))
	mux.Handle(rpc.NewWorkServiceHandler(workService{a}, options))
	mux.Handle(rpc.NewBacklogServiceHandler(backlogService{a}, options, uploads))
	mux.Handle(rpc.NewAgentServiceHandler(agentService{a}, options))
	mux.Handle(rpc.NewBoardServiceHandler(boardService{a}, options))
	mux.Handle(rpc.NewLeftoverServiceHandler(leftoverService{a}, options))
	mux.Handle(rpc.NewPortServiceHandler(portService{a}, options))
	mux.Handle(rpc.NewBackupServiceHandler(backupService{a}, options))
	mux.Handle(rpc.NewArchiveServiceHandler(archiveService{a}, options))
	mux.Handle(rpc.NewTerminalServiceHandler(terminalProxy{host: a.Terminals}, options))
	return mux
}

type projectRequest interface{ GetProject() string }

// within runs a handler's body on the project that its request names.
func within[Response any](ctx context.Context, a *API, request projectRequest, body func(*board.Project) (*Response, error)) (*Response, error) {
	project, err := a.Projects.Find(ctx, request.GetProject())
	if err != nil {
		return nil, err
	}
	return body(project)
}

type taskRequest interface {
	projectRequest
	GetTask() string
}

// onTask is within for a request that also names a task.
func onTask[Response any](ctx context.Context, a *API, request taskRequest, body func(*board.Project, *pb.Task) (*Response, error)) (*Response, error) {
	return within(ctx, a, request, func(project *board.Project) (*Response, error) {
		card, err := project.Task(request.GetTask())
		if err != nil {
			return nil, err
		}
		return body(project, card)
	})
}
