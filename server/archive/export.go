package archive

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/home"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	"github.com/kango/kango/server/worktree"
)

// Export writes every project to a new file, which only the user can read. Agents go on meanwhile.
func (a Archiver) Export(ctx context.Context, path string) (*pb.ExportResponse, error) {
	if !filepath.IsAbs(path) {
		return nil, fault.Invalid("%q is not an absolute path", path)
	}
	if _, err := os.Lstat(path); err == nil {
		return nil, fault.Refused("%s exists already; choose another name", path)
	}
	file, err := renameio.NewPendingFile(path, renameio.WithPermissions(0o600), renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return nil, fault.Refused("cannot write in %s (%w); choose another place", filepath.Dir(path), errors.Unwrap(err))
	}
	defer file.Cleanup() //nolint:errcheck // It has nothing to do after a success.
	response := new(pb.ExportResponse)
	err = a.withScratch(ctx, func(scratch home.Dir) error {
		out, err := newPacker(ctx, file)
		if err != nil {
			return err
		}
		return errors.Join(a.pack(ctx, out, scratch, response), out.Close())
	})
	info, statErr := file.Stat()
	if err := cmp.Or(err, statErr); err != nil {
		return nil, fmt.Errorf("nothing was exported: %w", err)
	}
	response.SizeBytes = info.Size()
	return response, file.CloseAtomicallyReplace()
}

func (a Archiver) pack(ctx context.Context, out *packer, scratch home.Dir, response *pb.ExportResponse) error {
	read := a.Projects.DB.Read
	rows, rowsErr := read.ListProjects(ctx)
	removed, removedErr := read.ListRemovedProjects(ctx)
	groups, groupsErr := read.ListGroups(ctx)
	tokens, tokensErr := read.ListTokens(ctx)
	if err := cmp.Or(rowsErr, removedErr, groupsErr, tokensErr, out.add(a.Projects.Home, configName)); err != nil {
		return err
	}
	contents := manifest{Format: format, Home: board.RealPath(string(a.Projects.Home)), Groups: groups}
	for _, row := range rows {
		row.OwnerToken = ""
		p := project{Project: row}
		open, err := a.Projects.Find(ctx, row.ID)
		if err != nil {
			return err
		}
		if err := a.packProject(ctx, out, scratch, open, &p); err != nil {
			return fmt.Errorf("project %s: %w", row.Name, err)
		}
		contents.Projects, response.Projects = append(contents.Projects, p), append(response.Projects, row.Name)
	}
	for _, row := range removed {
		response.Notes = append(response.Notes, fmt.Sprintf("The removed project %s is left out; `kango project add %s` brings it back.", row.Name, row.Path))
	}
	if len(tokens) > 0 {
		response.Notes = append(response.Notes, "Named tokens are left out; make new ones after the import.")
	}
	text, err := json.Marshal(contents)
	return cmp.Or(err, os.WriteFile(scratch.Join(manifestName), text, 0o600), out.add(scratch, manifestName))
}

// packProject copies the database before what it refers to, so that it misses none of that.
func (a Archiver) packProject(ctx context.Context, out *packer, scratch home.Dir, open *board.Project, p *project) error {
	for _, card := range open.CardsWhere(func(card *pb.Task) bool { return open.Worktrees.Holds(boards.Checkout(card).GetPath()) }) {
		if err := a.saveWork(ctx, out, open, *p, card); err != nil {
			return fmt.Errorf("save the work of task %d: %w", card.GetNumber(), err)
		}
	}
	if err := store.File(open.Database).CopyTo(ctx, scratch.Join(p.file(".db"))); err != nil {
		return err
	}
	sessions, sessionsErr := open.Read.ListAllSessionIDs(ctx)
	branches, err := open.Read.ListNamedBranches(ctx)
	if err := cmp.Or(err, sessionsErr, a.keepConflicts(ctx, open, *p), a.bundle(ctx, p, branches, scratch.Join(p.file(".bundle")))); err != nil {
		return err
	}
	return cmp.Or(out.add(scratch, p.file(".db"), p.file(".bundle")), out.add(a.Projects.Home, append(p.folders(sessions), p.file(".json"))...))
}

// saveWork makes a checkpoint of a task's worktree. A folder that git no longer knows can have none,
// so it is packed whole, as the stray that the task's next start would make of it.
func (a Archiver) saveWork(ctx context.Context, out *packer, open *board.Project, p project, card *pb.Task) error {
	known, err := open.Worktrees.Exists(ctx, card.GetNumber())
	if err != nil {
		return err
	} else if !known {
		return out.addAs(boards.Checkout(card).GetPath(), fmt.Sprintf("saved/%s/%d%s%s", p.Folder, card.GetNumber(), worktree.StrayMark, newSuffix()))
	}
	_, err = a.Moves.Checkpoint(ctx, open, &pb.CreateCheckpointRequest{Task: card.GetId()})
	return err
}

// bundle writes the saved work and the branches with their whole history, so that any clone can take them.
func (a Archiver) bundle(ctx context.Context, p *project, branches []string, path string) error {
	repo := a.repo(p.Path)
	private, err := repo.Output(ctx, "for-each-ref", "--format=%(refname)", worktree.PrivateRefs(p.Folder))
	if err != nil {
		return err
	}
	known, err := repo.Refs(ctx)
	refs := strings.Fields(private)
	for _, branch := range slices.DeleteFunc(branches, func(branch string) bool { return known.Local(branch) == "" }) {
		refs = append(refs, heads+branch)
	}
	if err != nil || len(refs) == 0 {
		return err
	}
	facts, err := repo.Output(ctx, "rev-parse", "--show-object-format", "--path-format=absolute", "--git-path", "shallow")
	objectFormat, shallowFile, _ := strings.Cut(facts, "\n")
	shallow, _ := os.ReadFile(shallowFile) // Only a shallow clone has it.
	p.ObjectFormat, p.Shallow = objectFormat, string(shallow)
	return cmp.Or(err, repo.WithLines(refs).Run(ctx, "bundle", "create", "--quiet", path, "--stdin"))
}
