package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
	"github.com/kango/kango/server/worktree"
)

// maxPatchBytes bounds a diff, which a client holds whole.
const maxPatchBytes = 64 << 20

// FindBase lists the branches and resolves a task's base among them. If the task names none,
// the board file decides, then the settings, and then the repository.
func (p *Project) FindBase(ctx context.Context, name string) (git.Refs, git.Base, error) {
	refs, err := p.Repo().Refs(ctx)
	config, configErr := p.Settings()
	if err := cmp.Or(configErr, err); err != nil {
		return refs, git.Base{}, err
	}
	wanted := cmp.Or(name, p.Definition().GetDefaultBaseBranch(), strings.TrimSpace(config.Git.DefaultBaseBranch))
	base, err := refs.Base(ctx, wanted)
	if name == "" && ctx.Err() == nil {
		p.amend(func(v *view) { v.baseBranch = cmp.Or(base.Branch, wanted, base.Commit[:min(len(base.Commit), 8)]) })
	}
	return refs, base, err
}

// BaseOf returns the name of the branch that a task's work is based on, or "" for the default.
func BaseOf(task db.Task) string { return cmp.Or(task.BaseBranch, task.ResolvedBaseBranch) }

// Saved gives a checkpoint's row as package worktree takes it.
func Saved(row db.Checkpoint) worktree.Checkpoint {
	return worktree.Checkpoint{Name: row.ID, Branch: row.BranchName}
}

// Checkpoints lists a task's saved work, newest first.
func (p *Project) Checkpoints(ctx context.Context, taskID string) (checkpoints []*pb.Checkpoint, err error) {
	rows, err := p.Read.ListCheckpoints(ctx, taskID)
	for _, row := range rows {
		checkpoints = append(checkpoints, &pb.Checkpoint{
			Number: int32(row.Number), Turn: int32(row.Turn), Reason: row.Reason, CreatedAt: store.Timestamp(row.CreatedAt),
			Ref: p.Worktrees.Ref(Saved(row)), Folder: p.Worktrees.Folder(Saved(row)),
		})
	}
	return checkpoints, err
}

// Checkpoint finds one of a task's checkpoints by its number.
func (p *Project) Checkpoint(ctx context.Context, task db.Task, number int32) (db.Checkpoint, error) {
	rows, err := p.Read.ListCheckpoints(ctx, task.ID)
	if at := slices.IndexFunc(rows, func(row db.Checkpoint) bool { return row.Number == int64(number) }); at >= 0 {
		return rows[at], nil
	}
	return db.Checkpoint{}, cmp.Or(err, fault.NotFound("task %d has no checkpoint %d; `kango task checkpoints %[1]d` lists them", task.DisplayID, number))
}

// Diff returns what a task, or one of its turns, has changed.
func (p *Project) Diff(ctx context.Context, r *pb.GetDiffRequest) (string, error) {
	task, err := p.AnyTask(ctx, r.GetTask())
	if err != nil {
		return "", err
	}
	var from, to, head string
	switch r.GetPart().(type) {
	case *pb.GetDiffRequest_Turn:
		from, to, err = p.turnEnds(ctx, task, int64(r.GetTurn()))
	case *pb.GetDiffRequest_Checkpoint:
		var row db.Checkpoint
		row, err = p.Checkpoint(ctx, task, r.GetCheckpoint())
		to = p.Worktrees.Ref(Saved(row))
	default:
		to, head, err = p.presentFiles(ctx, task)
	}
	if from == "" && err == nil {
		from, err = p.forkPoint(ctx, task, cmp.Or(head, to+"^"))
	}
	if err != nil {
		return "", err
	}
	patch, err := p.Worktrees.Diff(ctx, from, to, r.GetStatistics())
	if len(patch) > maxPatchBytes {
		return "", fault.Exhausted("the patch is over %d MB; ask for its statistics, or use git in the worktree", maxPatchBytes>>20)
	}
	return patch, err
}

// presentFiles returns the tree of a task's checkout and its HEAD, or else the checkpoint that it is shelved in.
func (p *Project) presentFiles(ctx context.Context, task db.Task) (tree, head string, err error) {
	inPlace := p.WorksInPlace(task.WorktreePath)
	if exists, err := p.Worktrees.Exists(ctx, task.DisplayID); err != nil {
		return "", "", err
	} else if exists || inPlace {
		return p.Worktrees.Files(ctx, task.DisplayID, inPlace)
	}
	if task.RestoreCheckpointID == "" {
		return "", "", fault.Refused("task %d has no work now; `kango task checkpoints %[1]d` lists any that was saved", task.DisplayID)
	}
	return p.Worktrees.Ref(worktree.Checkpoint{Name: task.RestoreCheckpointID}), "", nil
}

// turnEnds returns the checkpoints on either side of a turn. One that began a fresh worktree starts where that did.
func (p *Project) turnEnds(ctx context.Context, task db.Task, turn int64) (from, to string, err error) {
	rows, err := p.Read.ListCheckpoints(ctx, task.ID)
	at := slices.IndexFunc(rows, func(row db.Checkpoint) bool { return row.Turn == turn && turn > 0 })
	if at < 0 {
		return "", "", cmp.Or(err, fault.NotFound("task %d has no saved turn %d; `kango task checkpoints %[1]d` lists them", task.DisplayID, turn))
	}
	if rows[at].ParentID != "" {
		from = p.Worktrees.Ref(worktree.Checkpoint{Name: rows[at].ParentID})
		if commit, err := p.Repo().Commit(ctx, from); err != nil || commit == "" {
			return "", "", cmp.Or(err, fault.NotFound("the checkpoint before turn %d is no longer kept", turn))
		}
	} else {
		from, err = p.Worktrees.Start(ctx, Saved(rows[at]))
	}
	return from, p.Worktrees.Ref(Saved(rows[at])), err
}

// forkPoint returns the commit at which a revision left the task's base.
func (p *Project) forkPoint(ctx context.Context, task db.Task, revision string) (string, error) {
	refs, base, err := p.FindBase(ctx, BaseOf(task))
	if err != nil {
		// A base is often deleted once it has been merged into the usual one.
		if refs, base, err = p.FindBase(ctx, ""); err != nil {
			return "", err
		}
	}
	if commit, err := refs.ForkPoint(ctx, base, revision); err != nil || commit != "" {
		return commit, err
	}
	return p.Repo().Output(ctx, "mktree") // With no history in common, all of it is new.
}

// DescribeWorktrees compares each checkout of the repository with its base.
func (p *Project) DescribeWorktrees(ctx context.Context) ([]*pb.Worktree, error) {
	worktrees, err := p.Worktrees.List(ctx)
	refs, usual, _ := p.FindBase(ctx, "") // With no base there are no counts.
	described := make([]*pb.Worktree, len(worktrees))
	var reading errgroup.Group
	reading.SetLimit(runtime.NumCPU())
	for i, w := range worktrees {
		card := p.Card(p.index.id(p.Worktrees.NumberAt(w.Path)))
		described[i] = &pb.Worktree{
			Path: w.Path, Branch: w.Branch, TaskNumber: card.GetNumber(), BaseBranch: cmp.Or(boards.Checkout(card).GetBaseBranch(), usual.Branch),
		}
		reading.Go(func() error {
			if err := compare(ctx, p.Repo().At(w.Path), refs.Newest(ctx, described[i].GetBaseBranch()), described[i]); err != nil {
				described[i].Error = strings.ToValidUTF8(err.Error(), "?")
			}
			return nil
		})
	}
	return described, cmp.Or(err, reading.Wait())
}

func compare(ctx context.Context, tree git.Repo, base string, w *pb.Worktree) error {
	changes, err := tree.Output(ctx, "status", "--porcelain", "--untracked-files=normal")
	if w.Dirty = changes != ""; err != nil {
		return err
	}
	var seconds int64
	committed, err := tree.Output(ctx, "rev-list", "--max-count=1", "--timestamp", "HEAD", "--")
	if _, scanErr := fmt.Sscan(committed, &seconds); err != nil || scanErr != nil {
		return cmp.Or(err, scanErr)
	}
	if w.LastCommit = timestamppb.New(time.Unix(seconds, 0)); base == "" {
		return errors.New("its base branch does not exist")
	}
	counts, err := tree.Output(ctx, "rev-list", "--left-right", "--count", base+"...HEAD", "--")
	if err == nil {
		_, err = fmt.Sscan(counts, &w.Behind, &w.Ahead)
	}
	return err
}
