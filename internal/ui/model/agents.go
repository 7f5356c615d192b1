package model

import (
	"cmp"
	"context"

	pb "github.com/kango/kango/proto/kango/v1"
)

// Shell is the name of the agent that is a plain shell.
const Shell = "shell"

// Agents is what the server can run. Its zero value stands for a list that has not arrived.
type Agents struct{ list *pb.ListAgentsResponse }

// LoadAgents asks the server again, which finds an agent CLI that was installed meanwhile.
func (w *Workspace) LoadAgents() {
	call(w, func(ctx context.Context) (*pb.ListAgentsResponse, error) {
		return w.options.Client.Agents.ListAgents(ctx, &pb.ListAgentsRequest{})
	}, func(list *pb.ListAgentsResponse, err error) {
		// A failure is a lost link, which shows already, and the list is asked for again after it.
		if err == nil {
			w.view.Agents = Agents{list}
		}
	})
}

// Missing reports whether no agent CLI is installed.
func (a Agents) Missing() bool { return a.list != nil && a.list.GetDefaultAgent() == "" }

// Default returns the name of the agent that a task gets unless it is pinned.
func (a Agents) Default() string { return a.list.GetDefaultAgent() }

// Title returns an agent's name for people.
func (a Agents) Title(name string) string {
	for _, agent := range a.list.GetAgents() {
		if agent.GetName() == name {
			return cmp.Or(agent.GetTitle(), name)
		}
	}
	return name
}

// Installed returns the agents that can run now, the plain shell included.
func (a Agents) Installed() []*pb.Agent {
	return a.where(func(agent *pb.Agent) bool { return agent.GetPath() != "" })
}

// Installable returns the agents that are missing and have a command that installs them.
func (a Agents) Installable() []*pb.Agent {
	return a.where(func(agent *pb.Agent) bool { return agent.GetPath() == "" && agent.GetInstall() != "" })
}

func (a Agents) where(keep func(*pb.Agent) bool) []*pb.Agent {
	var kept []*pb.Agent
	for _, agent := range a.list.GetAgents() {
		if keep(agent) {
			kept = append(kept, agent)
		}
	}
	return kept
}
