package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/google/uuid"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
	"github.com/kango/kango/server/textindex"
)

const (
	maxItemDescription = 10_000
	// shortID is how much of an item's id is enough to name it.
	shortID = 8
	// MaxBatch is how many tasks or items one request can name.
	MaxBatch = 1000
)

// MeansBacklog reports whether a column's name stands for the backlog.
func (p *Project) MeansBacklog(name string) bool {
	_, err := p.Column(name)
	return err != nil && check.SameName(name, "Backlog")
}

func describeItem(ctx context.Context, q *db.Queries, item db.BacklogTask) (*pb.BacklogItem, error) {
	files, err := itemFiles(ctx, q, item.ID)
	return &pb.BacklogItem{
		Id: item.ID, Title: item.Title, Description: item.Description, Priority: int32(item.Priority), Labels: item.Labels,
		Attachments: DescribeFiles(files...), CreatedAt: store.Timestamp(item.CreatedAt),
	}, err
}

// ItemByRequest returns the item that a request id made, or nil.
func (p *Project) ItemByRequest(ctx context.Context, requestID string) (*pb.BacklogItem, error) {
	item, err := p.Read.GetItemByRequest(ctx, requestID)
	if store.Missing(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return describeItem(ctx, p.Read, item)
}

// page describes up to count of the items that a test accepts, after skipping some, and counts them all.
func (p *Project) page(ctx context.Context, accepts func(db.BacklogTask) bool, skip, count int) (items []*pb.BacklogItem, total int, err error) {
	rows, err := p.Read.ListItems(ctx)
	rows = slices.DeleteFunc(rows, func(item db.BacklogTask) bool { return !accepts(item) })
	for i := max(skip, 0); i < len(rows) && len(items) < count && err == nil; i++ {
		var item *pb.BacklogItem
		item, err = describeItem(ctx, p.Read, rows[i])
		items = append(items, item)
	}
	return items, len(rows), err
}

func (p *Project) itemsWhere(ctx context.Context, accepts func(db.BacklogTask) bool) ([]*pb.BacklogItem, error) {
	items, _, err := p.page(ctx, accepts, 0, maxFound+1)
	return items, err
}

// ListBacklog returns one page of the backlog.
func (p *Project) ListBacklog(ctx context.Context, r *pb.ListBacklogRequest) (*pb.ListBacklogResponse, error) {
	if _, err := check.Priority(r.GetPriority()); err != nil {
		return nil, err
	}
	query := textindex.Words(r.GetQuery())
	items, total, err := p.page(ctx, func(item db.BacklogTask) bool {
		return (r.Priority == nil || item.Priority == int64(r.GetPriority())) &&
			(query.Empty() || query.Matches(searchText(item.Title, item.Description, item.Labels)))
	}, int(r.GetOffset()), cmp.Or(max(int(r.GetLimit()), 0), math.MaxInt))
	return &pb.ListBacklogResponse{Items: items, Total: int32(total)}, err
}

func (tx *Tx) findItem(ctx context.Context, name string) (db.BacklogTask, error) {
	prefix := strings.ToLower(strings.TrimSpace(name))
	items, err := tx.ListItemsByIDRange(ctx, prefix, prefix+"~")
	if err != nil {
		return db.BacklogTask{}, err
	}
	if len(items) != 1 || len(prefix) < shortID {
		return db.BacklogTask{}, fault.NotFound("the backlog has no item %q, so nothing was changed; list the backlog to see the ids", name)
	}
	return items[0], nil
}

func changeItem(item *db.BacklogTask, r *pb.UpdateItemRequest) (err error) {
	check.Set(&err, &item.Title, r.Title, cleanTitle)
	check.Set(&err, &item.Description, r.Description, func(text string) (string, error) {
		return check.Text("backlog item's description", text, maxItemDescription)
	})
	check.Set(&err, &item.Priority, r.Priority, check.Priority)
	check.Set(&err, &item.Labels, labelNames(r.GetLabels()), cleanLabels)
	return err
}

func (tx *Tx) insertItem(ctx context.Context, item db.BacklogTask, files []db.TaskAttachment) error {
	err := tx.InsertItem(ctx, db.InsertItemParams{
		ID: item.ID, Title: item.Title, Description: item.Description, Priority: item.Priority, Labels: item.Labels,
		RequestID: item.RequestID, CreatedAt: item.CreatedAt,
	})
	if err != nil {
		return fmt.Errorf("insert item: %w", err)
	}
	return tx.attachToItem(ctx, item.ID, files)
}

// AddItem puts a new task in the backlog, unless its request id has done so already.
func (p *Project) AddItem(ctx context.Context, r *pb.CreateTaskRequest) (err error) {
	settings := r.GetAgent() + r.GetModel() + r.GetEffort() + r.GetPermissionMode() + r.GetRunMode() + r.GetProfile() +
		r.GetBranch() + r.GetBaseBranch() + r.GetAutoCommand() + r.GetPrUrl()
	if settings != "" || r.GetPrNumber() != 0 || r.UseWorktree != nil && !r.GetUseWorktree() {
		return fault.Invalid("a backlog item has only a title, description, priority, labels and attachments; set the rest once it is on the board")
	}
	item := db.BacklogTask{ID: uuid.NewString(), RequestID: r.GetRequestId(), CreatedAt: store.Now()}
	labels := &pb.Labels{Names: r.GetLabels(), Colors: r.GetLabelColors()}
	if err := changeItem(&item, &pb.UpdateItemRequest{Title: &r.Title, Description: &r.Description, Priority: &r.Priority, Labels: labels}); err != nil {
		return err
	}
	var content Content
	if err := content.prepare(ctx, p, labels, r.GetAttachments()); err != nil {
		return err
	}
	defer content.Close(&err)
	if err := p.CountCreations(ctx, 1); err != nil {
		return err
	}
	return p.Write(ctx, func(tx *Tx) error {
		if _, err := tx.GetItemByRequest(ctx, item.RequestID); !store.Missing(err) {
			return cmp.Or(err, ErrRepeated)
		}
		return cmp.Or(tx.insertItem(ctx, item, content.files), tx.setColors(ctx, content.colors))
	})
}

// ErrRepeated is a request whose id has had its effect. To the caller it is a success.
var ErrRepeated = errors.New("the request was made before")

// UpdateItem changes a backlog item.
func (p *Project) UpdateItem(ctx context.Context, r *pb.UpdateItemRequest) (described *pb.BacklogItem, err error) {
	var content Content
	if err := content.prepare(ctx, p, r.GetLabels(), r.GetAttachments()); err != nil {
		return nil, err
	}
	defer content.Close(&err)
	err = p.Write(ctx, func(tx *Tx) error {
		item, err := tx.findItem(ctx, r.GetItem())
		if err = cmp.Or(err, changeItem(&item, r)); err != nil {
			return err
		}
		err = cmp.Or(tx.saveItem(ctx, item), tx.attachToItem(ctx, item.ID, content.files), tx.setColors(ctx, content.colors))
		if err == nil && r.Position != nil {
			err = tx.placeItem(ctx, item.ID, int(r.GetPosition()))
		}
		if err == nil {
			described, err = describeItem(ctx, tx.Queries, item)
		}
		return err
	})
	return described, err
}

func (tx *Tx) saveItem(ctx context.Context, item db.BacklogTask) error {
	return tx.UpdateItem(ctx, db.UpdateItemParams{ID: item.ID, Title: item.Title, Description: item.Description, Priority: item.Priority, Labels: item.Labels})
}

func (tx *Tx) placeItem(ctx context.Context, id string, slot int) error {
	items, err := tx.ListItems(ctx)
	if err != nil {
		return err
	}
	for position, item := range check.Reinsert(items, slices.IndexFunc(items, func(item db.BacklogTask) bool { return item.ID == id }), slot) {
		if item.Position != int64(position) {
			err = cmp.Or(err, tx.SetItemPosition(ctx, int64(position), item.ID))
		}
	}
	return err
}

// CheckBatch refuses a list of tasks or items that is empty or too long.
func CheckBatch(names []string) error {
	if len(names) == 0 || len(names) > MaxBatch {
		return fault.Invalid("%d were named; name from 1 to %d at a time", len(names), MaxBatch)
	}
	return nil
}

// takeItem deletes an item's rows, and returns it with its files.
func (tx *Tx) takeItem(ctx context.Context, name string) (db.BacklogTask, []db.TaskAttachment, error) {
	item, err := tx.findItem(ctx, name)
	if err != nil {
		return item, nil, err
	}
	files, err := itemFiles(ctx, tx.Queries, item.ID)
	return item, files, cmp.Or(err, tx.DeleteItem(ctx, item.ID))
}

// DeleteItems deletes backlog items with their attachments.
func (p *Project) DeleteItems(ctx context.Context, names []string) error {
	var orphans []db.TaskAttachment
	err := p.Write(ctx, func(tx *Tx) error {
		for _, name := range names {
			_, files, err := tx.takeItem(ctx, name)
			if err != nil {
				return err
			}
			orphans = append(orphans, files...)
		}
		return CheckBatch(names)
	})
	if err == nil {
		deleteFiles(orphans...)
	}
	return err
}

// Promote turns a backlog item into a task.
func (tx *Tx) Promote(ctx context.Context, name, columnID string) (db.Task, error) {
	item, files, err := tx.takeItem(ctx, name)
	if err != nil {
		return db.Task{}, err
	}
	task, err := tx.NewTask(ctx, columnID, uuid.NewString(), store.Now())
	if err != nil {
		return task, err
	}
	task.Title, task.Description, task.Priority, task.Labels = item.Title, item.Description, item.Priority, item.Labels
	return task, cmp.Or(tx.saveTask(ctx, task), tx.attachToTask(ctx, task.ID, files))
}

// TakeBack undoes Demote, if the item is still in the backlog.
func (tx *Tx) TakeBack(ctx context.Context, taskID, requestID string) error {
	item, err := tx.GetItemByRequest(ctx, requestID)
	if store.Missing(err) {
		return nil
	}
	_, files, takeErr := tx.takeItem(ctx, item.ID)
	return cmp.Or(err, takeErr, tx.attachToTask(ctx, taskID, files), tx.EditTask(ctx, taskID, func(task *db.Task) {
		task.Title, task.Description, task.Priority, task.Labels = item.Title, item.Description, item.Priority, item.Labels
	}))
}

// Demote makes a backlog item of a task, which gives up its attachments.
func (tx *Tx) Demote(ctx context.Context, task db.Task, requestID string) error {
	files, err := tx.ListTaskAttachments(ctx, task.ID)
	for _, file := range files {
		err = cmp.Or(err, tx.DeleteTaskAttachment(ctx, file.ID))
	}
	return cmp.Or(err, tx.insertItem(ctx, db.BacklogTask{
		ID: uuid.NewString(), Title: task.Title, Description: task.Description, Priority: task.Priority, Labels: task.Labels,
		RequestID: requestID, CreatedAt: task.CreatedAt,
	}, files))
}
