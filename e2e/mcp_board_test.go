package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	mcpclient "github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"

	"github.com/kango/kango/internal/jsonfile"
	"github.com/kango/kango/internal/rig"
)

func TestColumnTools(t *testing.T) {
	k, c := ownTools(t)
	names := func() string {
		return regexp.MustCompile(`( \(\w+\))?:.*\n?`).ReplaceAllString(c.call("list_columns", `{}`), ",")
	}
	c.call("create_column", `{"name":"Audit","autoCommand":"/audit","sessionTarget":"isolated"}`)
	c.call("create_column", `{"name":"First","position":0,"planExitTargetColumn":"audit"}`)
	c.call("create_column", `{"name":"Last","position":99}`)
	rig.Equal(t, "the columns", names(), "To Do,First,Planning,Executing,Code Review,Testing,Merge,Audit,Last,Done,")
	rig.Contains(t, c.call("list_columns", `{}`), "Audit: 0 task(s) [isolated session]", "Done (done): 0 completed")
	detail := func() string { return c.call("get_column_detail", `{"column":"Audit"}`) }
	rig.Contains(t, detail(), "On task enter: always_spawn_new", "Handoff context: off", `message "/audit"`)
	rig.Lacks(t, detail(), "Model")

	c.call("update_column", `{"column":"Audit","sessionTarget":"main","modelOverride":"m1","autoCommandMode":"deferred","color":"ABC"}`)
	rig.Contains(t, detail(), "On task enter: create_or_resume", "Model: m1", `"/audit"; mode "deferred"`, "#aabbcc")
	c.call("update_column", `{"column":"Audit","sessionTarget":"isolated","sessionSpawnStrategy":"create_or_resume","modelOverride":null,"autoCommand":null}`)
	rig.Contains(t, detail(), "Session: isolated\nOn task enter: create_or_resume")
	rig.Lacks(t, detail(), "Model", "/audit")
	c.call("update_column", `{"column":"Last","sessionSpawnStrategy":"always_spawn_new"}`)
	c.call("update_column", `{"column":"Last","sessionTarget":"main"}`)
	rig.Contains(t, c.call("get_column_detail", `{"column":"Last"}`), "always_spawn_new")

	c.refuses("create_column", `{"name":"code-review"}`, "named Code Review already")
	c.refuses("create_column", `{"name":`+long(101)+`}`, "100 or fewer")
	c.refuses("update_column", `{"column":"Audit","name":"Changed","description":`+long(1001)+`}`, "1000 or fewer")
	c.refuses("update_column", `{"column":"Audit","planExitTargetColumn":"Audit"}`, "its own")
	c.refuses("update_column", `{"column":"Audit","agentOverride":"claude","effortOverride":"top"}`, "low, medium")
	c.refuses("update_column", `{"column":"Audit","role":"done"}`, `no parameter "role"`)
	c.refuses("update_column", `{"column":"Done","autoSpawn":true}`, "fixed role")
	c.call("update_column", `{"column":"Done","name":"Shipped"}`)
	c.refuses("delete_column", `{"column":"Shipped"}`, "role done")
	c.refuses("delete_column", `{"column":"To Do"}`, "role todo")

	c.call("create_board_profile", `{"name":"Deep","columns":{"audit":{"effortOverride":"high"},"First":{"planExitTarget":"Audit","modelOverride":null}}}`)
	c.refuses("create_board_profile", `{"name":"DEEP"}`, "already")
	c.refuses("create_board_profile", `{"name":"B","description":`+long(501)+`}`, "500 or fewer")
	c.refuses("create_board_profile", `{"name":"B","columns":{"Nowhere":{}}}`, "no column")
	c.refuses("create_board_profile", `{"name":"B","columns":{"Audit":{"autoCommand":"x"}}}`, "share a column's automations")
	c.refuses("create_board_profile", `{"name":"B","columns":{"Audit":{"model":"x"}}}`, `unknown field "model"`)
	c.call("update_board_profile", `{"profile":"deep","columns":{"Audit":{"modelOverride":"m2"}}}`)
	rig.Contains(t, c.call("list_board_profiles", `{}`),
		`"Audit":{"modelOverride":"m2","effortOverride":"high"}`, `"First":{"modelOverride":null,"planExitTarget":"Audit"}`)

	c.call("update_column", `{"column":"Audit","autoSpawn":false}`)
	c.call("create_task", `{"title":"Blocks deletion","column":"Audit"}`)
	c.refuses("delete_column", `{"column":"Audit"}`, "holds 1 task")
	c.call("delete_task", `{"taskId":"1"}`)
	c.call("delete_column", `{"column":"Audit"}`)
	k.Run("column", "edit", "Last", "--archived")
	k.Run("stop")
	k.Run("task", "list")
	rig.Lacks(t, c.call("list_board_profiles", `{}`)+c.call("get_column_detail", `{"column":"First"}`)+names(), "Audit", "Last")
	c.call("update_board_profile", `{"profile":"Deep","replaceColumns":true,"columns":{"Merge":{"autoSpawn":false}}}`)
	rig.Contains(t, c.call("list_board_profiles", `{}`), `"columns":{"Merge":{"autoSpawn":false}}`)
}

func TestSummaryCapsItsLabels(t *testing.T) {
	k, c := ownTools(t)
	for i := range 32 {
		c.call("create_task", fmt.Sprintf(`{"title":"T","labels":["common","l%02d"]}`, i))
	}
	c.call("create_task", `{"title":"Bare"}`)
	k.Run("task", "move", "1", "2", "Done", "--wait")
	rig.Contains(t, c.call("board_summary", `{}`), "2 completed", "33 distinct, 32 labelled items): common (32), l00 (1)", "l28 (1), and 3 more")
}

// TestToolsTakeTheParametersOfTheirSpecification keeps skills that were written for Kangentic working.
func TestToolsTakeTheParametersOfTheirSpecification(t *testing.T) {
	type specified struct {
		Params   map[string]string `json:"params"`
		Required []string          `json:"required"`
		ReadOnly bool              `json:"readOnly"`
	}
	var file jsonfile.Object
	rig.Must(t, json.Unmarshal([]byte(rig.ReadFile(t, rig.Shared(t, "spec/kangentic-tool-params.json"))), &file))
	if tools := file.Get("tools"); tools != nil {
		file = jsonfile.Decode[jsonfile.Object](tools)
	}
	_, c := ownTools(t)
	for name, tool := range c.list() {
		want := jsonfile.Decode[specified](file.Get(name))
		delete(tool.InputSchema.Properties, "offset")
		rig.Equal(t, name+"'s parameters", fmt.Sprint(slices.Sorted(maps.Keys(tool.InputSchema.Properties))), fmt.Sprint(slices.Sorted(maps.Keys(want.Params))))
		rig.Equal(t, name+"'s required ones", fmt.Sprint(slices.Sorted(slices.Values(tool.InputSchema.Required))), fmt.Sprint(slices.Sorted(slices.Values(want.Required))))
		rig.Equal(t, name+" is read-only", *tool.Annotations.ReadOnlyHint, want.ReadOnly)
	}
}

func TestGroupsModesAndTheGateway(t *testing.T) {
	k, everything := ownTools(t)
	url, token := k.Status().GetUrl()+"/mcp", ownerToken(t, k)
	listed := func(c tools) string { return strings.Join(slices.Sorted(maps.Keys(c.list())), " ") }
	rig.Lacks(t, listed(everything), "browser_tools")

	c, other := connectToolsAt(t, url+"?caps=Tasks,+board&publish=tasks", token), connectToolsAt(t, url+"?caps=tasks,board&publish=tasks&mode=read", token)
	rig.Contains(t, listed(c), "browser_tools_call browser_tools_publish browser_tools_search", "create_task")
	rig.Lacks(t, listed(c), "column", "query_db")
	rig.Lacks(t, listed(other), "create_task")
	rig.Contains(t, c.call("browser_tools_search", `{"query":"create column","limit":1}`), `"name":"kangentic_create_column"`, "inputSchema")
	rig.Lacks(t, other.call("browser_tools_search", `{}`), "create_column", "query_db", "list_tasks")

	create := `{"name":"kangentic_create_column","arguments":{"name":"Via gateway"}}`
	other.refuses("browser_tools_call", create, "tool_not_published", "mode=act")
	c.refuses("browser_tools_call", `{"name":"kangentic_create_column","arguments":{"nom":"x"}}`, `no parameter "nom"`)
	c.refuses("browser_tools_call", `{"name":"kangentic_query_db","arguments":{"sql":"select 1"}}`, "tool_not_published", "caps=board,diagnostics,tasks")
	c.refuses("query_db", `{"sql":"select 1"}`, "tool_not_published")
	c.refuses("browser_tools_publish", `{"names":["diagnostics"]}`, "tool_not_published")
	c.call("browser_tools_call", create)
	rig.Contains(t, other.call("browser_tools_call", `{"name":"kangentic_list_columns"}`), "Via gateway")

	k.Run("config", "set", "mcpServer.caps", "tasks")
	everything.refuses("list_columns", `{}`, "tool_not_published")
	c.refuses("list_columns", `{}`, "tool_not_published")
	_, err := k.Try("config", "set", "mcpServer.publish", "board")
	rig.Fails(t, err, "caps does not enable")
	k.Run("config", "set", "mcpServer.enabled", "false")
	everything.refuses("list_tasks", `{}`, "MCP server is off")
	_, err = k.Try("mcp")
	rig.Fails(t, err, "MCP server is off")
	k.Await(k.Launch("fake", "No tools", `[[run echo "url=$KANGO_MCP_URL."]]`), "idle")
	k.AwaitScreen("1", "\nurl=.")
}

// overStdio runs `kango mcp` through some command.
func overStdio(t *testing.T, cmd *exec.Cmd) tools {
	t.Helper()
	start := transport.WithCommandFunc(func(context.Context, string, []string, []string) (*exec.Cmd, error) { return cmd, nil })
	return greet(t, mcpclient.NewClient(transport.NewStdioWithOptions(cmd.Path, nil, nil, start)))
}

func TestStdioServesTheSameTools(t *testing.T) {
	k, overHTTP := ownTools(t)
	addProject(k, "other")
	c := overStdio(t, k.Command(t.Context(), "kango", "mcp"))
	rig.Equal(t, "the number of tools", len(c.list()), len(overHTTP.list()))
	c.call("create_task", `{"title":"From stdio"}`)
	rig.Equal(t, "the task", k.Task("1").GetTitle(), "From stdio")
	k.Run("stop")
	rig.Contains(t, c.call("list_tasks", `{}`), "From stdio")
	k.Run("config", "set", "mcpServer.enabled", "false")
	c.refuses("list_tasks", `{}`, "MCP server is off")
	k.Run("config", "set", "mcpServer.enabled", "true")
	_, err := k.Try("mcp", "--caps", "tabs")
	rig.Fails(t, err, `group "tabs"`, "tasks, board")
}

func TestPublishingChangesOneSessionsList(t *testing.T) {
	k, _ := ownTools(t)
	post := func(session, method, params string) (string, string) {
		body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, k.Status().GetUrl()+"/mcp?publish=tasks", strings.NewReader(body))
		rig.Must(t, err)
		request.Header = http.Header{"Content-Type": {"application/json"}, "Authorization": {"Bearer " + ownerToken(t, k)}, "Mcp-Session-Id": {session}}
		response, err := http.DefaultClient.Do(request)
		rig.Must(t, err)
		defer response.Body.Close()
		reply, err := io.ReadAll(response.Body)
		rig.Must(t, err)
		return string(reply), response.Header.Get("Mcp-Session-Id")
	}
	const hello = `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`
	_, one := post("", "initialize", hello)
	_, two := post("", "initialize", hello)
	reply, _ := post(one, "tools/call", `{"name":"browser_tools_publish","arguments":{"names":["diagnostics","kangentic_list_columns"]}}`)
	rig.Contains(t, reply, "notifications/tools/list_changed")
	reply, _ = post(one, "tools/list", `{}`)
	rig.Contains(t, reply, "kangentic_query_db", "kangentic_list_columns")
	rig.Lacks(t, reply, "kangentic_create_column")
	reply, _ = post(two, "tools/list", `{}`)
	rig.Lacks(t, reply, "kangentic_query_db")
}

func TestConformance(t *testing.T) {
	suite, node := rig.NodeModule(t, ".bin/conformance"), rig.Node22(t)
	k, _ := ownTools(t)
	target, err := url.Parse(k.Status().GetUrl())
	rig.Must(t, err)
	// The suite cannot send a token, so a proxy adds one and passes Host and Origin on as they are.
	token := ownerToken(t, k)
	proxy := httptest.NewServer(&httputil.ReverseProxy{FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0), Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+token)
	}})
	defer proxy.Close()
	for _, scenario := range []string{"server-initialize", "ping", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection"} {
		cmd := exec.CommandContext(t.Context(), node, suite, "server", "--url", proxy.URL+"/mcp", "--scenario", scenario)
		cmd.Dir, cmd.Env = t.TempDir(), k.Env
		output, err := cmd.CombinedOutput()
		if err != nil || !regexp.MustCompile(`Passed: [1-9].* 0 failed`).Match(output) {
			t.Errorf("%s: %v\n%s", scenario, err, output)
		}
	}
}
