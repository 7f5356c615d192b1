package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
)

// reporter makes the fake agent print how it was started.
const reporter = `[[run echo "ran as $KANGO_MODEL/$KANGO_EFFORT/$KANGO_PERMISSION_MODE."]]`

func awaitSetup(k *kangotest.Kango, number, setup string) int32 {
	k.AwaitScreen(number, "\nran as "+setup+".")
	return k.Await(number, "idle").PID
}

func TestTheLadder(t *testing.T) {
	k, c := ownTools(t)
	k.Run("project", "edit", "--agent", "fake", "--model", "project", "--effort", "low")
	k.Run("config", "set", "agent.permissionMode", "default", "--project", "shop")
	k.Run("column", "edit", "Testing", "--model", "column", "--permission-mode", "dontAsk")
	k.Run("column", "edit", "Merge", "--agent", "silent")
	k.Run("profile", "add", "Deep", "--column", "Testing", "--model", "", "--effort", "high")
	add := func(column string, flags ...string) string {
		return k.Run(append([]string{"task", "add", "T", "--description", reporter, "--column", column}, flags...)...)
	}
	awaitSetup(k, add("Testing"), "column/low/dontAsk")
	awaitSetup(k, add("Testing", "--profile", "Deep"), "project/high/dontAsk")
	awaitSetup(k, add("Planning", "--model", "task", "--permission-mode", "auto"), "task/low/plan")

	// A move restarts an agent only for another agent, model or effort.
	n := add("Executing")
	pid := awaitSetup(k, n, "project/low/default")
	k.Run("task", "move", n, "Planning", "--wait")
	rig.Equal(t, "the process", k.Summary(n).PID, pid)
	k.Run("task", "move", n, "Testing", "--wait")
	awaitSetup(k, n, "column/low/dontAsk")
	k.Run("task", "move", n, "Merge", "--wait")
	awaitSetup(k, n, "//default")
	rig.Equal(t, "the agent", k.Summary(n).Agent, "silent")

	// agent_override keeps what the first column gave.
	frozen := add("Executing", "--run-mode", "agent_override")
	pid = awaitSetup(k, frozen, "project/low/default")
	k.Run("task", "move", frozen, "Testing", "--wait")
	k.Run("task", "move", frozen, "Merge", "--wait")
	rig.Equal(t, "the process", k.Summary(frozen).PID, pid)

	// Edits reach running agents, and only those that they concern.
	untouched := k.Summary("2").PID
	k.Run("column", "edit", "Testing", "--model", "newer")
	awaitSetup(k, "1", "newer/low/dontAsk")
	rig.Lacks(t, c.call("update_task", `{"taskId":"2","labels":["x"]}`), "restarts")
	rig.Equal(t, "the process", k.Summary("2").PID, untouched)
	k.Run("profile", "edit", "Deep", "--column", "Testing", "--effort", "max")
	awaitSetup(k, "2", "project/max/dontAsk")
	k.Run("profile", "delete", "Deep")
	awaitSetup(k, "2", "newer/low/dontAsk")
	rig.Contains(t, c.call("update_task", `{"taskId":"1","effort":"high"}`), "restarts")
	awaitSetup(k, "1", "newer/high/dontAsk")
	k.Run("column", "edit", "Testing", "--auto-spawn=false")
	k.Await("2", "suspended")
	k.Run("column", "edit", "Testing", "--auto-spawn")
	k.Await("2", "idle")
}

func TestOnlyTheOwnerGrantsABypass(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	_, token := sessionToken(t, k)
	c := connectTools(t, k, token)
	const waits = "no effect until the owner approves"
	create := func(fields string) string {
		return c.call("create_task", fmt.Sprintf(`{"title":"T","description":%q,%s}`, reporter, fields))
	}
	rig.Contains(t, create(`"column":"Executing","permissionMode":"bypassPermissions"`), waits)
	rig.Contains(t, c.call("update_column", `{"column":"Testing","permissionMode":"bypassPermissions"}`), waits)
	rig.Contains(t, c.call("create_board_profile", `{"name":"Wild","columns":{"Merge":{"permissionMode":"bypassPermissions"}}}`), waits)
	create(`"column":"Testing"`)
	create(`"column":"Merge","profile":"Wild"`)
	k.Run("task", "send", "1", "[[run kango config set agent.permissionMode bypassPermissions; kango project trust; kango column edit Planning --permission-mode bypassPermissions; echo tried]]")
	rig.Equal(t, "refusals", strings.Count(k.AwaitScreen("1", "\ntried"), "only the owner may"), 2)
	k.Run("column", "edit", "Testing", "--name", "Checks")
	tasks := []string{"2", "3", "4"}
	for _, n := range tasks {
		awaitSetup(k, n, "//acceptEdits")
	}

	rig.Contains(t, k.Run("project", "trust"), "for task 2", "in column Checks", "in column Merge for profile Wild", "in column Planning", "Approved 4")
	for _, n := range tasks {
		k.Run("task", "pause", n)
		k.Run("task", "start", n)
		awaitSetup(k, n, "//bypassPermissions")
	}

	// Taking it away and putting it back needs a new approval.
	c.call("update_column", `{"column":"Checks","permissionMode":null}`)
	c.call("update_task", `{"taskId":"2","permissionMode":"plan"}`)
	rig.Contains(t, c.call("update_column", `{"column":"Checks","permissionMode":"bypassPermissions"}`), waits)
	rig.Contains(t, c.call("update_task", `{"taskId":"2","permissionMode":"bypassPermissions"}`), waits)
}

func TestRealAgentTakesAModelAndAnAttachment(t *testing.T) {
	withRealAgents(t, func(t *testing.T, k realAgent) {
		model := map[string]string{"claude": "claude-sonnet-4-6", "codex": "gpt-6.2-astra"}[k.name]
		if k.name == "codex" {
			_, err := k.Try("task", "add", "Typo", "--model", "gpt-6.2-astro")
			rig.Fails(t, err, "codex (the default) has no model", model)
		}
		n := k.Run("task", "add", "Tuned", "--column", "Executing", "--attach", "README.md", "--description", "[[say First.]]")
		conversation := k.Task(k.Await(n, "idle").ID).GetSession().GetConversationId()
		rig.Contains(t, k.heard(), "/README.md")

		k.Run("task", "edit", n, "--model", model, "--effort", "low")
		k.Await(n, "idle")
		rig.Equal(t, "delivery", k.Run("task", "send", n, "[[say Second.]]"), "delivered")
		k.Await(n, "idle")
		rig.Equal(t, "the model", k.model.LastModel(), model)
		rig.Equal(t, "the conversation", k.Task(n).GetSession().GetConversationId(), conversation)
	})
}
