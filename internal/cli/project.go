package cli

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/kango/kango/internal/mcpconfig"
	pb "github.com/kango/kango/proto/kango/v1"
)

type projectSummary struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Path       string `json:"path"`
	BaseBranch string `json:"baseBranch"`
	Trusted    bool   `json:"trusted"`
}

func summarizeProject(p *pb.Project) projectSummary {
	return projectSummary{p.GetId(), p.GetName(), p.GetPath(), p.GetBaseBranch(), p.GetTrusted()}
}

func (a *app) projectCommand() *cobra.Command {
	var trust bool
	add := a.printsData(&cobra.Command{
		Use: "add PATH", Short: "Give a git repository a board", Example: "  kango project add ~/code/shop", Args: takes(1, 1),
		RunE: a.withServer(func(ctx context.Context, c call) error {
			project, err := addProject(ctx, c, c.args[0], trust)
			if err != nil {
				return err
			}
			return show(c.output, summarizeProject(project), fmt.Sprintf("%s has a board, for %s.", project.GetName(), project.GetPath()))
		}),
	})
	add.Flags().BoolVar(&trust, "trust", false, "also trust it, as `kango project trust` does")
	return group("project", "Add, list and trust repositories", add,
		a.printsData(&cobra.Command{
			Use: "list", Short: "List the projects", Example: "  kango project list --json", Args: takes(0, 0), RunE: a.withServer(listProjects),
		}),
		&cobra.Command{
			Use: "trust", Short: "Let agents load the repository's own settings without asking",
			Example: "  kango project trust --project shop", Args: takes(0, 0),
			RunE: a.inProject(func(ctx context.Context, c call) error {
				if _, err := c.Projects.TrustProject(ctx, &pb.TrustProjectRequest{Project: c.project.GetId()}); err != nil {
					return err
				}
				return c.print(c.project.GetName() + " is trusted.")
			}),
		})
}

func addProject(ctx context.Context, c call, path string, trust bool) (*pb.Project, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	response, err := c.Projects.AddProject(ctx, &pb.AddProjectRequest{Path: path, Trust: trust})
	return response.GetProject(), err
}

func listProjects(ctx context.Context, c call) error {
	response, err := c.Projects.ListProjects(ctx, &pb.ListProjectsRequest{})
	if err != nil {
		return err
	}
	projects, rows := []projectSummary{}, [][]string{{"NAME", "BASE", "PATH"}}
	for _, project := range response.GetProjects() {
		projects = append(projects, summarizeProject(project))
		rows = append(rows, []string{project.GetName(), project.GetBaseBranch(), project.GetPath()})
	}
	if len(projects) == 0 && !c.json {
		c.remark("There is no project yet. Add one with `kango project add PATH`.")
		return nil
	}
	return show(c.output, projects, table(rows))
}

func (a *app) mcpCommand() *cobra.Command {
	return group("mcp", "Connect your own MCP clients to the board", a.printsData(&cobra.Command{
		Use: "config", Short: "Print MCP settings that act as you, on this project",
		Example: `  claude --mcp-config "$(kango mcp config)"`, Args: takes(0, 0),
		RunE: a.inProject(func(ctx context.Context, c call) error {
			access, err := c.Server.GetMcpAccess(ctx, &pb.GetMcpAccessRequest{Project: c.project.GetId()})
			if err != nil {
				return err
			}
			return printJSON(c.output, mcpconfig.NewFile(mcpconfig.NewServer(access.GetUrl(), access.GetToken())))
		}),
	}))
}
