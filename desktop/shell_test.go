package desktop

import (
	"context"
	"errors"
	"os"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
	"github.com/kango/kango/internal/ui/model"
	"github.com/kango/kango/internal/ui/uitest"
	pb "github.com/kango/kango/proto/kango/v1"
)

// openShell shows a real server in Fyne's test driver, at the smallest size that must work.
func openShell(t *testing.T, k *kangotest.Kango, startServer func(context.Context) error) *uitest.Window {
	window := uitest.NewWindow(t)
	t.Cleanup(newShell(window, model.Options{Client: k.Client, Post: window.Post, StartServer: startServer}).close)
	window.Resize(fyne.NewSize(1024, 700))
	return window
}

func press(window *uitest.Window, key fyne.KeyName) {
	window.Canvas().Focused().TypedKey(&fyne.KeyEvent{Name: key})
}

func TestFirstRunWithNoAgentEndsInAShell(t *testing.T) {
	k := kangotest.New(t)
	broken := errors.New("kango is not installed")
	w := openShell(t, k, func(context.Context) error {
		if broken != nil {
			return broken
		}
		_, err := k.Try("project", "list")
		return err
	})
	w.Await("kango is not installed")
	broken = nil
	w.Tap("Start the server")

	w.Tap("Add a project")
	test.Type(w.Canvas().Focused(), k.Repo)
	press(w, fyne.KeyReturn)
	w.Await("No tasks yet")
	w.Tap("New task")
	w.Tap("Create task")
	w.Await("Give the task a title")
	test.Type(w.Canvas().Focused(), "Try it")
	press(w, fyne.KeyEscape)
	w.Tap("New task")
	w.Tap("Create task")

	w.Await("No agent yet")
	w.Tap("Move to Planning")
	w.Await("npm install -g @anthropic-ai/claude-code")
	w.Tap("Open a plain shell")
	w.Find("Pause")
	rig.Contains(t, k.Run("task", "show", "1"), "Try it", "shell")
}

func TestThePanelRetriesPausesResumesAndDeletes(t *testing.T) {
	k := kangotest.New(t)
	k.Agent.Custom["late"] = kangotest.CustomAgent{Command: []string{"late-agent"}}
	k.Start()
	number := k.Launch("late", "Fix it", "")
	w := openShell(t, k, nil)
	w.Tap("Fix it")
	w.Find("Retry")
	w.Await("late-agent")
	k.Install("late-agent", rig.Build(t, "./internal/rig/fakeagent"))
	steer := func(control string) {
		t.Helper()
		shell := w.Content().(*shell)
		w.Until(t, control+" to be ready", func() bool { return string(shell.view.Panel.Control) == control && !shell.view.Panel.Busy })
		w.Tap(control)
	}
	steer("Retry")
	steer("Pause")
	w.Find("Paused")
	steer("Resume")
	w.Find("Pause")

	worktree := k.Task(number).GetCheckouts()[0].GetPath()
	rig.WriteFile(t, worktree+"/notes.txt", "unsaved")
	w.Content().(*shell).showTaskMenu(k.Task(number), w.Texts()[0].Area)
	w.Tap("Delete…")
	w.Await("Delete task #1?")
	rig.Equal(t, "the worktree being there before the answer", rig.Exists(worktree), true)
	w.Tap("Delete")
	w.Await("No tasks yet")
	w.Await("kango task undo 1") // The reply can come after the change stream's word.
	k.Run("task", "undo", number)
	rig.Eventually(t, "the worktree's return", func() bool { return rig.Exists(worktree + "/notes.txt") })
}

func TestTheSidebarSwitchesToAProjectThatHasNoCommit(t *testing.T) {
	k := kangotest.Start(t)
	bare := k.Repo + "-new"
	rig.Must(t, os.Mkdir(bare, 0o755))
	k.Git(bare, "init", "--quiet")
	w := openShell(t, k, nil)
	w.Find("main")
	_, err := k.Projects.AddProject(t.Context(), &pb.AddProjectRequest{Path: bare})
	rig.Must(t, err)
	w.Tap("shop-new")
	w.Await("found no commit")
	rig.Equal(t, "the title", w.Title(), "shop-new - Kango")
}

func TestTheWindowFollowsAProjectsWarningsNameAndRemoval(t *testing.T) {
	k := kangotest.Start(t)
	w := openShell(t, k, nil)
	w.Find("main")
	rig.WriteFile(t, k.Repo+"/kangentic.json", `{"version": 1, oops`)
	w.Await("kangentic.json, line 1, column 16")
	w.Tap("Dismiss")
	rig.Equal(t, "the warning showing", w.Shows("kangentic.json"), false)
	rig.WriteFile(t, k.Repo+"/kangentic.json", "{\n\n oops")
	w.Await("kangentic.json, line 3")

	k.Run("project", "edit", "--name", "store")
	w.Until(t, "the new name", func() bool { return w.Title() == "store - Kango" })
	k.Run("project", "remove")
	w.Await("Welcome to Kango")
	rig.Equal(t, "the title", w.Title(), "Kango")
}

func TestATaskWithNoWorktreeIsPromisedNone(t *testing.T) {
	k := kangotest.Start(t)
	number := k.Run("task", "add", "In place", "--agent", "fake", "--worktree=false")
	w := openShell(t, k, nil)
	w.Tap("In place")
	w.Await("folder")
	w.Tap("Move to Planning")
	w.Find("Pause")
	w.Content().(*shell).askToDelete(k.Task(number))
	w.Await("stays")
	rig.Equal(t, "a worktree being spoken of", w.Shows("worktree"), false)
}
