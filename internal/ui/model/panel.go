package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
)

// Panel is the selected task in full.
type Panel struct {
	Task *pb.Task
	Card Card
	// Column is where the task is, and Next the column after it, or nil.
	Column, Next  *pb.Column
	Branch, Agent string
	Description   string
	// Error can have several lines.
	Error string
	// Busy says that the Control has been used, and the server has not answered yet.
	Control Control
	Busy    bool
	// TerminalID is empty if no program has run.
	TerminalID string
	// NeedsAgent says that the task cannot start until an agent CLI is installed or the shell is chosen.
	NeedsAgent bool
	// Headline and Advice stand in for the terminal while there is none.
	Headline, Advice string
}

// Control is what the task's main button does. Its value is the label of the button.
type Control string

// The controls.
const (
	NoControl Control = ""
	Pause     Control = "Pause"
	Resume    Control = "Resume"
	Start     Control = "Start"
	Retry     Control = "Retry"
	// RetryMove repeats a move that failed, after which the server put the card back.
	RetryMove Control = "Retry move"
)

func newPanel(task *pb.Task, project *pb.Project, moves *moves, agents Agents) *Panel {
	columnID := moves.columnOf(task)
	p := &Panel{
		Task: task, Card: NewCard(task, project, agents), Column: boards.Column(project, columnID),
		Branch: boards.Checkout(task).GetBranch(), Agent: agents.Title(agentOf(task)),
		Error: sentence(strings.TrimSpace(task.GetError())), TerminalID: task.GetSession().GetTerminalId(),
	}
	columns := project.GetColumns()
	if later := Destinations(columns[slices.Index(columns, p.Column)+1:]); len(later) > 0 {
		p.Next = later[0]
	}
	moving := columnID != task.GetColumnId() || task.GetProgress() != ""
	if p.Column.GetAutoSpawn() && !moving {
		p.Control = control(task)
		p.NeedsAgent = agents.Missing() && task.GetAgent() == "" && p.Control != Pause && p.TerminalID == ""
	}
	if moves.setBack(task) && !moving {
		p.Control = RetryMove
	}
	p.Headline, p.Advice = p.placeholder(moving, Destinations(columns))
	return p
}

func control(task *pb.Task) Control {
	state := task.GetSession().GetState()
	switch {
	case boards.Active(state):
		return Pause
	case task.GetError() != "":
		return Retry
	case state == pb.AgentState_AGENT_STATE_UNSPECIFIED:
		return Start
	default:
		return Resume
	}
}

func (p *Panel) placeholder(moving bool, columns []*pb.Column) (headline, advice string) {
	place := "its own worktree"
	if p.Task.GetNoWorktree() {
		place = "the project's folder"
	}
	switch state := p.Task.GetSession().GetState(); {
	case moving:
		return cmp.Or(p.Task.GetProgress(), "Moving to "+p.Column.GetName()) + "…", ""
	case state == pb.AgentState_AGENT_STATE_QUEUED:
		return "Waiting for a free slot", "The agent starts when another is paused, or its task is moved to Done."
	case p.Control == Pause:
		return "Starting the agent…", ""
	case p.Column.GetAutoSpawn():
		return "No agent is running", "Press " + string(p.Control) + " to run the task in " + place + "."
	case p.Column.GetRole() == pb.ColumnRole_COLUMN_ROLE_DONE:
		return "This task is done", "Move it back to another column to carry on where it stopped."
	}
	if first := slices.IndexFunc(columns, (*pb.Column).GetAutoSpawn); first >= 0 {
		advice = "Drag the card to " + columns[first].GetName() + ", and an agent starts on it in " + place + "."
	}
	return "No agent yet", advice
}
