// Package mcp gives agents the board as MCP tools. Each tool is a thin caller of the API.
package mcp

import (
	"context"
	"encoding/json"
	"net/http"

	sdk "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/mcpconfig"
	"github.com/kango/kango/internal/version"
)

const (
	maxRequestBytes = 4 << 20
	instructions    = "The Kango task board that this session belongs to. Use the kangentic_* tools to look up your task, " +
		"file follow-up work as new tasks, and move tasks between columns."
)

// tool is one entry of the catalogue.
type tool struct {
	definition sdk.Tool
	call       func(ctx context.Context, api *client.Client, arguments json.RawMessage) (*sdk.CallToolResult, error)
}

// effect says whether a tool changes anything. Agents that are planning may call only those that read.
type effect bool

const (
	reads   effect = false
	changes effect = true
)

// define makes a tool whose parameters are the fields of A, and whose structured reply is an R.
func define[A, R any](name string, does effect, description string, run func(context.Context, *client.Client, A) (string, R, error)) tool {
	parameters := parametersOf[A]()
	definition := sdk.NewToolWithRawSchema(name, description, parameters.schema)
	definition.Annotations = sdk.ToolAnnotation{ReadOnlyHint: new(does == reads)}
	return tool{definition, func(ctx context.Context, api *client.Client, raw json.RawMessage) (*sdk.CallToolResult, error) {
		arguments, err := parameters.read(raw)
		if err != nil {
			return nil, err
		}
		text, structured, err := run(ctx, api, arguments)
		return sdk.NewToolResultStructured(structured, text), err
	}}
}

func catalogue() []tool { return taskTools() }

// NewHandler serves the catalogue over streamable HTTP. Its tools call the API
// with the token in each request's context.
func NewHandler(api *client.Client) http.Handler {
	mcpServer := server.NewMCPServer(mcpconfig.Name, version.String(),
		server.WithToolCapabilities(false), server.WithInstructions(instructions), server.WithRecovery())
	for _, t := range catalogue() {
		mcpServer.AddTool(t.definition, func(ctx context.Context, request sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			raw, err := json.Marshal(request.GetRawArguments())
			if err != nil {
				return nil, err
			}
			result, err := t.call(ctx, api, raw)
			if err != nil {
				return sdk.NewToolResultError(client.Message(err)), nil //nolint:nilerr // The model must see why.
			}
			return result, nil
		})
	}
	// With no protocol session to lose, a client carries on when the server restarts.
	return server.NewStreamableHTTPServer(mcpServer,
		server.WithStateLess(true), server.WithDisableStreaming(true), server.WithMaxRequestBodyBytes(maxRequestBytes))
}
