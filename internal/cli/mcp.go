package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/daemon"
	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/mcpconfig"
	"github.com/kango/kango/mcp"
	"github.com/kango/kango/mcp/catalogue"
	pb "github.com/kango/kango/proto/kango/v1"
)

func (a *app) mcpCommand() *cobra.Command {
	var address string
	var choice catalogue.Choice
	cmd := command("mcp", "Serve the board's MCP tools over stdio",
		"claude mcp add kangentic -- kango mcp\n"+home.EnvToken+"=TOKEN kango mcp --server 'https://10.0.0.5:7200#sha256//PIN'", 0, 0,
		func(cmd *cobra.Command, _ []string) error {
			backend, surface, err := a.connectTools(cmd.Context(), address, choice)
			if err != nil {
				return err
			}
			return catalogue.ServeStdio(cmd.Context(), mcp.NewServer(backend), surface, cmd.InOrStdin(), cmd.OutOrStdout())
		})
	flags := cmd.Flags()
	flags.StringVar(&address, "server", "", "the `URL` of another machine's server, with a token in "+home.EnvToken)
	flags.StringVar(&choice.Caps, "caps", "", "the `groups` of tools to enable: tasks, board, sessions, diagnostics or all")
	flags.StringVar(&choice.Publish, "publish", "", "the `groups` to list; the rest are reached through the gateway tools")
	flags.StringVar(&choice.Mode, "mode", "", "read, draft or act")
	cmd.AddCommand(a.printsData(command("config", "Print MCP settings that act as you, on this project", `claude --mcp-config "$(kango mcp config)"`, 0, 0,
		a.inProject(func(ctx context.Context, c call) error {
			access, err := c.Server.GetMcpAccess(ctx, &pb.GetMcpAccessRequest{Project: c.project.GetId()})
			if err != nil {
				return err
			}
			return printJSON(c.output, mcpconfig.NewFile(mcpconfig.NewServer(access.GetUrl(), access.GetToken())))
		}))))
	return cmd
}

// connectTools reaches a server. The function that it returns finds which tools the server
// allows this caller now, and starts a local server that has stopped.
func (a *app) connectTools(ctx context.Context, address string, choice catalogue.Choice) (backend mcp.Backend, surface func() (catalogue.Surface, error), err error) {
	backend = mcp.Backend{Client: client.Local(a.home), Project: a.projectName, Uploads: true}
	if token := os.Getenv(home.EnvToken); address != "" && token == "" {
		return backend, nil, errors.New("another machine's server needs a token; make one there with `kango token create NAME`, and put it in " + home.EnvToken)
	} else if address != "" {
		if backend.Client, err = client.Remote(address, token); err != nil {
			return backend, nil, err
		}
	}
	surface = func() (catalogue.Surface, error) {
		if address == "" {
			if err := daemon.Server(a.home, a.program).Ensure(ctx); err != nil {
				return catalogue.Surface{}, err
			}
		}
		allowed, err := backend.Server.GetMcpSurface(ctx, &pb.GetMcpSurfaceRequest{})
		if err != nil {
			return catalogue.Surface{}, errors.New(client.Message(err))
		}
		return mcp.Surface(allowed, choice)
	}
	if _, err := surface(); err != nil {
		return backend, nil, err
	}
	if address == "" || a.projectName != "" {
		// Outside any project the tools still work, for the projects that calls name.
		project, err := a.findProject(ctx, backend.Client)
		if backend.Project = project.GetId(); err != nil && a.projectName != "" {
			return backend, nil, err
		}
	}
	return backend, surface, nil
}
