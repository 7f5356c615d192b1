// Package api serves the Connect API behind one door.
package api

import (
	"context"
	"errors"
	"log/slog"
	"net/http"

	"connectrpc.com/connect"

	rpc "github.com/kango/kango/proto/kango/v1/kangov1connect"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/move"
	"github.com/kango/kango/server/session"
)

// maxRequestBytes is far above the largest task, message or paste.
const maxRequestBytes = 8 << 20

// API is what the handlers work with. They translate; the rules are in the packages that they call.
type API struct {
	Projects  *board.Registry
	Moves     *move.Engine
	Sessions  *session.Manager
	Terminals rpc.TerminalServiceClient
	// URL is the server's TCP address.
	URL string
	// Stop makes the server exit once the request has been answered.
	Stop func()
}

// Handler returns every service. It must be served through a Door.
func (a *API) Handler() http.Handler {
	options := connect.WithHandlerOptions(
		connect.WithInterceptors(connect.UnaryInterceptorFunc(codeErrors)),
		connect.WithReadMaxBytes(maxRequestBytes),
		connect.WithCompressMinBytes(1024),
	)
	mux := http.NewServeMux()
	mux.Handle(rpc.NewServerServiceHandler(serverService{a}, options))
	mux.Handle(rpc.NewProjectServiceHandler(projectService{a}, options))
	mux.Handle(rpc.NewTaskServiceHandler(taskService{a}, options))
	mux.Handle(rpc.NewAgentServiceHandler(agentService{a}, options))
	mux.Handle(rpc.NewBoardServiceHandler(boardService{a}, options))
	mux.Handle(rpc.NewTerminalServiceHandler(terminalProxy{host: a.Terminals}, options))
	return mux
}

// codeErrors gives each failure its RPC code, and logs those that are not the caller's doing.
func codeErrors(next connect.UnaryFunc) connect.UnaryFunc {
	return func(ctx context.Context, request connect.AnyRequest) (connect.AnyResponse, error) {
		response, err := next(ctx, request)
		if _, coded := errors.AsType[*connect.Error](err); err == nil || coded {
			return response, err
		}
		code := fault.Code(err)
		if code == connect.CodeInternal {
			slog.Error("a request failed", "method", request.Spec().Procedure, "error", err)
		}
		return nil, connect.NewError(code, err)
	}
}
