package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"

	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/boardfile"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/settings"
	"github.com/kango/kango/server/store"
	"github.com/kango/kango/server/store/global"
	db "github.com/kango/kango/server/store/project"
	"github.com/kango/kango/server/worktree"
)

// Project is one repository and its board. Its database is the record, and the feed holds
// a copy of its cards that is updated after each commit.
type Project struct {
	ID        string
	Worktrees *worktree.Set
	// OwnerToken lets the owner's own MCP clients work on this project.
	OwnerToken string
	// Database is the file behind Read, which sees the last commit.
	Database string
	Read     *db.Queries

	registry *Registry
	db       *store.Project
	// attachments is the folder of attached files.
	attachments string
	view        atomic.Pointer[view]
	index       taskIndex

	// defining is held from reading the board file until it is written. It guards the
	// two fields after it, and is taken before writing.
	defining sync.Mutex
	// fileSeen is the board file as it was last applied or written.
	fileSeen *boardfile.Contents
	closed   bool

	// writing is held from the start of a write until it is published, so both have one order.
	writing sync.Mutex
}

// view is all of a project but its tasks. One that has been published never changes.
type view struct {
	row global.Project
	// definition is the board as stored, and inForce the same without what awaits approval.
	definition, inForce *pb.Definition
	approved            map[string]bool
	labelColors         map[string]string
	warnings            []string
	baseBranch          string
	revision            uint64
}

func (v *view) info() *pb.Project {
	info := &pb.Project{
		Id: v.row.ID, Name: v.row.Name, Path: v.row.Path, Trusted: v.row.Trusted, Position: v.row.Position, GroupId: v.row.GroupID,
		DefaultAgent: v.row.DefaultAgent, DefaultModel: v.row.DefaultModel, DefaultEffort: v.row.DefaultEffort,
		BaseBranch: v.baseBranch, LabelColors: v.labelColors, Warnings: v.warnings, Revision: v.revision,
	}
	for _, column := range v.definition.GetColumns() {
		column = proto.CloneOf(column)
		column.Automations = nil
		info.Columns = append(info.Columns, column)
	}
	return info
}

// FileOf returns a project's database.
func (r *Registry) FileOf(row global.Project) store.File {
	return store.File(r.Home.Join("projects", row.ID+".db"))
}

// FolderOf returns a project's folder of one kind, such as "worktrees".
func (r *Registry) FolderOf(row global.Project, kind string) string {
	return filepath.Join(RealPath(string(r.Home)), kind, row.Folder)
}

func (r *Registry) foldersOf(row global.Project) worktree.Folders {
	return worktree.Folders{Worktrees: r.FolderOf(row, "worktrees"), Saved: r.FolderOf(row, "saved"), Trash: r.FolderOf(row, "trash")}
}

func (r *Registry) open(ctx context.Context, row global.Project) (_ *Project, err error) {
	defer func() { err = r.noteOpening(row, err) }()
	path := string(r.FileOf(row))
	database, err := store.OpenProject(ctx, path)
	if err != nil {
		return nil, err
	}
	project := &Project{
		ID: row.ID, OwnerToken: row.OwnerToken, Database: path, Read: database.Read, registry: r, db: database, attachments: r.FolderOf(row, "attachments"),
		Worktrees: worktree.Open(git.Repo{Machine: r.Machine, Dir: row.Path}, r.foldersOf(row)),
	}
	if err := project.load(ctx, row); err != nil {
		return nil, errors.Join(err, project.close())
	}
	project.followFile(ctx)
	if len(database.File.Backups()) == 0 {
		// A backup of the global database that lacked the project would not lead to its board.
		if err := cmp.Or(database.BackUp(ctx), r.DB.BackUp(ctx)); err != nil {
			slog.Warn("a new project has no backup yet", "error", err)
		}
	}
	r.Tokens.Grant(auth.Hash(row.OwnerToken), auth.Principal{Kind: auth.Owner, ProjectID: row.ID})
	r.mu.Lock()
	defer r.mu.Unlock()
	r.projects = append(r.projects, project)
	return project, nil
}

func (p *Project) close() error {
	p.defining.Lock()
	defer p.defining.Unlock()
	p.closed = true
	p.unwatchFile()
	p.Worktrees.Close()
	return p.db.Close()
}

// load publishes the project and its cards.
func (p *Project) load(ctx context.Context, row global.Project) error {
	loaded, err := loadView(ctx, p.db)
	if err != nil {
		return fmt.Errorf("load board: %w", err)
	}
	loaded.row = row
	p.view.Store(loaded)
	changes := []*pb.Change{{Kind: &pb.Change_Project{Project: loaded.info()}}}
	for last := int64(0); ; {
		tasks, err := p.Read.ListTasksAfter(ctx, last)
		if err != nil {
			return fmt.Errorf("load tasks: %w", err)
		}
		if len(tasks) == 0 {
			p.registry.Feed.Publish(changes...)
			return nil
		}
		for _, task := range tasks {
			change, err := p.changeOf(ctx, p.Read, task)
			if err != nil {
				return err
			}
			p.index.put(task)
			changes, last = append(changes, change), task.DisplayID
		}
	}
}

// Repo returns the repository's main checkout.
func (p *Project) Repo() git.Repo { return p.Worktrees.Repo() }

// Info returns the project as clients see it.
func (p *Project) Info() (info *pb.Project) {
	p.registry.Feed.Read(func(state *boards.State) { info = state.Project(p.ID) })
	return info
}

// GetId implements check.Named.
func (p *Project) GetId() string { return p.ID } //nolint:revive // The name is the one that messages have.

// GetName implements check.Named.
func (p *Project) GetName() string { return p.view.Load().row.Name }

// amend changes what is not stored in the project's database.
func (p *Project) amend(amend func(*view)) {
	p.writing.Lock()
	defer p.writing.Unlock()
	next := *p.view.Load()
	amend(&next)
	p.view.Store(&next)
	if info := next.info(); !proto.Equal(info, p.Info()) {
		p.registry.Feed.Publish(&pb.Change{Kind: &pb.Change_Project{Project: info}})
	}
}

// Settings returns the settings in force for the project.
func (p *Project) Settings() (settings.Settings, error) { return p.registry.Settings.For(p.ID) }

// Until calls done now and after each change to any board, until it returns true or an error.
func (p *Project) Until(ctx context.Context, done func() (bool, error)) error {
	return p.registry.Feed.Until(ctx, done)
}
