package kangotest

import (
	"fmt"
	"path/filepath"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/mockmodel"
)

// InstallClaude puts the pinned Claude Code on PATH, set up to use a mock model. Call it before Start.
// It returns the settings files that it wrote, which Kango must leave as they are.
func (k *Kango) InstallClaude(model *mockmodel.Server) []string {
	k.t.Helper()
	k.Install("claude", rig.NodeModule(k.t, ".bin/claude"))
	k.Env = append(k.Env, "ANTHROPIC_BASE_URL="+model.URL, "ANTHROPIC_AUTH_TOKEN=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
	rig.WriteFile(k.t, filepath.Join(k.UserHome, ".claude.json"),
		fmt.Sprintf(`{"hasCompletedOnboarding":true,"projects":{%q:{"hasTrustDialogAccepted":true}}}`, k.Repo))
	settings := filepath.Join(k.UserHome, ".claude", "settings.json")
	rig.WriteFile(k.t, settings, `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"touch \"$HOME/own-hook-ran\""}]}]}}`)
	return []string{settings}
}

// InstallCodex is InstallClaude for Codex.
func (k *Kango) InstallCodex(model *mockmodel.Server) []string {
	k.t.Helper()
	k.Install("codex", rig.NodeModule(k.t, ".bin/codex"))
	k.Env = append(k.Env, "MOCK_API_KEY=dummy")
	settings := filepath.Join(k.UserHome, ".codex", "config.toml")
	rig.WriteFile(k.t, settings, fmt.Sprintf(`model_provider = "mock"
check_for_update_on_startup = false

# Codex would note these two in the file by itself.
[tui]
screen_reader_detection_done = true
show_tooltips = false

[analytics]
enabled = false

[features]
plugins = false
apps = false

[model_providers.mock]
name = "Mock"
base_url = "%s/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"
`, model.URL))
	return []string{settings}
}
