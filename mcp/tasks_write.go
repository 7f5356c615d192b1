package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/mcp/catalogue"
	pb "github.com/kango/kango/proto/kango/v1"
)

// longDescription is the size from which some MCP clients drop the labels of a call.
const longDescription = 1000

func (b Backend) taskWriters() []catalogue.Tool {
	return []catalogue.Tool{
		scoped(b, "create_task", catalogue.Acts, "Add a task to a column, or to the backlog with column Backlog. An auto-spawn column starts its agent. "+
			"Attach files that the user named. Reuse the labels in kangentic_board_summary.", b.createTask),
		scoped(b, "update_task", catalogue.Acts, "Edit a task. An empty string clears a pin. A new model or effort restarts its agent.", b.updateTask),
		scoped(b, "move_task", catalogue.Acts, "Move a task to a column, which starts or stops its agent. Work is saved before a worktree is removed.", b.moveTask),
		scoped(b, "reorder_tasks", catalogue.Acts, "Put tasks of one column at its top, in the given order.", b.reorderTasks),
		catalogue.Define("kangentic_move_task_to_project", catalogue.Acts, "Move a To Do task to another project, where it gets a new number.", b.transferTask),
		scoped(b, "delete_task", catalogue.Acts, "Delete a task, its worktree and its branch, after saving the work.", b.deleteTask),
		scoped(b, "remove_task_attachment", catalogue.Acts, "Delete an attachment of a task or backlog item for good.", b.removeAttachment),
	}
}

// taskFields are the parameters that creating and updating share.
type taskFields struct {
	Priority    *int32       `json:"priority,omitempty" jsonschema:"0 (none) to 4 (urgent)"`
	Labels      []label      `json:"labels,omitempty"`
	Attachments []attachment `json:"attachments,omitempty"`
	BaseBranch  *string      `json:"baseBranch,omitempty"`
	UseWorktree *bool        `json:"useWorktree,omitempty" jsonschema:"false works in the project's own folder"`
	Profile     *string      `json:"profile,omitempty" jsonschema:"A board profile. Rules out pins"`
	RunMode     *string      `json:"runMode,omitempty" enum:"column_settings,agent_override"`
	PRURL       *string      `json:"prUrl,omitempty"`
	PRNumber    *int32       `json:"prNumber,omitempty"`
	selector
}

// taskReply carries its notes twice, because some clients show the model only the structured part.
type taskReply struct {
	boards.Summary
	Notes string `json:"notes,omitempty"`
}

func (f taskFields) lostLabels(description, followUp string) string {
	return when(f.Labels == nil && len(description) >= longDescription,
		"[Labels not received] Some clients drop labels beside a long description. If you sent any, send them alone with "+followUp+".")
}

func replyWith(verb string, project *pb.Project, card *pb.Task, notes ...string) (string, taskReply) {
	task := boards.Summarize(project, card)
	reply := taskReply{task, lines(append(notes, when(task.AwaitsApproval, awaitsApproval))...)}
	return lines(verb+" "+describe(task), reply.Notes), reply
}

type createArguments struct {
	Title          string  `json:"title" jsonschema:"Up to 200 characters"`
	Description    string  `json:"description,omitempty" jsonschema:"Up to 50,000 characters"`
	Column         string  `json:"column,omitempty" jsonschema:"Default: To Do"`
	BranchName     string  `json:"branchName,omitempty"`
	Agent          string  `json:"agentOverride,omitempty" jsonschema:"Pins the agent, such as claude or codex"`
	Model          *string `json:"modelOverride,omitempty"`
	Effort         *string `json:"effortOverride,omitempty"`
	PermissionMode *string `json:"permissionMode,omitempty" enum:"default,plan,acceptEdits,dontAsk,bypassPermissions,auto"`
	AutoCommand    *string `json:"autoCommand,omitempty" jsonschema:"Stored as the task's first message"`
	taskFields
}

func (b Backend) createTask(ctx context.Context, project *pb.Project, a createArguments) (string, taskReply, error) {
	files, err := b.attachments(a.Attachments)
	if err != nil {
		return "", taskReply{}, err
	}
	labels := labelsOf(a.Labels)
	created, err := b.Tasks.CreateTask(ctx, &pb.CreateTaskRequest{
		Project: project.GetId(), CheckRouting: a.Project == "", Title: a.Title, Description: a.Description, Column: a.Column,
		Priority: *cmp.Or(a.Priority, new(int32)), Labels: labels.GetNames(), LabelColors: labels.GetColors(), Attachments: files,
		Branch: a.BranchName, BaseBranch: *cmp.Or(a.BaseBranch, new(string)), UseWorktree: a.UseWorktree,
		Agent: a.Agent, Model: a.Model, Effort: a.Effort, PermissionMode: a.PermissionMode, Profile: a.Profile, RunMode: a.RunMode,
		AutoCommand: a.AutoCommand, PrUrl: a.PRURL, PrNumber: a.PRNumber,
	})
	if created.GetItem() != nil {
		item := boards.ItemOf(created.GetItem())
		reply := taskReply{
			boards.Summary{ID: item.ID, Title: item.Title, Column: "Backlog", Priority: item.Priority, Labels: item.Labels},
			a.lostLabels(a.Description, "kangentic_update_backlog_item"),
		}
		return lines("Created "+describeItem(item), reply.Notes), reply, nil
	}
	text, reply := replyWith("Created", project, created.GetTask(), a.lostLabels(a.Description, "kangentic_update_task"))
	return text, reply, err
}

type updateArguments struct {
	Task           string     `json:"taskId" jsonschema:"Number or id"`
	Title          *string    `json:"title,omitempty"`
	Description    *string    `json:"description,omitempty" jsonschema:"Replaces it all"`
	Edits          []textEdit `json:"descriptionEdits,omitempty" jsonschema:"In order. Each find must occur once"`
	Append         string     `json:"appendDescription,omitempty"`
	Agent          *string    `json:"agent,omitempty"`
	Model          *string    `json:"model,omitempty"`
	Effort         *string    `json:"effort,omitempty"`
	PermissionMode *string    `json:"permissionMode,omitempty" enum:"default,plan,acceptEdits,dontAsk,bypassPermissions,auto,"`
	taskFields
}

type textEdit struct {
	Find    string  `json:"find"`
	Replace *string `json:"replace"`
}

func (b Backend) updateTask(ctx context.Context, project *pb.Project, a updateArguments) (string, taskReply, error) {
	files, err := b.attachments(a.Attachments)
	if err != nil {
		return "", taskReply{}, err
	}
	change := &pb.TaskChange{
		Title: a.Title, Description: a.Description, AppendDescription: a.Append, Priority: a.Priority, Labels: labelsOf(a.Labels), Attachments: files,
		Agent: a.Agent, Model: a.Model, Effort: a.Effort, PermissionMode: a.PermissionMode, Profile: a.Profile, RunMode: a.RunMode,
		BaseBranch: a.BaseBranch, UseWorktree: a.UseWorktree, PrUrl: a.PRURL, PrNumber: a.PRNumber,
	}
	if a.Edits != nil && (len(a.Edits) == 0 || slices.ContainsFunc(a.Edits, func(edit textEdit) bool { return edit.Replace == nil })) {
		return "", taskReply{}, errors.New("descriptionEdits needs at least one edit, each with find and replace")
	}
	for _, edit := range a.Edits {
		change.DescriptionEdits = append(change.DescriptionEdits, &pb.TextEdit{Find: edit.Find, Replace: *edit.Replace})
	}
	updated, err := b.Tasks.UpdateTask(ctx, &pb.UpdateTaskRequest{Project: project.GetId(), Task: a.Task, Change: change})
	text, reply := replyWith("Updated", project, updated.GetTask(), a.lostLabels(change.GetDescription()+a.Append, "kangentic_update_task"),
		when(updated.GetRestarts(), "Its agent restarts with the new settings, which ends its turn. If that agent is you, finish your turn now."))
	return text, reply, err
}

type moveArguments struct {
	Task     string `json:"taskId" jsonschema:"Number or id"`
	Column   string `json:"column" jsonschema:"A name, or next"`
	Position *int32 `json:"position,omitempty" jsonschema:"From 0. Default: last"`
	Message  string `json:"message,omitempty" jsonschema:"For the agent in the new column"`
	selector
}

func (b Backend) moveTask(ctx context.Context, project *pb.Project, a moveArguments) (string, boards.Summary, error) {
	moved, err := b.Tasks.MoveTask(ctx, &pb.MoveTaskRequest{
		Project: project.GetId(), Task: a.Task, Column: a.Column, Position: a.Position, Message: a.Message,
	})
	task := boards.Summarize(project, moved.GetTask())
	return fmt.Sprintf("Moved %s to %s.", headline(task), task.Column), task, err
}

type reorderArguments struct {
	Column string   `json:"column"`
	Tasks  []string `json:"taskIds" jsonschema:"Numbers or ids"`
	selector
}

func (b Backend) reorderTasks(ctx context.Context, project *pb.Project, a reorderArguments) (string, done, error) {
	_, err := b.Tasks.ReorderTasks(ctx, &pb.ReorderTasksRequest{Project: project.GetId(), Column: a.Column, Tasks: a.Tasks})
	return finished(fmt.Sprintf("%s now starts with %s.", a.Column, strings.Join(a.Tasks, ", ")), err)
}

type transferArguments struct {
	Task   string `json:"taskId"`
	Target string `json:"targetProject"`
	Column string `json:"column,omitempty" jsonschema:"Default: To Do"`
	selector
}

func (b Backend) transferTask(ctx context.Context, a transferArguments) (string, boards.Summary, error) {
	source, sourceErr := b.open(ctx, a.Project)
	target, err := b.open(ctx, a.Target)
	if err := cmp.Or(sourceErr, err); err != nil {
		return "", boards.Summary{}, err
	}
	moved, err := b.Tasks.TransferTask(ctx, &pb.TransferTaskRequest{Project: source.GetId(), Task: a.Task, TargetProject: target.GetId(), Column: a.Column})
	task := boards.Summarize(target, moved.GetTask())
	return fmt.Sprintf("Moved from %s to %s, as %s", source.GetName(), target.GetName(), describe(task)), task, err
}

type deleteArguments struct {
	Task string `json:"taskId"`
	selector
}

func (b Backend) deleteTask(ctx context.Context, project *pb.Project, a deleteArguments) (string, done, error) {
	_, err := b.Tasks.DeleteTask(ctx, &pb.DeleteTaskRequest{Project: project.GetId(), Task: a.Task})
	return finished("Deleted task "+a.Task+". Its work is saved, and `kango task undo` brings it back.", err)
}

type detachArguments struct {
	ID string `json:"attachmentId"`
	selector
}

func (b Backend) removeAttachment(ctx context.Context, project *pb.Project, a detachArguments) (string, done, error) {
	removed, err := b.Tasks.RemoveAttachment(ctx, &pb.RemoveAttachmentRequest{Project: project.GetId(), AttachmentId: a.ID})
	return finished("Removed "+removed.GetAttachment().GetFilename()+".", err)
}
