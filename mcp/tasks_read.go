package mcp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"connectrpc.com/connect"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/mcp/catalogue"
	pb "github.com/kango/kango/proto/kango/v1"
)

func (b Backend) taskReaders() []catalogue.Tool {
	return []catalogue.Tool{
		scoped(b, "list_tasks", catalogue.Reads, "List open tasks in board order, each with its position in its column.", b.listTasks),
		scoped(b, "search_tasks", catalogue.Reads, "Search titles, descriptions and labels on the board, in Done and in the backlog. #42 looks up by number.", b.searchTasks),
		scoped(b, "find_task", catalogue.Reads, "Look up tasks and backlog items by at least one field. A single match comes with its description.", b.findTask),
		catalogue.Define("kangentic_get_current_task", catalogue.Reads, "Find the task that owns a working directory or branch. Give at least one.", b.currentTask),
	}
}

type listArguments struct {
	Column string `json:"column,omitempty"`
	paged
	selector
}

type placedTask struct {
	Number   int64    `json:"number"`
	Title    string   `json:"title"`
	Column   string   `json:"column"`
	Position int32    `json:"position"`
	Labels   []string `json:"labels,omitempty"`
}

type taskPage struct {
	Tasks []placedTask `json:"tasks"`
	page
}

func (b Backend) listTasks(ctx context.Context, project *pb.Project, a listArguments) (string, taskPage, error) {
	listed, err := b.Tasks.ListTasks(ctx, &pb.ListTasksRequest{Project: project.GetId(), Column: a.Column, Offset: a.Offset, Limit: pageSize})
	end, more := a.end(listed.GetTotal())
	reply, texts := taskPage{[]placedTask{}, end}, []string{fmt.Sprintf("Open tasks: %d", end.Total)}
	for _, placed := range listed.GetTasks() {
		task := boards.Summarize(project, placed.GetTask())
		reply.Tasks = append(reply.Tasks, placedTask{task.Number, task.Title, task.Column, placed.GetPosition(), task.Labels})
		texts = append(texts, fmt.Sprintf("%s (%s, position %d)", headline(task), task.Column, placed.GetPosition()))
	}
	return lines(append(texts, more)...), reply, err
}

type matches struct {
	Tasks   []boards.Summary `json:"tasks"`
	Backlog []boards.Item    `json:"backlog,omitempty"`
	More    bool             `json:"more,omitempty"`
	// Description and Attachments are those of the only task.
	Description string        `json:"description,omitempty"`
	Attachments []boards.File `json:"attachments,omitempty"`
}

func matchesOf(project *pb.Project, tasks []*pb.Task, items []*pb.BacklogItem, more bool) (string, matches) {
	found := matches{Tasks: []boards.Summary{}, More: more}
	texts := []string{when(len(tasks)+len(items) == 0, "No task matches."), when(len(tasks) > 0 && len(items) > 0, "Board:")}
	for _, card := range tasks {
		task := boards.Summarize(project, card)
		found.Tasks, texts = append(found.Tasks, task), append(texts, describe(task))
	}
	texts = append(texts, when(len(items) > 0, "Backlog:"))
	for _, backlogItem := range items {
		item := boards.ItemOf(backlogItem)
		if len(tasks)+len(items) > 1 {
			item.Description = ""
		}
		found.Backlog, texts = append(found.Backlog, item), append(texts, describeItem(item), item.Description)
	}
	return lines(append(texts, when(more, "More match than these; narrow the search to see the rest."))...), found
}

type searchArguments struct {
	Query  string `json:"query"`
	Scope  string `json:"scope,omitempty" enum:"board,backlog,both"`
	Status string `json:"status,omitempty" enum:"active,completed,all"`
	selector
}

func (b Backend) searchTasks(ctx context.Context, project *pb.Project, a searchArguments) (string, matches, error) {
	boardOff := a.Scope == "backlog" && !boards.IsTicket(a.Query)
	response, err := b.Tasks.SearchTasks(ctx, &pb.SearchTasksRequest{
		Project: project.GetId(), Query: a.Query, SkipBacklog: a.Scope == "board",
		SkipOpen: boardOff || a.Status == "completed", SkipDone: boardOff || a.Status == "active",
	})
	text, found := matchesOf(project, response.GetTasks(), response.GetItems(), response.GetMore())
	return text, found, err
}

type findArguments struct {
	Number   int64  `json:"displayId,omitempty" jsonschema:"The task's number"`
	ID       string `json:"id,omitempty"`
	Branch   string `json:"branch,omitempty"`
	Title    string `json:"title,omitempty" jsonschema:"Part of it"`
	PRNumber int32  `json:"prNumber,omitempty"`
	selector
}

func (b Backend) findTask(ctx context.Context, project *pb.Project, a findArguments) (string, matches, error) {
	if a == (findArguments{selector: a.selector}) {
		return "", matches{}, errors.New("give at least one of displayId, id, branch, title and prNumber")
	}
	return b.find(ctx, project, &pb.FindTasksRequest{Number: a.Number, Id: a.ID, Branch: a.Branch, Title: a.Title, PrNumber: a.PRNumber})
}

type currentArguments struct {
	Directory string `json:"cwd,omitempty" jsonschema:"Absolute"`
	Branch    string `json:"branch,omitempty"`
}

func (b Backend) currentTask(ctx context.Context, a currentArguments) (string, matches, error) {
	if a == (currentArguments{}) {
		return "", matches{}, errors.New("give cwd, branch or both")
	}
	if a.Directory != "" && !filepath.IsAbs(a.Directory) {
		return "", matches{}, errors.New("cwd must be an absolute path")
	}
	project, err := b.open(ctx, a.Directory)
	if connect.CodeOf(err) == connect.CodeNotFound {
		// An agent on another machine has a folder of its own, and is known by its token and branch.
		project, err = b.open(ctx, "")
	}
	if err != nil {
		return "", matches{}, err
	}
	return b.find(ctx, project, &pb.FindTasksRequest{Path: a.Directory, Branch: a.Branch})
}

func (b Backend) find(ctx context.Context, project *pb.Project, request *pb.FindTasksRequest) (string, matches, error) {
	request.Project = project.GetId()
	response, err := b.Tasks.FindTasks(ctx, request)
	text, found := matchesOf(project, response.GetTasks(), response.GetItems(), response.GetMore())
	if len(found.Tasks) != 1 || len(found.Backlog) > 0 {
		return text, found, err
	}
	only, err := b.Tasks.GetTask(ctx, &pb.GetTaskRequest{Project: project.GetId(), Task: found.Tasks[0].ID})
	found.Description, found.Attachments = only.GetDescription(), boards.FilesOf(only.GetAttachments())
	for _, file := range found.Attachments {
		text += fmt.Sprintf("\nAttachment %s: %s", file.ID, file.Path)
	}
	return lines(text, found.Description), found, err
}
