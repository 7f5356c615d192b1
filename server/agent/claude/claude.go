// Package claude runs Anthropic's Claude Code.
package claude

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/mcpconfig"
	"github.com/kango/kango/server/agent"
)

var hookEvents = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "Stop", "StopFailure"}

// Adapter is Claude Code.
type Adapter struct{ agent.CommonHooks }

var _ agent.Adapter = Adapter{}

// Info implements agent.Adapter.
func (Adapter) Info() agent.Info {
	return agent.Info{
		Name: "claude", Title: "Claude Code", Program: "claude", Install: "npm install -g @anthropic-ai/claude-code",
		Hooked: true, ModelPrefix: "claude-", EnterAfter: 50 * time.Millisecond,
	}
}

// Choices implements agent.Adapter. Claude Code has no command that lists its models.
func (Adapter) Choices(func(...string) ([]byte, error)) agent.Choices {
	return agent.Choices{Efforts: []string{"low", "medium", "high", "xhigh", "max"}}
}

// settings are merged with the user's own for this one process.
type settings struct {
	Hooks       map[string][]hookGroup `json:"hooks"`
	Permissions struct {
		Allow []string `json:"allow"`
	} `json:"permissions"`
	SkipBypassWarning bool `json:"skipDangerousModePermissionPrompt,omitempty"`
}

type hookGroup struct {
	Hooks []hook `json:"hooks"`
}

type hook struct {
	Type    string `json:"type"`
	Command string `json:"command"`
}

// Arguments implements agent.Adapter.
func (Adapter) Arguments(launch agent.Launch) ([]string, error) {
	own := settings{Hooks: map[string][]hookGroup{}, SkipBypassWarning: launch.Mode == agent.ModeBypass}
	for _, event := range hookEvents {
		own.Hooks[event] = []hookGroup{{Hooks: []hook{{Type: "command", Command: launch.HookCommand}}}}
	}
	// A second slash makes a rule's path absolute.
	own.Permissions.Allow = []string{"Read(/" + launch.Attachments + "/**)"}
	// While planning, Claude Code itself allows the read-only tools and asks about the rest.
	if launch.Mode != agent.ModePlan {
		own.Permissions.Allow = append(own.Permissions.Allow, "mcp__"+mcpconfig.Name)
	}
	settingsJSON, err := json.Marshal(own)
	if err != nil {
		return nil, err
	}
	mode := string(launch.Mode)
	if launch.Mode == agent.ModeDefault {
		mode = "manual"
	}
	args := []string{"--settings", string(settingsJSON), "--permission-mode", mode}
	if launch.MCPURL != "" {
		board := mcpconfig.NewServer(launch.MCPURL, "${"+home.EnvToken+"}")
		board.AlwaysLoad = true
		mcpJSON, err := json.Marshal(mcpconfig.NewFile(board))
		if err != nil {
			return nil, err
		}
		args = append(args, "--mcp-config", string(mcpJSON))
	}
	if model := launch.Model; model != "" {
		if !strings.ContainsAny(model, "0123456789") {
			model = strings.ToLower(model) // An alias, such as Opus.
		}
		args = append(args, "--model", model)
	}
	if launch.Effort != "" {
		args = append(args, "--effort", launch.Effort)
	}
	if launch.Conversation != "" {
		args = append(args, "--resume", launch.Conversation)
	}
	if launch.Prompt != "" {
		args = append(args, "--", launch.Prompt)
	}
	return args, nil
}
