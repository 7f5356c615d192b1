package archive

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/kango/kango/internal/home"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/machine"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

// Import adds an archive's projects. It checks them all before it changes anything, and starts nothing.
func (a Archiver) Import(ctx context.Context, request *pb.ImportRequest) (*pb.ImportResponse, error) {
	if !filepath.IsAbs(request.GetPath()) {
		return nil, fault.Invalid("%q is not an absolute path", request.GetPath())
	}
	file, err := os.Open(request.GetPath())
	if err != nil {
		return nil, fault.NotFound("%w; check the path", err)
	}
	defer file.Close()
	response := new(pb.ImportResponse)
	return response, a.withScratch(ctx, func(scratch home.Dir) error {
		err := unpack(ctx, file, scratch)
		if errors.Is(err, syscall.ENOSPC) {
			return fault.Exhausted("nothing was imported, as the disk that holds %s is full; free some space and try again", a.Projects.Home)
		}
		contents, manifestErr := readManifest(scratch)
		if err := cmp.Or(err, manifestErr); err != nil {
			return damaged(err)
		}
		if contents.Format != format {
			return fault.Refused("the archive has format %d, and this Kango reads %d; upgrade Kango to import it", contents.Format, format)
		}
		arrivals, err := a.inspect(ctx, scratch, contents, request.GetRepositories())
		if err != nil {
			return err
		}
		return a.settle(context.WithoutCancel(ctx), scratch, contents, arrivals, response)
	})
}

func (a Archiver) settle(ctx context.Context, scratch home.Dir, contents manifest, arrivals []arrival, response *pb.ImportResponse) error {
	// What can still fail comes first, while the import can be repeated as a whole.
	for _, p := range arrivals {
		renamed, err := a.takeRefs(ctx, scratch, p)
		if err := cmp.Or(err, a.relinkSubmodules(ctx, scratch, p), a.rehome(ctx, scratch, contents, p, renamed)); err != nil {
			return fmt.Errorf("no project was imported: %s: %w", p.Name, err)
		}
		for _, old := range slices.Sorted(maps.Keys(renamed)) {
			response.Notes = append(response.Notes, fmt.Sprintf("In %s, the branch %s is checked out or has other commits, so its task goes on in %s.", p.Name, old, renamed[old]))
		}
	}
	groupIDs := map[string]string{}
	for _, group := range contents.Groups {
		id, err := a.Projects.AdoptGroup(ctx, group)
		if groupIDs[group.ID] = id; err != nil {
			return err
		}
	}
	for _, p := range arrivals {
		for _, name := range p.names {
			if machine.Exists(a.Projects.Machine, scratch.Join(name)) {
				if err := a.Projects.Machine.Rename(scratch.Join(name), a.Projects.Home.Join(name)); err != nil {
					return err
				}
			}
		}
		p.GroupID = groupIDs[p.GroupID]
		open, err := a.Projects.Adopt(ctx, p.Project)
		if err != nil {
			return err
		}
		response.Projects = append(response.Projects, open.GetName())
	}
	return a.takeSettings(scratch, response)
}

// rehome points a database at this machine's paths. A task's worktree comes back from its last
// checkpoint at its next start.
func (a Archiver) rehome(ctx context.Context, scratch home.Dir, contents manifest, p arrival, renamed map[string]string) error {
	database, err := store.OpenProject(ctx, scratch.Join(p.file(".db")))
	if err != nil {
		return err
	}
	attachments := a.Projects.FolderOf(p.Project, "attachments")
	return errors.Join(database.Write(ctx, func(q *db.Queries) error {
		err := cmp.Or(q.Halt(ctx, store.Now()), q.MoveTaskAttachments(ctx, attachments), q.MoveItemAttachments(ctx, attachments),
			q.MoveCheckouts(ctx, p.oldPath, p.Path))
		for old, name := range renamed {
			err = cmp.Or(err, q.RenameTaskBranches(ctx, name, old), q.RenameCheckpointBranches(ctx, name, old), q.RenameUndoBranches(ctx, name, old))
		}
		if contents.Home != board.RealPath(string(a.Projects.Home)) {
			// Agents file a conversation under the path of its worktree.
			err = cmp.Or(err, q.ForgetConversations(ctx))
		}
		return err
	}), database.Close())
}

// takeSettings puts the archive's settings in force if there are none, and otherwise beside those that are.
func (a Archiver) takeSettings(scratch home.Dir, response *pb.ImportResponse) error {
	theirs, err := os.ReadFile(scratch.Join(configName))
	ours, missing := os.ReadFile(a.Projects.Home.Config())
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && bytes.Equal(ours, theirs):
		return nil
	case err != nil:
		return err
	case errors.Is(missing, fs.ErrNotExist):
		defer a.Projects.Settings.Changed()
		return os.Rename(scratch.Join(configName), a.Projects.Home.Config())
	}
	aside, err := os.CreateTemp(string(a.Projects.Home), "config.imported-*.json")
	if err != nil {
		return err
	}
	response.Notes = append(response.Notes, "This data folder keeps its own settings. The archive's are in "+aside.Name())
	_, err = aside.Write(theirs)
	return errors.Join(err, aside.Close())
}
