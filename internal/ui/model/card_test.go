package model

import (
	"fmt"
	"testing"

	"github.com/kango/kango/internal/rig"
	pb "github.com/kango/kango/proto/kango/v1"
)

func TestWhatACardAndItsPanelSay(t *testing.T) {
	project := &pb.Project{Columns: []*pb.Column{{Id: "doing", AutoSpawn: true}}}
	session := func(state pb.AgentState, detail string) *pb.Session { return &pb.Session{State: state, Detail: detail} }
	for want, task := range map[string]*pb.Task{
		"||Start":                                {},
		"Moving|Creating worktree|":              {Progress: "Creating worktree", Error: "old"},
		"Queued|Waiting for a free slot|Pause":   {Session: session(pb.AgentState_AGENT_STATE_QUEUED, "")},
		"Needs you|Wants to run npm test|Pause":  {Session: session(pb.AgentState_AGENT_STATE_BLOCKED, "Wants to run npm test")},
		"Paused||Resume":                         {Session: session(pb.AgentState_AGENT_STATE_SUSPENDED, "")},
		"Failed|The program cannot be run|Retry": {Error: "the program cannot be run\nCommand: x", Session: session(pb.AgentState_AGENT_STATE_EXITED, "bye")},
		"Failed|git is missing|Retry":            {Error: "git is missing"},
		"Working|The work conflicts|Pause":       {Error: "The work conflicts", Session: session(pb.AgentState_AGENT_STATE_WORKING, "Reading")},
	} {
		task.ColumnId = "doing"
		panel := newPanel(task, project, &moves{}, Agents{})
		rig.Equal(t, "the state, detail and control", fmt.Sprintf("%s|%s|%s", panel.Card.State, panel.Card.Detail, panel.Control), want)
	}
}

func TestTagsAreTheAgentThePriorityAndTheLabels(t *testing.T) {
	agents := Agents{&pb.ListAgentsResponse{Agents: []*pb.Agent{{Name: "claude", Title: "Claude Code"}}}}
	card := NewCard(&pb.Task{Agent: "claude", Priority: 4, Labels: []string{"UI"}}, &pb.Project{LabelColors: map[string]string{"ui": "#e5484d"}}, agents)
	rig.Equal(t, "the tags", fmt.Sprint(card.Tags), fmt.Sprint([]Tag{{"Claude Code", NoTone, ""}, {"Urgent", Failure, ""}, {"UI", NoTone, "#e5484d"}}))
}

func TestTheNextColumnIsNotOneThatTheBoardFileDropped(t *testing.T) {
	project := &pb.Project{Columns: []*pb.Column{{Id: "a", Removed: true}, {Id: "b", Removed: true}, {Id: "c"}}}
	rig.Equal(t, "the next column", newPanel(&pb.Task{ColumnId: "a"}, project, &moves{}, Agents{}).Next.GetId(), "c")
}
