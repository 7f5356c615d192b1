package model

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
)

// Tone is what a colour says. Later ones want more attention.
type Tone int

// The tones.
const (
	NoTone Tone = iota
	Resting
	Waiting
	Active
	Failure
	NeedsYou
)

// Card is the face of a task.
type Card struct {
	ID, Number, Title string
	// State is empty for a task with no agent and nothing under way.
	State string
	Tone  Tone
	// Detail is the move's step, the first line of the error, or what the agent is doing.
	Detail string
	// Troubled says that Detail is an error. The agent may be running all the same.
	Troubled bool
	Tags     []Tag
}

// Tag is a card's agent, priority or label.
type Tag struct {
	Text string
	Tone Tone
	// Color is a label's own, as #rrggbb, or is empty.
	Color string
}

// NewCard returns the face of a task.
func NewCard(task *pb.Task, project *pb.Project, agents Agents) Card {
	card := Card{ID: task.GetId(), Number: number(task), Title: task.GetTitle(), Detail: detail(task)}
	card.State, card.Tone = status(task)
	card.Troubled = task.GetError() != "" && task.GetProgress() == ""
	if agent := agentOf(task); agent != "" {
		card.Tags = append(card.Tags, Tag{Text: agents.Title(agent)})
	}
	if priority := boards.PriorityName(task.GetPriority()); priority != "" {
		card.Tags = append(card.Tags, Tag{Text: priority, Tone: priorityTones[task.GetPriority()]})
	}
	for _, label := range task.GetLabels() {
		card.Tags = append(card.Tags, Tag{Text: label, Color: project.GetLabelColors()[strings.ToLower(label)]})
	}
	return card
}

var priorityTones = map[int32]Tone{3: NeedsYou, 4: Failure}

func number(task *pb.Task) string { return fmt.Sprintf("#%d", task.GetNumber()) }

func agentOf(task *pb.Task) string { return cmp.Or(task.GetSession().GetAgent(), task.GetAgent()) }

var states = map[pb.AgentState]struct {
	name string
	tone Tone
}{
	pb.AgentState_AGENT_STATE_QUEUED:    {"Queued", Waiting},
	pb.AgentState_AGENT_STATE_STARTING:  {"Starting", Waiting},
	pb.AgentState_AGENT_STATE_WORKING:   {"Working", Active},
	pb.AgentState_AGENT_STATE_IDLE:      {"Idle", Resting},
	pb.AgentState_AGENT_STATE_BLOCKED:   {"Needs you", NeedsYou},
	pb.AgentState_AGENT_STATE_SUSPENDED: {"Paused", Resting},
	pb.AgentState_AGENT_STATE_EXITED:    {"Exited", Resting},
}

func status(task *pb.Task) (string, Tone) {
	switch {
	case task.GetProgress() != "":
		return "Moving", Waiting
	case task.GetError() != "" && !boards.Live(task.GetSession().GetState()):
		return "Failed", Failure
	default:
		state := states[task.GetSession().GetState()]
		return state.name, state.tone
	}
}

func detail(task *pb.Task) string {
	failure, _, _ := strings.Cut(strings.TrimSpace(task.GetError()), "\n")
	var queued string
	if task.GetSession().GetState() == pb.AgentState_AGENT_STATE_QUEUED {
		queued = "Waiting for a free slot"
	}
	return cmp.Or(task.GetProgress(), sentence(failure), task.GetSession().GetDetail(), queued)
}
