package board

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/feed"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/store"
	"github.com/kango/kango/server/store/global"
	db "github.com/kango/kango/server/store/project"
	"github.com/kango/kango/server/worktree"
)

// Project is one repository and its board. Its database is the record, and the feed holds
// a copy of its cards that is updated after each commit.
type Project struct {
	ID        string
	Repo      git.Repo
	Worktrees *worktree.Set
	// OwnerToken lets the owner's own MCP clients work on this project.
	OwnerToken string
	// Read sees the last commit.
	Read *db.Queries

	db   *store.Project
	feed *feed.Feed
	// writing is held from the start of a write until it is published, so both have one order.
	writing sync.Mutex
}

func (r *Registry) open(ctx context.Context, row global.Project) (*Project, error) {
	database, err := store.OpenProject(ctx, r.Home.Join("projects", row.ID+".db"))
	if err != nil {
		return nil, err
	}
	repo := git.Repo{Machine: r.Machine, Dir: row.Path}
	folder := strings.TrimPrefix(worktree.Slug(row.Name)+"-"+row.ID[:8], "-")
	root := RealPath(string(r.Home))
	project := &Project{
		ID: row.ID, Repo: repo, OwnerToken: row.OwnerToken, Read: database.Read, db: database, feed: r.Feed,
		Worktrees: worktree.Open(repo, worktree.Folders{
			Worktrees: filepath.Join(root, "worktrees", folder),
			Saved:     filepath.Join(root, "saved", folder),
			Trash:     filepath.Join(root, "trash", folder),
		}),
	}
	if err := project.load(ctx, row); err != nil {
		return nil, errors.Join(err, project.close())
	}
	r.Tokens.Grant(auth.Hash(row.OwnerToken), auth.Principal{Kind: auth.Owner, ProjectID: row.ID})
	r.mu.Lock()
	defer r.mu.Unlock()
	r.projects = append(r.projects, project)
	return project, nil
}

func (p *Project) close() error {
	p.Worktrees.Close()
	return p.db.Close()
}

// load publishes the project and its cards.
func (p *Project) load(ctx context.Context, row global.Project) error {
	columns, err := p.loadColumns(ctx)
	if err != nil {
		return fmt.Errorf("load columns: %w", err)
	}
	// A repository that is missing or empty still shows its board. A start will say what is wrong.
	base, _ := p.Repo.FindBase(ctx, "")
	changes := []*pb.Change{{Kind: &pb.Change_Project{Project: &pb.Project{
		Id: row.ID, Name: row.Name, Path: row.Path, Trusted: row.Trusted, Position: row.Position,
		BaseBranch: base.Branch, Columns: columns,
	}}}}
	for last := int64(0); ; {
		tasks, err := p.Read.ListTasksAfter(ctx, last)
		if err != nil {
			return fmt.Errorf("load tasks: %w", err)
		}
		if len(tasks) == 0 {
			p.feed.Publish(changes...)
			return nil
		}
		for _, task := range tasks {
			change, err := p.changeOf(ctx, p.Read, task)
			if err != nil {
				return err
			}
			changes, last = append(changes, change), task.DisplayID
		}
	}
}

// Info returns the project as clients see it.
func (p *Project) Info() (info *pb.Project) {
	p.feed.Read(func(state *boards.State) { info = state.Project(p.ID) })
	return info
}

func (p *Project) amendInfo(amend func(*pb.Project)) {
	p.writing.Lock()
	defer p.writing.Unlock()
	info := proto.CloneOf(p.Info())
	amend(info)
	if !proto.Equal(info, p.Info()) {
		p.feed.Publish(&pb.Change{Kind: &pb.Change_Project{Project: info}})
	}
}

func (p *Project) markTrusted() { p.amendInfo(func(info *pb.Project) { info.Trusted = true }) }

// FindBase resolves a task's base branch, or the repository's default if it names none.
func (p *Project) FindBase(ctx context.Context, name string) (git.Base, error) {
	base, err := p.Repo.FindBase(ctx, name)
	if err == nil && name == "" {
		p.amendInfo(func(info *pb.Project) { info.BaseBranch = base.Branch })
	}
	return base, err
}

// Until calls done now and after each change to any board, until it returns true or an error.
func (p *Project) Until(ctx context.Context, done func() (bool, error)) error {
	return p.feed.Until(ctx, done)
}
