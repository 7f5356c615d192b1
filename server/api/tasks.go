package api

import (
	"context"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
)

type taskService struct{ *API }

type projectRequest interface{ GetProject() string }

type taskRequest interface {
	projectRequest
	GetTask() string
}

func (a *API) findTask(ctx context.Context, request taskRequest) (*board.Project, *pb.Task, error) {
	project, err := a.Projects.Find(ctx, request.GetProject())
	if err != nil {
		return nil, nil, err
	}
	card, err := project.Task(ctx, request.GetTask())
	return project, card, err
}

// changeTask runs a request that names a project and changes one task, and returns the task's card.
func changeTask[R projectRequest](ctx context.Context, a *API, request R, change func(context.Context, *board.Project, R) (string, error)) (*pb.Task, error) {
	project, err := a.Projects.Find(ctx, request.GetProject())
	if err != nil {
		return nil, err
	}
	id, err := change(ctx, project, request)
	return project.Card(id), err
}

func (s taskService) CreateTask(ctx context.Context, request *pb.CreateTaskRequest) (*pb.CreateTaskResponse, error) {
	card, err := changeTask(ctx, s.API, request, s.Moves.Create)
	return &pb.CreateTaskResponse{Task: card}, err
}

func (s taskService) MoveTask(ctx context.Context, request *pb.MoveTaskRequest) (*pb.MoveTaskResponse, error) {
	card, err := changeTask(ctx, s.API, request, s.Moves.Move)
	return &pb.MoveTaskResponse{Task: card}, err
}

func (s taskService) DeleteTask(ctx context.Context, request *pb.DeleteTaskRequest) (*pb.DeleteTaskResponse, error) {
	project, err := s.Projects.Find(ctx, request.GetProject())
	if err != nil {
		return nil, err
	}
	id, err := s.Moves.Delete(ctx, project, request)
	if err != nil {
		return nil, err
	}
	checkpoints, err := project.Checkpoints(ctx, id)
	if len(checkpoints) == 0 {
		return &pb.DeleteTaskResponse{}, err
	}
	return &pb.DeleteTaskResponse{Checkpoint: checkpoints[0]}, err
}

func (s taskService) GetTask(ctx context.Context, request *pb.GetTaskRequest) (*pb.GetTaskResponse, error) {
	project, card, err := s.findTask(ctx, request)
	if err != nil {
		return nil, err
	}
	row, err := project.Read.GetTask(ctx, card.GetId())
	if err != nil {
		return nil, err
	}
	checkpoints, err := project.Checkpoints(ctx, card.GetId())
	return &pb.GetTaskResponse{Task: card, Description: row.Description, Checkpoints: checkpoints}, err
}

func (s taskService) ListTasks(ctx context.Context, request *pb.ListTasksRequest) (*pb.ListTasksResponse, error) {
	project, err := s.Projects.Find(ctx, request.GetProject())
	if err != nil {
		return nil, err
	}
	return project.List(request)
}

func (s taskService) FindTasks(ctx context.Context, request *pb.FindTasksRequest) (*pb.FindTasksResponse, error) {
	project, err := s.Projects.Find(ctx, request.GetProject())
	if err != nil {
		return nil, err
	}
	return project.Find(ctx, request)
}

func (s taskService) WaitForTask(ctx context.Context, request *pb.WaitForTaskRequest) (*pb.WaitForTaskResponse, error) {
	project, card, err := s.findTask(ctx, request)
	if err != nil {
		return nil, err
	}
	card, err = project.WaitFor(ctx, card.GetId(), request.GetState())
	return &pb.WaitForTaskResponse{Task: card}, err
}
