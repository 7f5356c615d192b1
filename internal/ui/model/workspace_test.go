package model_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"connectrpc.com/connect"

	"github.com/kango/kango/internal/daemon"
	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
	"github.com/kango/kango/internal/ui/model"
	"github.com/kango/kango/internal/ui/pace/pacetest"
	pb "github.com/kango/kango/proto/kango/v1"
	rpc "github.com/kango/kango/proto/kango/v1/kangov1connect"
)

// gate holds each move until the test lets it through with nil, or refuses it.
type gate struct {
	rpc.TaskServiceClient
	verdicts chan error
}

func (g gate) MoveTask(ctx context.Context, request *pb.MoveTaskRequest) (*pb.MoveTaskResponse, error) {
	select {
	case err := <-g.verdicts:
		if err != nil {
			return nil, err
		}
	case <-ctx.Done():
	}
	return g.TaskServiceClient.MoveTask(ctx, request)
}

type fixture struct {
	*model.Workspace
	pacetest.Thread
	t        *testing.T
	verdicts chan error
}

func open(t *testing.T, k *kangotest.Kango) *fixture {
	f := &fixture{t: t, verdicts: make(chan error, 10)}
	api := *k.Client
	api.Tasks = gate{api.Tasks, f.verdicts}
	f.Workspace = model.New(model.Options{Client: &api, Post: f.Post, StartServer: func(ctx context.Context) error {
		if daemon.Server(k.Home, "").Running(ctx) {
			return nil
		}
		_, err := k.Try("project", "list")
		return err
	}})
	t.Cleanup(f.Close)
	f.Open()
	f.Until(t, "the link", func() bool { return f.View().Link.Live })
	return f
}

// layout gives the numbers in the first two columns, as in "1 3|2".
func (f *fixture) layout() string {
	var columns []string
	for _, column := range f.View().Board.Columns[:2] {
		var numbers []string
		for _, task := range column.Tasks {
			numbers = append(numbers, fmt.Sprint(task.GetNumber()))
		}
		columns = append(columns, strings.Join(numbers, " "))
	}
	return strings.Join(columns, "|")
}

func (f *fixture) slot(column, position int) model.Slot {
	return model.Slot{ColumnID: f.View().Board.Columns[column].GetId(), Position: position}
}

func (f *fixture) awaitControl(want model.Control) {
	f.t.Helper()
	f.Until(f.t, "the control "+string(want), func() bool {
		panel := f.View().Panel
		return panel != nil && panel.Control == want && !panel.Busy
	})
}

func (f *fixture) outcome(act func(model.Done)) (failure string) {
	finished := false
	act(func(reason string) { finished, failure = true, reason })
	f.Until(f.t, "the outcome", func() bool { return finished })
	return failure
}

func withTasks(t *testing.T, titles ...string) (*kangotest.Kango, *fixture) {
	t.Parallel()
	k := kangotest.Start(t)
	for _, title := range titles {
		k.Run("task", "add", "--agent", "fake", title)
	}
	return k, open(t, k)
}

func TestMovesShowAtOnceAndNeverFlickBack(t *testing.T) {
	k, f := withTasks(t, "a", "b", "c")
	f.Move(k.Task("3"), f.slot(0, 0))
	f.Move(k.Task("1"), f.slot(1, model.Last))
	f.Move(k.Task("3"), f.slot(0, 1))
	f.Move(k.Task("1"), f.slot(0, 1))
	const want = "2 1 3|"
	rig.Equal(t, "the board before any answer", f.layout(), want)

	f.OnChange = func(model.View) { rig.Equal(t, "the board", f.layout(), want) }
	for _, number := range []string{"3", "1", "3", "1"} {
		before := k.Task(number)
		f.verdicts <- nil
		f.Until(t, "the server's word of the move", func() bool {
			return slices.ContainsFunc(f.View().Board.Columns[0].Tasks, func(task *pb.Task) bool {
				return task.GetId() == before.GetId() && (task.GetRank() != before.GetRank() || task.GetColumnId() != before.GetColumnId())
			})
		})
	}

	f.OnChange = func(model.View) {}
	k.Run("task", "move", "1", "Planning")
	f.Until(t, "a move from elsewhere", func() bool { return f.layout() == "2 3|1" })
}

func TestARefusedMoveSnapsBackWithTheReason(t *testing.T) {
	k, f := withTasks(t, "a", "b")
	f.Move(k.Task("1"), f.slot(1, 0))
	rig.Equal(t, "the board", f.layout(), "2|1")
	f.verdicts <- connect.NewError(connect.CodeFailedPrecondition, errors.New("task 1 is being deleted"))
	f.Until(t, "the card to go back", func() bool { return f.layout() == "1 2|" })
	rig.Equal(t, "the notice", f.View().Notice, model.Notice{Text: "#1 was not moved: task 1 is being deleted", Tone: model.Failure})
}

func TestAMoveThatTheServerSetsBackCanBeRetried(t *testing.T) {
	k, f := withTasks(t, "a")
	// A file where the worktrees go keeps one from being made.
	blocker := k.Home.Join("worktrees")
	rig.Must(t, os.RemoveAll(blocker))
	rig.WriteFile(t, blocker, "")
	f.verdicts <- nil
	f.Drop(k.Task("1"), f.slot(1, 0))
	f.awaitControl(model.RetryMove)
	rig.Equal(t, "the board", f.layout(), "1|")

	rig.Must(t, os.Remove(blocker))
	f.verdicts <- nil
	f.Use(model.RetryMove, f.View().Panel.Task)
	f.awaitControl(model.Pause)
	rig.Equal(t, "the board", f.layout(), "|1")
}

func TestTheProjectsDotFollowsItsAgents(t *testing.T) {
	k, f := withTasks(t)
	awaitTone := func(want model.Tone) {
		t.Helper()
		f.Until(t, "the dot", func() bool { return f.View().Projects[0].Tone == want })
	}
	k.Launch("fake", "a", "[[await never]]")
	awaitTone(model.Active)
	asking := k.Task(k.Launch("fake", "b", "[[block May I?]]"))
	awaitTone(model.NeedsYou)
	f.Select(asking.GetId())
	f.Use(model.Pause, asking)
	f.awaitControl(model.Resume)
	awaitTone(model.Active)
	f.Until(t, "the count", func() bool { return strings.HasPrefix(f.View().Capacity, "1 of ") })
}

func TestALostLinkKeepsTheBoardAndRecovers(t *testing.T) {
	k, f := withTasks(t, "a")
	k.Run("stop")
	f.Until(t, "the loss", func() bool { return f.View().Link.CanStart })
	rig.Equal(t, "the board", f.layout(), "1|")
	rig.Contains(t, f.outcome(func(done model.Done) { f.CreateTask(model.Draft{ProjectID: k.Project.GetId(), Title: "b"}, done) }), "does not answer")

	f.StartServer()
	f.Until(t, "the link", func() bool { return f.View().Link == model.Link{Live: true, Loaded: true} })
	rig.Equal(t, "the failure", f.outcome(func(done model.Done) { f.CreateTask(model.Draft{ProjectID: k.Project.GetId(), Title: "b"}, done) }), "")
	f.Until(t, "the new task", func() bool { return f.View().Panel != nil && f.layout() == "1 2|" })
}

func TestAProjectsPathIsTakenAsPeopleTypeIt(t *testing.T) {
	k := kangotest.New(t)
	t.Setenv("HOME", filepath.Dir(k.Repo))
	f := open(t, k)
	add := func(path string) string { return f.outcome(func(done model.Done) { f.AddProject(path, false, done) }) }
	rig.Contains(t, add("shop"), "full path")
	rig.Contains(t, add(k.UserHome), "git")
	for _, path := range []string{"~/shop", ` "` + k.Repo + `/" ` + "\n"} {
		rig.Equal(t, "the failure for "+path, add(path), "")
	}
	f.Until(t, "the board", func() bool { return f.View().Board.Project.GetName() == "shop" && len(f.View().Projects) == 1 })
}

func TestThePanelFollowsAnEditedDescription(t *testing.T) {
	k, f := withTasks(t, "a")
	f.Select(k.Task("1").GetId())
	for _, text := range []string{"first", "second"} {
		k.Run("task", "edit", "1", "--description", text)
		f.Until(t, "the description", func() bool { return f.View().Panel.Description == text })
	}
}

func TestAnArchivedColumnShowsOnlyWhileItHasTasksAndIsNeverNext(t *testing.T) {
	k, f := withTasks(t, "a")
	f.Select(k.Task("1").GetId())
	awaitSecond := func(name string) {
		t.Helper()
		f.Until(t, name+" to be the second column", func() bool { return f.View().Board.Columns[1].GetName() == name })
	}
	k.Run("column", "edit", "Planning", "--archived")
	awaitSecond("Executing")
	rig.Equal(t, "the next column", f.View().Panel.Next.GetName(), "Executing")
	k.Run("task", "add", "--agent", "fake", "--column", "Planning", "b")
	awaitSecond("Planning")
	rig.Equal(t, "the next column", f.View().Panel.Next.GetName(), "Executing")
}
