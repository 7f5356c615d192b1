package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	pb "github.com/kango/kango/proto/kango/v1"
)

const (
	smallBoard, largeBoard = 100, 10_000
	memoryBoard            = 1000
	descriptionWords       = 80
)

// mcpCaller calls a server over streamable HTTP.
type mcpCaller struct{ url, token string }

func (k *installation) mcpCaller(ctx context.Context, project string) (mcpCaller, error) {
	access, err := k.client.Server.GetMcpAccess(ctx, &pb.GetMcpAccessRequest{Project: project})
	return mcpCaller{access.GetUrl(), access.GetToken()}, err
}

func (c mcpCaller) request(ctx context.Context, method, params string) error {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Authorization": {"Bearer " + c.token}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if text := string(reply); err == nil && (!strings.Contains(text, `"result"`) || strings.Contains(text, `"isError":true`) || strings.Contains(text, "No task matches")) {
		err = fmt.Errorf("%s %s: %s", method, params, reply)
	}
	return err
}

func (c mcpCaller) tool(ctx context.Context, name, arguments string) error {
	return c.request(ctx, "tools/call", fmt.Sprintf(`{"name":"kangentic_%s","arguments":%s}`, name, arguments))
}

// taskText gives task n a title that no other has, and a description of common and rare words.
func taskText(n int) (title, description string) {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	zipf := rand.NewZipf(random, 1.1, 5, 50_000)
	word := func(seed uint64) string {
		letters := rand.New(rand.NewPCG(seed, 2))
		text := make([]byte, 3+letters.IntN(7))
		for i := range text {
			text[i] = "etaoinshrdlucmfwypvbgk"[letters.IntN(22)]
		}
		return string(text)
	}
	words := make([]string, descriptionWords)
	for i := range words {
		words[i] = word(zipf.Uint64())
	}
	return fmt.Sprintf("%s %s%d", strings.Join(words[:4], " "), word(uint64(n)+1e6), n), strings.Join(words, " ")
}

func (c mcpCaller) create(ctx context.Context, n int) error {
	title, description := taskText(n)
	return c.tool(ctx, "create_task", fmt.Sprintf(`{"title":%q,"description":%q,"labels":["l%d"]}`, title, description, n%20))
}

// fill adds a project with some tasks, and a column that starts no agent to move them to.
func (k *installation) fill(ctx context.Context, name string, tasks int) (caller mcpCaller, err error) {
	if _, err := k.run(ctx, "git", "clone", k.path("repo"), k.path(name)); err != nil {
		return caller, err
	}
	if _, err := k.client.Projects.AddProject(ctx, &pb.AddProjectRequest{Path: k.path(name)}); err != nil {
		return caller, err
	}
	if caller, err = k.mcpCaller(ctx, name); err == nil {
		err = caller.tool(ctx, "create_column", `{"name":"Parked","autoSpawn":false}`)
	}
	for n := 1; n <= tasks && err == nil; n++ {
		err = caller.create(ctx, n)
	}
	return caller, err
}

func benchBoard(ctx context.Context, r *report, k *installation) error {
	sizes, callers := [2]int{smallBoard, largeBoard}, [2]mcpCaller{}
	for i, size := range sizes {
		var err error
		if callers[i], err = k.fill(ctx, fmt.Sprint("board-", size), size); err != nil {
			return err
		}
	}
	lastWord := func(n int) string { title, _ := taskText(n); return title[strings.LastIndexByte(title, ' ')+1:] }
	for _, work := range []struct {
		name, tool string
		arguments  func(n int) string
	}{
		{"find by number", "find_task", func(n int) string { return fmt.Sprintf(`{"displayId":%d}`, n) }},
		{"find by title", "find_task", func(n int) string { return fmt.Sprintf(`{"title":%q}`, lastWord(n)) }},
		{"search", "search_tasks", func(n int) string { return fmt.Sprintf(`{"query":%q}`, lastWord(n)) }},
		{"move to a slot", "move_task", func(n int) string { return fmt.Sprintf(`{"taskId":"%d","column":"To Do","position":%d}`, n, n/2) }},
		{"move to a column", "move_task", func(n int) string { return fmt.Sprintf(`{"taskId":"%d","column":"Parked"}`, n) }},
		{"create", "create_task", func(n int) string {
			_, text := taskText(n)
			return fmt.Sprintf(`{"title":"New","description":%q}`, text)
		}},
	} {
		// The two boards take turns, so that both meet the same load. Each call is on another task.
		var times [2][]float64
		for call := range smallBoard {
			for i, size := range sizes {
				arguments, start := work.arguments(1+call*size/smallBoard), time.Now()
				if err := callers[i].tool(ctx, work.tool, arguments); err != nil {
					return err
				}
				times[i] = append(times[i], time.Since(start).Seconds()*1000)
				time.Sleep(5 * time.Millisecond) // A move's effect runs after its answer.
			}
		}
		r.compare(comparison{work: work.name, unit: "ms", kango: median(times[1]), peerName: "at 100", peer: median(times[0]), lowerIsBetter: true, goal: 0.5})
	}
	return nil
}
