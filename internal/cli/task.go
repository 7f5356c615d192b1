package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
)

const discardUsage = "go ahead even if the work cannot be saved"

func (a *app) taskCommand() *cobra.Command {
	return group("task", "Create, move and steer tasks",
		a.taskAdd(), a.taskList(), a.taskSearch(), a.taskShow(), a.taskEdit(), a.taskDetach(),
		a.taskMove(), a.taskReorder(), a.taskTransfer(), a.taskDemote(), a.taskDelete(),
		a.taskSend(), a.taskWait(), a.taskScreen(), a.taskStart(), a.taskPause(), a.taskCancel(),
		a.taskUndo(), a.taskDiff(), a.taskCheckpoint(), a.taskCheckpoints(), a.taskRewind(), a.taskUpdate(), a.taskSwitch(), a.taskDisk(), a.taskPurge())
}

// taskFlags are the flags that creating and editing a task share.
func taskFlags(cmd *cobra.Command, c *pb.TaskChange) {
	o := optionsOf(cmd)
	o.text(&c.Description, "description", "the `text` that says what to do")
	o.priority(&c.Priority, priorityUsage)
	o.labels(&c.Labels)
	o.attachments(&c.Attachments)
	o.text(&c.Agent, "agent", "pin the `agent`; see kango agent list")
	o.text(&c.Model, "model", "pin the agent's `model`")
	o.text(&c.Effort, "effort", "pin the agent's reasoning `level`")
	o.text(&c.PermissionMode, "permission-mode", "pin "+modeUsage)
	o.text(&c.Profile, "profile", "use a board `profile` in place of pins")
	o.text(&c.RunMode, "run-mode", "`column_settings` to follow each column, or agent_override to keep one setup")
	o.text(&c.BaseBranch, "base", "the `branch` to start from (default: the project's)")
	o.toggle(&c.UseWorktree, "worktree", "give the task a worktree; --worktree=false works in the project's own folder")
	o.text(&c.PrUrl, "pr", "the `address` of its pull request")
}

func (a *app) taskAdd() *cobra.Command {
	request, change := new(pb.CreateTaskRequest), new(pb.TaskChange)
	cmd := command("add TITLE", "Create a task and print its number",
		"kango task add \"Fix the login form\" --column Executing --agent codex\nkango task add -- \"--dry-run is ignored\"", 1, 1,
		a.inProject(func(ctx context.Context, c call) error { return create(ctx, c, request, change) }))
	cmd.Flags().StringVar(&request.Column, "column", "", "the column to create it in (default: To Do)")
	cmd.Flags().StringVar(&request.Branch, "branch", "", "the branch to work on (default: made from the title)")
	taskFlags(cmd, change)
	return a.printsData(cmd)
}

// create makes a task or backlog item titled by the first argument, and prints its number or id.
func create(ctx context.Context, c call, r *pb.CreateTaskRequest, change *pb.TaskChange) error {
	r.Project, r.Title, r.Description, r.Priority = c.project.GetId(), c.args[0], change.GetDescription(), change.GetPriority()
	r.Labels, r.Attachments, r.BaseBranch, r.UseWorktree, r.PrUrl = change.GetLabels().GetNames(), change.GetAttachments(), change.GetBaseBranch(), change.UseWorktree, change.PrUrl
	r.Agent, r.Model, r.Effort, r.PermissionMode, r.Profile, r.RunMode = change.GetAgent(), change.Model, change.Effort, change.PermissionMode, change.Profile, change.RunMode
	response, err := c.Tasks.CreateTask(ctx, r)
	if err != nil {
		return err
	}
	if item := response.GetItem(); item != nil {
		return show(c.output, boards.ItemOf(item), item.GetId())
	}
	c.remarkOnApproval(response.GetTask().GetAwaitsApproval())
	return show(c.output, boards.Summarize(c.project, response.GetTask()), strconv.FormatInt(response.GetTask().GetNumber(), 10))
}

func (c call) remarkOnApproval(waits bool) {
	if waits {
		c.remark("This is stored, but has no effect until the owner approves it with `kango project trust`.")
	}
}

func (a *app) taskEdit() *cobra.Command {
	change := new(pb.TaskChange)
	cmd := command("edit N...", "Change tasks; an empty value clears a setting", "kango task edit 4 --title \"Fix the sign-in form\"\nkango task edit 4 5 6 --priority 3 --label auth", 1, many,
		a.inProject(func(ctx context.Context, c call) error {
			return changeAll(ctx, c, c.args, &pb.ChangeTasksRequest{Action: &pb.ChangeTasksRequest_Update{Update: &pb.UpdateTaskRequest{Change: change}}})
		}))
	optionsOf(cmd).text(&change.Title, "title", "the new `title`")
	cmd.Flags().StringVar(&change.AppendDescription, "append", "", "text to add to the end of the description")
	taskFlags(cmd, change)
	return a.printsData(cmd)
}

func (a *app) taskDetach() *cobra.Command {
	return confirm(command("detach ATTACHMENT --yes", "Delete an attachment of a task or backlog item, by its id", "kango task detach 5f0c8a9e-6d1b-4a57-9c43-0e2f7b1d6a88 --yes", 1, 1,
		a.inProject(func(ctx context.Context, c call) error {
			response, err := c.Tasks.RemoveAttachment(ctx, &pb.RemoveAttachmentRequest{Project: c.project.GetId(), AttachmentId: c.args[0]})
			return c.done(err, "Deleted %s.", response.GetAttachment().GetFilename())
		})))
}

func (a *app) taskMove() *cobra.Command {
	request := new(pb.MoveTaskRequest)
	cmd := command("move N... COLUMN", "Move tasks, which starts or stops their agents; Done archives them",
		"kango task move 4 Executing --wait\nkango task move 4 next --message \"Review what you wrote.\"\nkango task move 4 5 6 Done", 2, many,
		a.inProject(func(ctx context.Context, c call) error {
			last := len(c.args) - 1
			request.Column = c.args[last]
			return changeAll(ctx, c, c.args[:last], &pb.ChangeTasksRequest{Action: &pb.ChangeTasksRequest_Move{Move: request}})
		}))
	flags := cmd.Flags()
	flags.BoolVar(&request.Wait, "wait", false, "return when the move's effects are done, or fail with their cause")
	optionsOf(cmd).number(&request.Position, "position", positionUsage+" (default: last)")
	flags.StringVar(&request.Message, "message", "", "text for the agent in the new column")
	flags.BoolVar(&request.Discard, "discard", false, discardUsage)
	return a.printsData(cmd)
}

func (a *app) taskDelete() *cobra.Command {
	request := new(pb.DeleteTaskRequest)
	cmd := command("delete N... --yes", "Stop the agents, save the work and remove the tasks", "kango task delete 4 --yes", 1, many,
		a.inProject(func(ctx context.Context, c call) error {
			return changeAll(ctx, c, c.args, &pb.ChangeTasksRequest{Action: &pb.ChangeTasksRequest_Delete{Delete: request}})
		}))
	cmd.Flags().BoolVar(&request.Discard, "discard", false, discardUsage)
	return confirm(cmd)
}

// changeAll does one thing to some tasks, reports on each, and fails if any failed.
func changeAll(ctx context.Context, c call, tasks []string, request *pb.ChangeTasksRequest) error {
	// A word among the numbers is more likely half of a column's name than a task.
	for _, name := range tasks[1:] {
		if !strings.ContainsAny(name, "0123456789") {
			return fmt.Errorf("%q is not a task's number; put quotes around text with spaces", name)
		}
	}
	request.Project, request.Tasks = c.project.GetId(), tasks
	response, err := c.Tasks.ChangeTasks(ctx, request)
	failures := []error{err}
	for _, outcome := range response.GetOutcomes() {
		switch {
		case outcome.GetError() != "" && len(tasks) > 1:
			err = fmt.Errorf("task %s: %s", outcome.GetTask(), outcome.GetError())
		case outcome.GetError() != "":
			err = errors.New(outcome.GetError())
		case outcome.GetCard() != nil:
			err = report(c, outcome.GetCard())
		default:
			err = c.done(nil, "Task %s is deleted. `kango task undo %[1]s` brings it back, with its work.", outcome.GetTask())
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// report says where a task stands after a command has changed it.
func report(c call, card *pb.Task) error {
	task := boards.Summarize(c.project, card)
	if task.Error != "" {
		c.remark(task.Error)
	}
	c.remarkOnApproval(task.AwaitsApproval)
	text := fmt.Sprintf("Task %d is in %s", task.Number, task.Column)
	if task.Progress == "" && card.GetSession() != nil {
		text += fmt.Sprintf("; %s is %s", task.Agent, task.State)
	}
	return show(c.output, task, text+".")
}

func (a *app) taskReorder() *cobra.Command {
	return command("reorder COLUMN N...", "Put tasks at the top of their column, in this order", "kango task reorder todo 7 3 5", 2, many,
		a.inProject(func(ctx context.Context, c call) error {
			_, err := c.Tasks.ReorderTasks(ctx, &pb.ReorderTasksRequest{Project: c.project.GetId(), Column: c.args[0], Tasks: c.args[1:]})
			return err
		}))
}

func (a *app) taskTransfer() *cobra.Command {
	request := new(pb.TransferTaskRequest)
	cmd := command("transfer N PROJECT", "Move a task from To Do to another project, and print its number there", "kango task transfer 4 shop-api", 2, 2,
		a.inProject(func(ctx context.Context, c call) error {
			request.Project, request.Task, request.TargetProject = c.project.GetId(), c.args[0], c.args[1]
			response, err := c.Tasks.TransferTask(ctx, request)
			return c.done(err, "%d", response.GetTask().GetNumber())
		}))
	cmd.Flags().StringVar(&request.Column, "column", "", "the column there (default: To Do)")
	return cmd
}

func (a *app) taskDemote() *cobra.Command {
	return command("demote N", "Save a task's work, send it to the backlog, and print its id there", "kango task demote 4\nkango task undo 4", 1, 1,
		a.inProject(func(ctx context.Context, c call) error {
			response, err := c.Tasks.DemoteTask(ctx, &pb.DemoteTaskRequest{Project: c.project.GetId(), Task: c.args[0]})
			return c.done(err, "%s", response.GetItem().GetId())
		}))
}
