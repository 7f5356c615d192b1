// Package codex runs OpenAI's Codex CLI.
package codex

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/jsonfile"
	"github.com/kango/kango/internal/mcpconfig"
	"github.com/kango/kango/server/agent"
)

// hookEvents gives each event's key in Codex's trust list, and the timeout that Codex gives it.
var hookEvents = []struct {
	name, key string
	timeout   int
}{
	{"SessionStart", "session_start", 600},
	{"UserPromptSubmit", "user_prompt_submit", 600},
	{"PreToolUse", "pre_tool_use", 600},
	{"PermissionRequest", "permission_request", 600},
	{"Stop", "stop", 600},
	{"Interrupt", "interrupt", 1},
}

// modeFlags never gives a mode more room than its name promises.
var modeFlags = map[agent.Mode][]string{
	agent.ModeDefault:     {"--sandbox", "read-only", "--ask-for-approval", "on-request"},
	agent.ModePlan:        {"--sandbox", "read-only", "--ask-for-approval", "on-request"},
	agent.ModeDontAsk:     {"--sandbox", "read-only", "--ask-for-approval", "never"},
	agent.ModeAcceptEdits: {"--sandbox", "workspace-write", "--ask-for-approval", "on-request"},
	agent.ModeAuto:        {"--sandbox", "workspace-write", "--ask-for-approval", "on-request"},
	agent.ModeBypass:      {"--dangerously-bypass-approvals-and-sandbox"},
}

// Adapter is Codex.
type Adapter struct{ agent.CommonHooks }

var _ agent.Adapter = Adapter{}

// Info implements agent.Adapter.
func (Adapter) Info() agent.Info {
	return agent.Info{
		Name: "codex", Title: "Codex", Program: "codex", Install: "npm install -g @openai/codex",
		Hooked: true, EnterAfter: 50 * time.Millisecond,
		// After a final @word, Enter would complete a file name instead of sending.
		AfterText: " ",
	}
}

// Choices implements agent.Adapter.
func (Adapter) Choices(ask func(...string) ([]byte, error)) (choices agent.Choices) {
	var catalog struct {
		Models []struct {
			Slug   string `json:"slug"`
			Levels []struct {
				Effort string `json:"effort"`
			} `json:"supported_reasoning_levels"`
		} `json:"models"`
	}
	if output, err := ask("debug", "models"); err != nil || json.Unmarshal(output, &catalog) != nil {
		return choices
	}
	for _, model := range catalog.Models {
		choices.Models = append(choices.Models, model.Slug)
		for _, level := range model.Levels {
			if !slices.Contains(choices.Efforts, level.Effort) {
				choices.Efforts = append(choices.Efforts, level.Effort)
			}
		}
	}
	return choices
}

// Arguments implements agent.Adapter.
func (Adapter) Arguments(launch agent.Launch) ([]string, error) {
	var args, operands []string
	if launch.Conversation != "" {
		args, operands = []string{"resume"}, []string{launch.Conversation}
	}
	args = append(args, "--no-daemon")
	args = append(args, modeFlags[launch.Mode]...)
	if launch.Mode == agent.ModeAcceptEdits || launch.Mode == agent.ModeAuto {
		dirs, err := launch.GitDirs()
		if err != nil {
			return nil, err
		}
		for _, dir := range dirs {
			args = append(args, "--add-dir", dir)
		}
	}
	if launch.Model != "" {
		args = append(args, "--model", launch.Model)
	}
	for _, setting := range settings(launch) {
		args = append(args, "-c", setting)
	}
	if launch.Prompt != "" {
		operands = append(operands, launch.Prompt)
	}
	return append(append(args, "--"), operands...), nil
}

// settings are TOML assignments that hold for this one process.
func settings(launch agent.Launch) []string {
	approval := `,default_tools_approval_mode="approve"`
	if launch.Mode == agent.ModePlan {
		approval = ""
	}
	var all []string
	if launch.MCPURL != "" {
		all = append(all, fmt.Sprintf(`mcp_servers.%s={url=%s,bearer_token_env_var=%q%s}`, mcpconfig.Name, quote(launch.MCPURL), home.EnvToken, approval))
	}
	if launch.Effort != "" {
		all = append(all, "model_reasoning_effort="+quote(launch.Effort))
	}
	if launch.Trusted(".codex") {
		all = append(all, fmt.Sprintf(`projects={%s={trust_level="trusted"}}`, quote(launch.Repository)))
	}
	// Naming the hash of each hook trusts Kango's without trusting anyone else's.
	command := quote(launch.HookCommand)
	var trusted []string
	for _, event := range hookEvents {
		all = append(all, fmt.Sprintf(`hooks.%s=[{hooks=[{type="command",command=%s}]}]`, event.name, command))
		identity := fmt.Sprintf(`{"event_name":%q,"hooks":[{"async":false,"command":%s,"timeout":%d,"type":"command"}]}`, event.key, command, event.timeout)
		trusted = append(trusted, fmt.Sprintf(`"/<session-flags>/config.toml:%s:0:0"={trusted_hash="sha256:%x"}`, event.key, sha256.Sum256([]byte(identity))))
	}
	return append(all, "hooks.state={"+strings.Join(trusted, ",")+"}")
}

// quote gives a string that reads the same in JSON and TOML.
func quote(text string) string { return string(jsonfile.Encode(text)) }
