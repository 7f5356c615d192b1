package mcp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/client"
	pb "github.com/kango/kango/proto/kango/v1"
)

const pageSize = 100

func taskTools() []tool {
	return []tool{
		define("kangentic_create_task", changes, "Add a task to the board. In a column that runs agents, one starts on it.", createTask),
		define("kangentic_list_tasks", reads, "List open tasks in board order, each with its position in its column.", listTasks),
		define("kangentic_find_task", reads, "Look up tasks, finished ones too. Give at least one field; any may match.", findTask),
		define("kangentic_get_current_task", reads, "Find the task that owns a working directory or branch. Give at least one.", currentTask),
		define("kangentic_move_task", changes, "Move a task to a column, which starts or stops its agent. Work is saved before a worktree is removed.", moveTask),
	}
}

type createArguments struct {
	Title       string   `json:"title" jsonschema:"Up to 200 characters"`
	Description string   `json:"description,omitempty" jsonschema:"Up to 50,000 characters"`
	Column      string   `json:"column,omitempty" jsonschema:"Default: To Do"`
	Priority    int32    `json:"priority,omitempty" jsonschema:"0 (none) to 4 (urgent)"`
	Labels      []string `json:"labels,omitempty"`
	BranchName  string   `json:"branchName,omitempty" jsonschema:"Default: made from the title"`
	BaseBranch  string   `json:"baseBranch,omitempty"`
	Agent       string   `json:"agentOverride,omitempty" jsonschema:"Pins the agent, such as claude or codex"`
	selector
}

func createTask(ctx context.Context, api *client.Client, a createArguments) (string, boards.Summary, error) {
	project, err := a.open(ctx, api)
	if err != nil {
		return "", boards.Summary{}, err
	}
	created, err := api.Tasks.CreateTask(ctx, &pb.CreateTaskRequest{
		Project: project.GetId(), Title: a.Title, Description: a.Description, Column: a.Column, Priority: a.Priority,
		Labels: a.Labels, Branch: a.BranchName, BaseBranch: a.BaseBranch, Agent: a.Agent,
	})
	task := boards.Summarize(project, created.GetTask())
	return a.prefix(project) + "Created " + describe(task), task, err
}

type listArguments struct {
	Column string `json:"column,omitempty"`
	Offset int32  `json:"offset,omitempty" jsonschema:"Tasks to skip, for the next page"`
	selector
}

type listedTask struct {
	Number   int64    `json:"number"`
	Title    string   `json:"title"`
	Column   string   `json:"column"`
	Position int32    `json:"position"`
	Labels   []string `json:"labels,omitempty"`
}

type taskPage struct {
	Tasks      []listedTask `json:"tasks"`
	Total      int32        `json:"total"`
	NextOffset int32        `json:"nextOffset,omitempty"`
}

func listTasks(ctx context.Context, api *client.Client, a listArguments) (string, taskPage, error) {
	page := taskPage{Tasks: []listedTask{}}
	project, err := a.open(ctx, api)
	if err != nil {
		return "", page, err
	}
	listed, err := api.Tasks.ListTasks(ctx, &pb.ListTasksRequest{Project: project.GetId(), Column: a.Column, Offset: a.Offset, Limit: pageSize})
	page.Total = listed.GetTotal()
	lines := []string{fmt.Sprintf("%sOpen tasks: %d", a.prefix(project), page.Total)}
	for _, placed := range listed.GetTasks() {
		task := boards.Summarize(project, placed.GetTask())
		page.Tasks = append(page.Tasks, listedTask{task.Number, task.Title, task.Column, placed.GetPosition(), task.Labels})
		lines = append(lines, fmt.Sprintf("%s (%s, position %d)", headline(task), task.Column, placed.GetPosition()))
	}
	if next := max(a.Offset, 0) + pageSize; next < page.Total {
		page.NextOffset = next
		lines = append(lines, fmt.Sprintf("More follow; call again with offset %d.", next))
	}
	return strings.Join(lines, "\n"), page, err
}

type findArguments struct {
	Number int64  `json:"displayId,omitempty" jsonschema:"The task's number"`
	ID     string `json:"id,omitempty"`
	Branch string `json:"branch,omitempty"`
	Title  string `json:"title,omitempty" jsonschema:"Part of the title"`
	selector
}

type foundTasks struct {
	Tasks []boards.Summary `json:"tasks"`
	Total int32            `json:"total"`
}

func findTask(ctx context.Context, api *client.Client, a findArguments) (string, foundTasks, error) {
	if a == (findArguments{selector: a.selector}) {
		return "", foundTasks{}, errors.New("give at least one of displayId, id, branch and title")
	}
	project, err := a.open(ctx, api)
	if err != nil {
		return "", foundTasks{}, err
	}
	text, found, err := find(ctx, api, project, &pb.FindTasksRequest{Number: a.Number, Id: a.ID, Branch: a.Branch, Title: a.Title})
	return a.prefix(project) + text, found, err
}

type currentArguments struct {
	Directory string `json:"cwd,omitempty" jsonschema:"An absolute path"`
	Branch    string `json:"branch,omitempty"`
}

func currentTask(ctx context.Context, api *client.Client, a currentArguments) (string, foundTasks, error) {
	if a == (currentArguments{}) {
		return "", foundTasks{}, errors.New("give cwd, branch or both")
	}
	if a.Directory != "" && !filepath.IsAbs(a.Directory) {
		return "", foundTasks{}, errors.New("cwd must be an absolute path")
	}
	project, err := selector{a.Directory}.open(ctx, api)
	if err != nil {
		return "", foundTasks{}, err
	}
	return find(ctx, api, project, &pb.FindTasksRequest{Path: a.Directory, Branch: a.Branch})
}

func find(ctx context.Context, api *client.Client, project *pb.Project, request *pb.FindTasksRequest) (string, foundTasks, error) {
	request.Project = project.GetId()
	response, err := api.Tasks.FindTasks(ctx, request)
	found := foundTasks{Tasks: []boards.Summary{}, Total: response.GetTotal()}
	if found.Total == 0 {
		return "No task matches.", found, err
	}
	var lines []string
	for _, card := range response.GetTasks() {
		task := boards.Summarize(project, card)
		found.Tasks, lines = append(found.Tasks, task), append(lines, describe(task))
	}
	if len(lines) < int(found.Total) {
		lines = append(lines, fmt.Sprintf("These are the newest %d of %d; narrow the search for the rest.", len(lines), found.Total))
	}
	return strings.Join(lines, "\n"), found, nil
}

type moveArguments struct {
	Task     string `json:"taskId" jsonschema:"Number or id"`
	Column   string `json:"column" jsonschema:"A column's name, or next"`
	Position *int32 `json:"position,omitempty" jsonschema:"Slot from 0. Default: last"`
	Message  string `json:"message,omitempty" jsonschema:"For the agent in the new column"`
	selector
}

func moveTask(ctx context.Context, api *client.Client, a moveArguments) (string, boards.Summary, error) {
	project, err := a.open(ctx, api)
	if err != nil {
		return "", boards.Summary{}, err
	}
	moved, err := api.Tasks.MoveTask(ctx, &pb.MoveTaskRequest{
		Project: project.GetId(), Task: a.Task, Column: a.Column, Position: a.Position, Message: a.Message,
	})
	task := boards.Summarize(project, moved.GetTask())
	return fmt.Sprintf("%sMoved %s to %s.", a.prefix(project), headline(task), task.Column), task, err
}
