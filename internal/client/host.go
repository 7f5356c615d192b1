package client

import (
	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/socket"
	rpc "github.com/kango/kango/proto/kango/v1/kangov1connect"
)

// Host is a client of the process that owns terminals. Only the server and hooks talk to it.
type Host struct {
	Control   rpc.HostServiceClient
	Terminals rpc.TerminalServiceClient
}

// NewHost returns a client of a data folder's host, which it does not start.
func NewHost(dir home.Dir) Host {
	transport := socket.NewClient(dir.HostSocket())
	return Host{
		Control:   rpc.NewHostServiceClient(transport, socket.URL, plain),
		Terminals: rpc.NewTerminalServiceClient(transport, socket.URL, plain),
	}
}
