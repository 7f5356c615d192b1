package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/machine"
)

func TestMain(m *testing.M) {
	for _, entry := range []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true", "GIT_ALLOW_PROTOCOL=file",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.invalid", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.invalid",
	} {
		name, value, _ := strings.Cut(entry, "=")
		_ = os.Setenv(name, value)
	}
	os.Exit(m.Run())
}

// fixture is a repository with the worktree of task 1 on the branch "work".
type fixture struct {
	*Set
	t                *testing.T
	root, repo, tree string
}

func newFixture(t *testing.T) fixture {
	t.Parallel()
	root, err := filepath.EvalSymlinks(t.TempDir())
	rig.Must(t, err)
	f := fixture{t: t, root: root, repo: filepath.Join(root, "repo")}
	f.sh(root, `git init -q -b main repo && cd repo && mkdir dir && echo a > a && echo b > dir/b &&
		printf '.env\nout/\nnode_modules/\n' > .gitignore && git add . && git commit -qm first`)
	f.Set = Open(git.Repo{Machine: machine.Local{}, Dir: f.repo}, Folders{root + "/trees", root + "/saved", root + "/trash"})
	t.Cleanup(f.Close)
	f.tree = f.Path(1)
	rig.Must(t, f.create(1, "work"))
	return f
}

func (f fixture) create(number int64, branch string) error {
	tip, err := f.Repo().Tip(f.t.Context(), branch)
	rig.Must(f.t, err)
	return f.Create(f.t.Context(), Plan{Number: number, Branch: branch, Commit: cmp.Or(tip, f.sh(f.repo, `git rev-parse main`)), Exists: tip != ""})
}

func (f fixture) save(occasion Occasion) Checkpoint {
	f.t.Helper()
	checkpoint, err := f.Save(f.t.Context(), Request{Number: 1, Occasion: occasion, Reason: "Test"})
	rig.Must(f.t, err)
	return checkpoint
}

func (f fixture) sh(dir, script string) string {
	f.t.Helper()
	cmd := exec.CommandContext(f.t.Context(), "sh", "-c", script)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// state describes everything about the worktree that a user could notice.
func (f fixture) state() string {
	state := f.sh(f.tree, `git status --ignored; git rev-parse -q --verify HEAD; git ls-files -sv; git diff --cached;
		git submodule foreach git log --oneline`)
	rig.Must(f.t, filepath.WalkDir(f.tree, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains(path, "/.git/") {
			return err
		}
		info, err := entry.Info()
		data, _ := os.ReadFile(path)
		link, _ := os.Readlink(path)
		state += fmt.Sprintf("\n%s %s %q %s", path, info.Mode(), data, link)
		return err
	}))
	return state
}

// shelve saves and removes the worktree, and has git drop whatever nothing refers to.
func (f fixture) shelve() Checkpoint {
	f.t.Helper()
	checkpoint := f.save(BeforeRemoval)
	rig.Must(f.t, f.Remove(f.t.Context(), 1))
	rig.Equal(f.t, "the worktree exists", rig.Exists(f.tree), false)
	f.sh(f.repo, `git reflog expire --expire=now --all && git gc -q --prune=now`)
	return checkpoint
}

func (f fixture) restore(checkpoint Checkpoint) (conflicts bool) {
	f.t.Helper()
	conflicts, err := f.Restore(f.t.Context(), 1, checkpoint, nil)
	rig.Must(f.t, err)
	return conflicts
}

func TestRestoreBringsBackExactlyWhatWasSaved(t *testing.T) {
	const diverge = `echo theirs > a && git commit -qam theirs && git branch -m other && git checkout -qb work main && echo ours > a && git commit -qam ours && `
	for name, work := range map[string]string{
		"nothing":                 `true`,
		"staged and unstaged":     `echo staged > a && git add a && echo unstaged >> a && echo new > new && git add -N new`,
		"deleted and renamed":     `rm a && git mv dir/b c`,
		"odd names":               `echo 1 > '-rf' && echo 2 > "$(printf 'new\nline')" && echo 3 > '日本 *.txt' && echo 4 > ':(top)x'`,
		"modes and links":         `chmod 700 a && ln -s /nowhere link && echo secret > key && chmod 400 key`,
		"file and folder swap":    `rm a && mkdir a && echo inner > a/inner && rm -r dir && ln -s a dir`,
		"ignored files":           `echo TOKEN=1 > .env && mkdir -p out/deep && echo built > out/deep/file`,
		"uncommitted ignore line": `echo data/ >> .gitignore && mkdir data && echo rows > data/table`,
		"line end filters":        `echo '* text=auto' > .gitattributes && git config core.safecrlf true && printf 'x\r\ny\n' > mixed`,
		"overlooked edits":        `git update-index --assume-unchanged a && git update-index --skip-worktree dir/b && echo 1 > a && echo 2 > dir/b`,
		"detached commits":        `git checkout -q --detach && echo d > d && git add d && git commit -qm detached && echo more >> d`,
		"another branch":          `git checkout -qb renamed && echo r > r`,
		"merge in progress":       diverge + `! git merge other && git branch -qD other`,
		"rebase in progress":      diverge + `! git rebase other && git branch -qD other`,
		"nested repositories":     `git init -q empty && echo e > empty/e && git init -q inner && cd inner && echo i > i && git add i && git commit -qm inner`,
		"submodule commits":       `git submodule -q add ../../repo sub && git commit -qm sub && cd sub && echo s > s && git add s && git commit -qm inside && echo dirty > t`,
		"sparse checkout":         `git sparse-checkout set --cone nothing && mkdir outside && echo o > outside/o`,
		"removed from the index":  `git rm -q --cached a && echo still > a`,
		"split index":             `git update-index --split-index && echo staged > a && git add a`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh(f.tree, work)
			before, turn := f.state(), f.save(AtTurnEnd)
			rig.Equal(t, "the worktree after saving", f.state(), before)
			rig.Equal(t, "conflicts", f.restore(f.shelve()), false)
			rig.Equal(t, "the restored worktree", f.state(), before)

			f.sh(f.tree, `for file in .env a dir/b; do [ ! -f $file ] || echo later >> $file; done; echo later > later &&
				git add --sparse later .gitignore $(git diff --name-only --diff-filter=U) && git commit -qm later && echo more > untracked`)
			rig.Must(t, f.Rewind(t.Context(), 1, f.save(BeforeChange), turn))
			rig.Equal(t, "the rewound worktree", f.state(), before)
			f.sh(f.tree, `git fsck --no-dangling`)
			rig.Equal(t, "the main checkout", f.sh(f.repo, `git status --porcelain; git stash list`), "")
		})
	}
}

func TestSaveWorksPastAStaleIndexLockAndAnUnbornBranch(t *testing.T) {
	f := newFixture(t)
	f.sh(f.tree, `git checkout -q --orphan fresh && echo x > x && touch "$(git rev-parse --git-dir)/index.lock"`)
	f.restore(f.shelve())
	rig.Equal(t, "the file", rig.ReadFile(t, f.tree, "x"), "x\n")
}

func TestDependencyFoldersAreLeftOut(t *testing.T) {
	f := newFixture(t)
	f.sh(f.tree, `mkdir node_modules out && echo x > node_modules/x && touch out/CACHEDIR.TAG && chmod 500 node_modules`)
	f.restore(f.shelve())
	rig.Equal(t, "the status", f.sh(f.tree, `git status --porcelain --ignored`), "")
}

func TestRestoreMergesOntoABranchThatMoved(t *testing.T) {
	for name, test := range map[string]struct {
		file      string
		conflicts bool
	}{"apart": {"dir/b", false}, "overlapping": {"a", true}} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh(f.tree, `echo uncommitted > a && echo new > new && echo secret > .env`)
			checkpoint := f.shelve()
			f.sh(f.repo, `git checkout -q work && echo later > `+test.file+` && git commit -qam later && git checkout -q main`)
			rig.Equal(t, "conflicts", f.restore(checkpoint), test.conflicts)
			rig.Contains(t, f.sh(f.tree, `cat a dir/b new .env`), "uncommitted", "later", "new", "secret")
		})
	}
}

func TestRestoreMakesADeletedBranchAgain(t *testing.T) {
	f := newFixture(t)
	f.sh(f.tree, `git commit -q --allow-empty -m kept && echo x > x`)
	before, checkpoint := f.state(), f.shelve()
	f.sh(f.repo, `git branch -qD work`)
	f.restore(checkpoint)
	rig.Equal(t, "the worktree", f.state(), before)
}

func TestRestoreRefusesABranchThatIsCheckedOut(t *testing.T) {
	f := newFixture(t)
	checkpoint := f.shelve()
	f.sh(f.repo, `git checkout -q work`)
	_, err := f.Restore(t.Context(), 1, checkpoint, nil)
	rig.Fails(t, err, "work is checked out in "+f.repo)
}

func TestGitAloneRecoversACheckpoint(t *testing.T) {
	f := newFixture(t)
	f.sh(f.tree, `echo c > c && git add c && git commit -qm c && echo edited > a && echo new > new`)
	checkpoint := f.shelve()
	rig.Must(t, f.RetireBranch(t.Context(), 1, "work", f.sh(f.repo, `git rev-parse work`)))
	rig.Equal(t, "the branches", f.sh(f.repo, `git branch --format='%(refname:short)'`), "main")
	rig.Equal(t, "the files", f.sh(f.repo, `git stash branch recovered `+f.Ref(checkpoint)+` >/dev/null 2>&1 && cat a c new`), "edited\nc\nnew")
}

func TestRemoveRespectsTheUsersLock(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, `git worktree lock `+f.tree)
	rig.Fails(t, f.Remove(t.Context(), 1), "git worktree unlock")
	rig.Equal(t, "the file", rig.ReadFile(t, f.tree, "a"), "a\n")
}

func TestCreateRecoversFromWhatIsAtThePath(t *testing.T) {
	for name, test := range map[string]struct{ damage, kept string }{
		"half made":       {`git worktree lock --reason '` + unfinished + `' . && rm a`, ""},
		"deleted by hand": {`git checkout -q --detach && git commit -q --allow-empty -m precious && rm -rf "$PWD"`, `git -C repo log --all --format=%s`},
		"unknown to git":  {`echo precious > a && rm -rf "$(git rev-parse --git-dir)"`, `cat saved/*/a`},
		"made a new repo": {`echo precious > a && rm .git && git init -q`, `cat saved/*/a`},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh(f.tree, test.damage)
			exists, err := f.Exists(t.Context(), 1)
			rig.Must(t, err)
			rig.Equal(t, "the worktree is usable", exists, false)
			rig.Must(t, f.create(1, "work"))
			rig.Equal(t, "the worktree", f.sh(f.tree, `git status --short --branch; cat a`), "## work\na")
			if test.kept != "" {
				rig.Contains(t, f.sh(f.root, test.kept), "precious")
			}
		})
	}
}

func TestBranchNames(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, `git branch taken-7 && git branch folder-7/inside`)
	for title, want := range map[string]string{
		"Reconnect the event stream after sleep": "reconnect-the-event-7",
		"修复登录":                                   "7",
		`--force "$(rm -rf)"`:                    "force-rm-rf-7",
		"Café déjà vu":                           "cafe-deja-vu-7",
		"Supercalifragilisticexpialidocious":     "supercalifragilistic-7",
		"Taken":                                  "taken-7-2",
		"Folder":                                 "folder-7-2",
	} {
		refs, err := f.Repo().Refs(t.Context())
		rig.Must(t, err)
		rig.Equal(t, title, NameBranch(refs, title, 7), want)
	}
}

func TestRewindDeletesOnlyWhatItHasJustSaved(t *testing.T) {
	f := newFixture(t)
	start := f.save(AtTurnEnd)
	f.sh(f.tree, `echo data/ >> .gitignore && mkdir data node_modules && echo rows > data/table && echo x > node_modules/x && echo new > new`)
	before, now := f.state(), f.save(BeforeChange)
	rig.Must(t, f.Rewind(t.Context(), 1, now, start))
	rig.Equal(t, "the status", f.sh(f.tree, `git status --porcelain --ignored`), "?? data/\n!! node_modules/")
	rig.Must(t, f.Rewind(t.Context(), 1, f.save(BeforeChange), now))
	rig.Equal(t, "the worktree", f.state(), before)
}

func TestATurnsCheckpointIsBoundedAndSharesUnchangedFiles(t *testing.T) {
	f := newFixture(t)
	f.sh(f.tree, `echo secret > .env && mkdir out && touch out/big huge`)
	for _, name := range []string{"out/big", "huge"} {
		rig.Must(t, os.Truncate(filepath.Join(f.tree, name), turnBudget.Bytes+1))
	}
	first := f.save(AtTurnEnd)
	second, err := f.Save(t.Context(), Request{Number: 1, Reason: "Test", Earlier: first})
	rig.Must(t, err)
	rig.Equal(t, "what was kept", f.sh(f.Folder(second), `ls -A extra; find extra -type f -links 2`), ".env\nextra/.env")
	rig.Lacks(t, f.sh(f.repo, `git ls-tree -r `+f.Ref(second)), "huge")
	rig.Equal(t, "what removal keeps", f.sh(f.Folder(f.shelve()), `ls -A extra`), ".env\nhuge\nout")

	rig.Must(t, f.Purge(t.Context(), 1))
	rig.Equal(t, "what purging leaves", f.sh(f.repo, `git for-each-ref refs/kango; ls ../saved`), "")
}

func TestASpareIsBroughtToTheRightCommit(t *testing.T) {
	f := newFixture(t)
	f.sh(f.repo, `for n in $(seq 600); do echo $n > dir/$n; done; git add . && git commit -qm many`)
	awaitSpare := func(set *Set) string {
		commit := f.sh(f.repo, `git rev-parse main`)
		set.KeepSpare(commit)
		rig.Eventually(t, "a spare", func() bool { return set.HasSpare(commit) })
		return f.sh(f.root, `ls -i trees/.spare/*/dir/7 | awk '{print $1}'`)
	}
	inode := awaitSpare(f.Set)
	f.sh(f.repo, `git rm -q dir/1 && echo moved > dir/2 && git commit -qam moved`)
	rig.Equal(t, "the spare after the base moved", awaitSpare(f.Set), inode)

	// The next server finds it, and the base has moved again.
	f.Close()
	f.Set = Open(f.Repo(), f.folders)
	defer f.Close()
	f.sh(f.repo, `echo again > dir/3 && git commit -qam again`)
	rig.Must(t, f.create(2, "second"))
	rig.Equal(t, "the worktree", f.sh(f.Path(2), `git status --short --branch; git diff main; cat dir/2 dir/3; ls -i dir/7 | awk '{print $1}'`), "## second\nmoved\nagain\n"+inode)

	awaitSpare(f.Set)
	f.sh(f.root, `rm -rf trees/.spare`)
	rig.Must(t, f.create(3, "third"))
	awaitSpare(f.Set)
	f.KeepSpare("")
	rig.Eventually(t, "only the tasks' worktrees to be left", func() bool { return strings.Count(f.sh(f.repo, `git worktree list`), "\n") == 3 })
}

func TestAFailedBuildLeavesNothing(t *testing.T) {
	f := newFixture(t)
	before := f.sh(f.repo, `git worktree list; git for-each-ref`)
	plan := Plan{Number: 2, Branch: "second", Commit: f.sh(f.repo, `git rev-parse main`), SetUp: func(git.Repo) error { return errors.New("no luck") }}
	rig.Fails(t, f.Create(t.Context(), plan), "no luck")
	rig.Equal(t, "the repository", f.sh(f.repo, `git worktree list; git for-each-ref`), before)
}
