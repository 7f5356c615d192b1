// Package server wires the parts of the headless daemon together.
package server

import (
	"cmp"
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
	"github.com/kango/kango/internal/logbook"
	"github.com/kango/kango/internal/socket"
	"github.com/kango/kango/server/api"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/devport"
	"github.com/kango/kango/server/feed"
	"github.com/kango/kango/server/filewatch"
	"github.com/kango/kango/server/leftover"
	"github.com/kango/kango/server/machine"
	"github.com/kango/kango/server/move"
	"github.com/kango/kango/server/network"
	"github.com/kango/kango/server/session"
	"github.com/kango/kango/server/settings"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

// answerGrace is how long a stopping server lets answers that are on their way go out.
const answerGrace = 200 * time.Millisecond

// Run serves a data folder until the context ends or a client stops it. With no address,
// it listens where it did last time.
func Run(ctx context.Context, dir home.Dir, address string) error {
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
	config := settings.NewStore(dir)
	logbook.Open(dir, "server", func() bool { return config.Current().Developer.PersistConsoleLogs })
	cleanEnd, err := logbook.WatchForCrash(dir, "server")
	if err != nil {
		return fmt.Errorf("open the logs: %w", err)
	}
	defer cleanEnd()
	for {
		err := runBoards(ctx, dir, config, address)
		if !errors.Is(err, store.ErrDamaged) {
			return err
		}
		if restored, err := awaitRestore(ctx, dir, err); !restored {
			return err
		}
	}
}

// awaitRestore stands in for a server whose global database is damaged, so that clients
// get the cause and the way out, and do not start one failing server after another.
func awaitRestore(ctx context.Context, dir home.Dir, damage error) (restored bool, _ error) {
	local, err := socket.Listen(ctx, dir.ServerSocket())
	if err != nil {
		return false, errors.Join(damage, err)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	rescue := &api.Rescue{Home: dir, File: store.File(dir.Database()), Damage: damage, Stop: stop}
	slog.Error("waiting for a restore", "error", damage)
	err = serve(ctx, local, (&api.Door{Tokens: new(auth.Tokens), API: rescue.Handler()}).Local())
	return rescue.Restored.Load(), err
}

// runBoards opens what the data folder holds, and the port.
func runBoards(ctx context.Context, dir home.Dir, config *settings.Store, address string) (err error) {
	database, err := store.OpenGlobal(ctx, dir.Database())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, database.Close()) }()
	port, err := network.Open(ctx, dir, database, config, address)
	if err != nil {
		return err
	}
	defer port.Close()
	config.OnChange(port.Apply)

	watcher, err := filewatch.New()
	if err != nil {
		return err
	}
	defer watcher.Close()
	projects := &board.Registry{
		Home: dir, DB: database, Feed: feed.New(), Tokens: new(auth.Tokens), Settings: config, Watcher: watcher, Machine: machine.Local{},
	}
	defer func() { err = errors.Join(err, projects.Close()) }()
	named := auth.Named{DB: database, Tokens: projects.Tokens}
	if err := cmp.Or(watcher.Add(dir.Config(), config.Changed), projects.Load(ctx), named.Load(ctx)); err != nil {
		return err
	}
	defer projects.KeepBackups(ctx)()
	return runAgents(ctx, &api.API{
		Projects: projects, Named: named, Port: port, Leftovers: leftover.Reaper{Home: dir}, DevPorts: devport.Ledger{Projects: projects},
	})
}

// release frees the processes and ports of a task that is finished.
func release(a *api.API) move.Release {
	return func(ctx context.Context, project *board.Project, task db.Task) error {
		if a.Projects.Settings.Current().StopLeftoverProcesses {
			if err := a.Leftovers.Reap(project, task); err != nil {
				return err
			}
		}
		return a.DevPorts.Release(ctx, task.ID)
	}
}

// runAgents links up with the host and takes up unfinished moves.
func runAgents(ctx context.Context, a *api.API) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	dir := a.Projects.Home
	host := client.NewHost(dir)
	a.Terminals = host.Terminals
	a.Sessions, err = session.Open(ctx, session.Config{
		Home: dir, Projects: a.Projects, MCPURL: a.Port.URL() + api.MCPPath,
		HostProcess: daemon.Host(dir, program), Host: host.Control, Terminals: host.Terminals,
	})
	if err != nil {
		return err
	}
	defer a.Sessions.Close()
	if a.Moves, err = move.Open(ctx, a.Projects, a.Sessions, release(a)); err != nil {
		return err
	}
	defer a.Moves.Close()
	return errors.Join(answer(ctx, a), a.Sessions.Drain(context.WithoutCancel(ctx), false))
}

// answer serves requests until the context ends or one of them stops the server.
func answer(ctx context.Context, a *api.API) error {
	local, err := socket.Listen(ctx, a.Projects.Home.ServerSocket())
	if err != nil {
		return fmt.Errorf("listen: %w", err)
	}
	ctx, a.Stop = context.WithCancel(ctx)
	defer a.Stop()
	door := &api.Door{Tokens: a.Projects.Tokens, Port: a.Port, API: a.Handler()}
	door.MCP = a.MCP(door)

	slog.Info("serving", "url", a.Port.URL(), "data", a.Projects.Home)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return serve(ctx, local, door.Local()) })
	group.Go(func() error { return serve(ctx, a.Port, door.Network()) })
	return group.Wait()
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
	if err := <-failed; !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("serve: %w", err)
	}
	return nil
}
