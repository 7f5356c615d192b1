package board

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

// Tx is one transaction on a project.
type Tx struct {
	*db.Queries
	project *Project
	touched []string
	// view is the project's next view, if the transaction changes it.
	view *view
	// lastRanks has the rank that the transaction last gave at the end of each column.
	lastRanks map[string]int64
}

// Write runs a transaction, and then publishes what it touched.
func (p *Project) Write(ctx context.Context, write func(*Tx) error) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	tx := &Tx{project: p, lastRanks: map[string]int64{}}
	var tasks []db.Task
	var changes []*pb.Change
	err := p.db.Write(ctx, func(queries *db.Queries) error {
		tx.Queries = queries
		if err := write(tx); err != nil {
			return err
		}
		slices.Sort(tx.touched)
		for _, id := range slices.Compact(tx.touched) {
			task, err := tx.GetTask(ctx, id)
			if err != nil {
				return fmt.Errorf("read task: %w", err)
			}
			change, err := p.changeOf(ctx, queries, task)
			if err != nil {
				return err
			}
			tasks, changes = append(tasks, task), append(changes, change)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, task := range tasks {
		p.index.put(task)
	}
	if tx.view != nil {
		p.view.Store(tx.view)
		changes = slices.Insert(changes, 0, &pb.Change{Kind: &pb.Change_Project{Project: tx.view.info()}})
	}
	p.registry.Feed.Publish(changes...)
	return nil
}

// Touch has a task's card published when the transaction commits.
func (tx *Tx) Touch(taskID string) { tx.touched = append(tx.touched, taskID) }

// nextView returns the view that the commit will publish. Its maps and messages must be replaced, not changed.
func (tx *Tx) nextView() *view {
	if tx.view == nil {
		tx.view = new(*tx.project.view.Load())
	}
	return tx.view
}

// EditTask changes a task's row.
func (tx *Tx) EditTask(ctx context.Context, id string, edit func(*db.Task)) error {
	task, err := tx.GetTask(ctx, id)
	if err != nil {
		return fmt.Errorf("read task: %w", err)
	}
	edit(&task)
	return tx.saveTask(ctx, task)
}

func (tx *Tx) saveTask(ctx context.Context, t db.Task) error {
	tx.Touch(t.ID)
	now, archived := store.Now(), ""
	if t.SwimlaneID == tx.project.ColumnWithRole(pb.ColumnRole_COLUMN_ROLE_DONE).GetId() {
		archived = cmp.Or(t.ArchivedAt, now)
	}
	return tx.UpdateTask(ctx, db.UpdateTaskParams{
		ID: t.ID, Title: t.Title, Description: t.Description, SwimlaneID: t.SwimlaneID, Position: t.Position, Priority: t.Priority,
		Labels: t.Labels, AgentOverride: t.AgentOverride, ModelOverride: t.ModelOverride, EffortOverride: t.EffortOverride,
		PermissionMode: t.PermissionMode, BypassApproved: t.BypassApproved, Pinned: t.Pinned, Frozen: t.Frozen, ProfileID: t.ProfileID,
		AutoCommand: t.AutoCommand, SessionID: t.SessionID, Paused: t.Paused, UseWorktree: t.UseWorktree, WorktreePath: t.WorktreePath,
		BranchName: t.BranchName, OwnBranch: t.OwnBranch, BaseBranch: t.BaseBranch, ResolvedBaseBranch: t.ResolvedBaseBranch,
		RestoreCheckpointID: t.RestoreCheckpointID, SetupOutput: t.SetupOutput,
		PrNumber: t.PrNumber, PrUrl: t.PrUrl, Progress: t.Progress, Error: t.Error,
		UpdatedAt: now, ArchivedAt: archived, DeletedAt: t.DeletedAt,
	})
}

// EditTask changes a task's row in a transaction of its own.
func (p *Project) EditTask(ctx context.Context, id string, edit func(*db.Task)) error {
	return p.Write(ctx, func(tx *Tx) error { return tx.EditTask(ctx, id, edit) })
}

// SaveSession stores a session's row.
func (tx *Tx) SaveSession(ctx context.Context, s db.Session) error {
	tx.Touch(s.TaskID)
	return tx.UpdateSession(ctx, db.UpdateSessionParams{
		ID: s.ID, AgentSessionID: s.AgentSessionID, TranscriptPath: s.TranscriptPath, Command: s.Command, Prompt: s.Prompt,
		Status: s.Status, Phase: s.Phase, Reports: s.Reports, Detail: s.Detail, TokenHash: s.TokenHash, Pid: s.Pid,
		LastEvent: s.LastEvent, ExitCode: s.ExitCode, StartedAt: s.StartedAt, EndedAt: s.EndedAt,
	})
}

// Settle waits until what has been committed is published. A caller that
// has seen a commit in the database calls it before reading cards.
func (p *Project) Settle() {
	p.writing.Lock()
	defer p.writing.Unlock()
}
