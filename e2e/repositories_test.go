package e2e

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
	"github.com/kango/kango/server/store"
)

// TestOddRepositories takes a task through start, Done, To Do and undo in each. A script runs in
// the rig's repository, and prints the folder to add if that is another.
func TestOddRepositories(t *testing.T) {
	t.Parallel()
	const hook = `hook() { mkdir -p .git/hooks; printf '#!/bin/sh\n%s\n' "$2" > .git/hooks/$1; chmod +x .git/hooks/$1; }; `
	const submodule = `git config --global protocol.file.allow always; git clone -q . ../library; git submodule -q add ../library lib; git commit -qm Lib; `
	for name, test := range map[string]struct{ script, file string }{
		"trunk, no remote":  {script: `git branch -m trunk`},
		"detached HEAD":     {script: `git checkout -q --detach; git branch -qD main`},
		"on another branch": {script: `git checkout -qb feature; git rm -q README.md; git commit -qm Gone`},
		"tag named main":    {script: `git commit -q --allow-empty -m Empty; git tag main $(git commit-tree -m Tag $(git mktree </dev/null))`},
		"mid-rebase":        {script: `git commit -q --allow-empty -m Two; GIT_SEQUENCE_EDITOR='sed -i.bak s/pick/edit/' git rebase -qi --keep-empty HEAD~ 2>/dev/null`},
		"locked index":      {script: `touch .git/index.lock`},
		"bare":              {script: `git clone -q --bare . ../bare.git; git -C ../bare.git symbolic-ref HEAD refs/heads/gone; echo ../bare.git`},
		"bare with worktrees": {
			script: `git clone -q --bare . ../hub/.bare; echo 'gitdir: ./.bare' > ../hub/.git; git -C ../hub worktree add -q main main; echo ../hub/main`,
		},
		"linked worktree":  {script: `git worktree add -q ../linked; echo ../linked`},
		"separate git dir": {script: `git clone -q --separate-git-dir ../elsewhere . ../apart; echo ../apart`},
		"shallow":          {script: `git commit -q --allow-empty -m Two; git clone -q --depth 1 "file://$PWD" ../shallow; echo ../shallow`},
		"partial":          {script: `git config uploadpack.allowFilter true; git clone -q -n --filter=blob:none "file://$PWD" ../partial; echo ../partial`},
		"upstream, gone":   {script: `git clone -q -o upstream . ../fork; git -C ../fork remote set-url upstream /nowhere; echo ../fork`},
		"sha256":           {script: `git init -q --object-format=sha256 ../new; cp README.md ../new; cd ../new; git add .; git commit -qm One; echo ../new`},
		"sparse":           {script: `mkdir far; touch far/away; git add .; git commit -qm Far; git sparse-checkout set --cone near`},
		"with a submodule": {script: submodule, file: "lib/README.md"},
		"as a submodule":   {script: submodule + `echo lib`},
		"odd path":         {script: `git clone -q . "../it's a \$HOME 目录"; echo "../it's a \$HOME 目录"`},
		"failing hooks":    {script: hook + `hook post-checkout 'touch hooked; exit 1'; hook pre-commit 'exit 1'; hook post-index-change 'exit 1'`, file: "hooked"},
		"filters": {
			script: `git config filter.up.smudge 'tr a-z A-Z'; git config filter.up.clean 'tr A-Z a-z'; echo 'draft filter=up' > .gitattributes; git add .; git commit -qm Up`,
		},
		"strict settings": {script: `for pair in user.useConfigOnly=true commit.gpgSign=true gpg.program=false core.autocrlf=true core.safecrlf=true ` +
			`color.ui=always status.showUntrackedFiles=no submodule.recurse=true core.untrackedCache=true core.splitIndex=true index.version=4 ` +
			`branch.autoSetupMerge=always core.logAllRefUpdates=always gc.auto=1; do git config --global "${pair%=*}" "${pair#*=}"; done; git config --global --remove-section user`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k := kangotest.New(t)
			output, err := k.Command(t.Context(), "sh", "-ec", test.script).Output()
			rig.Must(t, err)
			k.Repo, k.Env = filepath.Join(k.Repo, strings.TrimSpace(string(output))), append(k.Env, "LANGUAGE=de", "LC_MESSAGES=de_DE.UTF-8")
			k.Start()

			n := k.Launch("fake", "Odd", "")
			tree := k.Await(n, "idle").Worktree
			rig.Equal(t, "the error", k.Task(n).GetError(), "")
			rig.Equal(t, "the files exist", rig.Exists(tree, "README.md") && rig.Exists(tree, test.file), true)
			rig.WriteFile(t, filepath.Join(tree, "draft"), "Mixed Case\n")
			for _, column := range []string{"Done", "To Do"} {
				k.Run("task", "move", n, column, "--wait")
				rig.Equal(t, "the worktree exists", rig.Exists(tree), false)
				k.Run("task", "undo", n)
				rig.Equal(t, "the draft", rig.ReadFile(t, tree, "draft"), "Mixed Case\n")
			}
			rig.Contains(t, k.Run("task", "diff", n, "--stat"), "draft")
		})
	}
}

func TestListWorktrees(t *testing.T) {
	k, c := ownTools(t)
	addProject(k, "other")
	task := k.Await(k.Launch("fake", "Ahead", "[[run git commit -q --allow-empty -m One; touch dirt]]"), "idle")
	for range 2 {
		k.Git(k.Repo, "commit", "--allow-empty", "-m", "Base")
	}
	rig.Contains(t, c.call("list_worktrees", `{}`), "\nother ", "shop "+k.Repo+" on main: clean, 0 ahead",
		"shop #1 "+task.Worktree+" on ahead-1: dirty, 1 ahead of and 2 behind main, last commit 20")
	rig.Lacks(t, c.call("list_worktrees", `{"project":"shop"}`), "other")
}

func TestADeletedTaskIsPurgedWhenItsTimeIsUp(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	for range 2 {
		k.Run("task", "delete", k.Await(k.Launch("fake", "Old", ""), "idle").ID, "--yes")
	}
	k.Run("stop")
	database, err := sql.Open("sqlite3", k.Home.Join("projects", k.Project.GetId()+".db"))
	rig.Must(t, err)
	for number, days := range map[int]int{1: 31, 2: 29} {
		_, err := database.ExecContext(t.Context(), "UPDATE tasks SET deleted_at = ? WHERE display_id = ?", store.FormatTime(time.Now().AddDate(0, 0, -days)), number)
		rig.Must(t, err)
	}
	rig.Must(t, database.Close())
	rig.Eventually(t, "the purge", func() bool { return strings.Count(k.Run("task", "disk"), "Old") == 1 })
	rig.Lacks(t, k.Git(k.Repo, "for-each-ref", "refs/kango"), "/1/")
	k.Run("task", "undo", "2")
}

func TestRealAgentGetsItsConversationBackFromAnUndo(t *testing.T) {
	withRealAgents(t, func(t *testing.T, k realAgent) {
		n := k.Launch(k.name, "Remember", "[[write kept.txt yes]] [[say First reply.]]")
		task := k.Await(n, "idle")
		rig.Contains(t, k.Run("task", "diff", n, "--turn", "1"), "+yes")
		k.Run("task", "delete", n, "--yes")
		k.Run("task", "undo", n)
		k.AwaitScreen(n, "First reply.")
		k.Await(n, "idle")
		rig.Equal(t, "the file", rig.ReadFile(t, task.Worktree, "kept.txt"), "yes\n")
		rig.Equal(t, "the number of turns", strings.Count(k.Run("task", "checkpoints", n), "Turn "), 1)
	})
}

func TestSubmodulesFollowAnUpdate(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	library := filepath.Join(k.UserHome, "library")
	k.Git(k.Repo, "config", "--global", "protocol.file.allow", "always")
	k.Git(k.Repo, "clone", "--quiet", ".", library)
	k.Git(k.Repo, "submodule", "--quiet", "add", library, "library")
	k.Git(k.Repo, "commit", "--quiet", "--message", "Use the library")
	n := k.Launch("fake", "Follow", "")
	worktree := k.Await(n, "idle").Worktree

	k.Git(library, "commit", "--quiet", "--allow-empty", "--message", "Newer")
	k.Git(k.Repo, "submodule", "--quiet", "update", "--remote")
	k.Git(k.Repo, "commit", "--quiet", "--all", "--message", "Use the newer library")
	k.Run("task", "update", n)
	rig.Contains(t, k.Git(filepath.Join(worktree, "library"), "log", "-1", "--format=%s"), "Newer")
}
