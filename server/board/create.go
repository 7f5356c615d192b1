package board

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

// ColumnForNewTask finds the column that a task is to be created in. An empty name means To Do.
func (p *Project) ColumnForNewTask(name string) (*pb.Column, error) {
	if strings.TrimSpace(name) == "" {
		return p.ColumnWithRole(pb.ColumnRole_COLUMN_ROLE_TODO), nil
	}
	column, err := p.Column(name)
	if column.GetRole() == pb.ColumnRole_COLUMN_ROLE_DONE {
		return nil, fault.Refused("a task cannot be created in %s, which would archive it at once; choose another column", column.GetName())
	}
	if column.GetRemoved() {
		return nil, fault.Refused("%s is no longer in the board file, and takes no new tasks; choose another column", column.GetName())
	}
	return column, err
}

// PrepareTask checks a new task for a column. The caller must close the edit.
func (p *Project) PrepareTask(ctx context.Context, column *pb.Column, r *pb.CreateTaskRequest) (*Edit, error) {
	if branch := strings.TrimSpace(r.GetBranch()); branch != "" {
		if err := p.Repo().CheckBranchName(ctx, branch); err != nil {
			return nil, err
		}
		// A task that works in the project's folder can use the branch that is checked out there.
		if current, _ := p.Repo().CurrentBranch(ctx); r.UseWorktree == nil || r.GetUseWorktree() || current != branch {
			if err := p.Worktrees.CheckFree(ctx, branch); err != nil {
				return nil, err
			}
		}
	}
	change := &pb.TaskChange{
		Title: &r.Title, Description: &r.Description, Priority: &r.Priority, Labels: &pb.Labels{Names: r.GetLabels(), Colors: r.GetLabelColors()},
		Attachments: r.GetAttachments(), Model: r.Model, Effort: r.Effort, PermissionMode: r.PermissionMode, Profile: r.Profile, RunMode: r.RunMode,
		BaseBranch: &r.BaseBranch, UseWorktree: r.UseWorktree, AutoCommand: r.AutoCommand, PrUrl: r.PrUrl, PrNumber: r.PrNumber,
	}
	if r.GetAgent() != "" {
		change.Agent = &r.Agent
	}
	return p.PrepareEdit(ctx, db.Task{SwimlaneID: column.GetId()}, change)
}

// NewTask numbers a task that has no text yet, and puts it at the end of a column. The caller fills it in.
func (tx *Tx) NewTask(ctx context.Context, columnID, requestID, createdAt string) (task db.Task, err error) {
	if _, err := tx.project.Column(columnID); err != nil {
		return task, fault.Refused("the column has just been deleted; choose another")
	}
	row := db.InsertTaskParams{ID: uuid.NewString(), SwimlaneID: columnID, RequestID: requestID, CreatedAt: createdAt}
	if row.DisplayID, err = tx.NextTaskNumber(ctx); err != nil {
		return task, fmt.Errorf("number task: %w", err)
	}
	if err := tx.InsertTask(ctx, row); err != nil {
		return task, fmt.Errorf("insert task: %w", err)
	}
	if task, err = tx.GetTask(ctx, row.ID); err != nil {
		return task, err
	}
	task.Position, err = tx.Rank(ctx, columnID, task.ID, nil)
	return task, err
}

// CopyTask makes a task like one of another project, unless the request id has made it already.
func (p *Project) CopyTask(ctx context.Context, from *Project, source db.Task, columnID, requestID string, then func(*Tx, db.Task) error) (err error) {
	if _, err := p.Read.GetTaskIDByRequest(ctx, requestID); !store.Missing(err) {
		return err
	}
	files, err := from.Read.ListTaskAttachments(ctx, source.ID)
	if err != nil {
		return err
	}
	change := &pb.TaskChange{
		Title: &source.Title, Description: &source.Description, Priority: new(int32(source.Priority)),
		Labels: &pb.Labels{Names: source.Labels, Colors: map[string]string{}},
	}
	for _, label := range source.Labels {
		if key := strings.ToLower(label); p.view.Load().labelColors[key] == "" {
			change.Labels.Colors[label] = from.view.Load().labelColors[key]
		}
	}
	for _, file := range files {
		change.Attachments = append(change.Attachments, &pb.NewAttachment{Filename: file.Filename, Source: &pb.NewAttachment_Path{Path: file.FilePath}})
	}
	edit, err := p.PrepareEdit(ctx, db.Task{}, change)
	if err != nil {
		return err
	}
	defer edit.Close(&err)
	return p.Write(ctx, func(tx *Tx) error {
		task, err := tx.NewTask(ctx, columnID, requestID, source.CreatedAt)
		if err == nil {
			task, err = edit.Apply(ctx, tx, task)
		}
		if err != nil {
			return err
		}
		return then(tx, task)
	})
}
