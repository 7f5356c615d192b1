package vt_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/mockmodel"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/host/vt"
)

// homeWithSource returns a folder whose sample.go has 300 numbered lines, some wide and some long.
func homeWithSource(t *testing.T) string {
	var source strings.Builder
	for i := 1; i <= 300; i++ {
		fmt.Fprintf(&source, "func line%d() {\treturn \"%s\" } // note\n", i, strings.Repeat("日本語 café ", i%13))
	}
	home := t.TempDir()
	rig.WriteFile(t, filepath.Join(home, "sample.go"), source.String())
	return home
}

func TestVim(t *testing.T) {
	t.Parallel()
	vim := startProgram(t, homeWithSource(t), nil, rig.Program(t, "vim"),
		"--clean", "-n", "-c", "set number cursorline hlsearch showcmd", "sample.go")
	vim.await("line1()")
	vim.send(key(pb.Key_KEY_PAGE_DOWN, ""), character('e', "control"), character('y', "control"), text("/line150\r"))
	vim.await("line150()")
	vim.send(text("O"))
	vim.await("INSERT")
	vim.send(paste("pasted one\npasted two"), key(pb.Key_KEY_UP, ""), text("!"))
	vim.await("pasted one!")
	vim.send(key(pb.Key_KEY_ESCAPE, ""))
	vim.awaitGone("INSERT")
	vim.send(text("5dd:vsplit\r:split\rG"))
	vim.await("line300()")
	vim.send(text(":qa!\r"))
	vim.awaitGone("func")
	vim.compareWithXterm()
}

func TestLess(t *testing.T) {
	t.Parallel()
	less := startProgram(t, homeWithSource(t), nil, rig.Program(t, "less"), "-N", "sample.go")
	less.await("line1()")
	less.send(text("/line200\r"))
	less.await("line200()")
	less.send(slices.Repeat([]*pb.Input{mouse(press, pb.MouseButton_MOUSE_BUTTON_WHEEL_UP, 0, 0, "")}, 4)...)
	less.await("line195()")
	less.send(text("G"))
	less.await("(END)")
	less.compareWithXterm()
}

func TestHtop(t *testing.T) {
	t.Parallel()
	htop := startProgram(t, t.TempDir(), nil, rig.Program(t, "htop"), "--readonly", "--delay=1", fmt.Sprint("--pid=", os.Getpid()))
	htop.await("F10Quit")
	htop.send(key(pb.Key_KEY_DOWN, ""), key(pb.Key_KEY_F5, ""))
	htop.await("F5List")
	htop.send(mouse(press, left, 10, 39, ""), mouse(release, left, 10, 39, ""))
	htop.await("Display options")
	htop.compareWithXterm()
}

// offline returns the variables that send whatever a CLI fetches by itself to the mock.
func offline(model *mockmodel.Server) []string {
	return []string{"HTTPS_PROXY=" + model.URL, "HTTP_PROXY=" + model.URL, "NO_PROXY=127.0.0.1"}
}

func awaitIdle(agent *program) {
	agent.t.Helper()
	agent.until("an idle status", func(terminal *vt.Terminal) bool {
		return slices.ContainsFunc(terminal.TakeStatuses(), func(s vt.Status) bool { return s.State == "idle" })
	})
}

func checkShiftEnter(agent *program, model *mockmodel.Server) {
	agent.t.Helper()
	awaitIdle(agent)
	agent.send(paste("upper half"))
	agent.await("upper half")
	agent.send(key(pb.Key_KEY_ENTER, "shift"), paste("[[say both arrived]]"))
	agent.await("both arrived]]")
	agent.send(key(pb.Key_KEY_ENTER, ""))
	rig.Eventually(agent.t, "a request", func() bool { return len(model.Requests()) > 0 })
	turns := model.Requests()[0]
	rig.Contains(agent.t, turns[len(turns)-1].Text, "upper half\n[[say both arrived]]")
	// Both agents decide from the replies to their queries.
	agent.until("a synchronised frame", func(*vt.Terminal) bool { return bytes.Contains(agent.recording, []byte("\x1b[?2026h")) })
}

func TestShiftEnterInClaudeCode(t *testing.T) {
	t.Parallel()
	model, home := mockmodel.Start(t), t.TempDir()
	rig.WriteFile(t, filepath.Join(home, ".claude.json"),
		fmt.Sprintf(`{"hasCompletedOnboarding": true, "projects": {%q: {"hasTrustDialogAccepted": true}}}`, home))
	environment := append(offline(model), "ANTHROPIC_BASE_URL="+model.URL, "ANTHROPIC_AUTH_TOKEN=dummy",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
	checkShiftEnter(startProgram(t, home, environment, rig.NodeModule(t, ".bin/claude"), "--permission-mode", "manual"), model)
}

func TestShiftEnterInCodex(t *testing.T) {
	t.Parallel()
	model, home := mockmodel.Start(t), t.TempDir()
	rig.WriteFile(t, filepath.Join(home, ".codex", "config.toml"), fmt.Sprintf(`
		model_provider = "mock"
		check_for_update_on_startup = false
		model_providers.mock = {name = "mock", base_url = "%s/v1", wire_api = "responses", env_key = "MOCK_KEY"}
		projects.%q.trust_level = "trusted"`, model.URL, home))
	checkShiftEnter(startProgram(t, home, append(offline(model), "MOCK_KEY=dummy"), rig.NodeModule(t, ".bin/codex"), "--no-daemon"), model)
}
