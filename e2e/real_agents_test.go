package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
	"github.com/kango/kango/internal/rig/mockmodel"
	pb "github.com/kango/kango/proto/kango/v1"
)

// realAgent is an installation with one real CLI that talks to a mock model.
type realAgent struct {
	*kangotest.Kango
	name  string
	model *mockmodel.Server
}

// withRealAgents runs a test for each real CLI, and checks that Kango left no trace.
func withRealAgents(t *testing.T, test func(*testing.T, realAgent)) {
	t.Parallel()
	installers := map[string]func(*kangotest.Kango, *mockmodel.Server) []string{
		"claude": (*kangotest.Kango).InstallClaude,
		"codex":  (*kangotest.Kango).InstallCodex,
	}
	for name, install := range installers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			model := mockmodel.Start(t)
			k := kangotest.New(t)
			settings := map[string]string{}
			for _, path := range install(k, model) {
				settings[path] = rig.ReadFile(t, path)
			}
			k.Start()
			test(t, realAgent{k, name, model})
			for path, before := range settings {
				rig.Equal(t, path, rig.ReadFile(t, path), before)
			}
			rig.Equal(t, "the main checkout's status", k.Git(k.Repo, "status", "--porcelain", "--ignored"), "")
		})
	}
}

// heard returns the user's messages in the model's latest request.
func (a realAgent) heard() string {
	requests := a.model.Requests()
	var texts []string
	for _, turn := range requests[len(requests)-1] {
		texts = append(texts, turn.Text)
	}
	return strings.Join(texts, "\n")
}

func TestRealAgentDoesATaskAndComesBackFromDone(t *testing.T) {
	withRealAgents(t, func(t *testing.T, k realAgent) {
		const title = `-x "Greet" $(touch pwned) 你好`
		n := k.Run("task", "add", "--agent", k.name, "--description",
			`[[write hello.txt hi there]] [[mcp kangentic_create_task {"title":"Translate the greeting"}]] [[say Greeting written.]]`, "--", title)
		k.Run("task", "move", n, "Executing", "--wait")
		task := k.Await(n, "idle")
		rig.Contains(t, k.heard(), title)
		rig.Equal(t, "the file", rig.ReadFile(t, task.Worktree, "hello.txt"), "hi there\n")
		rig.Equal(t, "the worktree's status", k.Git(task.Worktree, "status", "--porcelain", "--ignored"), "?? hello.txt")
		rig.Equal(t, "the follow-up", k.Summary("2").Title, "Translate the greeting")
		rig.Equal(t, "the card's last message", task.Detail, "Greeting written.")

		rig.Equal(t, "delivery", k.Run("task", "send", n, "One more thing,\non two lines, for @someone [[say Second reply.]] @README"), "delivered")
		rig.Equal(t, "the card's last message", k.Await(n, "idle").Detail, "Second reply.")
		conversation := k.Task(n).GetSession().GetConversationId()

		k.Run("task", "move", n, "Done", "--wait")
		rig.Equal(t, "the agent lives", rig.Alive(task.PID), false)
		rig.Equal(t, "the worktree exists", rig.Exists(task.Worktree), false)

		turns := len(k.model.Requests())
		k.Run("task", "move", n, "Executing", "--wait")
		k.Await(n, "idle")
		k.AwaitScreen(n, "Second reply.")
		rig.Equal(t, "requests made by resuming", len(k.model.Requests()), turns)
		rig.Equal(t, "the file", rig.ReadFile(t, task.Worktree, "hello.txt"), "hi there\n")
		rig.Equal(t, "the worktree's status", k.Git(task.Worktree, "status", "--porcelain"), "?? hello.txt")

		rig.Equal(t, "delivery", k.Run("task", "send", n, "And now? [[say Third reply.]]"), "delivered")
		k.Await(n, "idle")
		rig.Contains(t, k.heard(), title, "on two lines", "And now?")
		rig.Equal(t, "the conversation", k.Task(n).GetSession().GetConversationId(), conversation)
	})
}

func TestRealAgentOutlivesTheServer(t *testing.T) {
	withRealAgents(t, func(t *testing.T, k realAgent) {
		n := k.Launch(k.name, "Take your time", `[[await outage]] [[write late.txt written meanwhile]] [[say Finished meanwhile.]]`)
		before := k.Await(n, "working")
		card := k.Task(n)
		k.Crash(k.Status().GetPid())
		k.model.Release("outage")
		k.AwaitScreenOnHost(card, "Finished meanwhile.")

		after := k.Await(n, "idle")
		rig.Equal(t, "the agent's process", after.PID, before.PID)
		rig.Equal(t, "the card's last message", after.Detail, "Finished meanwhile.")
		k.Run("task", "send", n, `[[mcp kangentic_create_task {"title":"Filed after the crash"}]] [[say Filed.]]`)
		k.Await(n, "idle")
		rig.Equal(t, "the follow-up", k.Summary("2").Title, "Filed after the crash")
	})
}

func TestRealAgentIsBlockedByAPermissionPrompt(t *testing.T) {
	withRealAgents(t, func(t *testing.T, k realAgent) {
		n := k.Launch(k.name, "Ask first", `[[escalate node -e "require('fs').writeFileSync('ran','')"]] [[say Allowed.]]`)
		task := k.Await(n, "blocked")
		rig.Equal(t, "delivery", k.Run("task", "send", n, "[[say Read it later.]]"), "queued")
		rig.Contains(t, k.AwaitScreen(n, "1. Yes"), "writeFileSync")
		rig.Eventually(t, "the card to say why", func() bool { return strings.HasPrefix(k.Summary(n).Detail, "Wants to use Bash: node -e") })
		rig.Equal(t, "the command ran unasked", rig.Exists(task.Worktree, "ran"), false)

		// The CLIs ignore keys for a moment after a prompt appears.
		rig.Eventually(t, "the approval to take", func() bool {
			k.Type(n, kangotest.Key(pb.Key_KEY_ENTER))
			return k.Summary(n).State != "blocked"
		})
		rig.Equal(t, "the card's last message", k.Await(n, "idle").Detail, "Read it later.")
		rig.Equal(t, "the command ran", rig.Exists(task.Worktree, "ran"), true)
	})
}

func TestRealAgentIsIdleAfterEscape(t *testing.T) {
	withRealAgents(t, func(t *testing.T, k realAgent) {
		n := k.Launch(k.name, "Never ends", `[[write first.txt one]] [[await never]]`)
		rig.Eventually(t, "the turn to be under way", func() bool {
			return slices.ContainsFunc(k.model.Requests(), func(c mockmodel.Conversation) bool { return len(c[len(c)-1].Results) > 0 })
		})
		k.Await(n, "working")
		k.Type(n, kangotest.Key(pb.Key_KEY_ESCAPE))
		k.Await(n, "idle")
	})
}

func TestRealAgentCanCommitInItsWorktree(t *testing.T) {
	withRealAgents(t, func(t *testing.T, k realAgent) {
		if k.name == "claude" {
			rig.WriteFile(t, k.Repo+"/.claude/settings.json", `{"permissions":{"allow":["Bash(git commit:*)"]}}`)
			k.Git(k.Repo, "add", ".")
			k.Git(k.Repo, "commit", "-m", "Allow commits")
		}
		task := k.Await(k.Launch(k.name, "Commit", `[[run git commit --allow-empty -m Committed]] [[say Done.]]`), "idle")
		rig.Equal(t, "the branch's last commit", k.Git(k.Repo, "log", "-1", "--format=%s", task.Branch), "Committed")
	})
}
