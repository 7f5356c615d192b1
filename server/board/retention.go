package board

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
)

// keptFor is how long a deleted task can be brought back.
func (p *Project) keptFor() (time.Duration, error) {
	const longest = 36_500 // days
	config, err := p.Settings()
	return time.Duration(min(config.Git.KeepDeletedDays, longest)) * 24 * time.Hour, err
}

// Expired lists the deleted tasks whose time is up.
func (p *Project) Expired(ctx context.Context) ([]string, error) {
	keptFor, err := p.keptFor()
	if err != nil {
		return nil, err
	}
	return p.Read.ListTaskIDsDeletedBefore(ctx, store.FormatTime(time.Now().Add(-keptFor)))
}

// Purge destroys all that is kept of a deleted task, and has forget do so for each of its terminals.
// The row goes last, so that a purge that fails can be repeated.
func (p *Project) Purge(ctx context.Context, taskID string, forget func(sessionID string) error) error {
	// The transaction keeps an undo from bringing the task back half way.
	return p.Write(ctx, func(tx *Tx) error {
		task, err := tx.GetTask(ctx, taskID)
		if err != nil {
			return err
		}
		if task.DeletedAt == "" {
			return fault.Refused("task %d is not deleted; only a deleted task can be purged", task.DisplayID)
		}
		files, filesErr := tx.ListTaskAttachments(ctx, taskID)
		sessions, err := tx.ListSessionIDs(ctx, taskID)
		for _, id := range sessions {
			err = cmp.Or(err, forget(id))
		}
		if err := cmp.Or(filesErr, err, p.Worktrees.Purge(ctx, task.DisplayID)); err != nil {
			return fmt.Errorf("purge task %d: %w", task.DisplayID, err)
		}
		deleteFiles(files...)
		return cmp.Or(tx.PurgeEffects(ctx, taskID), tx.PurgeCheckpoints(ctx, taskID), tx.PurgeMessages(ctx, taskID),
			tx.PurgeSessions(ctx, taskID), tx.PurgeAttachments(ctx, taskID), tx.PurgeTask(ctx, taskID))
	})
}

// DiskUse measures one task, or with no name all that have files.
func (p *Project) DiskUse(ctx context.Context, name string) ([]*pb.DiskUse, error) {
	keptFor, err := p.keptFor()
	names := []string{name}
	if name == "" && err == nil {
		names, err = p.Read.ListTaskIDsWithFiles(ctx)
	}
	if err != nil {
		return nil, err
	}
	uses := make([]*pb.DiskUse, len(names))
	var measuring errgroup.Group
	measuring.SetLimit(runtime.NumCPU())
	for i, name := range names {
		measuring.Go(func() (err error) {
			uses[i], err = p.measure(ctx, name, keptFor)
			return err
		})
	}
	return uses, measuring.Wait()
}

func (p *Project) measure(ctx context.Context, name string, keptFor time.Duration) (*pb.DiskUse, error) {
	task, err := p.AnyTask(ctx, name)
	if err != nil {
		return nil, err
	}
	use := &pb.DiskUse{Number: task.DisplayID, Title: task.Title}
	if task.DeletedAt != "" {
		use.PurgeAt = timestamppb.New(store.ParseTime(task.DeletedAt).Add(keptFor))
	}
	use.WorktreeBytes, use.SavedBytes = p.Worktrees.DiskUse(ctx, task.DisplayID)
	files, filesErr := p.Read.ListTaskAttachments(ctx, task.ID)
	for _, file := range files {
		use.OtherBytes += file.SizeBytes
	}
	sessions, err := p.Read.ListSessionIDs(ctx, task.ID)
	for _, id := range sessions {
		use.OtherBytes += p.registry.Machine.Measure(p.registry.Home.Terminal(id), nil).Bytes
	}
	return use, cmp.Or(filesErr, err)
}
