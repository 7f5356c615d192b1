package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/kango/kango/internal/attach"
	pb "github.com/kango/kango/proto/kango/v1"
)

func (a *app) taskScreen() *cobra.Command {
	return a.printsData(&cobra.Command{
		Use: "screen N", Short: "Print what the agent's terminal shows", Example: "  kango task screen 4", Args: takes(1, 1),
		RunE: a.inProject(func(ctx context.Context, c call) error {
			id, err := c.terminalID(ctx)
			if err != nil {
				return err
			}
			screen, err := c.Terminals.GetScreen(ctx, &pb.GetScreenRequest{TerminalId: id})
			if err != nil {
				return err
			}
			return show(c.output, struct {
				Text string `json:"text"`
			}{screen.GetText()}, screen.GetText())
		}),
	})
}

func (a *app) attachCommand() *cobra.Command {
	return &cobra.Command{
		Use: "attach N", Short: "Work in a task's terminal from yours; Ctrl+] leaves it running", Example: "  kango attach 4", Args: takes(1, 1),
		RunE: a.inProject(func(ctx context.Context, c call) error {
			id, err := c.terminalID(ctx)
			if err != nil {
				return err
			}
			return attach.Run(ctx, c.Client, id, os.Stdin, os.Stdout)
		}),
	}
}

// terminalID returns the terminal of the task that the first argument names, once any move has started it.
func (c call) terminalID(ctx context.Context) (string, error) {
	response, err := c.Tasks.WaitForTask(ctx, &pb.WaitForTaskRequest{Project: c.project.GetId(), Task: c.args[0]})
	if err != nil {
		return "", err
	}
	task := response.GetTask()
	switch {
	case task.GetSession().GetTerminalId() != "":
		return task.GetSession().GetTerminalId(), nil
	case task.GetError() != "":
		return "", fmt.Errorf("task %d has no terminal: %s", task.GetNumber(), task.GetError())
	case task.GetSession().GetState() == pb.AgentState_AGENT_STATE_QUEUED:
		return "", fmt.Errorf("task %d has no terminal yet: it waits for a free agent slot", task.GetNumber())
	default:
		return "", fmt.Errorf("task %d has no terminal; move it to a column that runs an agent", task.GetNumber())
	}
}
