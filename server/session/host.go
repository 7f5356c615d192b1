package session

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"connectrpc.com/connect"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/daemon"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/agent"
	db "github.com/kango/kango/server/store/project"
)

var errReplaced = errors.New("the host made way for one of this build")

// refusedByHost tells the host's own refusal from a host that is gone or going.
func refusedByHost(err error) bool {
	return connect.IsWireError(err) && connect.CodeOf(err) != connect.CodeUnavailable
}

// followHost keeps a link to the host, and starts a new host when one dies.
// It reports the outcome of the first try on linked.
func (m *Manager) followHost(linked chan<- error) {
	report := func(err error) {
		select {
		case linked <- err:
		default:
		}
	}
	build := daemon.Build()
	for pause := client.NewBackOff(); ; {
		if err := m.HostProcess.Ensure(m.life); err != nil {
			report(err)
		} else if err := m.readEvents(build, func() { report(nil) }, pause.Reset); errors.Is(err, errReplaced) {
			// Once is enough. If the next host differs too, it is this server that is out of date.
			build = ""
			continue
		} else if m.life.Err() == nil {
			slog.Info("the link to the host ended", "cause", err)
		}
		m.mu.Lock()
		m.hostPID = 0
		draining := m.draining
		m.mu.Unlock()
		if draining {
			return
		}
		select {
		case <-m.life.Done():
			return
		case <-time.After(pause.NextBackOff()):
		}
	}
}

// readEvents follows one host. If that is not of the wanted build, it ends it once it has no agents.
func (m *Manager) readEvents(build string, onLinked, onProgress func()) error {
	stream, err := m.Host.Events(m.life, &pb.EventsRequest{})
	if err != nil {
		return err
	}
	defer stream.Close()
	for outdated := false; stream.Receive(); {
		if greeting := stream.Msg().GetGreeting(); greeting != nil {
			outdated = build != "" && greeting.GetBuild() != build
		}
		retired, err := m.receive(stream.Msg(), outdated)
		if retired {
			return m.endHost()
		}
		onLinked() // A server that cannot write can still show the board and stop agents.
		if err != nil {
			return err
		}
		onProgress()
		if events := stream.Msg().GetEvents(); len(events) > 0 {
			if _, err := m.Host.Acknowledge(m.life, &pb.AcknowledgeRequest{Sequence: events[len(events)-1].GetSequence()}); err != nil {
				return err
			}
		}
	}
	return errors.Join(errors.New("the host closed the stream"), stream.Err())
}

func (m *Manager) endHost() error {
	if _, err := m.Host.Shutdown(m.life, &pb.ShutdownRequest{}); refusedByHost(err) {
		slog.Warn("an older host stays", "error", err)
	}
	return errReplaced
}

// EndStrays ends the programs that no session speaks of, as after a database was restored.
func (m *Manager) EndStrays(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := m.Host.Events(ctx, &pb.EventsRequest{})
	if err != nil {
		return err
	}
	if !stream.Receive() {
		return stream.Err()
	}
	m.mu.Lock()
	strays := slices.DeleteFunc(stream.Msg().GetGreeting().GetTerminalIds(), func(id string) bool {
		return m.find(func(row db.Session) bool { return row.ID == id }) != nil
	})
	m.mu.Unlock()
	for _, id := range strays {
		if _, err := m.Host.Terminate(ctx, &pb.TerminateRequest{TerminalId: id}); err != nil {
			return fmt.Errorf("stop agent: %w", err)
		}
	}
	return nil
}

// receive stores what the host reports. An outdated host that has no agents is retired: it gets no more.
func (m *Manager) receive(response *pb.EventsResponse, outdated bool) (retired bool, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	defer func() {
		if err != nil && m.onStuck != nil {
			m.onStuck(err)
		}
	}()
	slotsChanged := response.GetGreeting() != nil
	for _, event := range response.GetEvents() {
		if err := m.apply(event); err != nil {
			return false, err
		}
		slotsChanged = slotsChanged || event.GetExit() != nil
	}
	if greeting := response.GetGreeting(); greeting != nil {
		if err := m.reconcile(greeting); err != nil {
			return false, err
		}
		m.hostPID = greeting.GetPid()
	}
	if outdated && m.running() == 0 && !m.draining {
		m.hostPID = 0
		return true, nil
	}
	if slotsChanged {
		m.dispatch()
	}
	return false, nil
}

// reconcile finishes the starts and messages that a crash cut short.
func (m *Manager) reconcile(greeting *pb.Greeting) error {
	for _, r := range slices.Clone(m.runs) {
		if r.row.Status != db.SessionRunning {
			continue
		}
		if !slices.Contains(greeting.GetTerminalIds(), r.row.ID) {
			if err := m.exited(r, r.row, &pb.ExitEvent{Cause: pb.ExitCause_EXIT_CAUSE_INTERRUPTED}); err != nil {
				return err
			}
			continue
		}
		row := r.row
		if row.Pid == 0 {
			spawned, err := m.Host.Spawn(m.life, &pb.SpawnRequest{TerminalId: row.ID})
			// A host that died as it started the program has no record of it, and its exit follows.
			if err != nil && !refusedByHost(err) {
				return fmt.Errorf("find process: %w", err)
			}
			row.Pid = int64(spawned.GetPid())
		}
		if err := m.advance(r, row, agent.Signal{}); err != nil {
			return err
		}
	}
	return nil
}

func (m *Manager) apply(event *pb.HostEvent) error {
	r := m.find(func(row db.Session) bool { return row.ID == event.GetTerminalId() })
	if r == nil || event.GetSequence() <= r.row.LastEvent {
		return nil
	}
	row := r.row
	row.LastEvent = event.GetSequence()
	if exit := event.GetExit(); exit != nil {
		return m.exited(r, row, exit)
	}
	return m.advance(r, row, m.interpret(r, event))
}
