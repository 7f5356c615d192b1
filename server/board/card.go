package board

import (
	"cmp"
	"context"
	"fmt"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

var (
	stateOfStatus = map[db.SessionStatus]pb.AgentState{
		db.SessionQueued:    pb.AgentState_AGENT_STATE_QUEUED,
		db.SessionSuspended: pb.AgentState_AGENT_STATE_SUSPENDED,
		db.SessionExited:    pb.AgentState_AGENT_STATE_EXITED,
	}
	stateOfPhase = map[db.Phase]pb.AgentState{
		db.PhaseStarting: pb.AgentState_AGENT_STATE_STARTING,
		db.PhaseDialog:   pb.AgentState_AGENT_STATE_BLOCKED,
		db.PhasePrompted: pb.AgentState_AGENT_STATE_WORKING,
		db.PhaseWorking:  pb.AgentState_AGENT_STATE_WORKING,
		db.PhaseIdle:     pb.AgentState_AGENT_STATE_IDLE,
		db.PhaseBlocked:  pb.AgentState_AGENT_STATE_BLOCKED,
	}
)

// changeOf gives a task's row as clients see it.
func (p *Project) changeOf(ctx context.Context, queries *db.Queries, task db.Task) (*pb.Change, error) {
	if task.DeletedAt != "" {
		return &pb.Change{Kind: &pb.Change_RemovedTaskId{RemovedTaskId: task.ID}}, nil
	}
	card := &pb.Task{
		Id: task.ID, ProjectId: p.ID, Number: task.DisplayID, Title: task.Title, ColumnId: task.SwimlaneID,
		Rank: task.Position, Agent: task.AgentOverride, Priority: int32(task.Priority), Labels: task.Labels,
		Progress: task.Progress, Error: task.Error, CreatedAt: store.Timestamp(task.CreatedAt), ArchivedAt: store.Timestamp(task.ArchivedAt),
		Model: task.ModelOverride, Effort: task.EffortOverride, PermissionMode: task.PermissionMode, AwaitsApproval: awaitsApproval(task),
		RunMode: followColumns, ProfileId: task.ProfileID, PrNumber: int32(task.PrNumber), PrUrl: task.PrUrl, NoWorktree: !task.UseWorktree,
	}
	if task.Pinned {
		card.RunMode = keepPins
	}
	if task.BranchName != "" || task.BaseBranch != "" || task.WorktreePath != "" {
		card.Checkouts = []*pb.Checkout{{
			Path: task.WorktreePath, Branch: task.BranchName, BaseBranch: cmp.Or(task.BaseBranch, task.ResolvedBaseBranch),
		}}
	}
	if task.SessionID != "" {
		session, err := queries.GetSession(ctx, task.SessionID)
		if err != nil {
			return nil, fmt.Errorf("read session: %w", err)
		}
		card.Session = describeSession(session)
	}
	return &pb.Change{Kind: &pb.Change_Task{Task: card}}, nil
}

func describeSession(row db.Session) *pb.Session {
	session := &pb.Session{
		Id: row.ID, Agent: row.SessionType, State: stateOfStatus[row.Status], Detail: row.Detail, ConversationId: row.AgentSessionID,
		Model: row.Model, Effort: row.Effort, PermissionMode: row.PermissionMode,
	}
	if row.Status == db.SessionRunning {
		session.State, session.Pid = stateOfPhase[row.Phase], int32(row.Pid)
	}
	if row.Pid != 0 {
		session.TerminalId = row.ID
	}
	if row.ExitCode.Valid {
		session.ExitCode = new(int32(row.ExitCode.Int64))
	}
	return session
}
