package session

import (
	"log/slog"
	"strings"
	"unicode"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/agent"
	"github.com/kango/kango/server/board"
	db "github.com/kango/kango/server/store/project"
)

const (
	maxDetail    = 200
	dialogDetail = "Waiting for an answer in its terminal"
)

var (
	eventOfHook   = map[string]agent.Event{"turn-start": agent.TurnStarted, "turn-end": agent.TurnEnded, "blocked": agent.Blocked}
	eventOfStatus = map[string]agent.Event{
		"working": agent.Working, "blocked": agent.Blocked, "idle": agent.AtPrompt, "done": agent.AtPrompt, "error": agent.AtPrompt,
	}
)

// interpret gives the meaning of a host event. One that cannot be read means nothing.
func (m *Manager) interpret(r *run, event *pb.HostEvent) agent.Signal {
	switch kind := event.GetKind().(type) {
	case *pb.HostEvent_Hook:
		if event, ok := eventOfHook[kind.Hook.GetName()]; ok {
			return agent.Signal{Event: event, Detail: string(kind.Hook.GetPayload())}
		}
		signal, err := r.adapter.ReadHook(kind.Hook.GetPayload())
		if err != nil {
			slog.Warn("a hook was ignored", "session", r.row.ID, "error", err)
		}
		return signal
	case *pb.HostEvent_Status:
		return agent.Signal{Event: eventOfStatus[kind.Status.GetState()]}
	case *pb.HostEvent_Output:
		if !kind.Output.GetQuiet() {
			return agent.Signal{Event: agent.Output}
		}
		// A program that has drawn nothing is slow to start, not asking something.
		if r.row.Phase != db.PhaseStarting || m.hasDrawn(r) {
			return agent.Signal{Event: agent.Silence}
		}
	}
	return agent.Signal{}
}

func (m *Manager) hasDrawn(r *run) bool {
	screen, err := m.Terminals.GetScreen(m.life, &pb.GetScreenRequest{TerminalId: r.row.ID})
	return err != nil || strings.TrimSpace(screen.GetText()) != ""
}

func activityOf(row db.Session) activity {
	return activity{phase: row.Phase, reports: row.Reports, prompted: row.Prompt != ""}
}

// follow returns a session's row as it is after a signal.
func follow(row db.Session, signal agent.Signal) db.Session {
	before, now := row.Phase, activityOf(row).after(signal.Event)
	row.Phase, row.Reports = now.phase, now.reports
	switch {
	case now.phase == db.PhaseDialog:
		row.Detail = dialogDetail
	case signal.Detail != "" && (now.phase != db.PhaseBlocked || signal.Event == agent.Blocked):
		row.Detail = oneLine(signal.Detail)
	case now.phase != before:
		row.Detail = ""
	}
	if signal.Conversation != "" {
		row.AgentSessionID, row.TranscriptPath = signal.Conversation, signal.Transcript
	}
	return row
}

// advance applies a signal to a new version of a run's row, and types the next message if the
// agent can take it. Both are one commit, so nobody sees an idle agent that has mail.
func (m *Manager) advance(r *run, row db.Session, signal agent.Signal) error {
	before := row.Phase
	row = follow(row, signal)
	// An agent with only a turn-end hook is never seen to leave idle.
	turnEnded := row.Phase == db.PhaseIdle && (before == db.PhaseWorking || before == db.PhaseBlocked ||
		signal.Event == agent.TurnEnded && !r.adapter.Info().Hooked || before == db.PhasePrompted)
	r.saving = r.saving || turnEnded
	message, err := m.nextMessage(r, row)
	if err != nil {
		return err
	}
	if message != nil {
		row = follow(row, agent.Signal{Event: agent.Typed})
	}
	unchanged := row
	unchanged.LastEvent = r.row.LastEvent
	if unchanged == r.row && message == nil && signal.Event != agent.TurnStarted && !turnEnded {
		return nil
	}
	err = m.save(r, row, func(tx *board.Tx) error {
		if signal.Event == agent.TurnStarted {
			if err := m.confirm(tx, row, signal.Prompt); err != nil {
				return err
			}
		}
		if turnEnded {
			return m.addCheckpoint(tx, row)
		}
		if message == nil {
			return nil
		}
		return tx.SetMessageStatus(m.life, db.MessageTyping, row.ID, message.ID)
	})
	if err == nil && message != nil {
		m.submit(r, *message)
	}
	if turnEnded {
		r.saving = err == nil
		m.announceEffect(r)
	}
	return err
}

// oneLine makes an agent's text fit a card, and safe to print.
func oneLine(text string) string {
	text = strings.ToValidUTF8(text[:min(len(text), 8*maxDetail)], "")
	words := strings.FieldsFunc(text, func(c rune) bool { return unicode.IsSpace(c) || unicode.IsControl(c) })
	line := []rune(strings.Join(words, " "))
	if len(line) > maxDetail {
		return string(line[:maxDetail-1]) + "…"
	}
	return string(line)
}
