package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/kango/kango/internal/rig"
	pb "github.com/kango/kango/proto/kango/v1"
)

func TestCreateRefusesAndWritesNothing(t *testing.T) {
	k, c := ownTools(t)
	addProject(k, "billing-api")
	c.call("create_board_profile", `{"name":"Fast"}`)
	file, big := filepath.Join(k.UserHome, "note.txt"), filepath.Join(k.UserHome, "big")
	rig.WriteFile(t, file, "note")
	rig.WriteFile(t, big, "")
	rig.Must(t, os.Truncate(big, 25<<20+1))
	attach := func(path string) string {
		return fmt.Sprintf(`"attachments":[{"filePath":%q},{"filePath":%q}]`, file, path)
	}
	for arguments, reason := range map[string]string{
		`"description":` + long(50_001):                    "50000 or fewer",
		`"column":"Done"`:                                  "cannot be created in Done",
		`"priority":5`:                                     "0 (none) to 4",
		`"priority":1.5`:                                   "whole number",
		`"labels":"ui"`:                                    "must be a list",
		`"labels":[{"name":"ui","color":"red"}]`:           "#3b82f6",
		`"labels":[{"name":"ui","colour":"#fff"}]`:         `"name" and "color"`,
		`"permissionMode":"yolo"`:                          `"acceptEdits"`,
		`"agentOverride":"clod"`:                           "claude, codex",
		`"agentOverride":"claude","effortOverride":"top"`:  "claude (named in this request) has no effort \"top\"; use one of low, medium",
		`"modelOverride":"--help"`:                         "cannot be the name",
		`"profile":"Slow"`:                                 "use one of Fast",
		`"profile":"Fast","modelOverride":"m"`:             "cannot go with pins",
		`"runMode":"column_settings","modelOverride":"m"`:  "contradicts",
		`"branchName":"main"`:                              "main is checked out in " + k.Repo,
		`"prUrl":"javascript:alert(1)"`:                    "http or https",
		`"description":"Affects Billing-API."`:             `project: "billing-api" to file it there, or with project: "shop"`,
		`"column":"Backlog","description":` + long(10_001): "10000 or fewer",
		`"column":"Backlog","agentOverride":"fake"`:        "backlog item has only",
		attach("relative.txt"):                             "absolute path",
		attach(k.UserHome):                                 "not an ordinary file",
		attach(k.UserHome + "/missing"):                    "no such file",
		attach(big):                                        "larger than 25 MB",
	} {
		c.refuses("create_task", `{"title":"Refused",`+arguments+`}`, reason)
	}
	_, err := c.try("create_task", `{"title":"Huge","description":`+long(3<<20)+`}`)
	rig.Fails(t, err, "exceeds 4194304 bytes")
	rig.Contains(t, c.call("query_db", `{"sql":"select (select count(*) from tasks), (select count(*) from backlog_tasks)"}`), "[0,0]")
	copies, _ := filepath.Glob(k.Home.Join("attachments", "*", "*"))
	rig.Equal(t, "files left behind", len(copies), 0)

	rig.Contains(t, c.call("create_task", `{"title":`+long(200)+`,"description":"billing-api-v2 and billing-api","project":"shop"}`), "#1")
	rig.Contains(t, c.call("create_task", `{"title":"Only billing-api-v2","description":`+long(50_000)+`}`), "#2", "[Labels not received]")
	rig.Lacks(t, c.call("create_task", `{"title":"No labels","labels":[],"description":`+long(2000)+`}`), "Labels not received")
	c.call("create_task", `{"title":"Friendly","agentOverride":"Claude","modelOverride":"Opus 4.8","effortOverride":"HIGH"}`)
	task := k.Task("4")
	rig.Equal(t, "the pins", task.GetAgent()+" "+task.GetModel()+" "+task.GetEffort()+" "+task.GetRunMode(), "claude claude-opus-4-8 high agent_override")
}

func TestUpdateTask(t *testing.T) {
	k, c := ownTools(t)
	c.call("create_board_profile", `{"name":"Fast"}`)
	c.call("create_task", `{"title":"Edit me","description":"one two two","labels":[{"name":"UI","color":"#F00"}],"prUrl":"https://example.com/o/r/pull/12"}`)
	update := func(fields string) string { return `{"taskId":"1",` + fields + `}` }
	description := func() string { return c.call("query_db", `{"sql":"select description from tasks"}`) }

	c.refuses("update_task", `{"taskId":"1"}`, "nothing was given")
	c.refuses("update_task", update(`"title":"New","descriptionEdits":[{"find":"one","replace":"1"},{"find":"two","replace":"2"}]`), "edit 2", "2 times")
	c.refuses("update_task", update(`"descriptionEdits":[{"find":"three","replace":""}]`), "not in the description")
	c.refuses("update_task", update(`"descriptionEdits":[]`), "at least one")
	c.refuses("update_task", update(`"descriptionEdits":[`+strings.Repeat(`{"find":"one","replace":"one"},`, 100)+`{"find":"one","replace":"one"}]`), "100 or fewer")
	c.refuses("update_task", update(`"description":"x","appendDescription":"y"`), "one or the other")
	c.refuses("update_task", update(`"appendDescription":`+long(49_999)), "50000 or fewer")
	rig.Contains(t, description(), `"one two two"`)
	rig.Equal(t, "the title", k.Task("1").GetTitle(), "Edit me")
	c.call("update_task", update(`"descriptionEdits":[{"find":"one two","replace":"1"},{"find":"two","replace":"2"}],"appendDescription":" 3"`))
	rig.Contains(t, description(), `"1 2 3"`)

	c.call("update_task", update(`"labels":["ui","api"],"priority":4`))
	rig.Contains(t, k.Run("label", "list"), "#ff0000  ui")
	rig.Contains(t, c.call("find_task", `{"prNumber":12}`), "#1 Edit me [ui, api]", "pull/12", "1 2 3")

	c.call("update_task", update(`"agent":"claude","model":"opus","permissionMode":"plan"`))
	c.refuses("update_task", update(`"effort":"top"`), "claude (pinned by the task)")
	c.call("update_task", update(`"permissionMode":""`))
	rig.Equal(t, "the pins", k.Task("1").GetModel()+"/"+k.Task("1").GetPermissionMode(), "opus/")
	c.call("update_task", update(`"profile":"fast"`))
	rig.Equal(t, "the pins", k.Task("1").GetAgent()+k.Task("1").GetModel()+k.Task("1").GetRunMode(), "column_settings")
	rig.Contains(t, c.call("delete_board_profile", `{"profile":"Fast"}`), "1 task(s)")

	// A task that did work of its own loses its pull request in To Do.
	for _, columns := range [][]string{{"Done", "To Do"}, {"Executing", "To Do"}} {
		rig.Equal(t, "the pull request", k.Task("1").GetPrNumber(), 12)
		k.Run("task", "move", "1", columns[0], "--wait")
		k.Run("task", "move", "1", columns[1], "--wait")
	}
	rig.Equal(t, "the pull request", k.Task("1").GetPrNumber(), 0)
}

func TestSearchAndReorder(t *testing.T) {
	k, c := ownTools(t)
	for i := 1; i <= 12; i++ {
		c.call("create_task", fmt.Sprintf(`{"title":"Card %d"}`, i))
	}
	c.call("update_task", `{"taskId":"2","description":"The CAFÉ's 登录 page"}`)
	c.call("update_task", `{"taskId":"3","labels":["café"]}`)
	c.call("create_task", `{"title":"Open a café","column":"backlog"}`)
	k.Run("task", "move", "3", "Done", "--wait")

	rig.Contains(t, c.call("search_tasks", `{"query":"cafe\u0301"}`), "Board:\n#3 Card 3 [café] (in Done", "#2", "Backlog:\nOpen a café")
	rig.Lacks(t, c.call("search_tasks", `{"query":"café","status":"active","scope":"board"}`), "#3", "Open a")
	rig.Lacks(t, c.call("search_tasks", `{"query":"café","status":"completed"}`), "#2")
	rig.Lacks(t, c.call("search_tasks", `{"query":"café","scope":"backlog"}`), "Card")
	rig.Contains(t, c.call("search_tasks", `{"query":"page 登"}`), "#2")
	rig.Contains(t, c.call("search_tasks", `{"query":"%"}`), "No task")
	tickets := regexp.MustCompile(`#\d+`).FindAllString(c.call("search_tasks", `{"query":"#1","scope":"backlog"}`), -1)
	rig.Equal(t, "the tickets", strings.Join(tickets, " "), "#1 #10 #11 #12")
	rig.Contains(t, c.call("find_task", `{"title":"a café"}`), "backlog")
	c.refuses("search_tasks", `{"query":" "}`, "empty")

	c.refuses("reorder_tasks", `{"column":"To Do","taskIds":["5","3"]}`, "3 is not in To Do")
	c.refuses("reorder_tasks", `{"column":"To Do","taskIds":["5","#5"]}`, "twice")
	c.call("reorder_tasks", `{"column":"to do","taskIds":["7","4"]}`)
	order := regexp.MustCompile(`#\d+\b`).FindAllString(c.call("get_column_detail", `{"column":"To Do"}`), 5)
	rig.Equal(t, "the order", strings.Join(order, " "), "#7 #4 #1 #2 #5")
	rig.Contains(t, c.call("list_tasks", `{"column":"Done"}`), "Open tasks: 0")
	rig.Contains(t, c.call("get_column_detail", `{"column":"Done"}`), "Completed: 1")
}

func TestAttachmentsFollowATaskThroughTheBacklogAndToAnotherProject(t *testing.T) {
	k, c := ownTools(t)
	addProject(k, "other")
	source := filepath.Join(k.UserHome, "mock up.png")
	rig.WriteFile(t, source, "pixels")
	attach := fmt.Sprintf(`"attachments":[{"filePath":%q,"filename":"../../design.png"}]`, source)
	item := anyID.FindString(c.call("create_task", `{"title":"Idea","column":"Backlog","priority":2,"labels":["a","b"],`+attach+`}`))
	spare := anyID.FindString(c.call("create_task", `{"title":"Spare","column":"Backlog"}`))
	rig.Must(t, os.Remove(source))

	rig.Contains(t, c.call("update_backlog_item", fmt.Sprintf(`{"itemId":%q,"labels":[{"name":"c","color":"#00ff00"}]}`, item)), "Idea [c]")
	rig.Lacks(t, c.call("list_backlog", `{"priority":0}`), "Idea")
	rig.Lacks(t, c.call("list_backlog", `{"query":"IDEA"}`), "Spare")
	c.refuses("promote_backlog", fmt.Sprintf(`{"itemIds":[%q],"column":"Done"}`, item), "cannot be created in Done")
	c.refuses("promote_backlog", fmt.Sprintf(`{"itemIds":[%q,"unknown"]}`, item), "nothing was changed")
	rig.Contains(t, c.call("board_summary", `{}`), "Backlog: 2", "1 distinct, 1 labelled items): c (1)")
	c.call("delete_backlog_item", fmt.Sprintf(`{"itemId":%q}`, spare))

	rig.Contains(t, c.call("promote_backlog", fmt.Sprintf(`{"itemIds":[%q],"column":"Executing"}`, item)), "#1 Idea [c]")
	k.Await("1", "idle")
	rig.Contains(t, strings.ReplaceAll(k.Run("task", "screen", "1"), "\n", ""), "/design.png")
	c.refuses("move_task_to_project", `{"taskId":"1","targetProject":"other"}`, "only a task in To Do")
	rig.Equal(t, "the new number", k.Run("backlog", "promote", k.Run("task", "demote", "1")[:8]), "2")

	created := k.Task("2").GetCreatedAt().AsTime()
	c.refuses("move_task_to_project", `{"taskId":"2","targetProject":"shop"}`, "another project")
	c.refuses("move_task_to_project", `{"taskId":"2","targetProject":"other","column":"Done"}`, "cannot be created in Done")
	moved := c.call("move_task_to_project", `{"taskId":"2","targetProject":"OTHER","column":"Planning","project":"shop"}`)
	rig.Contains(t, moved, "from shop to other, as #1 Idea [c]")
	rig.Lacks(t, moved, "[Project")
	k.Run("task", "wait", "1", "--state", "idle", "--project", "other")
	rig.Contains(t, c.call("find_task", `{"title":"Idea"}`), "No task")

	arrived, err := k.Tasks.GetTask(t.Context(), &pb.GetTaskRequest{Project: "other", Task: "1"})
	rig.Must(t, err)
	file := arrived.GetAttachments()[0]
	rig.Equal(t, "the creation time", arrived.GetTask().GetCreatedAt().AsTime(), created)
	rig.Equal(t, "the priority", arrived.GetTask().GetPriority(), 2)
	rig.Equal(t, "the file", file.GetFilename()+" "+file.GetMediaType()+" "+rig.ReadFile(t, file.GetPath()), "design.png image/png pixels")
	rig.Contains(t, k.Run("label", "list", "--project", "other"), "#00ff00")
	c.refuses("remove_task_attachment", fmt.Sprintf(`{"attachmentId":%q}`, file.GetId()), "no attachment")
	c.call("remove_task_attachment", fmt.Sprintf(`{"attachmentId":%q,"project":"other"}`, file.GetId()))
	rig.Equal(t, "the file exists", rig.Exists(file.GetPath()), false)
	rig.Contains(t, c.call("delete_task", `{"taskId":"1","project":"other"}`), "Deleted")
}

func TestSixteenClientsLoseNothing(t *testing.T) {
	k, c := ownTools(t)
	const clients, each = 16, 10
	c.call("create_column", `{"name":"Parked","autoSpawn":false}`)
	c.call("create_task", `{"title":"Shared"}`)
	numbers := make(chan string, clients*each)
	var working errgroup.Group
	for range clients {
		own := connectTools(t, k, ownerToken(t, k))
		working.Go(func() error {
			for range each {
				text, err := own.try("create_task", `{"title":"Mine"}`)
				number := regexp.MustCompile(`#\d+`).FindString(text)
				_, moveErr := own.try("move_task", fmt.Sprintf(`{"taskId":%q,"column":"Parked","position":1}`, number))
				_, updateErr := own.try("update_task", `{"taskId":"1","appendDescription":"x"}`)
				if err := errors.Join(err, moveErr, updateErr); err != nil {
					return err
				}
				numbers <- number
			}
			return nil
		})
	}
	rig.Must(t, working.Wait())
	close(numbers)
	distinct := map[string]bool{}
	for number := range numbers {
		distinct[number] = true
	}
	rig.Equal(t, "distinct numbers", len(distinct), clients*each)
	rig.Contains(t, c.call("list_columns", `{}`), "To Do (todo): 1 task", "Parked: 160 task")
	rig.Contains(t, c.call("query_db", `{"sql":"select max(length(description)), count(distinct swimlane_id || position) from tasks"}`), "[160,161]")
}
