package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
	pb "github.com/kango/kango/proto/kango/v1"
)

func TestASessionGainsNoRightsThroughTheTools(t *testing.T) {
	k, owner := ownTools(t)
	_, token := sessionToken(t, k)
	session := connectTools(t, k, token)
	attach := func(path string) string {
		return fmt.Sprintf(`{"title":"Files","attachments":[{"filePath":%q}]}`, path)
	}
	session.refuses("create_task", attach(k.Home.Join("kango.db")), "only the owner")
	rig.WriteFile(t, filepath.Join(k.Repo, "notes.txt"), "notes")
	session.call("create_task", attach(filepath.Join(k.Repo, "notes.txt")))

	owner.call("create_board_profile", `{"name":"Free","columns":{"Executing":{"permissionMode":"bypassPermissions"}}}`)
	session.refuses("create_task", `{"title":"Free","profile":"Free"}`, "only the owner")
	owner.call("create_task", `{"title":"Free","profile":"Free"}`)

	session.refuses("create_task", `{"title":"Lost","project":"/nowhere"}`, "in no Kango project")
	session.refuses("update_column", `{"column":"Executing"}`, "nothing was given")
}

func TestASessionCanDeleteItsOwnTask(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	_, token := sessionToken(t, k)
	connectTools(t, k, token).call("delete_task", `{"taskId":"1"}`)
	rig.Eventually(t, "the task to go", func() bool {
		_, err := k.Try("task", "show", "1")
		return err != nil
	})
}

func TestARequestIDCountsOnlyForItsMethodAndTask(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	for _, number := range []string{k.Run("task", "add", "One"), k.Run("task", "add", "Two", "--priority", "High")} {
		_, err := k.Tasks.UpdateTask(t.Context(), &pb.UpdateTaskRequest{Project: "shop", Task: number, RequestId: "1", Change: &pb.TaskChange{Title: new("Renamed")}})
		rig.Must(t, err)
		_, err = k.Tasks.MoveTask(t.Context(), &pb.MoveTaskRequest{Project: "shop", Task: number, RequestId: "1", Column: "Done", Wait: true})
		rig.Must(t, err)
		rig.Contains(t, k.Run("task", "show", number), "Renamed", "Done")
	}
	rig.Equal(t, "the priority", k.Task("2").GetPriority(), 3)
}

func TestSettingsThatAreBrokenAtTheStartKeepTheToolsOff(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	k.Run("stop")
	rig.WriteFile(t, k.Home.Config(), `{"mcpServer": {"enabled": false},}`)
	_, err := k.Try("mcp")
	rig.Fails(t, err, "config.json, line 1")
}
