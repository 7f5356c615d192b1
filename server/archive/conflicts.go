package archive

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/worktree"
)

// keepConflicts gives a private ref to the sides of the conflicts, open or resolved, in each saved index.
// A side from a stash or a patch is in no commit of the checkpoint, and git fails on an index that lacks it.
func (a Archiver) keepConflicts(ctx context.Context, open *board.Project, p project) error {
	common, err := a.commonDir(ctx, p)
	if err != nil {
		return err
	}
	repo := a.repo(p.Path).AsKango().WithConfig("core.fsmonitor=false")
	for _, state := range savedStates(a.Projects.FolderOf(p.Project, "saved")) {
		// A checkpoint that is being made or dropped may have no index.
		records, _ := repo.WithEnv("GIT_DIR="+state).WithEnv("GIT_COMMON_DIR="+common).Records(ctx, "ls-files", "-z", "--unmerged", "--resolve-undo")
		var sides []string
		for _, record := range records {
			sides = append(sides, strings.Fields(record)[1])
		}
		if len(sides) > 0 {
			checkpoint := worktree.Checkpoint{Name: filepath.Base(filepath.Dir(filepath.Dir(state)))}
			err = cmp.Or(err, keepBlobs(ctx, repo, open.Worktrees.Ref(checkpoint)+"-conflicts", sides))
		}
	}
	return err
}

// keepBlobs points a ref at a commit of those objects that are files and still exist.
func keepBlobs(ctx context.Context, repo git.Repo, ref string, objects []string) error {
	slices.Sort(objects)
	types, err := repo.WithLines(slices.Compact(objects)).Output(ctx, "cat-file", "--batch-check=%(objecttype) %(objectname)")
	var entries []string
	for line := range strings.SplitSeq(types, "\n") {
		if blob, ok := strings.CutPrefix(line, "blob "); ok {
			entries = append(entries, fmt.Sprintf("100644 blob %s\t%[1]s", blob))
		}
	}
	if err != nil || len(entries) == 0 {
		return err
	}
	tree, err := repo.WithLines(entries).Output(ctx, "mktree")
	if err != nil {
		return err
	}
	commit, err := repo.Output(ctx, "commit-tree", "--no-gpg-sign", "-m", "The sides of a checkpoint's conflicts", tree)
	if err != nil {
		return err
	}
	return repo.Run(ctx, "update-ref", ref, commit)
}
