// Package leftover finds and ends what tasks left running. A process belongs to a task if its
// environment names the task and this data folder, which survives any way of detaching.
package leftover

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/redact"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/host/family"
	db "github.com/kango/kango/server/store/project"
)

const (
	grace = time.Second
	// rounds bounds the chase after processes that start others as they end.
	rounds = 8
)

// Reaper looks after the leftovers of one data folder.
type Reaper struct{ Home home.Dir }

// Reap ends what a finished task left running, but for what is spared.
func (r Reaper) Reap(project *board.Project, task db.Task) error {
	if task.SessionID == "" && task.WorktreePath == "" && task.BranchName == "" {
		return nil // It never started.
	}
	return r.end(func(c census) []tree {
		trees := c.trees(func(id string) bool { return id == task.ID })
		return slices.DeleteFunc(trees, func(t tree) bool { return c.spared(project, t) != "" })
	})
}

// end asks the chosen trees to end, kills them a moment later, and looks again until none is left.
func (r Reaper) end(choose func(census) []tree) error {
	for round, signal := 0, syscall.SIGTERM; ; round, signal = round+1, syscall.SIGKILL {
		c, err := takeCensus(r.Home)
		if err != nil {
			return err
		}
		var processes []family.Process
		for _, member := range slices.Concat(choose(c)...) {
			processes = append(processes, member.Process)
		}
		if len(processes) == 0 {
			return nil
		}
		if round == rounds {
			return fault.Refused("process %d does not end; see `kango leftover list`, end it by hand and try again", processes[0].PID)
		}
		family.Signal(processes, signal, grace)
	}
}

// List returns a project's leftovers, oldest first. Those of deleted tasks are among them.
func (r Reaper) List(ctx context.Context, project *board.Project) (leftovers []*pb.Leftover, _ error) {
	c, err := takeCensus(r.Home)
	for _, t := range c.trees(taskOf(ctx, project)) {
		task, err := project.Read.GetTask(ctx, t[0].taskID)
		if err != nil {
			return nil, err
		}
		root := process.Process{Pid: t[0].PID}
		command, _ := root.Cmdline()
		dir, _ := root.Cwd()
		leftovers = append(leftovers, &pb.Leftover{
			Id: t.id(), Pid: root.Pid, TaskNumber: task.DisplayID, Command: redact.Text(strings.ToValidUTF8(command, "?")), Directory: strings.ToValidUTF8(dir, "?"),
			StartedAt: timestamppb.New(t[0].Started), ProcessCount: int32(len(t)), Spared: c.spared(project, t),
		})
	}
	return leftovers, err
}

func taskOf(ctx context.Context, project *board.Project) func(string) bool {
	return func(id string) bool {
		_, err := project.Read.GetTask(ctx, id)
		return err == nil
	}
}

// Stop ends the leftovers that List gave these ids.
func (r Reaper) Stop(ctx context.Context, project *board.Project, ids []string) error {
	c, err := takeCensus(r.Home)
	if err != nil {
		return err
	}
	trees := c.trees(taskOf(ctx, project))
	var doomed tree
	for _, id := range ids {
		var pid int32
		var started int64
		_, _ = fmt.Sscanf(id, "%d-%d", &pid, &started) // What is no id matches nothing.
		at := slices.IndexFunc(trees, func(t tree) bool { return t[0].Is(family.Process{PID: pid, Started: time.Unix(started, 0)}) })
		if at < 0 {
			return fault.NotFound("%s has no leftover %q; it may have ended, so list them again", project.GetName(), id)
		}
		doomed = append(doomed, trees[at]...)
	}
	return r.end(func(c census) []tree {
		return slices.DeleteFunc(c.trees(taskOf(ctx, project)), func(t tree) bool {
			return !slices.ContainsFunc(doomed, func(member tagged) bool { return member.Is(t[0].Process) })
		})
	})
}
