package session

import (
	"context"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/agent"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

const (
	maxQueued = 1000
	// outcomeWait bounds how long Send waits for the agent's word that it took a message.
	outcomeWait = 5 * time.Second
	// matchLength is how much of a message must be in the prompt that an agent reports.
	matchLength = 60
	// retryAfter is the pause after the host did not take a message.
	retryAfter = 250 * time.Millisecond
)

var deliveries = map[db.MessageStatus]pb.Delivery{
	db.MessageQueued:      pb.Delivery_DELIVERY_QUEUED,
	db.MessageTyping:      pb.Delivery_DELIVERY_QUEUED,
	db.MessageUnconfirmed: pb.Delivery_DELIVERY_UNCONFIRMED,
	db.MessageDelivered:   pb.Delivery_DELIVERY_DELIVERED,
	db.MessageFailed:      pb.Delivery_DELIVERY_FAILED,
}

// Message is text for a task's agent.
type Message struct {
	TaskID, Text string
	// Caller is empty for the owner.
	Caller    string
	RequestID string
}

// Post adds a message to its task's queue.
func (m *Manager) Post(project *board.Project, message Message) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.runOfTask(message.TaskID)
	if r != nil && r.adapter.Info().RunsInput && message.Caller != "" {
		return fault.Denied("this task runs a plain shell, where a message would be a command; only the owner may send to it")
	}
	err := project.Write(m.life, func(tx *board.Tx) error {
		if queued, err := tx.CountQueuedMessages(m.life, message.TaskID); err != nil {
			return err
		} else if queued >= maxQueued {
			return fault.Exhausted("%d messages already wait for this agent; send more once it has taken some", maxQueued)
		}
		return tx.InsertMessage(m.life, db.InsertMessageParams{
			TaskID: message.TaskID, Text: message.Text, Caller: message.Caller,
			RequestID: message.RequestID, CreatedAt: store.Now(),
		})
	})
	if err != nil || r == nil {
		return err
	}
	return m.advance(r, r.row, agent.Signal{})
}

// Send posts a message from the caller, and waits for its outcome while one is near.
func (m *Manager) Send(ctx context.Context, project *board.Project, taskID, text, requestID string) (pb.Delivery, error) {
	if err := m.Post(project, Message{taskID, text, auth.From(ctx).Name, requestID}); err != nil {
		return 0, err
	}
	waiting, cancel := context.WithTimeout(ctx, outcomeWait)
	defer cancel()
	var message db.SessionMessagesSent
	err := project.Until(waiting, func() (settled bool, err error) {
		m.mu.Lock()
		defer m.mu.Unlock()
		message, err = project.Read.GetMessageByRequest(ctx, requestID)
		return !outcomeIsNear(m.runOfTask(taskID), message), err
	})
	if waiting.Err() != nil && ctx.Err() == nil {
		err = nil
	}
	return deliveries[message.Status], err
}

func outcomeIsNear(r *run, message db.SessionMessagesSent) bool {
	if r == nil || r.row.Status != db.SessionRunning {
		return false
	}
	switch message.Status {
	case db.MessageQueued:
		return activityOf(r.row).takesMessage(r.adapter.Info())
	case db.MessageTyping:
		return true
	case db.MessageUnconfirmed:
		// A hooked agent can show that it works before its hook says on what.
		return r.row.Reports && r.row.Phase == db.PhasePrompted || r.adapter.Info().Hooked && r.row.Phase == db.PhaseWorking
	default:
		return false
	}
}

// nextMessage returns the message to type now, if there is one.
func (m *Manager) nextMessage(r *run, row db.Session) (*db.SessionMessagesSent, error) {
	if r.typing || r.saving || r.stopping || row.Status != db.SessionRunning || row.Pid == 0 {
		return nil, nil
	}
	message, err := r.project.Read.NextMessage(m.life, row.TaskID)
	if store.Missing(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("read messages: %w", err)
	}
	// One that a crash left half typed goes to the host again, which types it only once.
	if message.Status == db.MessageTyping || activityOf(row).takesMessage(r.adapter.Info()) {
		return &message, nil
	}
	return nil, nil
}

// submit passes a message to the host in the background, and then looks for the next.
func (m *Manager) submit(r *run, message db.SessionMessagesSent) {
	r.typing = true
	row, info := r.row, r.adapter.Info()
	m.background.Go(func() {
		status := m.typeMessage(row, info, message)
		m.mu.Lock()
		defer m.mu.Unlock()
		r.typing = false
		if r.row.Status != db.SessionRunning || m.life.Err() != nil {
			return
		}
		err := r.project.Write(m.life, func(tx *board.Tx) error { return tx.FinishTyping(m.life, status, row.TaskID) })
		if err == nil {
			err = m.advance(r, r.row, agent.Signal{})
		}
		if err != nil {
			slog.Error("a message's state was not stored", "task", row.TaskID, "error", err)
		}
	})
}

// typeMessage returns the status that a message has after one try.
func (m *Manager) typeMessage(row db.Session, info agent.Info, message db.SessionMessagesSent) db.MessageStatus {
	text := message.Text + info.AfterText
	if message.Caller != "" {
		if info.RunsInput {
			return db.MessageFailed
		}
		// Agent programs run a line that starts with ! or / as a command, without asking.
		if trimmed := strings.TrimLeftFunc(text, isInvisible); strings.HasPrefix(trimmed, "!") || strings.HasPrefix(trimmed, "/") {
			text = "Message from an agent: " + text
		}
	}
	if !row.Reports && row.Phase == db.PhaseWorking {
		// Nothing says when such a program has set up its terminal, so it gets a moment.
		m.sleep(time.Until(store.ParseTime(row.StartedAt).Add(idleSilence)))
	}
	_, err := m.Host.Submit(m.life, &pb.SubmitRequest{
		TerminalId: row.ID, MessageId: strconv.FormatInt(message.ID, 10), Text: text, EnterAfter: durationpb.New(info.EnterAfter),
	})
	if err == nil {
		return db.MessageUnconfirmed
	}
	m.sleep(retryAfter)
	if connect.CodeOf(err) == connect.CodeFailedPrecondition {
		return db.MessageQueued
	}
	if refusedByHost(err) {
		return db.MessageUnconfirmed
	}
	return db.MessageTyping
}

func isInvisible(c rune) bool { return !strconv.IsGraphic(c) || strings.TrimSpace(string(c)) == "" }

func (m *Manager) sleep(duration time.Duration) {
	select {
	case <-time.After(duration):
	case <-m.life.Done():
	}
}

// confirm marks the typed message that started a turn as delivered. An agent that does not
// say what its prompt was is taken to read its messages in order.
func (m *Manager) confirm(tx *board.Tx, row db.Session, prompt string) error {
	typed, err := tx.ListTypedMessages(m.life, row.TaskID, row.ID)
	prompt = strings.Join(strings.Fields(prompt), "")
	for _, message := range typed {
		start := strings.Join(strings.Fields(message.Text), "")
		if prompt == "" || strings.Contains(prompt, start[:min(len(start), matchLength)]) {
			return tx.SetMessageStatus(m.life, db.MessageDelivered, row.ID, message.ID)
		}
	}
	return err
}
