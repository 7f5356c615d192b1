package move

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/definition"
	"github.com/kango/kango/server/fault"
	db "github.com/kango/kango/server/store/project"
)

// Update changes a task, and has its agent follow if that changes how it should run.
func (e *Engine) Update(ctx context.Context, project *board.Project, request *pb.UpdateTaskRequest) (response *pb.UpdateTaskResponse, err error) {
	card, err := project.Task(request.GetTask())
	if err != nil {
		return nil, err
	}
	if proto.Size(request.GetChange()) == 0 {
		return nil, fault.Invalid("nothing was given to change; set at least one field")
	}
	if _, err := project.Read.GetEffectByRequest(ctx, request.GetRequestId()); err == nil {
		return &pb.UpdateTaskResponse{Task: project.Card(card.GetId())}, nil
	}
	row, err := project.Read.GetTask(ctx, card.GetId())
	if err != nil {
		return nil, err
	}
	edit, err := project.PrepareEdit(ctx, row, request.GetChange())
	if err != nil {
		return nil, err
	}
	defer edit.Close(&err)
	response = new(pb.UpdateTaskResponse)
	_, err = e.place(ctx, project, order{
		kind: db.EffectRetune, task: card.GetId(), requestID: request.GetRequestId(),
		commit: func(tx *board.Tx, before db.Task, effect *db.InsertEffectParams) (bool, error) {
			after, err := edit.Apply(ctx, tx, before)
			if err != nil {
				return false, err
			}
			d := project.Definition()
			kind := consequence(project, before, after, d, d)
			effect.Kind, response.Restarts = cmp.Or(kind, effect.Kind), kind == db.EffectRetune
			return kind != "", nil
		},
	})
	response.Task = project.Card(card.GetId())
	return response, err
}

// Define edits a board, and has the agents of its tasks follow at once.
// It reports whether the edit awaits approval.
func (e *Engine) Define(ctx context.Context, project *board.Project, edit func(*pb.Definition) error) (waits bool, err error) {
	waits, err = project.Define(ctx, edit, func(tx *board.Tx, before, after *pb.Definition) error {
		differs := func(card *pb.Task) bool {
			old, now := definition.ColumnFor(before, card.GetColumnId(), card.GetProfileId()), definition.ColumnFor(after, card.GetColumnId(), card.GetProfileId())
			return now.GetRole() == 0 && !proto.Equal(old, now)
		}
		for _, card := range project.CardsWhere(differs) {
			task, err := tx.GetTask(ctx, card.GetId())
			if err != nil {
				return err
			}
			if kind := consequence(project, task, task, before, after); kind != "" {
				if _, err := tx.AddEffect(ctx, board.NewEffect(ctx, kind, task, "")); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return false, err
	}
	return waits, e.wakeAll(project)
}

// consequence returns the effect that a change to a task or to its board calls for, if any.
func consequence(project *board.Project, oldTask, task db.Task, oldBoard, newBoard *pb.Definition) db.EffectKind {
	if definition.ColumnFor(oldBoard, task.SwimlaneID, oldTask.ProfileID).GetAutoSpawn() != definition.ColumnFor(newBoard, task.SwimlaneID, task.ProfileID).GetAutoSpawn() {
		return db.EffectMove
	}
	current := project.Card(task.ID).GetSession()
	if !boards.Active(current.GetState()) {
		return ""
	}
	// Broken settings leave the agent as it is. Its next start will name the cause.
	ladder, err := project.Ladder()
	if err != nil {
		return ""
	}
	old, now := ladder.Over(oldBoard).Resolve(oldTask, task.SwimlaneID), ladder.Over(newBoard).Resolve(task, task.SwimlaneID)
	if (old.Model != now.Model || old.Effort != now.Effort) && needsRetune(current, now) {
		return db.EffectRetune
	}
	return ""
}

// ChangeAll does one thing to each of several tasks.
func (e *Engine) ChangeAll(ctx context.Context, project *board.Project, request *pb.ChangeTasksRequest) (*pb.ChangeTasksResponse, error) {
	if request.GetAction() == nil {
		return nil, fault.Invalid("no action was given; set move, update or delete")
	}
	if err := board.CheckBatch(request.GetTasks()); err != nil {
		return nil, err
	}
	response, batchID := new(pb.ChangeTasksResponse), cmp.Or(request.GetRequestId(), uuid.NewString())
	for _, name := range request.GetTasks() {
		response.Outcomes = append(response.Outcomes, &pb.TaskOutcome{Task: name})
	}
	// All moves are committed before the first is waited for, so that they run side by side.
	passes := []bool{false}
	if request.GetMove().GetWait() {
		passes = append(passes, true)
	}
	for _, wait := range passes {
		for i, outcome := range response.GetOutcomes() {
			if outcome.GetError() != "" {
				continue
			}
			if err := e.changeOne(ctx, project, proto.CloneOf(request), fmt.Sprintf("%s/%d", batchID, i), wait, outcome); err != nil {
				outcome.Card, outcome.Error = nil, err.Error()
			}
		}
	}
	return response, ctx.Err()
}

func (e *Engine) changeOne(ctx context.Context, project *board.Project, request *pb.ChangeTasksRequest, requestID string, wait bool, outcome *pb.TaskOutcome) error {
	switch action := request.GetAction().(type) {
	case *pb.ChangeTasksRequest_Move:
		action.Move.Task, action.Move.RequestId, action.Move.Wait = outcome.GetTask(), requestID, wait
		id, err := e.Move(ctx, project, action.Move)
		outcome.Card = project.Card(id)
		return err
	case *pb.ChangeTasksRequest_Update:
		action.Update.Task, action.Update.RequestId = outcome.GetTask(), requestID
		response, err := e.Update(ctx, project, action.Update)
		outcome.Card = response.GetTask()
		return err
	default:
		remove := request.GetDelete()
		remove.Task, remove.RequestId = outcome.GetTask(), requestID
		return e.Delete(ctx, project, remove)
	}
}
