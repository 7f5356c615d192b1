// Package archive carries boards and their work from one data folder to another.
//
// An archive is a tar file, compressed with zstd, laid out like a data folder. In place of the
// global database it has manifest.json, which holds no token, and each project has a git bundle.
package archive

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/machine"
	"github.com/kango/kango/server/move"
	"github.com/kango/kango/server/store/global"
	"github.com/kango/kango/server/worktree"
)

const (
	format       = 1
	manifestName = "manifest.json"
	configName   = "config.json"
)

type manifest struct {
	Format int
	// Home is the data folder that it came from, without symbolic links.
	Home     string
	Groups   []global.ProjectGroup
	Projects []project
}

type project struct {
	global.Project
	// ObjectFormat and Shallow are what git needs to read the bundle.
	ObjectFormat, Shallow string
}

// file is the path of the project's database, settings or bundle within a data folder or an archive.
func (p project) file(extension string) string { return "projects/" + p.ID + extension }

// folders are the paths of the project's other files, given the ids of its sessions.
func (p project) folders(sessionIDs []string) []string {
	folders := []string{"attachments/" + p.Folder, "saved/" + p.Folder}
	for _, id := range sessionIDs {
		folders = append(folders, "host/terminals/"+id)
	}
	return folders
}

// Archiver exports from and imports into one data folder.
type Archiver struct {
	Projects *board.Registry
	Moves    *move.Engine
}

func (a Archiver) repo(dir string) git.Repo {
	// The user's hooks are not meant for Kango's private refs.
	return git.Repo{Machine: a.Projects.Machine, Dir: dir}.WithConfig("core.hooksPath=/dev/null")
}

// withScratch lends a private folder on the data folder's file system.
func (a Archiver) withScratch(ctx context.Context, use func(home.Dir) error) error {
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	scratch, files := a.Projects.Home.Join("archive.tmp"), machine.Local{}
	_ = files.RemoveAll(scratch)   // A crash may have left one.
	defer files.RemoveAll(scratch) //nolint:errcheck // The next use tries again.
	if err := os.Mkdir(scratch, 0o700); err != nil {
		return err
	}
	return use(home.Dir(scratch))
}

func newSuffix() string { return strings.ToLower(rand.Text()[:6]) }

// savedStates returns the folder of git state of each checkpoint in a project's saved work.
func savedStates(saved string) (states []string) {
	checkpoints, _ := os.ReadDir(saved) // There may be none.
	for _, checkpoint := range checkpoints {
		if state := worktree.StateIn(machine.Local{}, filepath.Join(saved, checkpoint.Name())); state != "" && !strings.Contains(checkpoint.Name(), worktree.StrayMark) {
			states = append(states, state)
		}
	}
	return states
}

func (a Archiver) commonDir(ctx context.Context, p project) (string, error) {
	return a.repo(p.Path).Output(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
}

// turn is held while the scratch folder is lent.
var turn = make(chan struct{}, 1)
