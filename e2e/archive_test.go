package e2e

import (
	"archive/tar"
	"bytes"
	"database/sql"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	_ "github.com/mattn/go-sqlite3" // The driver.

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
	pb "github.com/kango/kango/proto/kango/v1"
)

func export(t *testing.T, k *kangotest.Kango) string {
	t.Helper()
	return k.Run("export", filepath.Join(t.TempDir(), "kango.tar.zst"))
}

func importInto(t *testing.T, k *kangotest.Kango, archive string) {
	t.Helper()
	k.Run("import", archive, "--repo", "shop="+k.Repo)
	response, err := k.Projects.GetProject(t.Context(), &pb.GetProjectRequest{Project: "shop"})
	rig.Must(t, err)
	k.Project = response.GetProject()
}

func TestExportAndImportRoundTripEverything(t *testing.T) {
	t.Parallel()
	from, to := kangotest.Start(t), kangotest.New(t)
	library := filepath.Join(from.UserHome, "library")
	from.Git(from.UserHome, "clone", "--quiet", from.Repo, library)
	from.Run("config", "set", "git.autoCleanup", "false", "--project", "shop")
	from.Run("group", "set", "Work")
	from.Run("project", "edit", "--group", "Work")
	from.Run("token", "create", "robot")
	from.Run("backlog", "add", "Some day")
	rig.WriteFile(t, filepath.Join(from.UserHome, "notes.txt"), "attached")
	from.Run("task", "add", "Plain", "--attach", filepath.Join(from.UserHome, "notes.txt"))

	live, done, deleted := from.Launch("fake", "Live", "[[say last words]]"), from.Launch("fake", "Finished", ""), from.Launch("fake", "Deleted", "")
	status := map[string]string{}
	for _, n := range []string{live, done, deleted} {
		tree := from.Await(n, "idle").Worktree
		rig.WriteFile(t, filepath.Join(tree, ".gitignore"), ".env\n")
		from.Git(tree, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library, "library")
		from.Git(tree, "add", ".")
		from.Git(tree, "commit", "--quiet", "-m", "Commit of "+n)
		from.Git(filepath.Join(tree, "library"), "commit", "--quiet", "--allow-empty", "-m", "Inside the submodule")
		for _, name := range []string{"staged.txt", "README.md", "untracked.txt", ".env"} {
			rig.WriteFile(t, filepath.Join(tree, name), name+" of "+n)
		}
		rig.Must(t, os.Symlink("/etc/nowhere", filepath.Join(tree, "link")))
		from.Git(tree, "add", "staged.txt")
		status[n] = from.Git(tree, "status", "--porcelain", "--branch")
	}
	from.Run("task", "move", done, "Done", "--wait")
	from.Run("task", "delete", deleted, "--yes")
	archive := export(t, from)
	_, err := from.Try("export", archive)
	rig.Fails(t, err, "exists already")
	rig.Equal(t, "the agent during the export", from.Summary(live).State, "idle")
	for _, entry := range readArchive(t, archive) {
		rig.Lacks(t, string(entry.content), ownerToken(t, from))
	}
	from.Run("stop", "--agents")
	config := rig.ReadFile(t, from.Home.Config())
	for _, gone := range []string{from.Repo, string(from.Home)} {
		rig.Must(t, os.RemoveAll(gone))
	}

	_, err = to.Try("import", archive)
	rig.Fails(t, err, "does not exist", `--repo "shop=PATH"`)
	importInto(t, to, archive)
	rig.Equal(t, "the settings", rig.ReadFile(t, to.Home.Config()), config)
	rig.Equal(t, "the project's setting", to.Run("config", "get", "git.autoCleanup", "--project", "shop"), "false")
	rig.Contains(t, to.Run("group", "list"), "Work")
	rig.Contains(t, to.Run("backlog", "list"), "Some day")
	rig.Lacks(t, to.Run("token", "list"), "robot")
	plain, err := to.Tasks.GetTask(t.Context(), &pb.GetTaskRequest{Project: "shop", Task: "1"})
	rig.Must(t, err)
	rig.Equal(t, "the attachment", rig.ReadFile(t, plain.GetAttachments()[0].GetPath()), "attached")
	rig.Equal(t, "the agent", to.Summary(live).State, "suspended")
	rig.Contains(t, to.Run("task", "screen", done), "fake agent for task "+done)

	to.Run("task", "start", live)
	to.Run("task", "move", done, "Executing", "--wait")
	to.Run("task", "undo", deleted)
	for n, want := range status {
		tree := to.Await(n, "idle").Worktree
		rig.Equal(t, "the status", to.Git(tree, "status", "--porcelain", "--branch"), want)
		rig.Equal(t, "the ignored file", rig.ReadFile(t, tree, ".env"), ".env of "+n)
		rig.Contains(t, to.Git(tree, "log", "-1"), "Commit of "+n)
		rig.Contains(t, to.Git(filepath.Join(tree, "library"), "log", "-1"), "Inside the submodule")
	}
	rig.Equal(t, "the next number", to.Run("task", "add", "New"), "5")
	_, err = to.Try("import", archive, "--repo", "shop="+to.Repo)
	rig.Fails(t, err, "has a board here already")
}

func TestImportOverwritesNeitherSettingsNorBranches(t *testing.T) {
	t.Parallel()
	from, to := kangotest.New(t), kangotest.New(t)
	from.Git(from.Repo, "commit", "--quiet", "--allow-empty", "-m", "Second")
	shallow := filepath.Join(from.UserHome, "shop")
	from.Git(from.UserHome, "clone", "--quiet", "--depth=1", "file://"+from.Repo, shallow)
	from.Repo, to.Repo = shallow, shallow
	from.Start()
	n := from.Launch("fake", "Live", "")
	original := from.Await(n, "idle").Worktree
	rig.WriteFile(t, filepath.Join(original, "work.txt"), "work")
	to.Agent.MaxConcurrentSessions = 3
	to.SaveConfig()

	importInto(t, to, export(t, from))
	rig.Equal(t, "the setting", to.Run("config", "get", "agent.maxConcurrentSessions"), "3")
	aside, _ := filepath.Glob(to.Home.Join("config.imported-*.json"))
	rig.Equal(t, "the archive's settings", rig.ReadFile(t, aside[0]), rig.ReadFile(t, from.Home.Config()))
	to.Run("task", "start", n)
	task := to.Await(n, "idle")
	rig.Equal(t, "the branch", task.Branch, "live-1-imported-1")
	rig.Equal(t, "the work", rig.ReadFile(t, task.Worktree, "work.txt"), "work")
	rig.Equal(t, "the original", from.Git(original, "status", "--porcelain", "--branch"), "## live-1\n?? work.txt")
}

// withSubmodule gives a task's worktree a submodule with a commit of its own.
func withSubmodule(k *kangotest.Kango, tree string) {
	k.Git(tree, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", k.Repo, "library")
	k.Git(filepath.Join(tree, "library"), "commit", "--quiet", "--allow-empty", "-m", "Inside the submodule")
}

func TestAnImportBesideTheOriginalLeavesThatAlone(t *testing.T) {
	t.Parallel()
	from, to := kangotest.Start(t), kangotest.New(t)
	to.Repo = from.Repo
	live, done := from.Launch("fake", "Live", ""), from.Launch("fake", "Finished", "")
	original := from.Await(live, "idle").Worktree
	withSubmodule(from, original)
	from.Await(done, "idle")
	from.Run("task", "move", done, "Done", "--wait")
	from.Git(from.Repo, "switch", "--quiet", "finished-2")

	importInto(t, to, export(t, from))
	to.Run("task", "start", live)
	library := filepath.Join(to.Await(live, "idle").Worktree, "library")
	rig.Contains(t, to.Git(library, "log", "-1"), "Inside the submodule")
	to.Git(library, "commit", "--quiet", "--allow-empty", "-m", "After the import")
	rig.Lacks(t, from.Git(filepath.Join(original, "library"), "log", "-1"), "After the import")
	to.Run("task", "undo", done)
	rig.Equal(t, "the branch after an undo", to.Await(done, "idle").Branch, "finished-2-imported-1")
}

func TestAnImportReplacesALostDataFolder(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	n := k.Launch("fake", "Live", "")
	withSubmodule(k, k.Await(n, "idle").Worktree)
	archive := export(t, k)
	k.Run("stop", "--agents")
	rig.Must(t, os.RemoveAll(string(k.Home)))

	importInto(t, k, archive)
	k.Run("task", "start", n)
	task := k.Await(n, "idle")
	rig.Equal(t, "the branch", task.Branch, "live-1")
	rig.Contains(t, k.Git(filepath.Join(task.Worktree, "library"), "log", "-1"), "Inside the submodule")
}

func TestAnExportCarriesBasesConflictsAndStrays(t *testing.T) {
	t.Parallel()
	from, to := kangotest.Start(t), kangotest.New(t)
	from.Git(from.Repo, "branch", "local-base")
	from.Git(from.Repo, "branch", "planned")
	from.Run("task", "add", "Not begun", "--branch", "planned")
	n := from.Run("task", "add", "Conflict", "--agent", "fake", "--base", "local-base", "--column", "Executing")
	tree := from.Await(n, "idle").Worktree
	rig.WriteFile(t, filepath.Join(tree, "README.md"), "stashed")
	from.Git(tree, "stash")
	rig.WriteFile(t, filepath.Join(tree, "README.md"), "committed")
	from.Git(tree, "commit", "--quiet", "-am", "Rival")
	if from.Command(t.Context(), "git", "-C", tree, "stash", "pop").Run() == nil {
		t.Fatal("the stash left no conflict")
	}
	cut := from.Launch("fake", "Cut off", "")
	stray := from.Await(cut, "idle").Worktree
	from.Run("task", "pause", cut)
	rig.WriteFile(t, filepath.Join(stray, "work.txt"), "work")
	rig.Must(t, os.Remove(filepath.Join(stray, ".git")))
	rig.Must(t, os.Symlink("/etc/nowhere", filepath.Join(filepath.Dir(stray), "..", "..", "saved", filepath.Base(filepath.Dir(stray)), cut+"-stray-link")))

	importInto(t, to, export(t, from))
	rig.Equal(t, "the planned branch", to.Git(to.Repo, "rev-parse", "planned"), from.Git(from.Repo, "rev-parse", "planned"))
	to.Run("task", "start", n)
	rig.Equal(t, "the stash's side", to.Git(to.Await(n, "idle").Worktree, "show", ":3:README.md"), "stashed")
	rig.Contains(t, to.Run("task", "diff", n, "--stat"), "README.md")
	kept, _ := filepath.Glob(to.Home.Join("saved", "*", cut+"-stray-*", "work.txt"))
	rig.Equal(t, "the copies of the stray's file", len(kept), 1)
}

type archiveEntry struct {
	tar.Header
	content []byte
}

func readArchive(t *testing.T, path string) (entries []archiveEntry) {
	t.Helper()
	stream, err := zstd.NewReader(strings.NewReader(rig.ReadFile(t, path)))
	rig.Must(t, err)
	defer stream.Close()
	reader := tar.NewReader(stream)
	for header, err := reader.Next(); err == nil; header, err = reader.Next() {
		content, err := io.ReadAll(reader)
		rig.Must(t, err)
		entries = append(entries, archiveEntry{*header, content})
	}
	return entries
}

func encodeArchive(t *testing.T, entries []archiveEntry) string {
	t.Helper()
	var data bytes.Buffer
	stream, err := zstd.NewWriter(&data)
	rig.Must(t, err)
	writer := tar.NewWriter(stream)
	for _, entry := range entries {
		entry.Size = int64(len(entry.content))
		rig.Must(t, writer.WriteHeader(&entry.Header))
		_, err := writer.Write(entry.content)
		rig.Must(t, err)
	}
	rig.Must(t, errors.Join(writer.Close(), stream.Close()))
	return data.String()
}

func TestABadArchiveChangesNothing(t *testing.T) {
	t.Parallel()
	from, to := kangotest.Start(t), kangotest.New(t)
	from.Await(from.Launch("fake", "Live", "[[write work.txt work]]"), "idle")
	archive, outside := export(t, from), t.TempDir()
	sound := rig.ReadFile(t, archive)
	with := func(more ...archiveEntry) string { return encodeArchive(t, append(readArchive(t, archive), more...)) }
	entry := func(kind byte, name, link string) archiveEntry {
		return archiveEntry{Header: tar.Header{Typeflag: kind, Name: name, Linkname: link}}
	}
	edited := func(suffix string, edit func(string) string) string {
		entries := readArchive(t, archive)
		for i := range entries {
			if strings.HasSuffix(entries[i].Name, suffix) {
				entries[i].content = []byte(edit(string(entries[i].content)))
			}
		}
		return encodeArchive(t, entries)
	}
	withSQL := func(statement string) string {
		return edited(".db", func(content string) string {
			path := filepath.Join(t.TempDir(), "board.db")
			rig.WriteFile(t, path, content)
			database, err := sql.Open("sqlite3", path)
			rig.Must(t, err)
			_, err = database.ExecContext(t.Context(), statement)
			rig.Must(t, errors.Join(err, database.Close()))
			return rig.ReadFile(t, path)
		})
	}
	repository := func() string { return to.Git(to.Repo, "for-each-ref") + to.Git(to.Repo, "count-objects", "-v") }
	before := repository()
	for name, content := range map[string]string{
		"empty":             "",
		"text":              "not an archive",
		"cut short":         sound[:len(sound)-3],
		"one byte changed":  sound[:len(sound)/2] + string([]byte{^sound[len(sound)/2]}) + sound[len(sound)/2+1:],
		"dot dot":           with(entry(tar.TypeReg, "../../escaped", "")),
		"absolute":          with(entry(tar.TypeReg, filepath.Join(outside, "escaped"), "")),
		"through a link":    with(entry(tar.TypeSymlink, "saved/a/1-b/extra/link", outside), entry(tar.TypeReg, "saved/a/1-b/extra/link/escaped", "")),
		"link as a folder":  with(entry(tar.TypeSymlink, "attachments", outside)),
		"hard link":         with(entry(tar.TypeLink, "saved/a/1-b/extra/link", archive)),
		"folder in the row": edited("manifest.json", func(text string) string { return strings.Replace(text, `"Folder":"`, `"Folder":"../../`, 1) }),
		"short bundle":      edited(".bundle", func(text string) string { return text[:len(text)-30] }),
		"checkpoint's id":   withSQL("UPDATE checkpoints SET id = '../' || id"),
		"attachment's name": withSQL("INSERT INTO task_attachments SELECT 'a', id, '../../../../x', '', '', 0, '' FROM tasks"),
		"trigger":           withSQL("CREATE TRIGGER t AFTER UPDATE ON tasks BEGIN SELECT 1; END"),
	} {
		path := filepath.Join(t.TempDir(), name)
		rig.WriteFile(t, path, content)
		_, err := to.Try("import", path, "--repo", "shop="+to.Repo)
		if err == nil {
			t.Fatalf("%s was imported", name)
		}
		rig.Fails(t, err, "nothing was imported")
	}
	rig.Equal(t, "the repository", repository(), before)
	rig.Equal(t, "a file escaped", rig.Exists(outside, "escaped") || rig.Exists(string(to.Home), "..", "escaped"), false)
	rig.Equal(t, "something stayed", rig.Exists(to.Home.Join("archive.tmp")) || rig.Exists(to.Home.Config()) || rig.Exists(to.Home.Join("saved")), false)
	importInto(t, to, archive)
}
