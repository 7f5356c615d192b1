package boards

import (
	"cmp"

	pb "github.com/kango/kango/proto/kango/v1"
)

// Summary is a card as scripts and agents get it: flat, with names in place of ids.
type Summary struct {
	ID             string   `json:"id"`
	Number         int64    `json:"number"`
	Title          string   `json:"title"`
	Column         string   `json:"column"`
	State          string   `json:"state"`
	Agent          string   `json:"agent,omitempty"`
	Detail         string   `json:"detail,omitempty"`
	Progress       string   `json:"progress,omitempty"`
	Error          string   `json:"error,omitempty"`
	Priority       int32    `json:"priority,omitempty"`
	Labels         []string `json:"labels,omitempty"`
	Branch         string   `json:"branch,omitempty"`
	BaseBranch     string   `json:"baseBranch,omitempty"`
	Worktree       string   `json:"worktree,omitempty"`
	Model          string   `json:"model,omitempty"`
	Effort         string   `json:"effort,omitempty"`
	PermissionMode string   `json:"permissionMode,omitempty"`
	AwaitsApproval bool     `json:"awaitsApproval,omitempty"`
	PRNumber       int32    `json:"prNumber,omitempty"`
	PRURL          string   `json:"prUrl,omitempty"`
	PID            int32    `json:"pid,omitempty"`
	ExitCode       *int32   `json:"exitCode,omitempty"`
}

// Summarize describes one of a project's cards.
func Summarize(project *pb.Project, task *pb.Task) Summary {
	session, checkout := task.GetSession(), Checkout(task)
	summary := Summary{
		ID: task.GetId(), Number: task.GetNumber(), Title: task.GetTitle(), Column: Column(project, task.GetColumnId()).GetName(),
		State: StateName(session.GetState()), Agent: cmp.Or(session.GetAgent(), task.GetAgent()), Detail: session.GetDetail(),
		Progress: task.GetProgress(), Error: task.GetError(), Priority: task.GetPriority(), Labels: task.GetLabels(),
		Branch: checkout.GetBranch(), BaseBranch: checkout.GetBaseBranch(), Worktree: checkout.GetPath(), PID: session.GetPid(),
		Model: cmp.Or(task.GetModel(), session.GetModel()), Effort: cmp.Or(task.GetEffort(), session.GetEffort()),
		PermissionMode: cmp.Or(task.GetPermissionMode(), session.GetPermissionMode()), AwaitsApproval: task.GetAwaitsApproval(),
		PRNumber: task.GetPrNumber(), PRURL: task.GetPrUrl(),
	}
	if session != nil {
		summary.ExitCode = session.ExitCode
	}
	return summary
}

// Item is a backlog item as scripts and agents get it.
type Item struct {
	ID          string   `json:"id"`
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Priority    int32    `json:"priority,omitempty"`
	Labels      []string `json:"labels,omitempty"`
	Attachments []File   `json:"attachments,omitempty"`
}

// File is an attachment as scripts and agents get it.
type File struct {
	ID       string `json:"id"`
	Filename string `json:"filename"`
	Path     string `json:"path"`
}

// ItemOf describes a backlog item.
func ItemOf(item *pb.BacklogItem) Item {
	return Item{item.GetId(), item.GetTitle(), item.GetDescription(), item.GetPriority(), item.GetLabels(), FilesOf(item.GetAttachments())}
}

// FilesOf describes attachments.
func FilesOf(attachments []*pb.Attachment) (files []File) {
	for _, a := range attachments {
		files = append(files, File{a.GetId(), a.GetFilename(), a.GetPath()})
	}
	return files
}
