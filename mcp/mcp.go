// Package mcp gives agents the board as MCP tools. Each tool is a thin caller of the API.
package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/server"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/mcpconfig"
	"github.com/kango/kango/mcp/catalogue"
	pb "github.com/kango/kango/proto/kango/v1"
)

const instructions = "The Kango task board that this session belongs to. Use the kangentic_* tools to look up your task, " +
	"file follow-up work as new tasks, and move tasks between columns. A tool's project parameter takes another project's name or id."

var groups = catalogue.Groups{{Name: "tasks"}, {Name: "board"}, {Name: "sessions"}, {Name: "diagnostics"}}

// Surface returns the tools that a server allows, narrowed by a client's own choice.
func Surface(allowed *pb.GetMcpSurfaceResponse, choice catalogue.Choice) (catalogue.Surface, error) {
	surface, err := groups.Surface(catalogue.Choice{Caps: allowed.GetCaps(), Publish: allowed.GetPublish(), Mode: allowed.GetMode()})
	if err != nil {
		return surface, err
	}
	return surface.Narrow(choice)
}

// Backend is what the tools work with.
type Backend struct {
	*client.Client
	// Project is the one that a call means if it names none. Empty leaves that to the caller's token.
	Project string
	// Uploads says that the tools run beside the caller, and so read its attachments themselves.
	Uploads bool
}

// NewServer returns the server of the board's tools.
func NewServer(b Backend) *server.MCPServer {
	return catalogue.NewServer(mcpconfig.Name, instructions, slices.Concat(
		catalogue.InGroup("tasks", slices.Concat(b.taskWriters(), b.taskReaders())...),
		catalogue.InGroup("board", slices.Concat(b.columnTools(), b.profileTools(), b.backlogTools(), b.overviewTools())...),
		catalogue.InGroup("sessions", b.portTools()...),
		catalogue.InGroup("diagnostics", b.diagnosticTools()...),
	))
}

// selector is the parameter that aims a tool at another project than the caller's own.
type selector struct {
	Project string `json:"project,omitempty"`
}

func (s selector) selected() string { return s.Project }

func (b Backend) open(ctx context.Context, name string) (*pb.Project, error) {
	response, err := b.Projects.GetProject(ctx, &pb.GetProjectRequest{Project: cmp.Or(strings.TrimSpace(name), b.Project)})
	return response.GetProject(), err
}

// scoped defines a tool that works on one project. A caller that chose the project is told where its call landed.
func scoped[A interface{ selected() string }, R any](
	b Backend, name string, effect catalogue.Effect, description string, run func(context.Context, *pb.Project, A) (string, R, error),
) catalogue.Tool {
	return catalogue.Define("kangentic_"+name, effect, description, func(ctx context.Context, a A) (text string, reply R, err error) {
		project, err := b.open(ctx, a.selected())
		if err != nil {
			return "", reply, err
		}
		if text, reply, err = run(ctx, project, a); a.selected() != "" {
			text = lines(heading(project), text)
		}
		return text, reply, err
	})
}
