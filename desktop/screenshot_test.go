package desktop

import (
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
	"github.com/kango/kango/internal/rig/mockmodel"
	"github.com/kango/kango/internal/ui/look"
)

var screenshots = flag.Bool("screenshots", false, "write docs/images/desktop.png")

const streamSource = `export function connect(url: string, lastId = "") {
  const socket = new WebSocket(url + "?after=" + lastId);
  socket.onmessage = (event) => (lastId = handle(event));
  socket.onclose = () => retry(() => connect(url, lastId), backoff);
  return socket;
}`

// sampleTasks are in the order of their numbers. Each agent is the real CLI, and its script is what the mock model does.
var sampleTasks = []struct {
	title, column, agent, state, script string
	flags                               []string
}{
	{"Fix the flaky upload test", "Merge", "codex", "idle", "[[say Rebased on main. All checks pass.]]", nil},
	{"Retry failed webhooks", "Testing", "claude", "working", "[[run npm test]]", []string{"--label", "backend"}},
	{"Rotate session keys", "Code Review", "claude", "idle", "[[say Verdict: ready to merge.]]", []string{"--label", "security"}},
	{"Reconnect the event stream after sleep", "Executing", "claude", "blocked",
		"[[write src/stream.ts " + streamSource + "]] [[escalate npm run e2e -- stream]]", []string{"--priority", "3"}},
	{"Rate-limit the login route", "Executing", "codex", "working", "[[run npm test -- limiter]] [[await never]]", nil},
	{"Split the billing service", "Planning", "claude", "working", "[[await never]]", []string{"--label", "billing"}},
	{"Search across teams", "Planning", "codex", "", "", nil},
	{"Export invoices as CSV", "To Do", "", "", "", []string{"--label", "billing", "--priority", "3"}},
	{"Dark mode for the settings page", "To Do", "", "", "", []string{"--label", "ui"}},
	{"Translate the checkout: 日本語, 한국어", "To Do", "", "", "", []string{"--label", "i18n"}},
}

// TestScreenshot takes the picture in the README.
func TestScreenshot(t *testing.T) {
	if !*screenshots {
		t.Skip("pass -screenshots to write docs/images/desktop.png")
	}
	k, model := kangotest.New(t), mockmodel.Start(t)
	k.InstallClaude(model)
	k.InstallCodex(model)
	k.Agent.MaxConcurrentSessions = 6
	rig.Must(t, os.WriteFile(filepath.Join(k.Bin, "npm"), []byte("#!/bin/sh\nsleep 600\n"), 0o755))
	rig.WriteFile(t, filepath.Join(k.UserHome, ".claude", "settings.json"), `{"permissions":{"allow":["Bash(npm test)"]}}`)
	k.Start()
	for _, name := range []string{"shop-api", "docs"} {
		k.Git(k.Repo, "clone", "--quiet", ".", "../"+name)
		k.Run("project", "add", "../"+name)
	}
	for n := range 32 {
		k.Run("task", "move", k.Run("task", "add", fmt.Sprint("Finished task ", n)), "Done")
	}
	for _, task := range sampleTasks {
		number := k.Run(append([]string{"task", "add", task.title, "--column", task.column, "--agent", task.agent, "--description", task.script}, task.flags...)...)
		if task.state != "" {
			k.Await(number, task.state)
		}
	}

	w := openWindow(t, k)
	w.Tap(w.firstCard(k.Project.GetColumns()[2]))
	w.Await("the panel", image.Rect(sidebarWidth, screenArea.Max.Y/2, screenArea.Max.X, screenArea.Max.Y), dark(look.Chrome), image.Pt(400, 4))
	w.Move(image.Pt(sidebarWidth/2, screenArea.Max.Y/2))
	time.Sleep(3 * time.Second) // Nothing tells when an agent has finished drawing.
	w.Save(filepath.Join(rig.Root(), "docs", "images", "desktop.png"))
}
