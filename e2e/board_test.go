package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
	pb "github.com/kango/kango/proto/kango/v1"
)

func TestTheQueueIsFirstInFirstOut(t *testing.T) {
	t.Parallel()
	k := kangotest.New(t)
	k.Agent.MaxConcurrentSessions = 1
	k.Start()
	for i, state := range []string{"idle", "queued", "queued", "queued", "queued"} {
		k.Await(k.Launch("fake", fmt.Sprint("Task ", i+1), ""), state)
	}
	rig.Equal(t, "delivery", k.Run("task", "send", "3", "while queued"), "queued")
	k.Run("task", "move", "2", "To Do", "--wait")
	k.Run("stop")

	k.Run("task", "move", "1", "Done", "--wait")
	k.AwaitScreen("3", "heard: while queued")
	rig.Equal(t, "task 4", k.Summary("4").State, "queued")

	k.Run("task", "send", "3", "[[exit 0]]")
	k.Await("4", "idle")
	rig.Equal(t, "task 5", k.Summary("5").State, "queued")

	k.Agent.MaxConcurrentSessions = 2
	k.SaveConfig()
	k.Await("5", "idle")
	rig.Equal(t, "task 2", k.Summary("2").State, "none")
}

func TestARetriedRequestHasOneEffect(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	ctx, project := t.Context(), k.Project.GetId()
	var retries sync.WaitGroup
	for range 4 {
		retries.Go(func() {
			_, created := k.Tasks.CreateTask(ctx, &pb.CreateTaskRequest{Project: project, Title: "Once", Agent: "fake", RequestId: "create"})
			_, moved := k.Tasks.MoveTask(ctx, &pb.MoveTaskRequest{Project: project, Task: "1", Column: "next", Wait: true, RequestId: "move"})
			_, sent := k.Agents.SendMessage(ctx, &pb.SendMessageRequest{Project: project, Task: "1", Text: "[[run echo x >> count]]", RequestId: "send"})
			if created != nil || moved != nil || sent != nil {
				t.Error(created, moved, sent)
			}
		})
	}
	retries.Wait()
	k.Run("task", "send", "1", "[[say last]]")
	k.AwaitScreen("1", "said: last")
	task := k.Summary("1")
	rig.Equal(t, "the column", task.Column, "Planning")
	rig.Equal(t, "the messages typed", rig.ReadFile(t, task.Worktree, "count"), "x\n")
	for range 2 {
		_, err := k.Tasks.DeleteTask(ctx, &pb.DeleteTaskRequest{Project: project, Task: "1", RequestId: "delete"})
		rig.Must(t, err)
	}
	rig.Equal(t, "the next number", k.Run("task", "add", "Next"), "2")
}

func TestMessagesArriveInOrder(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	n, want := k.Launch("fake", "Listen", ""), ""
	for i := range 10 {
		k.Run("task", "send", n, fmt.Sprintf("[[run echo %d >> heard]]", i))
		want += fmt.Sprintln(i)
	}
	k.Run("task", "send", n, "[[say last]]")
	k.AwaitScreen(n, "said: last")
	rig.Equal(t, "the messages", rig.ReadFile(t, k.Summary(n).Worktree, "heard"), want)
}

func TestTheLongestDescriptionReachesTheAgent(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	request := &pb.CreateTaskRequest{Project: k.Project.GetId(), Title: "Long", Column: "Executing", Agent: "fake", Description: strings.Repeat("長", 50_001)}
	_, err := k.Tasks.CreateTask(t.Context(), request)
	rig.Fails(t, err, "50001 characters")
	request.Description = strings.Repeat("長", 50_000)
	created, err := k.Tasks.CreateTask(t.Context(), request)
	rig.Must(t, err)
	k.AwaitScreen("1", "Read all of it in")
	rig.Equal(t, "the description", rig.ReadFile(t, k.Home.Join("prompts", created.GetTask().GetId()+".md")), request.GetDescription())
}

func TestAMirrorFollowsReorderingAcrossARestart(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	mirror := client.NewMirror(k.Client, func() {})
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { mirror.Run(ctx) })
	defer running.Wait()
	defer stop()

	var order []string
	for range 6 {
		order = append(order, k.Run("task", "add", "Card"))
	}
	random := rand.New(rand.NewPCG(2, 2))
	for step := range 120 {
		// The first steps all use one spot, which runs out of room between ranks.
		from, to := len(order)-1, 1
		if step >= 40 {
			from, to = random.IntN(len(order)), random.IntN(len(order)+2)
		}
		if step == 80 {
			k.Crash(k.Status().GetPid())
			k.Run("task", "list")
		}
		number := order[from]
		_, err := k.Tasks.MoveTask(ctx, &pb.MoveTaskRequest{Project: k.Project.GetId(), Task: number, Column: "To Do", Position: new(int32(to))})
		rig.Must(t, err)
		order = slices.Insert(slices.Delete(order, from, from+1), min(to, len(order)-1), number)
		rig.Eventually(t, fmt.Sprint("the order ", order), func() bool {
			var shown []string
			mirror.Read(func(state *boards.State) {
				for _, card := range state.Cards(k.Project.GetColumns()[0].GetId()) {
					shown = append(shown, fmt.Sprint(card.GetNumber()))
				}
			})
			return slices.Equal(shown, order)
		})
	}
}
