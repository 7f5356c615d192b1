package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/daemon"
	pb "github.com/kango/kango/proto/kango/v1"
)

func (a *app) openCommand() *cobra.Command {
	return &cobra.Command{
		Use: "open [PATH]", Short: "Start the server, add the repository and open the desktop app",
		Example: "  kango open ~/code/shop", Args: takes(0, 1), RunE: a.open,
	}
}

func (a *app) open(cmd *cobra.Command, args []string) error {
	return a.withServer(func(ctx context.Context, c call) (err error) {
		switch {
		case len(args) > 0:
			c.project, err = addProject(ctx, c, args[0], new(pb.AddProjectRequest))
		case a.projectName != "":
			c.project, err = a.findProject(ctx, c.Client)
		default:
			// With no path asked for, a folder that is no repository still opens the app.
			if c.project, err = addProject(ctx, c, ".", new(pb.AddProjectRequest)); err != nil {
				c.remark("No project was added: " + client.Message(err))
				err = nil
			}
		}
		if err != nil {
			return err
		}
		remarkOnAgents(ctx, c)
		if err := a.openDesktop(ctx, c.project); err != nil {
			c.remark("No window was opened: " + err.Error())
			return c.print(a.nextCommands(c.project))
		}
		return nil
	})(cmd, args)
}

func (a *app) openDesktop(ctx context.Context, project *pb.Project) error {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("there is no display")
	}
	program, err := daemon.FindProgram("kango-desktop")
	if err != nil {
		return err
	}
	var args []string
	if project != nil {
		args = []string{"--project", project.GetId()}
	}
	return daemon.Launch(ctx, a.home, program, args)
}

// nextCommands tells a user with no window how to go on.
func (a *app) nextCommands(project *pb.Project) string {
	name := os.Args[0]
	if strings.ContainsRune(name, filepath.Separator) {
		name = a.program
	}
	heading, steps := "The server is running. Next:", [][]string{{"project add PATH", "give a repository a board"}}
	if project != nil {
		heading, steps = fmt.Sprintf("The server is running. Next, in %s:", project.GetPath()), nil
	}
	steps = append(steps, [][]string{
		{`task add "Your first task"`, "prints the task's number"},
		{"task move 1 Executing", "starts an agent in its own worktree"},
		{"attach 1", "shows its terminal"},
		{"task list", "shows the board"},
		{"stop", "stops the server"},
	}...)
	for _, step := range steps {
		step[0], step[1] = "  "+name+" "+step[0], "# "+step[1]
	}
	return heading + "\n" + table(steps)
}

// remarkOnAgents says how to get an agent if none is installed.
func remarkOnAgents(ctx context.Context, c call) {
	agents, err := c.Agents.ListAgents(ctx, &pb.ListAgentsRequest{})
	if err != nil {
		c.remark(client.Message(err))
		return
	}
	if agents.GetDefaultAgent() != "" {
		return
	}
	lines := []string{"No agent CLI is installed. Get one with:"}
	for _, agent := range agents.GetAgents() {
		if agent.GetInstall() != "" {
			lines = append(lines, fmt.Sprintf("  %s   # %s", agent.GetInstall(), agent.GetTitle()))
		}
	}
	c.remark(strings.Join(append(lines, "Until then, a task can run a plain shell: give it `--agent shell`."), "\n"))
}
