package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
	"github.com/kango/kango/internal/screen"
	"github.com/kango/kango/internal/socket"
	pb "github.com/kango/kango/proto/kango/v1"
)

const maxAgents = 1000

// installation is the real server and host, on a data folder and a repository of their own.
type installation struct {
	client *client.Client
	// received counts the bytes that the client has read, with their framing.
	received     atomic.Int64
	folder       string
	server, host *process.Process
}

// withKango runs a benchmark on a new installation, and then removes that.
func withKango(measure func(context.Context, *report, *installation) error) func(context.Context, *report) error {
	return func(ctx context.Context, r *report) error {
		folder, err := os.MkdirTemp("", "kango-bench-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(folder)
		k := &installation{folder: folder}
		if err = k.start(ctx); err == nil {
			err = measure(ctx, r, k)
		}
		_, stopErr := k.run(context.WithoutCancel(ctx), k.path("kango"), "stop", "--agents")
		return errors.Join(err, stopErr)
	}
}

func (k *installation) path(name string) string { return filepath.Join(k.folder, name) }

func (k *installation) run(ctx context.Context, program string, arguments ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, program, arguments...)
	cmd.Dir = rig.Root()
	cmd.Env = append(os.Environ(), home.EnvHome+"="+k.path("home"), home.EnvToken+"=")
	output, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return output, nil
}

func (k *installation) start(ctx context.Context) (err error) {
	kango, repo := k.path("kango"), k.path("repo")
	var output []byte
	for _, command := range [][]string{
		{"go", "build", "-o", kango, "./cmd/kango"},
		{"git", "init", repo},
		{"git", "-C", repo, "-c", "user.name=bench", "-c", "user.email=bench@localhost", "commit", "--no-gpg-sign", "--allow-empty", "-m", "Start"},
		{kango, "project", "add", repo},
		{kango, "status", "--json"},
	} {
		if output, err = k.run(ctx, command[0], command[1:]...); err != nil {
			return err
		}
	}
	var status struct{ PID, HostPID int32 }
	if err := json.Unmarshal(output, &status); err != nil {
		return err
	}
	k.server, k.host = &process.Process{Pid: status.PID}, &process.Process{Pid: status.HostPID}

	path := home.Dir(k.path("home")).ServerSocket()
	transport := socket.NewClient(path)
	transport.Transport.(*http.Transport).DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) {
		conn, err := socket.Dial(ctx, path)
		return countedConn{conn, &k.received}, err
	}
	k.client = client.New(transport, socket.URL, "")
	return nil
}

type countedConn struct {
	net.Conn
	received *atomic.Int64
}

func (c countedConn) Read(buffer []byte) (int, error) {
	count, err := c.Conn.Read(buffer)
	c.received.Add(int64(count))
	return count, err
}

// startAgent starts a task whose agent is a shell script, and returns its terminal's id.
func (k *installation) startAgent(ctx context.Context, script string, arguments ...string) (string, error) {
	agent := kangotest.CustomAgent{Command: append([]string{"/bin/sh", "-c", script}, arguments...)}
	config, err := json.Marshal(map[string]kangotest.AgentConfig{
		"agent": {MaxConcurrentSessions: maxAgents, Custom: map[string]kangotest.CustomAgent{"script": agent}},
	})
	if err == nil {
		err = os.WriteFile(home.Dir(k.path("home")).Config(), config, 0o600)
	}
	if err != nil {
		return "", err
	}
	created, err := k.client.Tasks.CreateTask(ctx, &pb.CreateTaskRequest{Project: "repo", Title: "Measure", Agent: "script"})
	if err != nil {
		return "", err
	}
	moved, err := k.client.Tasks.MoveTask(ctx, &pb.MoveTaskRequest{Project: "repo", Task: created.GetTask().GetId(), Column: "Executing", Wait: true})
	if err != nil {
		return "", err
	}
	return moved.GetTask().GetSession().GetTerminalId(), nil
}

// cpuTime returns the user and system time of the server and the host so far.
func (k *installation) cpuTime() (total time.Duration, _ error) {
	for _, p := range []*process.Process{k.server, k.host} {
		times, err := p.Times()
		if err != nil {
			return 0, err
		}
		total += time.Duration((times.User + times.System) * float64(time.Second))
	}
	return total, nil
}

// viewer shows a terminal through the server, as the apps do.
type viewer struct {
	*client.Terminal
	changed chan struct{}
	updates atomic.Int64
}

func (k *installation) view(ctx context.Context, terminalID string) *viewer {
	v := &viewer{changed: make(chan struct{}, 1)}
	v.Terminal = k.client.OpenTerminal(ctx, terminalID, client.TerminalOptions{OnChange: func(screen.Change) {
		v.updates.Add(1)
		select {
		case v.changed <- struct{}{}:
		default:
		}
	}})
	return v
}

func (v *viewer) await(holds func(*screen.Mirror) bool) error {
	for held := false; ; {
		if v.Read(func(m *screen.Mirror) { held = holds(m) }); held {
			return nil
		}
		select {
		case <-v.changed:
		case <-v.Done():
			return errors.Join(errors.New("the terminal ended"), v.Lost())
		}
	}
}

func (v *viewer) awaitTitle(title string) error {
	return v.await(func(m *screen.Mirror) bool { return m.Title == title })
}
