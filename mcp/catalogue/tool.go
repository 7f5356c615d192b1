// Package catalogue is how any family of tools is offered: in groups that can be enabled and
// published, within a mode, and through a gateway to those that are enabled but not listed.
package catalogue

import (
	"context"
	"encoding/json"

	sdk "github.com/mark3labs/mcp-go/mcp"
)

// Effect is how much a tool does, and as a mode how much a client may do.
type Effect int

// The effects, from the least.
const (
	// Reads changes nothing. Agents that are planning call such tools without asking.
	Reads Effect = iota
	// Drafts prepares something without committing to it, such as filling in a form.
	Drafts
	Acts
)

var modeNames = []string{Reads: "read", Drafts: "draft", Acts: "act"}

// Tool is one entry of a catalogue.
type Tool struct {
	definition sdk.Tool
	effect     Effect
	group      string
	call       func(context.Context, json.RawMessage) (*sdk.CallToolResult, error)
}

// Define makes a tool whose parameters are the fields of A, and whose reply is a short text and an R.
func Define[A, R any](name string, effect Effect, description string, run func(context.Context, A) (string, R, error)) Tool {
	return DefineRaw(name, effect, description, func(ctx context.Context, arguments A) (*sdk.CallToolResult, error) {
		text, structured, err := run(ctx, arguments)
		return sdk.NewToolResultStructured(structured, text), err
	})
}

// DefineRaw is Define for a tool that builds its own result.
func DefineRaw[A any](name string, effect Effect, description string, run func(context.Context, A) (*sdk.CallToolResult, error)) Tool {
	parameters := parametersOf[A]()
	definition := sdk.NewToolWithRawSchema(name, description, parameters.schema)
	definition.Annotations = sdk.ToolAnnotation{ReadOnlyHint: new(effect == Reads)}
	return Tool{definition: definition, effect: effect, call: func(ctx context.Context, raw json.RawMessage) (*sdk.CallToolResult, error) {
		arguments, err := parameters.read(raw)
		if err != nil {
			return nil, err
		}
		return run(ctx, arguments)
	}}
}

// InGroup puts tools in a group.
func InGroup(group string, tools ...Tool) []Tool {
	for i := range tools {
		tools[i].group = group
	}
	return tools
}
