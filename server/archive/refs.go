package archive

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/machine"
	"github.com/kango/kango/server/worktree"
)

const heads = "refs/heads/"

// openBundle reads a bundle into a repository of its own, so that a bad one never touches the user's.
func (a Archiver) openBundle(ctx context.Context, scratch home.Dir, p project) error {
	bundle, mirror := scratch.Join(p.file(".bundle")), scratch.Join(p.file(".git"))
	// A folder that came with the archive could hold a configuration for git to obey.
	if err := os.Mkdir(mirror, 0o700); err != nil {
		return err
	}
	err := a.repo(mirror).Run(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+cmp.Or(p.ObjectFormat, "sha1"))
	if err != nil || !machine.Exists(a.Projects.Machine, bundle) {
		return err
	}
	if p.Shallow != "" {
		if err := os.WriteFile(mirror+"/shallow", []byte(p.Shallow), 0o600); err != nil {
			return err
		}
	}
	repo := a.mirror(scratch, p)
	listed, err := repo.Output(ctx, "bundle", "unbundle", bundle)
	if err != nil {
		return err
	}
	var commands []string
	for line := range strings.Lines(listed) {
		commit, ref, _ := strings.Cut(strings.TrimSpace(line), " ")
		commands = append(commands, "create "+ref+" "+commit)
	}
	return cmp.Or(repo.WithLines(commands).Run(ctx, "update-ref", "--stdin"), repo.Run(ctx, "rev-list", "--quiet", "--objects", "--all"))
}

func (a Archiver) mirror(scratch home.Dir, p project) git.Repo {
	dir := scratch.Join(p.file(".git"))
	return a.repo(dir).WithEnv("GIT_DIR=" + dir)
}

// takeRefs gives the repository the saved work and the tasks' branches, and takes no commit from any ref.
// It returns the branches that had to get another name.
func (a Archiver) takeRefs(ctx context.Context, scratch home.Dir, p arrival) (renamed map[string]string, _ error) {
	mirror, repo := a.mirror(scratch, p.project), a.repo(p.Path)
	offered, offeredErr := mirror.Output(ctx, "for-each-ref", "--format=%(refname)", worktree.PrivateRefs(p.Folder))
	present, presentErr := repo.Output(ctx, "for-each-ref", "--format=%(refname)", worktree.PrivateRefs(p.Folder))
	theirs, theirsErr := mirror.Refs(ctx)
	ours, oursErr := repo.Refs(ctx)
	worktrees, err := repo.Worktrees(ctx)
	if err := cmp.Or(offeredErr, presentErr, theirsErr, oursErr, err); err != nil {
		return nil, err
	}
	// Git still lists the worktrees of a data folder that was lost. Each task clears its own as it starts.
	folder := a.Projects.FolderOf(p.Project, "worktrees")
	worktrees = slices.DeleteFunc(worktrees, func(w git.Worktree) bool { return filepath.Dir(w.Path) == folder })
	var wanted []string
	here := strings.Fields(present) // Git sorts them.
	for ref := range strings.FieldsSeq(offered) {
		if _, found := slices.BinarySearch(here, ref); !found {
			wanted = append(wanted, ref+":"+ref)
		}
	}
	branches := slices.DeleteFunc(p.branches, func(branch string) bool { return theirs.Local(branch) == "" })
	for _, branch := range branches {
		wanted = append(wanted, heads+branch)
	}
	// A base, or the branch of a task that has not begun, is the user's. It comes only if it is missing.
	for _, branch := range p.named {
		if theirs.Local(branch) != "" && !ours.Has(branch) && isFree(ours, worktrees, branch) && !slices.Contains(branches, branch) {
			wanted = append(wanted, heads+branch+":"+heads+branch)
		}
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	err = repo.WithConfig("protocol.file.allow=always").WithLines(wanted).Run(ctx,
		"fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--update-shallow", "--stdin", mirror.Dir)
	if err != nil {
		return nil, err
	}
	renamed = map[string]string{}
	for _, branch := range branches {
		name, err := placeBranch(ctx, repo, worktrees, branch, theirs.Local(branch))
		if err != nil {
			return nil, err
		} else if name != branch {
			renamed[branch] = name
		}
	}
	return renamed, nil
}

func isFree(refs git.Refs, worktrees []git.Worktree, branch string) bool {
	return refs.InTheWay(branch) == "" && !slices.ContainsFunc(worktrees, func(w git.Worktree) bool { return w.Branch == branch })
}

// placeBranch returns a branch that holds a commit and is free for a task's worktree: the one
// that is named, unless that is checked out or has gone another way.
func placeBranch(ctx context.Context, repo git.Repo, worktrees []git.Worktree, branch, commit string) (string, error) {
	refs, err := repo.Refs(ctx)
	if err != nil {
		return "", err
	}
	holds := func(ancestor, descendant string) bool {
		return repo.Run(ctx, "merge-base", "--is-ancestor", ancestor, descendant) == nil
	}
	for name, try := branch, 1; ctx.Err() == nil; name, try = fmt.Sprintf("%s-imported-%d", strings.ReplaceAll(branch, "/", "-"), try), try+1 {
		switch tip := refs.Local(name); {
		case !isFree(refs, worktrees, name):
		case tip == "" || holds(tip, commit):
			return name, repo.Run(ctx, "update-ref", "-m", "kango: import", heads+name, commit, tip)
		case holds(commit, tip):
			return name, nil
		}
	}
	return "", ctx.Err()
}
