// Package session runs agents: the queue, their start and end, their state and their messages.
//
// The host owns the processes and reports what happens to them. This package stores each
// report before it acknowledges it, so a new server carries on where the last one stopped.
package session

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"

	"github.com/google/uuid"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/daemon"
	"github.com/kango/kango/internal/home"
	pb "github.com/kango/kango/proto/kango/v1"
	rpc "github.com/kango/kango/proto/kango/v1/kangov1connect"
	"github.com/kango/kango/server/agent"
	"github.com/kango/kango/server/agent/custom"
	"github.com/kango/kango/server/agent/roster"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

// Config is what a Manager works with.
type Config struct {
	Home     home.Dir
	Projects *board.Registry
	// MCPURL is where local agents reach the tools.
	MCPURL string
	// HostProcess starts the host, and the two clients reach it.
	HostProcess daemon.Process
	Host        rpc.HostServiceClient
	Terminals   rpc.TerminalServiceClient
}

// Manager is the only thing that starts or stops an agent.
type Manager struct {
	Config
	// life ends at Close. Changes use it, so that a caller who gives up cannot leave one half made.
	life       context.Context
	end        context.CancelFunc
	background sync.WaitGroup

	// mu guards the fields below and every run, and is held while a change is stored.
	// It is taken before a project's write lock.
	mu sync.Mutex
	// runs are the queued and running sessions, oldest first.
	runs []*run
	// hostPID is 0 while there is no link to the host.
	hostPID int32
	// onEffect is told of each effect that a session adds.
	onEffect func(*board.Project, string)
	onStuck  func(error)
	// draining stops the queue for good.
	draining bool
}

// run is a session that has not ended.
type run struct {
	project *board.Project
	row     db.Session
	adapter agent.Adapter
	// typing says that a goroutine is passing a message to the host.
	typing bool
	// saving says that the last turn's checkpoint is being made, which the next turn must not get into.
	saving bool
	// stopping says that the program is being ended, so it gets no more messages.
	stopping bool
}

// Open picks up the sessions of the last server, and returns once it has a link to the host.
func Open(ctx context.Context, config Config) (*Manager, error) {
	m := &Manager{Config: config}
	if err := m.loadRuns(ctx); err != nil {
		return nil, err
	}
	if err := m.linkProgram(); err != nil {
		return nil, err
	}
	m.life, m.end = context.WithCancel(context.WithoutCancel(ctx))
	linked := make(chan error, 1)
	m.background.Go(func() { m.followHost(linked) })
	if err := <-linked; err != nil {
		m.Close()
		return nil, fmt.Errorf("reach the terminal host: %w", err)
	}
	m.Projects.Settings.OnChange(m.dispatchNow)
	return m, nil
}

// Close stops following the host. Agents go on running.
func (m *Manager) Close() {
	m.mu.Lock()
	m.draining = true
	m.mu.Unlock()
	m.end()
	m.background.Wait()
}

func (m *Manager) loadRuns(ctx context.Context) error {
	// Broken settings must not stop the server from following agents that already run.
	agents := roster.New(m.Projects.Settings.Current().Agent, m.Projects.Machine)
	for _, project := range m.Projects.All() {
		rows, err := project.Read.ListOpenSessions(ctx)
		if err != nil {
			return fmt.Errorf("list sessions: %w", err)
		}
		for _, row := range rows {
			adapter, err := agents.Find(row.SessionType)
			if err != nil {
				adapter = custom.New(row.SessionType, custom.Config{})
			}
			r := &run{project: project, row: row, adapter: adapter}
			m.runs = append(m.runs, r)
			m.grant(r)
		}
	}
	slices.SortFunc(m.runs, func(a, b *run) int { return cmp.Compare(a.row.QueuedAt, b.row.QueuedAt) })
	return nil
}

func (m *Manager) grant(r *run) {
	if r.row.TokenHash != "" {
		m.Projects.Tokens.Grant(r.row.TokenHash, auth.Principal{Kind: auth.Session, Name: r.row.ID, ProjectID: r.project.ID})
	}
}

// HostPID returns the host's process id, or 0 while it cannot be reached.
func (m *Manager) HostPID() int32 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.hostPID
}

func (m *Manager) find(matches func(db.Session) bool) *run {
	if at := slices.IndexFunc(m.runs, func(r *run) bool { return matches(r.row) }); at >= 0 {
		return m.runs[at]
	}
	return nil
}

func (m *Manager) runOfTask(taskID string) *run {
	return m.find(func(row db.Session) bool { return row.TaskID == taskID })
}

// Start gives a task that has a worktree an agent, or a place in the queue for one. It leaves
// an agent that runs alone, and resumes the conversation of one that has stopped.
func (m *Manager) Start(project *board.Project, task db.Task, agents roster.Roster, setup board.Setup) (err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.runOfTask(task.ID) != nil {
		return nil
	}
	r := &run{project: project}
	if setup.Agent == "" {
		_, err := agents.Default()
		return fmt.Errorf("%w: `kango task start %d --agent shell`", err, task.DisplayID)
	}
	if r.adapter, err = agents.Find(setup.Agent); err != nil {
		return err
	}
	err = project.Write(m.life, func(tx *board.Tx) error {
		name := r.adapter.Info().Name
		last, err := tx.GetLastSessionOfAgent(m.life, task.ID, name)
		if err != nil && !store.Missing(err) {
			return err
		}
		last.TaskID, last.SessionType, last.Cwd = task.ID, name, task.WorktreePath
		last.PermissionMode, last.Model, last.Effort = string(setup.Mode), setup.Model, setup.Effort
		r.row, err = m.enqueue(tx, last)
		return err
	})
	if err != nil {
		return err
	}
	m.runs = append(m.runs, r)
	m.dispatch()
	if r.row.Status == db.SessionExited {
		return fault.Refused("%s", project.Card(task.ID).GetError())
	}
	return nil
}

// enqueue stores a queued session that continues from another.
func (m *Manager) enqueue(tx *board.Tx, last db.Session) (db.Session, error) {
	row, err := tx.InsertSession(m.life, db.InsertSessionParams{
		ID: uuid.NewString(), TaskID: last.TaskID, SessionType: last.SessionType, AgentSessionID: last.AgentSessionID,
		TranscriptPath: last.TranscriptPath, Cwd: last.Cwd, PermissionMode: last.PermissionMode,
		Model: last.Model, Effort: last.Effort, QueuedAt: store.Now(),
	})
	if err != nil {
		return row, fmt.Errorf("queue session: %w", err)
	}
	return row, tx.EditTask(m.life, row.TaskID, func(task *db.Task) { task.SessionID = row.ID })
}

func (m *Manager) dispatchNow() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.dispatch()
}

// dispatch starts queued sessions, oldest first, while there are free slots.
func (m *Manager) dispatch() {
	// A file that is broken keeps the queue as it is until the next edit.
	config, broken := m.Projects.Settings.Global()
	for broken == nil && m.hostPID != 0 && !m.draining && m.running() < config.Agent.MaxConcurrentSessions {
		next := m.find(func(row db.Session) bool { return row.Status == db.SessionQueued })
		if next == nil {
			break
		}
		if err := m.launch(next); err != nil {
			slog.Error("an agent stays queued", "task", next.row.TaskID, "error", err)
			break
		}
	}
	capacity := &pb.Capacity{Running: int32(m.running()), Limit: int32(config.Agent.MaxConcurrentSessions)}
	var shown *pb.Capacity
	m.Projects.Feed.Read(func(state *boards.State) { shown = state.Capacity() })
	if shown.GetRunning() != capacity.GetRunning() || shown.GetLimit() != capacity.GetLimit() {
		m.Projects.Feed.Publish(&pb.Change{Kind: &pb.Change_Capacity{Capacity: capacity}})
	}
}

func (m *Manager) running() (count int) {
	for _, r := range m.runs {
		if r.row.Status == db.SessionRunning {
			count++
		}
	}
	return count
}

// save stores a new version of a run's row, and whatever else also does, in one transaction.
func (m *Manager) save(r *run, row db.Session, also func(*board.Tx) error) error {
	err := r.project.Write(m.life, func(tx *board.Tx) error {
		if err := tx.SaveSession(m.life, row); err != nil || also == nil {
			return err
		}
		return also(tx)
	})
	if err != nil {
		return fmt.Errorf("save session: %w", err)
	}
	r.row = row
	return nil
}
