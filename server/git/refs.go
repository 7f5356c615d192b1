package git

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kango/kango/server/fault"
)

// fetchTimeout bounds a fetch from a remote that does not answer.
const fetchTimeout = 2 * time.Minute

// Refs is a repository's branches at one moment. One listing answers what would take a dozen calls.
type Refs struct {
	repo Repo
	// commits is by full name.
	commits map[string]string
	// Remote is origin, or else the first remote that has branches. It can be empty.
	Remote string
	// remoteDefault is the branch that the remote calls its default.
	remoteDefault string
}

// Refs lists the local and remote branches.
func (r Repo) Refs(ctx context.Context) (Refs, error) {
	output, err := r.Output(ctx, "for-each-ref", "--format=%(objectname) %(refname) %(symref)", heads, remotes)
	refs, targets := Refs{repo: r, commits: map[string]string{}}, map[string]string{}
	for line := range strings.Lines(output) {
		fields := append(strings.Fields(line), "")
		if len(fields) < 3 {
			continue
		}
		refs.commits[fields[1]], targets[fields[1]] = fields[0], fields[2]
		if rest, ok := strings.CutPrefix(fields[1], remotes); ok {
			if remote, _, _ := strings.Cut(rest, "/"); refs.Remote == "" || remote == "origin" {
				refs.Remote = remote
			}
		}
	}
	refs.remoteDefault = strings.TrimPrefix(targets[refs.remote("HEAD")], refs.remote(""))
	return refs, err
}

func (f Refs) remote(branch string) string { return remotes + f.Remote + "/" + branch }

// Local returns a local branch's commit, or "".
func (f Refs) Local(branch string) string { return f.commits[heads+branch] }

// Has reports whether a branch exists here or on the remote.
func (f Refs) Has(branch string) bool {
	return f.Local(branch) != "" || f.commits[f.remote(branch)] != "" || f.commits[remotes+branch] != ""
}

// InTheWay returns a local branch that keeps a name from being created, because one would be a folder of the other.
func (f Refs) InTheWay(name string) string {
	for ref := range f.commits {
		if other, local := strings.CutPrefix(ref, heads); local && (strings.HasPrefix(other, name+"/") || strings.HasPrefix(name, other+"/")) {
			return other
		}
	}
	return ""
}

// Newest returns a branch's local commit, or the remote's if that has all of it and more. The name
// can also be a remote's own, such as upstream/main. It returns "" if there is no such branch.
func (f Refs) Newest(ctx context.Context, branch string) string {
	local, remote := f.Local(branch), cmp.Or(f.commits[f.remote(branch)], f.commits[remotes+branch])
	if local == "" || remote == "" || local == remote {
		return cmp.Or(local, remote)
	}
	if behind, _ := f.repo.Test(ctx, "merge-base", "--is-ancestor", local, remote); behind {
		return remote
	}
	return local
}

// Base is where a new branch starts.
type Base struct{ Branch, Commit string }

// Base resolves a base branch. With no name it takes the repository's default: the one that
// the remote calls so, else main or master, else whatever is checked out.
func (f Refs) Base(ctx context.Context, name string) (Base, error) {
	if name != "" && !f.Has(name) {
		return Base{}, fault.Refused("the base branch %q does not exist in %s; create or fetch it, or choose another", name, f.repo.Dir)
	}
	for _, name := range []string{name, f.remoteDefault, "main", "master"} {
		if f.Has(name) {
			return Base{name, f.Newest(ctx, name)}, nil
		}
	}
	commit, err := f.repo.Commit(ctx, "HEAD")
	current, currentErr := f.repo.CurrentBranch(ctx)
	if commit != "" || err != nil {
		return Base{current, commit}, cmp.Or(err, currentErr)
	}
	// HEAD can name a branch that was never made, as in a bare repository, while others exist.
	for _, ref := range slices.Sorted(maps.Keys(f.commits)) {
		if name, local := strings.CutPrefix(ref, heads); local {
			return Base{name, f.commits[ref]}, nil
		}
	}
	return Base{}, fault.Refused("%s has no commit yet; make one, or have Kango commit its files with `kango project add --init %[1]s`", f.repo.Dir)
}

// Fetch updates the remote's branches. It fails rather than ask for a password or a host key.
func (f Refs) Fetch(ctx context.Context) error {
	if f.Remote == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	silent := f.repo.WithEnv("GIT_ASKPASS=false", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never").WithConfig("credential.interactive=false")
	return silent.Run(ctx, "fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-maintenance", "--no-recurse-submodules", "--", f.Remote)
}
