package catalogue

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	sdk "github.com/mark3labs/mcp-go/mcp"

	"github.com/kango/kango/internal/jsonfile"
)

const (
	usualMatches = 5
	// maxPublishers bounds the memory that clients who never come back can take.
	maxPublishers = 1000
)

// gateway returns the tools that reach the unlisted ones. They belong to no group.
func (c *catalogue) gateway() []Tool {
	call := DefineRaw("browser_tools_call", Acts, "Run a tool that browser_tools_search found, and return its result.", c.callUnlisted)
	call.definition.Annotations.DestructiveHint, call.definition.Annotations.OpenWorldHint = new(true), new(true)
	return []Tool{
		Define("browser_tools_search", Reads, "Find tools that this server has but does not list, with their schemas. An empty query names them all.", c.search),
		call,
		DefineRaw("browser_tools_publish", Drafts, "Add unlisted tools, or whole groups, to this session's tool list.", c.publish),
	}
}

type searchArguments struct {
	Query string `json:"query,omitempty"`
	Limit int    `json:"limit,omitempty" jsonschema:"Default: 5"`
}

type searchResult struct {
	Tools  []sdk.Tool          `json:"tools,omitempty"`
	Groups map[string][]string `json:"groups,omitempty"`
}

func (c *catalogue) search(ctx context.Context, a searchArguments) (string, searchResult, error) {
	_, unlisted := c.split(viewerOf(ctx))
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(a.Query, "_", " ")))
	result := searchResult{Groups: map[string][]string{}}
	if len(words) == 0 {
		for _, tool := range unlisted {
			result.Groups[tool.group] = append(result.Groups[tool.group], tool.definition.Name)
		}
		return string(jsonfile.Encode(result)), result, nil
	}
	unlisted = slices.DeleteFunc(unlisted, func(tool Tool) bool { return score(tool, words) == 0 })
	slices.SortStableFunc(unlisted, func(a, b Tool) int { return cmp.Compare(score(b, words), score(a, words)) })
	for _, tool := range unlisted[:min(len(unlisted), cmp.Or(max(a.Limit, 0), usualMatches))] {
		result.Tools = append(result.Tools, tool.definition)
	}
	if len(result.Tools) == 0 {
		return "No unlisted tool matches. An empty query names them all.", result, nil
	}
	return string(jsonfile.Encode(result)), result, nil
}

// score counts a word in the name for more than one in the description, and more again in a short name.
func score(tool Tool, words []string) (points float64) {
	name, description := tool.definition.Name, strings.ToLower(tool.group+" "+tool.definition.Description)
	for _, word := range words {
		if strings.Contains(name, word) {
			points += 2 + float64(len(word))/float64(len(name))
		} else if strings.Contains(description, word) {
			points++
		}
	}
	return points
}

type callArguments struct {
	Name      string                     `json:"name"`
	Arguments map[string]json.RawMessage `json:"arguments,omitempty"`
}

const unknownHint = "there is no such tool; browser_tools_search finds those that there are"

func (c *catalogue) callUnlisted(ctx context.Context, a callArguments) (*sdk.CallToolResult, error) {
	at := slices.IndexFunc(c.tools, func(tool Tool) bool { return tool.definition.Name == a.Name })
	if at < 0 {
		return notPublished(a.Name, unknownHint), nil
	}
	return run(ctx, c.tools[at], jsonfile.Encode(a.Arguments)), nil
}

type publishArguments struct {
	Names []string `json:"names" jsonschema:"Tools or groups"`
}

type publishResult struct {
	Published []string `json:"published"`
}

func (c *catalogue) publish(ctx context.Context, a publishArguments) (*sdk.CallToolResult, error) {
	v, result := viewerOf(ctx), publishResult{Published: []string{}}
	for _, name := range a.Names {
		obstacle, before := unknownHint, len(result.Published)
		for _, tool := range c.tools {
			if tool.definition.Name != name && !strings.EqualFold(tool.group, name) {
				continue
			}
			if obstacle = v.obstacle(tool); obstacle == "" {
				result.Published = append(result.Published, tool.definition.Name)
			}
		}
		if len(result.Published) == before {
			return notPublished(name, obstacle), nil
		}
	}
	c.extra.add(v.identity, result.Published)
	// A client with no session cannot be told, and finds the tools when it next lists them.
	_ = c.server.SendNotificationToClient(ctx, sdk.MethodNotificationToolsListChanged, nil)
	return sdk.NewToolResultStructured(result, "Published: "+strings.Join(result.Published, ", ")), nil
}

// publications is the tools that each client has added to its list.
type publications struct {
	mu    sync.Mutex // guards the fields below
	tools map[string]map[string]bool
	// order has the identities, oldest first.
	order []string
}

func (p *publications) has(identity, name string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.tools[identity][name]
}

func (p *publications) add(identity string, names []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.tools == nil {
		p.tools = map[string]map[string]bool{}
	}
	if p.tools[identity] == nil {
		p.tools[identity], p.order = map[string]bool{}, append(p.order, identity)
	}
	if len(p.order) > maxPublishers {
		delete(p.tools, p.order[0])
		p.order = p.order[1:]
	}
	for _, name := range names {
		p.tools[identity][name] = true
	}
}
