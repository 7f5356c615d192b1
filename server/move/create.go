package move

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/google/uuid"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

// arrive starts a new task's agent as a move into its column would.
func arrive(ctx context.Context, project *board.Project, tx *board.Tx, task db.Task) (starts bool, err error) {
	if !project.ColumnFor(task.SwimlaneID, task.ProfileID).GetAutoSpawn() {
		return false, nil
	}
	params := board.NewEffect(ctx, db.EffectMove, task, "")
	params.FromSwimlaneID = project.ColumnWithRole(pb.ColumnRole_COLUMN_ROLE_TODO).GetId()
	_, err = tx.AddEffect(ctx, params)
	return true, err
}

// Create adds a task to the board or to the backlog.
func (e *Engine) Create(ctx context.Context, project *board.Project, request *pb.CreateTaskRequest) (*pb.CreateTaskResponse, error) {
	// A retry must not be checked again: the first try may have taken its branch.
	if request.GetRequestId() != "" {
		if made, err := created(ctx, project, request.GetRequestId()); made != nil || err != nil {
			return made, err
		}
	}
	request.RequestId = cmp.Or(request.GetRequestId(), uuid.NewString())
	err := project.CheckRouting(ctx, request)
	if err == nil && (request.GetBacklog() || project.MeansBacklog(request.GetColumn())) {
		err = project.AddItem(ctx, request)
	} else if err == nil {
		err = e.createTask(ctx, project, request)
	}
	if err != nil && !errors.Is(err, board.ErrRepeated) {
		return nil, err
	}
	return created(context.WithoutCancel(ctx), project, request.GetRequestId())
}

// created returns what a request id has made, or nil.
func created(ctx context.Context, project *board.Project, requestID string) (*pb.CreateTaskResponse, error) {
	id, err := project.Read.GetTaskIDByRequest(ctx, requestID)
	if !store.Missing(err) {
		project.Settle()
		return &pb.CreateTaskResponse{Task: project.Card(id)}, err
	}
	item, err := project.ItemByRequest(ctx, requestID)
	if item == nil {
		return nil, err
	}
	return &pb.CreateTaskResponse{Item: item}, err
}

func (e *Engine) createTask(ctx context.Context, project *board.Project, request *pb.CreateTaskRequest) (err error) {
	column, err := project.ColumnForNewTask(request.GetColumn())
	if err != nil {
		return err
	}
	edit, err := project.PrepareTask(ctx, column, request)
	if err != nil {
		return err
	}
	defer edit.Close(&err)
	if err := project.CountCreations(ctx, 1); err != nil {
		return err
	}
	var task db.Task
	var starts bool
	err = project.Write(ctx, func(tx *board.Tx) (err error) {
		if _, err := tx.GetTaskIDByRequest(ctx, request.GetRequestId()); !store.Missing(err) {
			return cmp.Or(err, board.ErrRepeated)
		}
		if task, err = tx.NewTask(ctx, column.GetId(), request.GetRequestId(), store.Now()); err != nil {
			return err
		}
		task.BranchName = strings.TrimSpace(request.GetBranch())
		if task, err = edit.Apply(ctx, tx, task); err == nil {
			starts, err = arrive(ctx, project, tx, task)
		}
		return err
	})
	if e.Use(project); err == nil && starts {
		e.wake(project, task.ID)
	}
	return err
}

// Promote turns backlog items into tasks.
func (e *Engine) Promote(ctx context.Context, project *board.Project, request *pb.PromoteItemsRequest) (*pb.PromoteItemsResponse, error) {
	column, err := project.ColumnForNewTask(request.GetColumn())
	if err = cmp.Or(err, board.CheckBatch(request.GetItems())); err != nil {
		return nil, err
	}
	var ids []string
	err = project.Write(ctx, func(tx *board.Tx) error {
		for _, name := range request.GetItems() {
			task, err := tx.Promote(ctx, name, column.GetId())
			if err == nil {
				_, err = arrive(ctx, project, tx, task)
			}
			if err != nil {
				return err
			}
			ids = append(ids, task.ID)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	response := new(pb.PromoteItemsResponse)
	for _, id := range ids {
		response.Tasks = append(response.Tasks, project.Card(id))
	}
	return response, e.wakeAll(project)
}
