package worktree

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/machine"
)

func TestRemovalKeepsWorkThatStatusDoesNotShow(t *testing.T) {
	const (
		diverge = `git checkout -qb other && echo theirs > a && git commit -qam theirs && git checkout -q work && echo ours > a && git commit -qam ours && `
		commit  = `git init -q && git commit -q --allow-empty -m precious`
	)
	for name, test := range map[string]struct{ work, find string }{
		"a repository in a tracked folder":     {`cd dir && ` + commit, `git -C dir log`},
		"a repository in place of a file":      {`rm a && mkdir a && cd a && ` + commit, `git -C a log`},
		"an ignored folder in place of a file": {`rm a && mkdir a && echo a/ >> .gitignore && echo precious > a/data`, `cat a/data`},
		"a damaged repository":                 {`mkdir new && cd new && touch file && ` + commit + ` && mv .git/HEAD .git/OLD`, `cat new/.git/COMMIT_EDITMSG`},
		"what a filter strips": {
			`git config filter.strip.clean 'grep -v precious' && echo 'a filter=strip' > .gitattributes && echo precious >> a && git add . && git commit -qm strip`, `cat a`,
		},
		"a link in place of filtered files": {`echo '* filter=any' > .gitattributes && mv dir moved && ln -s moved dir && echo precious > dir/b`, `cat dir/b`},
		"a rebase's autostash":              {diverge + `echo precious > dir/b && ! git rebase --autostash other`, `git rebase --abort; cat dir/b`},
		"a merge's autostash":               {diverge + `echo precious > dir/b && ! git merge --autostash other`, `git merge --abort; cat dir/b`},
		"staged beside a conflict":          {diverge + `! git merge other && echo precious > dir/b && git add dir/b && echo later > dir/b`, `git show :dir/b`},
		"a conflict in a submodule": {
			`link() { git update-index --add --cacheinfo 160000,$(echo $1 | git hash-object --stdin),sub && git commit -qm $1; } &&
			git checkout -qb other && link theirs && git checkout -q work && link ours && ! git merge other && mkdir -p sub && echo precious > new`, `cat new`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh(f.tree, test.work)
			f.restore(f.shelve())
			rig.Contains(t, f.sh(f.tree, test.find), "precious")
		})
	}
}

func TestRestoreOntoAMovedBranchKeepsExactBytes(t *testing.T) {
	f := newFixture(t)
	f.sh(f.tree, `git update-index --assume-unchanged a dir/b && echo precious > a && echo key > key && chmod 600 key`)
	checkpoint := f.shelve()
	f.sh(f.repo, `git checkout -q work && echo later > dir/b && git commit -qam later && git checkout -q main`)
	f.restore(checkpoint)
	rig.Equal(t, "the files", f.sh(f.tree, `cat a dir/b; find key -perm 600`), "precious\nlater\nkey")
}

func TestARefusedRemovalLeavesItsCheckpointApart(t *testing.T) {
	f := newFixture(t)
	f.sh(f.tree, `echo first > .env && git worktree lock .`)
	checkpoint := f.save(BeforeRemoval)
	rig.Fails(t, f.Remove(t.Context(), 1), "locked")
	f.sh(f.tree, `echo second > .env`)
	rig.Equal(t, "the saved file", rig.ReadFile(t, f.Folder(checkpoint), extraFolder, ".env"), "first\n")
}

func TestRewindOfAnInnerRepositoryIsExact(t *testing.T) {
	for name, add := range map[string]string{
		"nested":    `git clone -q ../../repo inner`,
		"submodule": `git submodule -q add ../../repo inner && git commit -qm inner`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh(f.tree, add)
			first := f.save(AtTurnEnd)
			f.sh(f.tree, `cd inner && touch new && git add new && git commit -qm second && git gc -q`)
			second := f.save(BeforeChange)
			const look = `cd inner && git log -1 --format=%s && git status --porcelain`
			rig.Must(t, f.Rewind(t.Context(), 1, second, first))
			rig.Equal(t, "the rewound repository", f.sh(f.tree, look), "first")
			rig.Must(t, f.Rewind(t.Context(), 1, f.save(BeforeChange), second))
			rig.Equal(t, "the repository after an undo", f.sh(f.tree, look), "second")
		})
	}
}

func TestAFolderThatIgnoresItselfIsLeftOutIfToolsRebuildIt(t *testing.T) {
	f := newFixture(t)
	f.sh(f.tree, `mkdir -p .venv/lib notes venv && touch .venv/lib/x notes/x venv/.env && echo '*' | tee .venv/.gitignore > notes/.gitignore`)
	rig.Equal(t, "what is kept", f.sh(f.Folder(f.shelve()), `ls -A extra`), "notes\nvenv")
}

func TestTwoTasksCannotTakeOneBranch(t *testing.T) {
	f := newFixture(t)
	main := f.sh(f.repo, `git rev-parse main`)
	// The second was planned before the first had made the branch.
	rig.Must(t, f.create(2, "shared"))
	rig.Fails(t, f.Create(t.Context(), Plan{Number: 3, Branch: "shared", Commit: main}), "shared is checked out in")
	rig.Equal(t, "the first one's branch", f.sh(f.Path(2), `git rev-parse HEAD`), main)

	f.sh(f.repo, `git branch old`)
	results := make(chan error)
	for number := range int64(4) {
		go func() {
			results <- f.Create(t.Context(), Plan{Number: 4 + number, Branch: "old", Commit: main, Exists: true})
		}()
	}
	made := 0
	for range 4 {
		if <-results == nil {
			made++
		}
	}
	rig.Equal(t, "the worktrees on the branch", made, 1)
}

func TestABranchThatIsBeingRebasedIsNotFree(t *testing.T) {
	f := newFixture(t)
	f.sh(f.tree, `git commit -q --allow-empty -m second && ! git rebase -q --exec false HEAD~`)
	rig.Fails(t, f.CheckFree(t.Context(), "work"), "work is checked out in "+f.tree)
}

func TestATaskStartsIfGitHasForgottenTheSpare(t *testing.T) {
	f := newFixture(t)
	commit := f.sh(f.repo, `for n in $(seq 600); do echo $n > dir/$n; done; git add . && git commit -qm many && git rev-parse main`)
	f.KeepSpare(commit)
	rig.Eventually(t, "a spare", func() bool { return f.HasSpare(commit) })
	f.sh(f.repo, `rm -rf .git/worktrees`)
	rig.Must(t, f.Create(t.Context(), Plan{Number: 2, Branch: "second", Commit: commit}))
	rig.Equal(t, "the worktree", f.sh(f.Path(2), `git status --short --branch; cat dir/7`), "## second\n7")
}

// guarded is a machine on which folders named out cannot be read.
type guarded struct{ machine.Local }

func (g guarded) Snapshot(from, to, earlier string) error {
	if filepath.Base(from) == "out" {
		return fs.ErrPermission
	}
	return g.Local.Snapshot(from, to, earlier)
}

func TestAnUnreadableIgnoredFolderCostsATurnNothingElse(t *testing.T) {
	f := newFixture(t)
	f.sh(f.tree, `mkdir out && touch out/data .env`)
	f.Set.repo.Store(&git.Repo{Machine: guarded{}, Dir: f.repo})
	rig.Equal(t, "what is kept", f.sh(f.Folder(f.save(AtTurnEnd)), `ls -A extra`), ".env")
	_, err := f.Save(t.Context(), Request{Number: 1, Occasion: BeforeChange, Reason: "Test"})
	rig.Fails(t, err, "save out/")
}

func TestASubmoduleWhoseHistoryATurnLeftOutDoesNotBreakGit(t *testing.T) {
	f := newFixture(t)
	big := f.sh(f.tree, `git submodule -q add ../../repo sub && git commit -qm sub && cd sub && echo precious > new &&
		cd "$(git rev-parse --git-dir)" && touch big && echo "$PWD/big"`)
	rig.Must(t, os.Truncate(big, turnBudget.Bytes+1))
	checkpoint := f.save(AtTurnEnd)
	f.sh(f.repo, `rm -rf `+f.tree)
	f.restore(checkpoint)
	rig.Equal(t, "the worktree", f.sh(f.tree, `git status --porcelain && cat sub/new`), "precious")
}

func TestSettingsThatLeadToTheMainCheckoutAreRefused(t *testing.T) {
	f := newFixture(t)
	before := f.sh(f.repo, `git config extensions.worktreeConfig true && git config core.worktree "$PWD" && echo precious > a && git worktree list`)
	rig.Fails(t, f.create(2, "second"), "move core.worktree")
	rig.Equal(t, "the user's file", rig.ReadFile(t, f.repo, "a"), "precious\n")
	rig.Equal(t, "the worktrees", f.sh(f.repo, `git worktree list`), before)
}

func TestABranchNameCanHoldAWideSpace(t *testing.T) {
	f := newFixture(t)
	const name = "修复\u3000登录"
	commit := f.sh(f.repo, `git branch `+name+` && git rev-parse main`)
	refs, err := f.Repo().Refs(t.Context())
	rig.Must(t, err)
	rig.Equal(t, "the branch's commit", refs.Local(name), commit)
}

func TestOpenFinishesForAGitThatWasKilled(t *testing.T) {
	f := newFixture(t)
	f.sh(f.tree, `git submodule -q add ../../repo sub && git commit -qm sub`)
	entry, checkpoint := f.sh(f.tree, `git rev-parse --absolute-git-dir`), f.shelve()
	staged, err := f.stage(t.Context(), entryPrefix+"moving", "main")
	rig.Must(t, err)
	f.sh(f.repo, `mkdir -p `+entry+`/logs .git/worktrees/foreign && mv `+staged+` `+f.Path(2))

	f.Close()
	f.Set = Open(f.Repo(), f.folders)
	defer f.Close()
	f.restore(checkpoint)
	rig.Equal(t, "the submodule", f.sh(f.tree, `git -C sub log --format=%s`), "first")
	rig.Must(t, f.create(2, "second"))
	rig.Equal(t, "the folders set aside", len(f.Strays(2)), 0)
	rig.Equal(t, "another's entry exists", rig.Exists(f.repo, ".git/worktrees/foreign"), true)
}
