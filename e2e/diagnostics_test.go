package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/kango/kango/internal/rig"
)

func TestQueriesOnlyRead(t *testing.T) {
	k, c := ownTools(t)
	rig.WriteFile(t, filepath.Join(k.Repo, "kangentic.json"),
		`{"columns":[{"name":"Merge","automations":{"onEnter":[{"name":"Tell","type":"webhook","url":"https://example.invalid/hunter2","headers":{"Key":"hunter3"}}]}}]}`)
	k.Run("project", "trust")
	_, token := sessionToken(t, k)
	c.call("update_task", fmt.Sprintf(`{"taskId":"1","description":"pasted %s"}`, token))
	query := func(sql string) string { return fmt.Sprintf(`{"sql":%q}`, sql) }
	elsewhere := filepath.Join(k.UserHome, "copy.db")
	for _, sql := range []string{
		"DELETE FROM tasks", "WITH x AS (SELECT 1) UPDATE tasks SET title = 'x' RETURNING id", "SELECT 1; DELETE FROM tasks",
		"PRAGMA query_only = OFF", "CREATE TEMP TABLE x (y)", "ATTACH '" + k.Home.Join("kango.db") + "' AS g", "VACUUM INTO '" + elsewhere + "'",
		"SELECT load_extension('x')", "SELECT zeroblob(1000000000)", "SELECT * FROM nowhere", "-- nothing", "", "SELECT 1; SELECT 2",
	} {
		if text, err := c.try("query_db", query(sql)); err == nil {
			t.Errorf("%s gave %s", sql, text)
		}
	}
	rig.Equal(t, "a copy exists", rig.Exists(elsewhere), false)
	rig.Contains(t, c.call("query_db", query("SELECT title, description FROM tasks;")), `["Holds a token","pasted [redacted]"]`)
	rig.Contains(t, c.call("query_db", query("SELECT token_hash, (SELECT count(*) FROM sessions WHERE token_hash > '') FROM sessions")), "[null,0]")
	rows := c.call("query_db", query("SELECT * FROM column_automations"))
	rig.Contains(t, rows, "Tell")
	rig.Lacks(t, rows, "hunter")
	rig.Contains(t, c.call("query_db", query("PRAGMA table_info(tasks)")), "display_id")

	rig.Contains(t, c.call("query_db", query("SELECT ';', 1e999; -- both")), `[";","+Inf"]`)

	const count = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
	rig.Contains(t, c.call("query_db", query(count+"SELECT i FROM n")), "[100]\n100 row(s). More follow")
	c.refuses("query_db", query(count+"SELECT count(*) FROM n"), "stopped after 5s")
	// SQLite cannot interrupt this one.
	c.refuses("query_db", query("SELECT ltrim(printf('%.*c', 900000, 'a'), printf('%.*c', 50000, 'b') || 'a')"), "stopped after 5s")
}

func TestLogsCrashesMetricsAndCalls(t *testing.T) {
	k, c := ownTools(t)
	rig.Contains(t, c.call("get_recent_crashes", `{}`), "No crash")
	c.refuses("get_ipc_log", `{}`, "developer.recordIpcTraffic")
	k.Run("config", "set", "developer.recordIpcTraffic", "true")
	secret := k.Run("token", "create", "ci")
	c.refuses("move_task", fmt.Sprintf(`{"taskId":%q,"column":"Done"}`, secret), "no task")
	calls := c.call("get_ipc_log", `{}`)
	rig.Contains(t, calls, "TokenService/CreateToken by owner", `not_found: shop has no task "[redacted]"`)
	rig.Lacks(t, c.call("get_ipc_log", `{"channel":"movetask","limit":5}`), "CreateToken")
	c.refuses("get_ipc_log", `{"limit":2001}`, "1 to 2000")

	rig.WriteFile(t, filepath.Join(k.Repo, "kangentic.json"), "{,")
	rig.Eventually(t, "a warning", func() bool {
		return strings.Contains(c.call("tail_logs", `{"level":"warn","source":"main"}`), "line 1, column 2")
	})
	rig.Lacks(t, c.call("tail_logs", `{}`), "serving")
	for _, filter := range []string{`"level":"error"`, `"source":"renderer"`, `"date":"2001-01-01"`, `"since":"2999-01-01T00:00:00Z"`} {
		rig.Contains(t, c.call("tail_logs", "{"+filter+"}"), "No log entry")
	}
	c.refuses("tail_logs", `{"date":"../x"}`, "2030-01-31")

	agent, status := k.Await(k.Launch("fake", "Measured", ""), "idle"), k.Status()
	rig.Contains(t, c.call("get_process_metrics", `{}`),
		fmt.Sprint("server: pid ", status.GetPid()), fmt.Sprint("host: pid ", status.GetHostPid()), fmt.Sprint("fake on shop #1: pid ", agent.PID))

	k.Run("config", "set", "developer.persistConsoleLogs", "true")
	rig.Must(t, syscall.Kill(int(status.GetPid()), syscall.SIGABRT))
	rig.Eventually(t, "the server to die", func() bool { return !rig.Alive(status.GetPid()) })
	k.Run("task", "list")
	rig.Contains(t, c.call("get_recent_crashes", `{"limit":1}`), "server, version "+status.GetVersion(), "goroutine ")
	rig.Contains(t, c.call("tail_logs", `{"level":"info"}`), "serving")
	c.refuses("get_recent_crashes", `{"limit":51}`, "1 to 50")
}
