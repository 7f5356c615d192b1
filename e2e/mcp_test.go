package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
	pb "github.com/kango/kango/proto/kango/v1"
)

// tools is an MCP client of a test's server.
type tools struct {
	*mcpclient.Client
	t *testing.T
}

func connectTools(t *testing.T, k *kangotest.Kango, token string) tools {
	t.Helper()
	return connectToolsAt(t, k.Status().GetUrl()+"/mcp", token)
}

// ownTools starts an installation, and connects to it as the owner.
func ownTools(t *testing.T) (*kangotest.Kango, tools) {
	t.Helper()
	t.Parallel()
	k := kangotest.Start(t)
	return k, connectTools(t, k, ownerToken(t, k))
}

func connectToolsAt(t *testing.T, url, token string) tools {
	t.Helper()
	c, err := mcpclient.NewStreamableHttpClient(url, transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + token}))
	rig.Must(t, err)
	return greet(t, c)
}

func greet(t *testing.T, c *mcpclient.Client) tools {
	t.Helper()
	t.Cleanup(func() { _ = c.Close() })
	rig.Must(t, c.Start(t.Context()))
	hello, err := c.Initialize(t.Context(), mcp.InitializeRequest{})
	rig.Must(t, err)
	rig.Equal(t, "the server's name", hello.ServerInfo.Name, "kangentic")
	return tools{c, t}
}

// try calls a tool, a kangentic_ one without that prefix. A refusal is the error.
func (c tools) try(name, arguments string) (string, error) {
	c.t.Helper()
	if !strings.HasPrefix(name, "browser_") {
		name = "kangentic_" + name
	}
	result, err := c.CallTool(c.t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)}})
	if err != nil {
		return "", err
	}
	text := mcp.GetTextFromContent(result.Content[0])
	if result.IsError {
		return "", errors.New(text)
	}
	return text, nil
}

func (c tools) call(name, arguments string) string {
	c.t.Helper()
	text, err := c.try(name, arguments)
	rig.Must(c.t, err)
	return text
}

func (c tools) refuses(name, arguments string, reason ...string) {
	c.t.Helper()
	_, err := c.try(name, arguments)
	rig.Fails(c.t, err, reason...)
}

func (c tools) list() map[string]mcp.Tool {
	c.t.Helper()
	listed, err := c.ListTools(c.t.Context(), mcp.ListToolsRequest{})
	rig.Must(c.t, err)
	byName := map[string]mcp.Tool{}
	for _, tool := range listed.Tools {
		byName[tool.Name] = tool
	}
	return byName
}

var anyID = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{27}`)

// long gives a JSON string of some length.
func long(length int) string { return `"` + strings.Repeat("é", length) + `"` }

// addProject gives an installation another repository with one commit.
func addProject(k *kangotest.Kango, name string) {
	path := filepath.Join(filepath.Dir(k.Repo), name)
	k.Git(k.Repo, "clone", "--quiet", ".", path)
	k.Run("project", "add", path)
}

func TestTaskTools(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	number, token := sessionToken(t, k)
	own, c := k.Summary(number), connectTools(t, k, token)

	rig.Contains(t, c.call("create_task", `{"title":"Ship the cart","labels":["ui"," UI ","cart"],"priority":3}`), "#2 Ship the cart [ui, cart]", "To Do")
	c.call("create_task", `{"title":"Ship the docs"}`)
	c.call("move_task", `{"taskId":"#3","column":"to do","position":0}`)
	rig.Contains(t, c.call("list_tasks", `{"column":"To Do"}`), "#3 Ship the docs (To Do, position 0)\n#2 Ship the cart [ui, cart] (To Do, position 1)")
	rig.Contains(t, c.call("move_task", `{"taskId":"3","column":"Done","project":"SHOP"}`), "[Project: shop (", "to Done")
	rig.Equal(t, "Done is listed", strings.Contains(c.call("list_tasks", `{}`), "#3"), false)

	rig.Contains(t, c.call("find_task", `{"title":"SHIP"}`), "#2", "#3")
	rig.Contains(t, c.call("find_task", `{"displayId":1}`), own.Branch, own.Worktree)
	rig.Contains(t, c.call("find_task", fmt.Sprintf(`{"id":%q}`, own.ID)), "#1")
	rig.Contains(t, c.call("get_current_task", fmt.Sprintf(`{"cwd":%q}`, own.Worktree+"/src")), "#1")
	rig.Contains(t, c.call("get_current_task", fmt.Sprintf(`{"branch":%q}`, own.Branch)), "#1")
	rig.Contains(t, c.call("get_current_task", fmt.Sprintf(`{"cwd":%q}`, k.Repo)), "No task")

	c.refuses("find_task", `{}`, "at least one")
	rig.Contains(t, c.call("get_current_task", fmt.Sprintf(`{"cwd":"/on/another/machine","branch":%q}`, own.Branch)), "#1")
	c.refuses("get_current_task", `{}`, "cwd")
	c.refuses("create_task", `{}`, "title is required")
	c.refuses("create_task", `{"title":7}`, "title must be text")
	c.refuses("create_task", `{"title":"x","colum":"Planning"}`, `no parameter "colum"`, "column")
	c.refuses("create_task", fmt.Sprintf(`{"title":%q}`, strings.Repeat("x", 201)), "200")
	c.refuses("move_task", `{"taskId":"1","column":"Executing","message":"hi"}`, "no agent arrives")
	rig.Equal(t, "the next number", k.Run("task", "add", "Next"), "4")
}

func TestASessionsTasksAreCappedAndPaged(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	_, token := sessionToken(t, k)
	c := connectTools(t, k, token)
	for range 500 {
		c.call("create_task", `{"title":"Again"}`)
	}
	c.refuses("create_task", `{"title":"Again"}`, "500 tasks in a day")
	c.refuses("create_task", `{"title":"Again","column":"Backlog"}`, "500 tasks in a day")
	_, err := k.Tasks.CreateTask(t.Context(), &pb.CreateTaskRequest{Project: k.Project.GetId(), Title: "The owner's"})
	rig.Must(t, err)
	rig.Contains(t, c.call("list_tasks", `{}`), "502", "offset 100")
	rig.Contains(t, c.call("list_tasks", `{"offset":500}`), "The owner's (To Do, position 500)", "(Executing, position 0)")
}
