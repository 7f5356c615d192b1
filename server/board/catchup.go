package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/definition"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/store"
	"github.com/kango/kango/server/store/global"
	db "github.com/kango/kango/server/store/project"
	"github.com/kango/kango/server/worktree"
)

// foundWork is what the disk holds under one task number.
type foundWork struct {
	worktree git.Worktree
	// checkpoints are those that could be restored, oldest first.
	checkpoints []db.InsertCheckpointParams
}

// catchUp makes a project's database from a backup agree with the disk, where work went on.
// It returns the tasks whose work the backup did not know.
func (r *Registry) catchUp(ctx context.Context, row global.Project, path string) (recovered []int64, err error) {
	found, err := r.findWork(ctx, row)
	if err != nil {
		return nil, fmt.Errorf("look for newer work: %w", err)
	}
	database, err := store.OpenProject(ctx, path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, database.Close()) }()
	board, err := loadView(ctx, database)
	if err != nil {
		return nil, err
	}
	err = database.Write(ctx, func(q *db.Queries) error {
		for _, number := range slices.Sorted(maps.Keys(found)) {
			news, err := found[number].giveTo(ctx, q, number, board.definition.GetColumns())
			if err := cmp.Or(err, q.RaiseTaskNumber(ctx, number)); err != nil {
				return fmt.Errorf("recover task %d: %w", number, err)
			} else if news {
				recovered = append(recovered, number)
			}
		}
		return q.Halt(ctx, store.Now())
	})
	return recovered, err
}

// findWork has an entry for every number that has a worktree, a saved folder or a private ref.
func (r *Registry) findWork(ctx context.Context, row global.Project) (map[int64]*foundWork, error) {
	set := worktree.Open(git.Repo{Machine: r.Machine, Dir: row.Path}, r.foldersOf(row))
	defer set.Close()
	found := map[int64]*foundWork{}
	under := func(name, separator string) *foundWork {
		digits, _, _ := strings.Cut(name, separator)
		number, err := strconv.ParseInt(digits, 10, 64)
		if err != nil || number < 1 {
			return new(foundWork)
		}
		found[number] = cmp.Or(found[number], new(foundWork))
		return found[number]
	}
	folders, foldersErr := r.Machine.List(r.FolderOf(row, "worktrees"))
	saved, savedErr := r.Machine.List(r.FolderOf(row, "saved"))
	refs, refsErr := set.Repo().Output(ctx, "for-each-ref", "--format=%(refname)", worktree.PrivateRefs(row.Folder))
	worktrees, err := set.List(ctx)
	for _, name := range folders {
		under(name, "/")
	}
	for _, w := range worktrees {
		if filepath.Dir(w.Path) == r.FolderOf(row, "worktrees") && slices.Contains(folders, filepath.Base(w.Path)) {
			under(filepath.Base(w.Path), "/").worktree = w
		}
	}
	kept := map[string]bool{}
	for ref := range strings.FieldsSeq(refs) {
		kept[ref] = true
		under(strings.Split(ref, "/")[3], "/")
	}
	for _, name := range saved {
		work, checkpoint := under(name, "-"), worktree.Checkpoint{Name: name}
		if info, err := r.Machine.Lstat(set.Folder(checkpoint)); err == nil && kept[set.Ref(checkpoint)] {
			work.checkpoints = append(work.checkpoints, db.InsertCheckpointParams{
				ID: name, BranchName: r.savedBranch(set.Folder(checkpoint)), Reason: "Found after a restore", CreatedAt: store.FormatTime(info.ModTime()),
			})
		}
	}
	for _, work := range found {
		slices.SortFunc(work.checkpoints, func(a, b db.InsertCheckpointParams) int { return cmp.Compare(a.CreatedAt, b.CreatedAt) })
	}
	return found, cmp.Or(foldersErr, savedErr, refsErr, err)
}

// savedBranch reads the HEAD in a checkpoint's git state.
func (r *Registry) savedBranch(folder string) string {
	state := worktree.StateIn(r.Machine, folder)
	if state == "" {
		return ""
	}
	head, _ := r.Machine.ReadFile(filepath.Join(state, "HEAD"))
	// With reftable, the file names no real branch.
	if branch, ok := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/"); ok && branch != ".invalid" {
		return branch
	}
	return ""
}

// giveTo notes the work in its task, which it makes if need be, and reports whether any was new.
func (w *foundWork) giveTo(ctx context.Context, q *db.Queries, number int64, columns []*pb.Column) (news bool, err error) {
	if w.worktree.Path == "" && len(w.checkpoints) == 0 {
		return false, nil
	}
	task, err := q.GetTaskByNumber(ctx, number)
	if store.Missing(err) {
		task, err = w.makeTask(ctx, q, number, columns)
	}
	known, knownErr := q.ListCheckpoints(ctx, task.ID)
	if err := cmp.Or(err, knownErr); err != nil {
		return false, err
	}
	var last int64
	if len(known) > 0 {
		last = known[0].Number
	}
	for _, c := range w.checkpoints {
		if !slices.ContainsFunc(known, func(k db.Checkpoint) bool { return k.ID == c.ID }) {
			last++
			c.TaskID, c.Number, c.ParentID = task.ID, last, task.RestoreCheckpointID
			err, news = cmp.Or(err, q.InsertCheckpoint(ctx, c)), true
			task.RestoreCheckpointID, task.BranchName = c.ID, cmp.Or(c.BranchName, task.BranchName)
		}
	}
	if news = news || w.worktree.Path != "" && task.WorktreePath != w.worktree.Path; !news {
		return false, err
	}
	return true, cmp.Or(err, q.SetTaskWork(ctx, db.SetTaskWorkParams{
		ID: task.ID, WorktreePath: w.worktree.Path, RestoreCheckpointID: task.RestoreCheckpointID,
		// A task with no branch counts as one with no work.
		BranchName: cmp.Or(w.worktree.Branch, task.BranchName, fmt.Sprint("recovered-", number)),
	}))
}

// makeTask puts a task that has a worktree where agents run, and any other in Done.
func (w *foundWork) makeTask(ctx context.Context, q *db.Queries, number int64, columns []*pb.Column) (db.Task, error) {
	at, archived := slices.IndexFunc(columns, (*pb.Column).GetAutoSpawn), ""
	if w.worktree.Path == "" {
		at = definition.IndexOfRole(columns, pb.ColumnRole_COLUMN_ROLE_DONE)
		archived = store.Now()
	}
	id, branch := uuid.NewString(), w.worktree.Branch
	if len(w.checkpoints) > 0 {
		branch = cmp.Or(branch, w.checkpoints[len(w.checkpoints)-1].BranchName)
	}
	err := cmp.Or(
		q.InsertTask(ctx, db.InsertTaskParams{ID: id, DisplayID: number, SwimlaneID: columns[max(at, 0)].GetId(), RequestID: id, CreatedAt: store.Now()}),
		q.NameTask(ctx, "Recovered: "+cmp.Or(branch, "work with no branch"), archived, id))
	return db.Task{ID: id}, err
}
