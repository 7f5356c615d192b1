package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
)

const discardUsage = "go ahead even if the work cannot be saved"

func (a *app) taskCommand() *cobra.Command {
	return group("task", "Create, move and steer tasks",
		a.taskAdd(), a.taskList(), a.taskShow(), a.taskMove(), a.taskDelete(),
		a.taskSend(), a.taskWait(), a.taskScreen(), a.taskStart(), a.taskPause())
}

func (a *app) taskAdd() *cobra.Command {
	request := new(pb.CreateTaskRequest)
	cmd := a.printsData(&cobra.Command{
		Use: "add TITLE", Short: "Create a task and print its number", Args: takes(1, 1),
		Example: "  kango task add \"Fix the login form\" --column Executing --agent codex\n  kango task add -- \"--dry-run is ignored\"",
		RunE: a.inProject(func(ctx context.Context, c call) error {
			request.Project, request.Title = c.project.GetId(), c.args[0]
			response, err := c.Tasks.CreateTask(ctx, request)
			if err != nil {
				return err
			}
			return show(c.output, boards.Summarize(c.project, response.GetTask()), strconv.FormatInt(response.GetTask().GetNumber(), 10))
		}),
	})
	flags := cmd.Flags()
	flags.StringVar(&request.Description, "description", "", "what the agent should do")
	flags.StringVar(&request.Column, "column", "", "the column to create it in (default: To Do)")
	flags.StringVar(&request.Agent, "agent", "", "the agent to run; see kango agent list")
	flags.StringVar(&request.Branch, "branch", "", "the branch to work on (default: made from the title)")
	flags.StringVar(&request.BaseBranch, "base", "", "the branch to start from (default: the repository's)")
	flags.Int32Var(&request.Priority, "priority", 0, "0 (none) to 4 (urgent)")
	flags.StringArrayVar(&request.Labels, "label", nil, "a label; repeat it for more")
	return cmd
}

func (a *app) taskMove() *cobra.Command {
	request := new(pb.MoveTaskRequest)
	var position int32
	cmd := &cobra.Command{
		Use: "move N COLUMN", Short: "Move a task, which starts or stops its agent", Args: takes(2, 2),
		Example: "  kango task move 4 Executing --wait\n  kango task move 4 next --message \"Review what you wrote.\"",
	}
	cmd.RunE = a.inProject(func(ctx context.Context, c call) error {
		request.Project, request.Task, request.Column = c.project.GetId(), c.args[0], c.args[1]
		if cmd.Flags().Changed("position") {
			request.Position = &position
		}
		response, err := c.Tasks.MoveTask(ctx, request)
		if err != nil {
			return err
		}
		return report(c, response.GetTask())
	})
	flags := cmd.Flags()
	flags.BoolVar(&request.Wait, "wait", false, "return when the move's effects are done, or fail with their cause")
	flags.Int32Var(&position, "position", 0, "the `slot` in the column, from 0 (default: last)")
	flags.StringVar(&request.Message, "message", "", "text for the agent in the new column")
	flags.BoolVar(&request.Discard, "discard", false, discardUsage)
	return a.printsData(cmd)
}

// report says where a task stands after a command has changed it.
func report(c call, card *pb.Task) error {
	task := boards.Summarize(c.project, card)
	if task.Error != "" {
		c.remark(task.Error)
	}
	text := fmt.Sprintf("Task %d is in %s", task.Number, task.Column)
	if task.Progress == "" && card.GetSession() != nil {
		text += fmt.Sprintf("; %s is %s", task.Agent, task.State)
	}
	return show(c.output, task, text+".")
}

func (a *app) taskDelete() *cobra.Command {
	request := new(pb.DeleteTaskRequest)
	var confirmed bool
	cmd := &cobra.Command{
		Use: "delete N --yes", Short: "Stop the agent, save the work and remove the task", Example: "  kango task delete 4 --yes", Args: takes(1, 1),
		RunE: a.inProject(func(ctx context.Context, c call) error {
			if !confirmed {
				return errors.New("nothing was deleted; add --yes to confirm")
			}
			request.Project, request.Task = c.project.GetId(), c.args[0]
			response, err := c.Tasks.DeleteTask(ctx, request)
			if err != nil {
				return err
			}
			text := "The task is deleted."
			if saved := response.GetCheckpoint(); saved != nil {
				text += fmt.Sprintf(" Its work is saved.\nTo get it back: git stash branch recovered %s\nIgnored files are under %s", saved.GetRef(), saved.GetFolder())
			}
			return c.print(text)
		}),
	}
	cmd.Flags().BoolVar(&confirmed, "yes", false, "confirm the deletion")
	cmd.Flags().BoolVar(&request.Discard, "discard", false, discardUsage)
	return cmd
}
