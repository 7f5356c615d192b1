package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
)

func (a *app) taskList() *cobra.Command {
	request := &pb.ListTasksRequest{IncludeDone: true}
	cmd := a.printsData(&cobra.Command{
		Use: "list", Short: "List the tasks in board order", Example: "  kango task list --column Executing", Args: takes(0, 0),
		RunE: a.inProject(func(ctx context.Context, c call) error {
			request.Project = c.project.GetId()
			response, err := c.Tasks.ListTasks(ctx, request)
			if err != nil {
				return err
			}
			var cards []*pb.Task
			for _, placed := range response.GetTasks() {
				cards = append(cards, placed.GetTask())
			}
			return listTasks(c, cards, "There are no tasks here. Add one with `kango task add TITLE`.")
		}),
	})
	cmd.Flags().StringVar(&request.Column, "column", "", "list only this column")
	return cmd
}

func listTasks(c call, cards []*pb.Task, advice string) error {
	return list(c, cards, func(card *pb.Task) boards.Summary { return boards.Summarize(c.project, card) }, advice,
		[]string{"N", "COLUMN", "AGENT", "STATE", "TITLE"}, func(task boards.Summary) []string {
			return []string{strconv.FormatInt(task.Number, 10), task.Column, cmp.Or(task.Agent, "-"), shortState(task), boards.WithLabels(task.Title, task.Labels)}
		})
}

func (a *app) taskSearch() *cobra.Command {
	return a.printsData(command("search WORD...", "List the tasks whose title, description or labels hold every word", "kango task search login form", 1, many,
		a.inProject(func(ctx context.Context, c call) error {
			response, err := c.Tasks.SearchTasks(ctx, &pb.SearchTasksRequest{Project: c.project.GetId(), Query: strings.Join(c.args, " "), SkipBacklog: true})
			if err != nil {
				return err
			}
			if response.GetMore() {
				c.remark("These are the newest matches. Add a word to see the others.")
			}
			return listTasks(c, response.GetTasks(), "No task matches. `kango backlog list WORD` searches the backlog.")
		})))
}

func shortState(task boards.Summary) string {
	switch {
	case task.Progress != "":
		return strings.ToLower(task.Progress)
	case task.Error != "":
		return "error"
	case task.State == boards.StateName(pb.AgentState_AGENT_STATE_UNSPECIFIED):
		return "-"
	default:
		return task.State
	}
}

type taskDetails struct {
	boards.Summary
	Description  string        `json:"description"`
	Conversation string        `json:"conversation,omitempty"`
	Attachments  []boards.File `json:"attachments,omitempty"`
	SetupOutput  string        `json:"setupOutput,omitempty"`
	Checkpoints  []checkpoint  `json:"checkpoints,omitempty"`
}

func (a *app) taskShow() *cobra.Command {
	return a.printsData(&cobra.Command{
		Use: "show N", Short: "Show a task, with its error and what its set-up printed", Example: "  kango task show 4 --json", Args: takes(1, 1),
		RunE: a.inProject(func(ctx context.Context, c call) error {
			response, err := c.task(ctx)
			if err != nil {
				return err
			}
			task := taskDetails{
				Summary: boards.Summarize(c.project, response.GetTask()), Description: response.GetDescription(),
				Conversation: response.GetTask().GetSession().GetConversationId(), Attachments: boards.FilesOf(response.GetAttachments()),
				SetupOutput: response.GetSetupOutput(),
			}
			for _, saved := range response.GetCheckpoints() {
				task.Checkpoints = append(task.Checkpoints, summarizeCheckpoint(saved))
			}
			return show(c.output, task, task.text())
		}),
	})
}

// task returns the task that the first argument names.
func (c call) task(ctx context.Context) (*pb.GetTaskResponse, error) {
	return c.Tasks.GetTask(ctx, &pb.GetTaskRequest{Project: c.project.GetId(), Task: c.args[0]})
}

func (t taskDetails) text() string {
	text := fmt.Sprintf("#%d %s\n", t.Number, t.Title) + facts(
		[2]string{"Column", t.Column}, [2]string{"Progress", t.Progress}, [2]string{"Agent", t.Agent},
		[2]string{"State", t.State}, [2]string{"Detail", t.Detail}, [2]string{"Priority", boards.PriorityName(t.Priority)},
		[2]string{"Labels", strings.Join(t.Labels, ", ")}, [2]string{"Branch", t.Branch}, [2]string{"Base", t.BaseBranch},
		[2]string{"Worktree", t.Worktree}, [2]string{"Model", t.Model}, [2]string{"Effort", t.Effort},
		[2]string{"Permission", t.PermissionMode}, [2]string{"Pull request", t.PRURL},
	)
	if t.AwaitsApproval {
		text += "The bypass has no effect until it is approved with `kango project trust`.\n"
	}
	for _, file := range t.Attachments {
		text += fmt.Sprintf("Attachment %s: %s\n", file.ID, file.Path)
	}
	if t.Error != "" {
		text += "\nError: " + t.Error + "\n"
	}
	if t.Description != "" {
		text += "\n" + strings.TrimRight(t.Description, "\n") + "\n"
	}
	if t.SetupOutput != "" {
		text += "\nSet-up printed:\n" + strings.TrimRight(t.SetupOutput, "\n") + "\n"
	}
	if len(t.Checkpoints) > 0 {
		text += fmt.Sprintf("\n%d checkpoint(s); see `kango task checkpoints %d`.", len(t.Checkpoints), t.Number)
	}
	return text
}
