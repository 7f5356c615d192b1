package board

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

// dailyTasks stops an agent that files tasks in a loop.
const dailyTasks = 500

// Draft is a task that has been checked and can be inserted.
type Draft struct {
	Column *pb.Column
	row    db.InsertTaskParams
}

// Draft checks a new task. The caller has resolved its agent and given it a request id.
func (p *Project) Draft(ctx context.Context, request *pb.CreateTaskRequest) (draft Draft, err error) {
	row := db.InsertTaskParams{
		ID: uuid.NewString(), Priority: int64(request.GetPriority()), AgentOverride: request.GetAgent(),
		BranchName: strings.TrimSpace(request.GetBranch()), BaseBranch: strings.TrimSpace(request.GetBaseBranch()),
		RequestID: request.GetRequestId(), CreatedBy: auth.From(ctx).SessionID, CreatedAt: store.Now(),
	}
	if row.Title, err = cleanLine("title", request.GetTitle(), maxTitle); err != nil {
		return draft, err
	}
	if row.Description, err = cleanText("description", request.GetDescription(), maxDescription); err != nil {
		return draft, err
	}
	if row.Labels, err = cleanLabels(request.GetLabels()); err != nil {
		return draft, err
	}
	if row.Priority < 0 || row.Priority > maxPriority {
		return draft, fault.Invalid("the priority is %d; use 0 (none) to %d (urgent)", row.Priority, maxPriority)
	}
	column, err := p.columnForNewTask(request.GetColumn())
	if err != nil {
		return draft, err
	}
	row.SwimlaneID = column.GetId()
	return Draft{Column: column, row: row}, p.checkBranches(ctx, row.BranchName, row.BaseBranch)
}

func (p *Project) columnForNewTask(name string) (*pb.Column, error) {
	if strings.TrimSpace(name) == "" {
		return p.ColumnWithRole(pb.ColumnRole_COLUMN_ROLE_TODO), nil
	}
	column, err := p.Column(name)
	if column.GetRole() == pb.ColumnRole_COLUMN_ROLE_DONE {
		return nil, fault.Refused("a task cannot be created in %s, which archives it; create it in another column", column.GetName())
	}
	return column, err
}

func (p *Project) checkBranches(ctx context.Context, branch, base string) error {
	for _, name := range []string{branch, base} {
		if name == "" {
			continue
		}
		if err := p.Repo.CheckBranchName(ctx, name); err != nil {
			return err
		}
	}
	if branch == "" {
		return nil
	}
	return p.Worktrees.CheckFree(ctx, branch)
}

// Insert numbers a draft and puts it at the end of its column.
func (tx *Tx) Insert(ctx context.Context, draft Draft) (task db.Task, err error) {
	row := draft.row
	if row.CreatedBy != "" {
		count, err := tx.CountTasksCreatedSince(ctx, row.CreatedBy, store.FormatTime(time.Now().Add(-24*time.Hour)))
		if err != nil {
			return task, fmt.Errorf("count tasks: %w", err)
		}
		if count >= dailyTasks {
			return task, fault.Exhausted("this caller has created %d tasks in a day, which is the limit; ask the owner to create more", dailyTasks)
		}
	}
	if row.DisplayID, err = tx.NextTaskNumber(ctx); err != nil {
		return task, fmt.Errorf("number task: %w", err)
	}
	if row.Position, err = tx.Rank(ctx, row.SwimlaneID, row.ID, nil); err != nil {
		return task, err
	}
	tx.Touch(row.ID)
	return tx.InsertTask(ctx, row)
}
