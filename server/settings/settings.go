// Package settings reads the user's config.json.
package settings

import (
	"github.com/kango/kango/internal/jsonfile"
	"github.com/kango/kango/server/agent"
	"github.com/kango/kango/server/agent/custom"
	"github.com/kango/kango/server/fault"
)

// Settings is the part of config.json that Kango acts on.
type Settings struct {
	Agent Agent `json:"agent"`
}

// Agent is how agents are run.
type Agent struct {
	PermissionMode        agent.Mode               `json:"permissionMode"`
	MaxConcurrentSessions int                      `json:"maxConcurrentSessions"`
	CLIPaths              map[string]string        `json:"cliPaths"`
	Custom                map[string]custom.Config `json:"custom"`
}

// File is the path of config.json.
type File string

// Load reads the file afresh, so that an edit applies to whatever happens next.
func (f File) Load() (Settings, error) {
	settings := Settings{Agent: Agent{PermissionMode: agent.ModeAcceptEdits, MaxConcurrentSessions: 8}}
	if err := jsonfile.Read(string(f), &settings); err != nil {
		return Settings{}, fault.Refused("%w", err)
	}
	if settings.Agent.MaxConcurrentSessions < 1 {
		return Settings{}, fault.Refused("%s: agent.maxConcurrentSessions must be at least 1", f)
	}
	return settings, nil
}
