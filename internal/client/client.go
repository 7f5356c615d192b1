// Package client is the typed client of Kango's API, shared by the CLI, MCP and the apps.
package client

import (
	"errors"
	"net/http"
	"os"

	"connectrpc.com/connect"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/socket"
	rpc "github.com/kango/kango/proto/kango/v1/kangov1connect"
)

// plain turns compression off, which costs more than it saves on a local socket.
var plain = connect.WithAcceptCompression("gzip", nil, nil)

// Client has one field for each service. Tests may replace any of them.
type Client struct {
	Server      rpc.ServerServiceClient
	Projects    rpc.ProjectServiceClient
	Tasks       rpc.TaskServiceClient
	Work        rpc.WorkServiceClient
	Agents      rpc.AgentServiceClient
	Board       rpc.BoardServiceClient
	Terminals   rpc.TerminalServiceClient
	Columns     rpc.ColumnServiceClient
	Backlog     rpc.BacklogServiceClient
	Settings    rpc.SettingsServiceClient
	Tokens      rpc.TokenServiceClient
	Diagnostics rpc.DiagnosticsServiceClient
	Leftovers   rpc.LeftoverServiceClient
	Ports       rpc.PortServiceClient
	Backups     rpc.BackupServiceClient
	Archives    rpc.ArchiveServiceClient
}

// New returns a client of the server at url. An empty token sends none.
func New(transport connect.HTTPClient, url, token string) *Client {
	transport = bearer{next: transport, token: token}
	return &Client{
		Server:      rpc.NewServerServiceClient(transport, url, plain),
		Projects:    rpc.NewProjectServiceClient(transport, url, plain),
		Tasks:       rpc.NewTaskServiceClient(transport, url, plain),
		Work:        rpc.NewWorkServiceClient(transport, url, plain),
		Agents:      rpc.NewAgentServiceClient(transport, url, plain),
		Board:       rpc.NewBoardServiceClient(transport, url, plain),
		Columns:     rpc.NewColumnServiceClient(transport, url, plain),
		Backlog:     rpc.NewBacklogServiceClient(transport, url, plain),
		Settings:    rpc.NewSettingsServiceClient(transport, url, plain),
		Tokens:      rpc.NewTokenServiceClient(transport, url, plain),
		Diagnostics: rpc.NewDiagnosticsServiceClient(transport, url, plain),
		Leftovers:   rpc.NewLeftoverServiceClient(transport, url, plain),
		Ports:       rpc.NewPortServiceClient(transport, url, plain),
		Backups:     rpc.NewBackupServiceClient(transport, url, plain),
		Archives:    rpc.NewArchiveServiceClient(transport, url, plain),
		Terminals:   rpc.NewTerminalServiceClient(transport, url, plain),
	}
}

// Local returns a client of a data folder's server, which it does not start.
// Inside an agent session it acts as that session, and elsewhere as the owner.
func Local(dir home.Dir) *Client {
	return New(socket.NewClient(dir.ServerSocket()), socket.URL, os.Getenv(home.EnvToken))
}

type bearer struct {
	next  connect.HTTPClient
	token string
}

func (b bearer) Do(request *http.Request) (*http.Response, error) {
	if b.token != "" {
		request.Header.Set("Authorization", "Bearer "+b.token)
	}
	return b.next.Do(request)
}

// Message returns an error's text for a person, without its RPC code.
func Message(err error) string {
	if rpcErr, ok := errors.AsType[*connect.Error](err); ok {
		return rpcErr.Message()
	}
	return err.Error()
}
