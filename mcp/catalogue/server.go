package catalogue

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"
	sdk "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/jsonfile"
	"github.com/kango/kango/internal/version"
)

const (
	maxRequestBytes = 4 << 20
	// idleSession is when the transport forgets a client that has gone without saying so.
	idleSession = time.Hour
)

// viewer is the client of a request.
type viewer struct {
	Surface
	// identity keys what the client has published. The newest protocol has no sessions to key it on.
	identity string
	// problem is why the surface is not known.
	problem error
}

type viewerKey struct{}

// WithViewer says what the client of the requests that use the context may do.
func WithViewer(ctx context.Context, surface Surface, identity string) context.Context {
	return context.WithValue(ctx, viewerKey{}, func() viewer { return viewer{Surface: surface, identity: identity} })
}

// viewerOf gives a request that names no viewer nothing.
func viewerOf(ctx context.Context) viewer {
	if find, ok := ctx.Value(viewerKey{}).(func() viewer); ok {
		return find()
	}
	return viewer{}
}

// catalogue is the tools, and what each client has published of them.
type catalogue struct {
	tools  []Tool
	server *server.MCPServer
	extra  publications
}

// NewServer returns an MCP server of some tools.
func NewServer(name, instructions string, tools []Tool) *server.MCPServer {
	c := &catalogue{tools: tools}
	gateway := c.gateway()
	// The library's own filter would also block calls to the tools that are only unlisted.
	hooks := new(server.Hooks)
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *sdk.ListToolsRequest, result *sdk.ListToolsResult) {
		listed, unlisted := c.split(viewerOf(ctx))
		if len(unlisted) > 0 {
			listed = append(listed, gateway...)
		}
		result.Tools = make([]sdk.Tool, len(listed))
		for i, tool := range listed {
			result.Tools[i] = tool.definition
		}
	})
	c.server = server.NewMCPServer(name, version.String(),
		server.WithToolCapabilities(true), server.WithInstructions(instructions), server.WithRecovery(), server.WithHooks(hooks))
	for _, tool := range slices.Concat(tools, gateway) {
		c.server.AddTool(tool.definition, func(ctx context.Context, request sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return run(ctx, tool, jsonfile.Encode(request.GetRawArguments())), nil
		})
	}
	return c.server
}

// NewHandler serves a server over streamable HTTP, behind a door that has checked the Host.
func NewHandler(s *server.MCPServer) http.Handler {
	return server.NewStreamableHTTPServer(s, server.WithDisableLocalhostProtection(true), server.WithSessionIdManager(looseSessions{}),
		server.WithMaxRequestBodyBytes(maxRequestBytes), server.WithSessionIdleTTL(idleSession))
}

// looseSessions hands out session ids, and takes any or none. A client's rights come from its
// token, so it can carry on when the server restarts, or call a tool with no handshake.
type looseSessions struct{}

func (looseSessions) Generate() string               { return uuid.NewString() }
func (looseSessions) Validate(string) (bool, error)  { return false, nil }
func (looseSessions) Terminate(string) (bool, error) { return false, nil }

// ServeStdio serves one client until its input or the context ends. It asks for the surface
// at each request, since the client can outlive a setting.
func ServeStdio(ctx context.Context, s *server.MCPServer, surface func() (Surface, error), in io.Reader, out io.Writer) error {
	return server.NewStdioServer(s).Listen(context.WithValue(ctx, viewerKey{}, func() (v viewer) {
		v.Surface, v.problem = surface()
		return v
	}), in, out)
}

// split returns the tools that a viewer may call.
func (c *catalogue) split(v viewer) (listed, unlisted []Tool) {
	for _, tool := range c.tools {
		switch {
		case v.obstacle(tool) != "":
		case slices.Contains(v.published, tool.group) || c.extra.has(v.identity, tool.definition.Name):
			listed = append(listed, tool)
		default:
			unlisted = append(unlisted, tool)
		}
	}
	return listed, unlisted
}

// run is the one path of every call, direct or through the gateway. A failure is a result, so that the model sees it.
func run(ctx context.Context, tool Tool, arguments json.RawMessage) *sdk.CallToolResult {
	v := viewerOf(ctx)
	if v.problem != nil {
		return sdk.NewToolResultError(client.Message(v.problem))
	}
	if obstacle := v.obstacle(tool); tool.group != "" && obstacle != "" {
		return notPublished(tool.definition.Name, obstacle)
	}
	result, err := tool.call(ctx, arguments)
	if err != nil {
		return sdk.NewToolResultError(client.Message(err))
	}
	return result
}

type refusal struct {
	Error     string `json:"error"`
	Code      string `json:"code"`
	Retryable bool   `json:"retryable"`
	Hint      string `json:"hint"`
}

func notPublished(name, hint string) *sdk.CallToolResult {
	r := refusal{Error: name + " is not available", Code: "tool_not_published", Hint: hint}
	result := sdk.NewToolResultStructured(r, fmt.Sprintf("%s: %s: %s", r.Code, r.Error, r.Hint))
	result.IsError = true
	return result
}
