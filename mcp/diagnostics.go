package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/jsonfile"
	"github.com/kango/kango/mcp/catalogue"
	pb "github.com/kango/kango/proto/kango/v1"
)

func (b Backend) diagnosticTools() []catalogue.Tool {
	return []catalogue.Tool{
		scoped(b, "query_db", catalogue.Reads, "Run one SELECT on the project's SQLite database: at most 100 rows and 5 seconds. sqlite_schema lists the tables.", b.query),
		scoped(b, "tail_logs", catalogue.Reads, "Read Kango's own log. Below warn it is kept only with developer.persistConsoleLogs.", b.tailLogs),
		scoped(b, "get_recent_crashes", catalogue.Reads, "List crashes of Kango's processes, with stacks and versions.", b.crashes),
		catalogue.Define("kangentic_get_process_metrics", catalogue.Reads, "Show memory and CPU use of the server, the terminal host and each agent.", b.metrics),
		scoped(b, "get_ipc_log", catalogue.Reads, "List recent API calls with timings and errors. Needs developer.recordIpcTraffic.", b.calls),
		catalogue.Define("kangentic_list_worktrees", catalogue.Reads,
			"List the checkouts of one project or all, each with its branch, base, dirty flag and commits ahead and behind. It never fetches.", b.worktrees),
	}
}

type queryArguments struct {
	SQL string `json:"sql"`
	selector
}

type queryResult struct {
	Columns []string          `json:"columns"`
	Rows    []json.RawMessage `json:"rows"`
	More    bool              `json:"more,omitempty"`
}

func (b Backend) query(ctx context.Context, project *pb.Project, a queryArguments) (string, queryResult, error) {
	response, err := b.Diagnostics.QueryDatabase(ctx, &pb.QueryDatabaseRequest{Project: project.GetId(), Sql: a.SQL})
	result := queryResult{response.GetColumns(), []json.RawMessage{}, response.GetMore()}
	for _, row := range response.GetRows() {
		result.Rows = append(result.Rows, json.RawMessage(row))
	}
	count := fmt.Sprintf("%d row(s).%s", len(result.Rows), when(result.More, " More follow; use LIMIT and OFFSET to see them."))
	return lines(string(jsonfile.Encode(result.Columns)), lines(response.GetRows()...), count), result, err
}

func parseTime(name, text string) (*timestamppb.Timestamp, error) {
	if text == "" {
		return nil, nil
	}
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return timestamppb.New(t), nil
		}
	}
	return nil, fmt.Errorf("%s is %q; write it as in 2030-01-31T09:00:00Z", name, text)
}

func stamp(t *timestamppb.Timestamp) string { return t.AsTime().Format("2006-01-02T15:04:05.000Z") }

type periodArguments struct {
	Date  string `json:"date,omitempty" jsonschema:"YYYY-MM-DD"`
	Since string `json:"since,omitempty" jsonschema:"RFC 3339"`
	Limit int32  `json:"limit,omitempty" jsonschema:"Up to 2000"`
	selector
}

func (a periodArguments) period() (*pb.Period, error) {
	since, err := parseTime("since", a.Since)
	return &pb.Period{Date: a.Date, Since: since, Limit: a.Limit}, err
}

// records gives each record a line, and the whole response as the structured reply.
func records[T any](response proto.Message, list []T, none string, line func(T) string) (string, json.RawMessage) {
	texts := []string{when(len(list) == 0, none)}
	for _, record := range list {
		texts = append(texts, line(record))
	}
	structured, _ := protojson.Marshal(response) // A message that came over the wire can be written.
	return lines(texts...), structured
}

type logArguments struct {
	Level  string `json:"level,omitempty" enum:"error,warn,info,debug,log" jsonschema:"The least severe to show"`
	Source string `json:"source,omitempty" enum:"main,renderer,preload" jsonschema:"main is the server and host; the others, the desktop app"`
	periodArguments
}

func (b Backend) tailLogs(ctx context.Context, _ *pb.Project, a logArguments) (string, json.RawMessage, error) {
	period, err := a.period()
	if err != nil {
		return "", nil, err
	}
	processes := map[string][]string{"main": {"server", "host"}, "renderer": {"desktop"}, "preload": {"desktop"}}
	response, err := b.Diagnostics.TailLog(ctx, &pb.TailLogRequest{
		Period: period, Level: cmp.Or(when(a.Level == "log", "info"), a.Level), Processes: processes[a.Source],
	})
	text, structured := records(response, response.GetEntries(), "No log entry matches.", func(e *pb.LogEntry) string {
		return strings.Join([]string{stamp(e.GetTime()), e.GetLevel(), e.GetProcess(), e.GetMessage()}, " ")
	})
	return text, structured, err
}

type crashArguments struct {
	Limit int32  `json:"limit,omitempty" jsonschema:"Up to 50"`
	Since string `json:"sinceTs,omitempty" jsonschema:"RFC 3339"`
	selector
}

func (b Backend) crashes(ctx context.Context, _ *pb.Project, a crashArguments) (string, json.RawMessage, error) {
	since, err := parseTime("sinceTs", a.Since)
	if err != nil {
		return "", nil, err
	}
	response, err := b.Diagnostics.ListCrashes(ctx, &pb.ListCrashesRequest{Since: since, Limit: a.Limit})
	text, structured := records(response, response.GetCrashes(), "No crash is on record.", func(c *pb.Crash) string {
		return fmt.Sprintf("%s %s, version %s\n%s", stamp(c.GetTime()), c.GetProcess(), c.GetVersion(), c.GetReport())
	})
	return text, structured, err
}

func (b Backend) metrics(ctx context.Context, _ struct{}) (string, json.RawMessage, error) {
	const megabyte = 1e6
	m, err := b.Diagnostics.GetMetrics(ctx, &pb.GetMetricsRequest{})
	text, structured := records(m, m.GetProcesses(), "", func(p *pb.ProcessMetrics) string {
		return fmt.Sprintf("%s: pid %d, %.1f MB resident, %.2f s of CPU", p.GetRole(), p.GetPid(), float64(p.GetResidentBytes())/megabyte, p.GetCpuSeconds())
	})
	return fmt.Sprintf("Version %s, up for %s, %.1f MB of heap, %d goroutines\n%s",
		m.GetVersion(), m.GetUptime().AsDuration().Round(time.Second), float64(m.GetHeapBytes())/megabyte, m.GetGoroutines(), text), structured, err
}

type callArguments struct {
	Channel string `json:"channel,omitempty" jsonschema:"Part of a method's name"`
	periodArguments
}

func (b Backend) calls(ctx context.Context, _ *pb.Project, a callArguments) (string, json.RawMessage, error) {
	period, err := a.period()
	if err != nil {
		return "", nil, err
	}
	response, err := b.Diagnostics.ListCalls(ctx, &pb.ListCallsRequest{Period: period, Method: a.Channel})
	text, structured := records(response, response.GetCalls(), "No call matches.", func(c *pb.Call) string {
		return strings.TrimSpace(fmt.Sprintf("%s %s by %s, %s %s",
			stamp(c.GetTime()), c.GetMethod(), c.GetCaller(), c.GetDuration().AsDuration().Round(time.Microsecond), c.GetError()))
	})
	return text, structured, err
}

type worktreeSummary struct {
	Project    string `json:"project"`
	Path       string `json:"path"`
	Task       int64  `json:"task,omitempty"`
	Branch     string `json:"branch"`
	Base       string `json:"baseBranch"`
	Dirty      bool   `json:"dirty"`
	Ahead      int32  `json:"ahead"`
	Behind     int32  `json:"behind"`
	LastCommit string `json:"lastCommit,omitempty"`
	Error      string `json:"error,omitempty"`
}

func (w worktreeSummary) String() string {
	state := fmt.Sprintf("%s, %d ahead of and %d behind %s, last commit %s", cmp.Or(when(w.Dirty, "dirty"), "clean"), w.Ahead, w.Behind, w.Base, w.LastCommit)
	return fmt.Sprintf("%s%s %s on %s: %s", w.Project, when(w.Task != 0, fmt.Sprint(" #", w.Task)), w.Path, cmp.Or(w.Branch, "a detached HEAD"), cmp.Or(w.Error, state))
}

type worktreeList struct {
	Worktrees []worktreeSummary `json:"worktrees"`
}

func (b Backend) worktrees(ctx context.Context, a selector) (text string, list worktreeList, err error) {
	all, err := b.Projects.ListProjects(ctx, &pb.ListProjectsRequest{})
	projects := all.GetProjects()
	if a.Project != "" && err == nil {
		projects = make([]*pb.Project, 1)
		projects[0], err = b.open(ctx, a.Project)
		text = heading(projects[0])
	}
	if err != nil {
		return "", list, err
	}
	list.Worktrees = []worktreeSummary{}
	for _, project := range projects {
		response, err := b.Work.ListWorktrees(ctx, &pb.ListWorktreesRequest{Project: project.GetId()})
		if err != nil {
			response = &pb.ListWorktreesResponse{Worktrees: []*pb.Worktree{{Path: project.GetPath(), Error: client.Message(err)}}}
		}
		for _, w := range response.GetWorktrees() {
			summary := worktreeSummary{
				project.GetName(), w.GetPath(), w.GetTaskNumber(), w.GetBranch(), w.GetBaseBranch(), w.GetDirty(), w.GetAhead(), w.GetBehind(),
				when(w.GetLastCommit() != nil, stamp(w.GetLastCommit())), w.GetError(),
			}
			list.Worktrees, text = append(list.Worktrees, summary), lines(text, summary.String())
		}
	}
	return cmp.Or(text, "There is no project."), list, nil
}
