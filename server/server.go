// Package server wires the parts of the headless daemon together.
package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/daemon"
	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/socket"
	"github.com/kango/kango/mcp"
	"github.com/kango/kango/server/api"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/feed"
	"github.com/kango/kango/server/machine"
	"github.com/kango/kango/server/move"
	"github.com/kango/kango/server/session"
	"github.com/kango/kango/server/settings"
	"github.com/kango/kango/server/store"
)

// answerGrace is how long a stopping server lets answers that are on their way go out.
const answerGrace = 200 * time.Millisecond

// Run serves a data folder until the context ends or a client stops it. With no address,
// it listens where it did last time.
func Run(ctx context.Context, dir home.Dir, address string) (err error) {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return fmt.Errorf("make the data folder: %w", err)
	}
	lock := flock.New(dir.ServerLock())
	defer lock.Close()
	if locked, err := lock.TryLock(); err != nil {
		return fmt.Errorf("lock the data folder: %w", err)
	} else if !locked {
		return fmt.Errorf("%w: a Kango server is using %s; use that one, end it with `kango stop`, or set %s to another folder",
			daemon.ErrLocked, dir, home.EnvHome)
	}
	database, err := store.OpenGlobal(ctx, dir.Join("kango.db"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, database.Close()) }()

	network, err := listen(ctx, database, address)
	if err != nil {
		return err
	}
	defer network.Close()

	projects := &board.Registry{Home: dir, DB: database, Feed: feed.New(), Tokens: new(auth.Tokens), Machine: machine.Local{}}
	defer func() { err = errors.Join(err, projects.Close()) }()
	if err := projects.Load(ctx); err != nil {
		return err
	}
	return runAgents(ctx, dir, projects, network)
}

func runAgents(ctx context.Context, dir home.Dir, projects *board.Registry, network net.Listener) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	url := "http://" + network.Addr().String()
	host := client.NewHost(dir)
	sessions, err := session.Open(ctx, session.Config{
		Home: dir, Projects: projects, Settings: settings.File(dir.Config()), MCPURL: url + api.MCPPath,
		HostProcess: daemon.Host(dir, program), Host: host.Control, Terminals: host.Terminals,
	})
	if err != nil {
		return err
	}
	defer sessions.Close()
	moves, err := move.Open(ctx, projects, sessions)
	if err != nil {
		return err
	}
	defer moves.Close()

	local, err := socket.Listen(ctx, dir.ServerSocket())
	if err != nil {
		return fmt.Errorf("listen: %w", err)
	}
	serving, stop := context.WithCancel(ctx)
	defer stop()
	handlers := &api.API{Projects: projects, Moves: moves, Sessions: sessions, Terminals: host.Terminals, URL: url, Stop: stop}
	door := api.Door{Tokens: projects.Tokens, API: handlers.Handler()}
	door.MCP = mcp.NewHandler(client.New(socket.NewClient(dir.ServerSocket()), socket.URL, ""))

	slog.Info("serving", "url", url, "data", dir)
	group, serving := errgroup.WithContext(serving)
	group.Go(func() error { return serve(serving, local, door.Local()) })
	group.Go(func() error { return serve(serving, network, door.Network()) })
	return errors.Join(group.Wait(), sessions.Drain(context.WithoutCancel(ctx), false))
}

func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := socket.NewServer(handler)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serve: %w", err)
	case <-ctx.Done():
	}
	// Streams never end by themselves, so whatever outlasts the grace is cut.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), answerGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		_ = server.Close()
	}
	<-failed
	return nil
}
