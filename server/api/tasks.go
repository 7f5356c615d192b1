package api

import (
	"cmp"
	"context"
	"os"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
)

type taskService struct{ *API }

func (s taskService) CreateTask(ctx context.Context, r *pb.CreateTaskRequest) (*pb.CreateTaskResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.CreateTaskResponse, error) {
		return s.Moves.Create(ctx, p, r)
	})
}

func (s taskService) GetTask(ctx context.Context, r *pb.GetTaskRequest) (*pb.GetTaskResponse, error) {
	return onTask(ctx, s.API, r, func(p *board.Project, card *pb.Task) (*pb.GetTaskResponse, error) {
		row, err := p.Read.GetTask(ctx, card.GetId())
		files, filesErr := p.Read.ListTaskAttachments(ctx, card.GetId())
		checkpoints, checkpointsErr := p.Checkpoints(ctx, card.GetId())
		return &pb.GetTaskResponse{
			Task: card, Description: row.Description, AutoCommand: row.AutoCommand, SetupOutput: row.SetupOutput,
			Attachments: board.DescribeFiles(files...), Checkpoints: checkpoints,
		}, cmp.Or(err, filesErr, checkpointsErr)
	})
}

func (s taskService) ListTasks(ctx context.Context, r *pb.ListTasksRequest) (*pb.ListTasksResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.ListTasksResponse, error) {
		return p.List(r)
	})
}

func (s taskService) FindTasks(ctx context.Context, r *pb.FindTasksRequest) (*pb.FindTasksResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.FindTasksResponse, error) {
		return p.Find(ctx, r)
	})
}

func (s taskService) SearchTasks(ctx context.Context, r *pb.SearchTasksRequest) (*pb.SearchTasksResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.SearchTasksResponse, error) {
		return p.Search(ctx, r)
	})
}

func (s taskService) GetSummary(ctx context.Context, r *pb.GetSummaryRequest) (*pb.GetSummaryResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.GetSummaryResponse, error) {
		return p.Summary(ctx)
	})
}

func (s taskService) UpdateTask(ctx context.Context, r *pb.UpdateTaskRequest) (*pb.UpdateTaskResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.UpdateTaskResponse, error) {
		return s.Moves.Update(ctx, p, r)
	})
}

func (s taskService) MoveTask(ctx context.Context, r *pb.MoveTaskRequest) (*pb.MoveTaskResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.MoveTaskResponse, error) {
		id, err := s.Moves.Move(ctx, p, r)
		return &pb.MoveTaskResponse{Task: p.Card(id)}, err
	})
}

func (s taskService) ReorderTasks(ctx context.Context, r *pb.ReorderTasksRequest) (*pb.ReorderTasksResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.ReorderTasksResponse, error) {
		return &pb.ReorderTasksResponse{}, p.Reorder(ctx, r.GetColumn(), r.GetTasks())
	})
}

func (s taskService) TransferTask(ctx context.Context, r *pb.TransferTaskRequest) (*pb.TransferTaskResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.TransferTaskResponse, error) {
		return s.Moves.Transfer(ctx, p, r)
	})
}

func (s taskService) DemoteTask(ctx context.Context, r *pb.DemoteTaskRequest) (*pb.DemoteTaskResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.DemoteTaskResponse, error) {
		return s.Moves.Demote(ctx, p, r)
	})
}

func (s taskService) DeleteTask(ctx context.Context, r *pb.DeleteTaskRequest) (*pb.DeleteTaskResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.DeleteTaskResponse, error) {
		return &pb.DeleteTaskResponse{}, s.Moves.Delete(ctx, p, r)
	})
}

func (s taskService) ChangeTasks(ctx context.Context, r *pb.ChangeTasksRequest) (*pb.ChangeTasksResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.ChangeTasksResponse, error) {
		return s.Moves.ChangeAll(ctx, p, r)
	})
}

func (s taskService) WaitForTask(ctx context.Context, r *pb.WaitForTaskRequest) (*pb.WaitForTaskResponse, error) {
	return onTask(ctx, s.API, r, func(p *board.Project, card *pb.Task) (*pb.WaitForTaskResponse, error) {
		card, err := p.WaitFor(ctx, card.GetId(), r.GetState())
		return &pb.WaitForTaskResponse{Task: card}, err
	})
}

func (s taskService) GetAttachment(ctx context.Context, r *pb.GetAttachmentRequest) (*pb.GetAttachmentResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.GetAttachmentResponse, error) {
		file, err := p.Attachment(ctx, r.GetAttachmentId())
		if err != nil {
			return nil, err
		}
		data, err := os.ReadFile(file.FilePath)
		return &pb.GetAttachmentResponse{Attachment: board.DescribeFiles(file)[0], Data: data}, err
	})
}

func (s taskService) RemoveAttachment(ctx context.Context, r *pb.RemoveAttachmentRequest) (*pb.RemoveAttachmentResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.RemoveAttachmentResponse, error) {
		file, err := p.Attachment(ctx, r.GetAttachmentId())
		if err != nil {
			return nil, err
		}
		return &pb.RemoveAttachmentResponse{Attachment: board.DescribeFiles(file)[0]}, p.RemoveAttachment(ctx, file)
	})
}

func (s taskService) UpdateLabel(ctx context.Context, r *pb.UpdateLabelRequest) (*pb.UpdateLabelResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.UpdateLabelResponse, error) {
		count, err := p.UpdateLabel(ctx, r)
		return &pb.UpdateLabelResponse{Items: count}, err
	})
}
