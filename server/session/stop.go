package session

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

// Suspend ends a task's agent or takes it out of the queue, and keeps its conversation.
// It returns once the processes are gone and all that they reported is stored.
func (m *Manager) Suspend(ctx context.Context, project *board.Project, taskID string) error {
	return project.Until(ctx, func() (bool, error) {
		terminalID, err := m.beginStop(taskID)
		if terminalID == "" || err != nil {
			return true, err
		}
		// If the host has died, the next one reports the end, and that wakes this loop.
		if _, err := m.Host.Terminate(ctx, &pb.TerminateRequest{TerminalId: terminalID}); refusedByHost(err) {
			return true, fmt.Errorf("stop agent: %w", err)
		}
		return false, nil
	})
}

// beginStop returns the terminal that has to end, if there is one.
func (m *Manager) beginStop(taskID string) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.runOfTask(taskID)
	switch {
	case r == nil:
		return "", nil
	case r.row.Status == db.SessionQueued:
		return "", m.finish(r, r.row, db.SessionSuspended, "")
	default:
		r.stopping = true
		return r.row.ID, nil
	}
}

// Forget deletes the stored terminal of a session.
func (m *Manager) Forget(ctx context.Context, sessionID string) error {
	_, err := m.Host.Forget(ctx, &pb.ForgetRequest{TerminalId: sessionID})
	return err
}

// Drain stops the queue before the server exits. It also ends the host if no agent needs it,
// or if told to interrupt the agents, which the next server then resumes.
func (m *Manager) Drain(ctx context.Context, interrupt bool) error {
	m.mu.Lock()
	m.draining = true
	needed := m.running() > 0 || m.Projects.AnyShut()
	m.mu.Unlock()
	if needed && !interrupt {
		return nil
	}
	if _, err := m.Host.Shutdown(ctx, &pb.ShutdownRequest{}); refusedByHost(err) {
		return fmt.Errorf("stop host: %w", err)
	}
	return nil
}

// exited stores the end of a run's program.
func (m *Manager) exited(r *run, row db.Session, exit *pb.ExitEvent) error {
	switch {
	case r.stopping || exit.GetCause() == pb.ExitCause_EXIT_CAUSE_TERMINATED:
		return m.finish(r, row, db.SessionSuspended, "")
	case exit.GetCause() == pb.ExitCause_EXIT_CAUSE_INTERRUPTED:
		if !m.Projects.Settings.Current().Agent.AutoResume {
			return m.finish(r, row, db.SessionSuspended, "")
		}
		return m.requeue(r, row)
	}
	row.ExitCode = sql.NullInt64{Int64: int64(exit.GetCode()), Valid: true}
	var failure string
	if exit.GetCode() != 0 {
		failure = describeFailure(r, row, fmt.Sprintf("exited with code %d.", exit.GetCode()))
		if output := strings.TrimSpace(exit.GetLastOutput()); output != "" {
			failure += "\nLast output:\n" + output
		}
	}
	if row.Phase == db.PhaseIdle {
		return m.finish(r, row, db.SessionExited, failure)
	}
	// Its exit ends its turn.
	defer m.announceEffect(r)
	return m.retire(r, row, db.SessionExited, func(tx *board.Tx) error { return cmp.Or(m.showFailure(tx, row, failure), m.addCheckpoint(tx, row)) })
}

// finish ends a run, and shows a failure on its card.
func (m *Manager) finish(r *run, row db.Session, status db.SessionStatus, failure string) error {
	return m.retire(r, row, status, func(tx *board.Tx) error { return m.showFailure(tx, row, failure) })
}

func (m *Manager) showFailure(tx *board.Tx, row db.Session, failure string) error {
	return tx.EditTask(m.life, row.TaskID, func(task *db.Task) { task.Error = cmp.Or(failure, task.Error) })
}

// requeue ends a run whose host went away, and queues its successor in the same place.
func (m *Manager) requeue(r *run, row db.Session) error {
	place := slices.Index(m.runs, r)
	next := &run{project: r.project, adapter: r.adapter}
	err := m.retire(r, row, db.SessionSuspended, func(tx *board.Tx) (err error) {
		next.row, err = m.enqueue(tx, row)
		return err
	})
	if err == nil {
		m.runs = slices.Insert(m.runs, place, next)
	}
	return err
}

func (m *Manager) retire(r *run, row db.Session, status db.SessionStatus, also func(*board.Tx) error) error {
	m.Projects.Tokens.Revoke(row.TokenHash)
	if row.Phase != db.PhaseIdle {
		row.Detail = "" // Only a last reply is still true.
	}
	row.Status, row.TokenHash, row.EndedAt = status, "", store.Now()
	err := m.save(r, row, func(tx *board.Tx) error {
		if err := tx.FinishTyping(m.life, db.MessageUnconfirmed, row.TaskID); err != nil {
			return err
		}
		return also(tx)
	})
	if err == nil {
		m.runs = slices.DeleteFunc(m.runs, func(other *run) bool { return other == r })
	}
	return err
}

// AwaitTurnEnd waits until a session is no longer working on a turn.
func AwaitTurnEnd(ctx context.Context, project *board.Project, taskID, sessionID string) error {
	return project.Until(ctx, func() (bool, error) {
		session := project.Card(taskID).GetSession()
		return session.GetId() != sessionID || !boards.Live(session.GetState()) || session.GetState() == pb.AgentState_AGENT_STATE_IDLE, nil
	})
}
