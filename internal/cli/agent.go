package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"connectrpc.com/connect"
	"github.com/spf13/cobra"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
)

type agentSummary struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Path    string `json:"path,omitempty"`
	Install string `json:"install,omitempty"`
	Default bool   `json:"default"`
}

func (a *app) agentCommand() *cobra.Command {
	return group("agent", "See which agents Kango can run", a.printsData(&cobra.Command{
		Use: "list", Short: "List the agents, and how to install those that are missing", Example: "  kango agent list", Args: takes(0, 0),
		RunE: a.withServer(func(ctx context.Context, c call) error {
			response, err := c.Agents.ListAgents(ctx, &pb.ListAgentsRequest{})
			if err != nil {
				return err
			}
			var agents []agentSummary
			rows := [][]string{{"NAME", "PROGRAM"}}
			for _, agent := range response.GetAgents() {
				summary := agentSummary{agent.GetName(), agent.GetTitle(), agent.GetPath(), agent.GetInstall(), agent.GetName() == response.GetDefaultAgent()}
				where := cmp.Or(summary.Path, strings.TrimSuffix("not installed: "+summary.Install, ": "))
				if summary.Default {
					where += " (default)"
				}
				agents, rows = append(agents, summary), append(rows, []string{summary.Name, where})
			}
			return show(c.output, agents, table(rows))
		}),
	}))
}

func (a *app) taskStart() *cobra.Command {
	var agent string
	cmd := changesTask(a, "start N", "Start or resume a task's agent", "kango task start 4 --agent shell", 1,
		func(ctx context.Context, c call) (*pb.StartAgentResponse, error) {
			return c.Agents.StartAgent(ctx, &pb.StartAgentRequest{Project: c.project.GetId(), Task: c.args[0], Agent: agent})
		})
	cmd.Flags().StringVar(&agent, "agent", "", "switch the task to this agent")
	return cmd
}

func (a *app) taskPause() *cobra.Command {
	return changesTask(a, "pause N", "Suspend a task's agent and free its slot", "kango task pause 4", 1,
		func(ctx context.Context, c call) (*pb.PauseAgentResponse, error) {
			return c.Agents.PauseAgent(ctx, &pb.PauseAgentRequest{Project: c.project.GetId(), Task: c.args[0]})
		})
}

func (a *app) taskSend() *cobra.Command {
	return a.printsData(&cobra.Command{
		Use: "send N TEXT", Short: "Send the agent a message, and print queued, delivered or unconfirmed",
		Example: `  kango task send 4 "Add a test for the empty case."`, Args: takes(2, 2),
		RunE: a.inProject(func(ctx context.Context, c call) error {
			response, err := c.Agents.SendMessage(ctx, &pb.SendMessageRequest{Project: c.project.GetId(), Task: c.args[0], Text: c.args[1]})
			if err != nil {
				return err
			}
			delivery := strings.ToLower(strings.TrimPrefix(response.GetDelivery().String(), "DELIVERY_"))
			return show(c.output, struct {
				Delivery string `json:"delivery"`
			}{delivery}, delivery)
		}),
	})
}

func (a *app) taskWait() *cobra.Command {
	var name string
	var timeout time.Duration
	cmd := a.printsData(&cobra.Command{
		Use: "wait N --state STATE", Short: "Wait until a task's agent is in a state", Example: "  kango task wait 4 --state idle --timeout 10m", Args: takes(1, 1),
		RunE: a.inProject(func(ctx context.Context, c call) error {
			state := pb.AgentState(pb.AgentState_value["AGENT_STATE_"+strings.ToUpper(name)])
			if state == pb.AgentState_AGENT_STATE_UNSPECIFIED {
				return fmt.Errorf("--state is %q; use working, idle, blocked or exited", name)
			}
			return waitFor(ctx, c, state, timeout)
		}),
	})
	cmd.Flags().StringVar(&name, "state", "", "working, idle, blocked or exited")
	cmd.Flags().DurationVar(&timeout, "timeout", time.Minute, "how long to wait; 0 waits for ever")
	return cmd
}

func waitFor(ctx context.Context, c call, state pb.AgentState, timeout time.Duration) error {
	waiting := ctx
	if timeout > 0 {
		var cancel context.CancelFunc
		waiting, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	response, err := c.Tasks.WaitForTask(waiting, &pb.WaitForTaskRequest{Project: c.project.GetId(), Task: c.args[0], State: state})
	if connect.CodeOf(err) == connect.CodeDeadlineExceeded {
		now, err := c.task(ctx)
		if err != nil {
			return err
		}
		task := boards.Summarize(c.project, now.GetTask())
		return fmt.Errorf("timed out after %s: task %d is in %s and its agent's state is %s, not %s",
			timeout, task.Number, task.Column, task.State, boards.StateName(state))
	}
	if err != nil {
		return err
	}
	return show(c.output, boards.Summarize(c.project, response.GetTask()), "")
}
