package board

import (
	"context"
	"fmt"
	"slices"

	pb "github.com/kango/kango/proto/kango/v1"
	db "github.com/kango/kango/server/store/project"
)

// Tx is one transaction on a project.
type Tx struct {
	*db.Queries
	project *Project
	touched []string
}

// Write runs a transaction, and then publishes the cards that it touched.
func (p *Project) Write(ctx context.Context, write func(*Tx) error) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	var changes []*pb.Change
	err := p.db.Write(ctx, func(queries *db.Queries) error {
		tx := &Tx{Queries: queries, project: p}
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
			changes = append(changes, change)
		}
		return nil
	})
	if err == nil {
		p.feed.Publish(changes...)
	}
	return err
}

// Touch has a task's card published when the transaction commits.
func (tx *Tx) Touch(taskID string) { tx.touched = append(tx.touched, taskID) }

// EditTask changes a task's row.
func (tx *Tx) EditTask(ctx context.Context, id string, edit func(*db.Task)) error {
	task, err := tx.GetTask(ctx, id)
	if err != nil {
		return fmt.Errorf("read task: %w", err)
	}
	edit(&task)
	tx.Touch(id)
	return tx.UpdateTask(ctx, db.UpdateTaskParams{
		ID: id, SwimlaneID: task.SwimlaneID, Position: task.Position, AgentOverride: task.AgentOverride,
		SessionID: task.SessionID, Paused: task.Paused, WorktreePath: task.WorktreePath, BranchName: task.BranchName,
		OwnBranch: task.OwnBranch, ResolvedBaseBranch: task.ResolvedBaseBranch, RestoreCheckpointID: task.RestoreCheckpointID,
		Progress: task.Progress, Error: task.Error, DeletedAt: task.DeletedAt,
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
