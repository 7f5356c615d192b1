package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
)

func databaseOf(k *kangotest.Kango) string { return k.Home.Join("projects", k.Project.GetId()+".db") }

// addSecondProject adds the project "depot".
func addSecondProject(k *kangotest.Kango) {
	path := filepath.Join(k.UserHome, "depot")
	k.Git(k.UserHome, "clone", "--quiet", k.Repo, path)
	k.Run("project", "add", path)
}

func TestADamagedProjectIsSetAsideAndRestored(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func([]byte) []byte{
		"emptied":   func([]byte) []byte { return nil },
		"truncated": func(data []byte) []byte { return data[:len(data)/2] },
		"garbage":   func(data []byte) []byte { return bytes.Repeat([]byte("x"), len(data)) },
		"one page":  func(data []byte) []byte { copy(data[len(data)/2/4096*4096:], strings.Repeat("x", 4096)); return data },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k := kangotest.Start(t)
			addSecondProject(k)
			k.Run("task", "add", "Before the backup")
			k.Run("backup", "create")
			_, err := k.Try("backup", "restore")
			rig.Fails(t, err, "no damaged database")
			k.Run("stop")
			rig.WriteFile(t, databaseOf(k), string(damage([]byte(rig.ReadFile(t, databaseOf(k))))))

			for range 2 {
				_, err := k.Try("task", "list")
				rig.Fails(t, err, "project shop", "damaged", "kango backup restore")
				rig.Contains(t, strings.Join(k.Status().GetProblems(), ""), "damaged")
				k.Run("task", "add", "Unharmed", "--project", "depot")
				k.Run("stop")
			}
			aside, _ := filepath.Glob(k.Home.Join("projects", "backups", "*", "damaged-*", "*.db"))
			rig.Equal(t, "the number of files set aside", len(aside), 1)
			rig.Contains(t, k.Run("backup", "list"), "shop", "depot")
			rig.Contains(t, k.Run("backup", "restore"), "Restored shop")
			rig.Contains(t, k.Run("task", "list"), "Before the backup")
			rig.Equal(t, "the number of problems", len(k.Status().GetProblems()), 0)
		})
	}
}

func TestARestoreKeepsWorkThatIsNewerThanTheBackup(t *testing.T) {
	t.Parallel()
	for _, backups := range []string{"kept", "damaged too"} {
		t.Run(backups, func(t *testing.T) {
			t.Parallel()
			k := kangotest.Start(t)
			known := k.Launch("fake", "Known", "")
			k.Await(known, "idle")
			k.Run("backup", "create")
			made, _ := filepath.Glob(k.Home.Join("projects", "backups", "*", "*.db"))
			backup := rig.ReadFile(t, made[0])

			live, done := k.Launch("fake", "Live", ""), k.Launch("fake", "Finished", "")
			for _, n := range []string{known, live, done} {
				rig.WriteFile(t, filepath.Join(k.Await(n, "idle").Worktree, "work.txt"), "work of "+n)
			}
			k.Run("task", "move", known, done, "Done", "--wait")
			agent := k.Summary(live).PID
			k.Run("stop")
			rig.WriteFile(t, made[0], map[string]string{"kept": backup, "damaged too": "garbage"}[backups])
			rig.Must(t, os.Truncate(databaseOf(k), 100))

			rig.Contains(t, k.Run("backup", "restore"), "newer work: 1 2 3")
			rig.Equal(t, "an agent that the board does not know lives", rig.Alive(agent), false)
			rig.Equal(t, "the next number", k.Run("task", "add", "New"), "4")
			rig.Contains(t, k.Run("task", "show", done), "Recovered: finished-3", "Done")
			k.Run("project", "edit", "--agent", "fake")
			k.Run("task", "move", done, "Executing", "--wait")
			for _, n := range []string{known, live, done} {
				if backups != "kept" && n == known {
					k.Run("task", "move", n, "Executing", "--wait")
				}
				k.Run("task", "start", n)
				rig.Equal(t, "the work", rig.ReadFile(t, k.Await(n, "idle").Worktree, "work.txt"), "work of "+n)
			}
		})
	}
}

func TestADamagedGlobalDatabaseWaitsForARestore(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	k.Run("token", "create", "revoked-later")
	addSecondProject(k)
	k.Run("token", "revoke", "revoked-later")
	n := k.Launch("fake", "Stay", "")
	agent := k.Await(n, "idle").PID
	k.Run("stop")
	rig.WriteFile(t, k.Home.Database(), strings.Repeat("garbage ", 1000))

	for range 2 {
		_, err := k.Try("task", "list")
		rig.Fails(t, err, "damaged", "kango backup restore")
		k.Run("stop")
	}
	_, err := k.Try("backup", "restore", "1999-01-01")
	rig.Fails(t, err, "no sound backup")
	rig.Contains(t, k.Run("backup", "restore"), "Restored the list of projects")
	rig.Contains(t, k.Run("project", "list"), "shop", "depot")
	rig.Equal(t, "the agent", k.Await(n, "idle").PID, agent)
	rig.Lacks(t, k.Run("token", "list"), "revoked-later")
}
