package api

import (
	"context"
	"net/http"

	"connectrpc.com/connect"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/socket"
	"github.com/kango/kango/mcp"
	"github.com/kango/kango/mcp/catalogue"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/fault"
)

// MCP serves the tools over HTTP, each of which calls the API back through a door.
// A client can narrow what it gets with the query parameters caps, publish and mode.
func (a *API) MCP(door *Door) http.Handler {
	handler := catalogue.NewHandler(mcp.NewServer(mcp.Backend{Client: client.New(door, socket.URL, "")}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		caller, query := auth.From(r.Context()), r.URL.Query()
		allowed, err := serverService{a}.GetMcpSurface(r.Context(), nil)
		if err != nil {
			refuse(w, r, fault.Code(err), err)
			return
		}
		surface, err := mcp.Surface(allowed, catalogue.Choice{Caps: query.Get("caps"), Publish: query.Get("publish"), Mode: query.Get("mode")})
		if err != nil {
			refuse(w, r, connect.CodeInvalidArgument, err)
			return
		}
		identity := caller.Name + "/" + caller.ProjectID + "/" + r.Header.Get("Mcp-Session-Id")
		handler.ServeHTTP(w, r.WithContext(catalogue.WithViewer(r.Context(), surface, identity)))
	})
}

func (s serverService) GetMcpSurface(ctx context.Context, _ *pb.GetMcpSurfaceRequest) (*pb.GetMcpSurfaceResponse, error) {
	settings, err := s.Projects.Settings.Known()
	if err != nil {
		return nil, fault.Refused("%w", err)
	}
	config := settings.MCPServer
	if !config.Enabled {
		return nil, fault.Denied("the MCP server is off; the owner turns it on with `kango config set mcpServer.enabled true`")
	}
	if auth.From(ctx).ReadOnly {
		config.Mode = "read"
	}
	return config.Surface(), nil
}
