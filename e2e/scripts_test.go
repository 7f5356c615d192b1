package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
)

// TestScripts runs each terminal session in testdata. One starts in the repository $REPO,
// with the rig's custom agents configured and no server running.
func TestScripts(t *testing.T) {
	t.Parallel()
	scripts, err := filepath.Glob("testdata/*.txtar")
	rig.Must(t, err)
	for _, script := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(script), ".txtar"), func(t *testing.T) {
			t.Parallel()
			k := kangotest.New(t)
			k.SaveConfig()
			testscript.Run(t, testscript.Params{
				Files: []string{script},
				Setup: func(env *testscript.Env) error {
					env.Vars, env.Cd = append(append(env.Vars, k.Env...), "REPO="+k.Repo), k.Repo
					return nil
				},
				Cmds: map[string]func(*testscript.TestScript, bool, []string){"worktree": worktreeCommand},
			})
		})
	}
}

// worktreeCommand is `worktree N`, which sets $TREE to the worktree of a task.
func worktreeCommand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("kango", "task", "show", args[0], "--json"))
	var task boards.Summary
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &task))
	if task.Worktree == "" {
		ts.Fatalf("task %s has no worktree", args[0])
	}
	ts.Setenv("TREE", task.Worktree)
}
