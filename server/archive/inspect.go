package archive

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/machine"
	"github.com/kango/kango/server/store"
)

// plainName is what ids and Kango's own folders are made of, and so is safe in a path or a ref.
var plainName = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*$`)

// arrival is a project that has been unpacked and found sound.
type arrival struct {
	project
	// oldPath is where its repository was, and Path where it is.
	oldPath string
	// names are its files and folders, within the scratch folder and then within the data folder.
	names []string
	// branches are those that its tasks work on, and named are all that they name, such as their bases.
	branches, named []string
}

func readManifest(scratch home.Dir) (contents manifest, _ error) {
	text, err := os.ReadFile(scratch.Join(manifestName))
	if err != nil {
		return contents, errors.New("it has no " + manifestName)
	}
	return contents, json.Unmarshal(text, &contents)
}

// inspect makes every check that can refuse an import. It writes only in the scratch folder.
func (a Archiver) inspect(ctx context.Context, scratch home.Dir, contents manifest, repositories map[string]string) (arrivals []arrival, _ error) {
	for name := range repositories {
		if !slices.ContainsFunc(contents.Projects, func(p project) bool { return p.Name == name }) {
			var names []string
			for _, p := range contents.Projects {
				names = append(names, p.Name)
			}
			return nil, fault.Invalid("the archive has no project %q; it has %s", name, strings.Join(names, ", "))
		}
	}
	for _, p := range contents.Projects {
		if uuid.Validate(p.ID) != nil || !plainName.MatchString(p.ID) || !plainName.MatchString(p.Folder) {
			return nil, damaged(fmt.Errorf("project %q has an impossible id or folder", p.Name))
		}
		next := arrival{project: p, oldPath: p.Path}
		next.Path = cmp.Or(repositories[p.Name], p.Path)
		var err error
		if next.Project, err = a.Projects.CheckAdoption(ctx, next.Project); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(arrivals, func(b arrival) bool { return b.Path == next.Path || b.ID == p.ID || b.Folder == p.Folder }) {
			return nil, fault.Invalid("two projects would share %s; give each its own repository", next.Path)
		}
		if err := cmp.Or(a.inspectDatabase(ctx, scratch, &next), a.openBundle(ctx, scratch, p)); err != nil {
			return nil, damaged(fmt.Errorf("project %s: %w", p.Name, err))
		}
		for _, name := range append(next.names, "worktrees/"+p.Folder) {
			if machine.Exists(a.Projects.Machine, a.Projects.Home.Join(name)) {
				return nil, fault.Refused("%s exists already; move it away, or set KANGO_HOME to a new folder and import there", a.Projects.Home.Join(name))
			}
		}
		arrivals = append(arrivals, next)
	}
	return arrivals, nil
}

// inspectDatabase refuses rows that would lead Kango to files that are not the project's.
func (a Archiver) inspectDatabase(ctx context.Context, scratch home.Dir, p *arrival) (err error) {
	file := store.File(scratch.Join(p.file(".db")))
	if err := file.CheckForeign(ctx); err != nil {
		return err
	}
	database, err := store.OpenProject(ctx, string(file))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, database.Close()) }()
	sessions, sessionsErr := database.Read.ListAllSessionIDs(ctx)
	checkpoints, checkpointsErr := database.Read.ListAllCheckpointIDs(ctx)
	tasks, tasksErr := database.Read.ListAllTaskIDs(ctx)
	attachments, attachmentsErr := database.Read.ListAttachmentNames(ctx)
	ids := slices.Concat(sessions, checkpoints, tasks)
	for _, attachment := range attachments {
		if ids = append(ids, attachment.ID); !filepath.IsLocal(attachment.Filename) {
			return fmt.Errorf("an attachment is named %q", attachment.Filename)
		}
	}
	if at := slices.IndexFunc(ids, func(id string) bool { return !plainName.MatchString(id) || strings.Contains(id, "stray-") }); at >= 0 {
		return fmt.Errorf("%q is no id", ids[at])
	}
	p.names = append(p.folders(sessions), p.file(".json"), p.file(".db"))
	var namedErr error
	p.named, namedErr = database.Read.ListNamedBranches(ctx)
	p.branches, err = database.Read.ListWorkBranches(ctx)
	return cmp.Or(err, namedErr, sessionsErr, checkpointsErr, tasksErr, attachmentsErr)
}

func damaged(cause error) error {
	return fault.Invalid("nothing was imported, as the file is damaged or is not from `kango export`: %w", cause)
}
