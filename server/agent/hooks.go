package agent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
)

// CommonHooks reads the hook payloads that Claude Code defined and other programs follow.
type CommonHooks struct{}

type hookPayload struct {
	Event          string `json:"hook_event_name"`
	SessionID      string `json:"session_id"`
	TranscriptPath string `json:"transcript_path"`
	// AgentID is set inside a subagent.
	AgentID         string           `json:"agent_id"`
	Prompt          string           `json:"prompt"`
	LastMessage     string           `json:"last_assistant_message"`
	BackgroundTasks []backgroundTask `json:"background_tasks"`
	Tool            string           `json:"tool_name"`
	ToolInput       json.RawMessage  `json:"tool_input"`
}

type backgroundTask struct {
	Type string `json:"type"`
}

// ReadHook implements Adapter.
func (CommonHooks) ReadHook(payload []byte) (Signal, error) {
	var hook hookPayload
	if err := json.Unmarshal(payload, &hook); err != nil {
		return Signal{}, fmt.Errorf("read hook: %w", err)
	}
	var signal Signal
	switch hook.Event {
	case "PreToolUse":
		signal.Detail = hook.describeTool()
	case "PermissionRequest":
		signal = Signal{Event: Blocked, Detail: "Wants to use " + hook.describeTool()}
	}
	if hook.AgentID != "" {
		return signal, nil
	}
	switch hook.Event {
	case "UserPromptSubmit":
		signal = Signal{Event: TurnStarted, Prompt: hook.Prompt}
	case "Stop", "StopFailure":
		signal = Signal{Event: TurnEnded, Detail: hook.LastMessage}
		if hook.awaitsSubagents() {
			signal.Event = Working
		}
	case "Interrupt":
		signal = Signal{Event: TurnEnded, Detail: "Interrupted"}
	}
	signal.Conversation, signal.Transcript = hook.SessionID, hook.TranscriptPath
	return signal, nil
}

// awaitsSubagents leaves out background shells and monitors, such as a dev server, which may never end.
func (h hookPayload) awaitsSubagents() bool {
	for _, task := range h.BackgroundTasks {
		if task.Type == "subagent" || task.Type == "workflow" {
			return true
		}
	}
	return false
}

func (h hookPayload) describeTool() string {
	var input struct {
		Command  string `json:"command"`
		FilePath string `json:"file_path"`
	}
	// Any tool can use these names for values of other types. Then its name alone will do.
	_ = json.Unmarshal(h.ToolInput, &input)
	if input.FilePath != "" {
		input.FilePath = filepath.Base(input.FilePath)
	}
	if subject := cmp.Or(input.Command, input.FilePath); subject != "" {
		return h.Tool + ": " + subject
	}
	return h.Tool
}
