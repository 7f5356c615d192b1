package api

import (
	"context"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
)

type workService struct{ *API }

func (s workService) Undo(ctx context.Context, r *pb.UndoRequest) (*pb.UndoResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.UndoResponse, error) {
		id, err := s.Moves.Undo(ctx, p, r)
		return &pb.UndoResponse{Task: p.Card(id)}, err
	})
}

func (s workService) Rewind(ctx context.Context, r *pb.RewindRequest) (*pb.RewindResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.RewindResponse, error) {
		id, err := s.Moves.Rewind(ctx, p, r)
		return &pb.RewindResponse{Task: p.Card(id)}, err
	})
}

func (s workService) UpdateFromBase(ctx context.Context, r *pb.UpdateFromBaseRequest) (*pb.UpdateFromBaseResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.UpdateFromBaseResponse, error) {
		id, err := s.Moves.UpdateFromBase(ctx, p, r)
		return &pb.UpdateFromBaseResponse{Task: p.Card(id)}, err
	})
}

func (s workService) SwitchBranch(ctx context.Context, r *pb.SwitchBranchRequest) (*pb.SwitchBranchResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.SwitchBranchResponse, error) {
		id, err := s.Moves.SwitchBranch(ctx, p, r)
		return &pb.SwitchBranchResponse{Task: p.Card(id)}, err
	})
}

func (s workService) CancelStart(ctx context.Context, r *pb.CancelStartRequest) (*pb.CancelStartResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.CancelStartResponse, error) {
		id, err := s.Moves.CancelStart(ctx, p, r)
		return &pb.CancelStartResponse{Task: p.Card(id)}, err
	})
}

func (s workService) CreateCheckpoint(ctx context.Context, r *pb.CreateCheckpointRequest) (*pb.CreateCheckpointResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.CreateCheckpointResponse, error) {
		checkpoint, err := s.Moves.Checkpoint(ctx, p, r)
		return &pb.CreateCheckpointResponse{Checkpoint: checkpoint}, err
	})
}

func (s workService) GetDiff(ctx context.Context, r *pb.GetDiffRequest) (*pb.GetDiffResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.GetDiffResponse, error) {
		patch, err := p.Diff(ctx, r)
		return &pb.GetDiffResponse{Patch: []byte(patch)}, err
	})
}

func (s workService) ListWorktrees(ctx context.Context, r *pb.ListWorktreesRequest) (*pb.ListWorktreesResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.ListWorktreesResponse, error) {
		worktrees, err := p.DescribeWorktrees(ctx)
		return &pb.ListWorktreesResponse{Worktrees: worktrees}, err
	})
}

func (s workService) GetDiskUse(ctx context.Context, r *pb.GetDiskUseRequest) (*pb.GetDiskUseResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.GetDiskUseResponse, error) {
		tasks, err := p.DiskUse(ctx, r.GetTask())
		return &pb.GetDiskUseResponse{Tasks: tasks}, err
	})
}

func (s workService) Purge(ctx context.Context, r *pb.PurgeRequest) (*pb.PurgeResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.PurgeResponse, error) {
		task, err := p.AnyTask(ctx, r.GetTask())
		if err != nil {
			return nil, err
		}
		return &pb.PurgeResponse{}, s.Moves.Purge(ctx, p, task.ID)
	})
}
