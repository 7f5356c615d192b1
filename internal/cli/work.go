package cli

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	pb "github.com/kango/kango/proto/kango/v1"
)

// changesTask returns a command that does one thing to the task that its first argument names, and says where that leaves it.
func changesTask[R interface{ GetTask() *pb.Task }](a *app, use, short, example string, arguments int, change func(context.Context, call) (R, error)) *cobra.Command {
	return a.printsData(command(use, short, example, arguments, arguments, a.inProject(func(ctx context.Context, c call) error {
		response, err := change(ctx, c)
		if err != nil {
			return err
		}
		return report(c, response.GetTask())
	})))
}

func (a *app) taskUndo() *cobra.Command {
	return changesTask(a, "undo N", "Reverse a task's last move, deletion or rewind: its column, files and agent", "kango task undo 4", 1,
		func(ctx context.Context, c call) (*pb.UndoResponse, error) {
			return c.Work.Undo(ctx, &pb.UndoRequest{Project: c.project.GetId(), Task: c.args[0]})
		})
}

func (a *app) taskCancel() *cobra.Command {
	return changesTask(a, "cancel N", "Stop a task that is being set up or is queued, and send it back", "kango task cancel 4", 1,
		func(ctx context.Context, c call) (*pb.CancelStartResponse, error) {
			return c.Work.CancelStart(ctx, &pb.CancelStartRequest{Project: c.project.GetId(), Task: c.args[0]})
		})
}

func (a *app) taskRewind() *cobra.Command {
	return changesTask(a, "rewind N CHECKPOINT", "Save the worktree, and then make it as a checkpoint has it", "kango task checkpoints 4\nkango task rewind 4 2", 2,
		func(ctx context.Context, c call) (*pb.RewindResponse, error) {
			number, err := strconv.ParseInt(c.args[1], 10, 32)
			if err != nil {
				return nil, fmt.Errorf("%q is not a checkpoint's number; `kango task checkpoints %s` lists them", c.args[1], c.args[0])
			}
			return c.Work.Rewind(ctx, &pb.RewindRequest{Project: c.project.GetId(), Task: c.args[0], Checkpoint: int32(number)})
		})
}

func (a *app) taskUpdate() *cobra.Command {
	return changesTask(a, "update N", "Fetch, and merge the base into a task's branch", "kango task update 4", 1,
		func(ctx context.Context, c call) (*pb.UpdateFromBaseResponse, error) {
			return c.Work.UpdateFromBase(ctx, &pb.UpdateFromBaseRequest{Project: c.project.GetId(), Task: c.args[0]})
		})
}

func (a *app) taskSwitch() *cobra.Command {
	return changesTask(a, "switch N BRANCH", "Put a task on another branch, new or not", "kango task switch 4 fix/login", 2,
		func(ctx context.Context, c call) (*pb.SwitchBranchResponse, error) {
			return c.Work.SwitchBranch(ctx, &pb.SwitchBranchRequest{Project: c.project.GetId(), Task: c.args[0], Branch: c.args[1]})
		})
}

type checkpoint struct {
	Number int32     `json:"number"`
	Turn   int32     `json:"turn,omitempty"`
	Reason string    `json:"reason"`
	Time   time.Time `json:"time"`
	Ref    string    `json:"ref"`
	Folder string    `json:"folder"`
}

func summarizeCheckpoint(c *pb.Checkpoint) checkpoint {
	return checkpoint{c.GetNumber(), c.GetTurn(), c.GetReason(), c.GetCreatedAt().AsTime(), c.GetRef(), c.GetFolder()}
}

func (a *app) taskCheckpoint() *cobra.Command {
	return a.printsData(command("checkpoint N", "Save all that a task's worktree holds, and print the checkpoint's number", "kango task checkpoint 4", 1, 1,
		a.inProject(func(ctx context.Context, c call) error {
			response, err := c.Work.CreateCheckpoint(ctx, &pb.CreateCheckpointRequest{Project: c.project.GetId(), Task: c.args[0]})
			if err != nil {
				return err
			}
			return show(c.output, summarizeCheckpoint(response.GetCheckpoint()), fmt.Sprint(response.GetCheckpoint().GetNumber()))
		})))
}

func (a *app) taskCheckpoints() *cobra.Command {
	return a.printsData(command("checkpoints N", "List a task's checkpoints, newest first", "kango task checkpoints 4", 1, 1,
		a.inProject(func(ctx context.Context, c call) error {
			response, err := c.task(ctx)
			if err != nil {
				return err
			}
			return list(c, response.GetCheckpoints(), summarizeCheckpoint, "There is no checkpoint yet. One is made at the end of each turn.",
				[]string{"N", "TIME", "REF", "REASON"}, func(saved checkpoint) []string {
					return []string{fmt.Sprint(saved.Number), saved.Time.Local().Format(time.DateTime), saved.Ref, saved.Reason}
				})
		})))
}

func (a *app) taskDiff() *cobra.Command {
	request := new(pb.GetDiffRequest)
	var turn, saved *int32
	cmd := command("diff N", "Print what a task has changed, committed or not", "kango task diff 4\nkango task diff 4 --turn 2 --stat", 1, 1,
		a.inProject(func(ctx context.Context, c call) error {
			request.Project, request.Task = c.project.GetId(), c.args[0]
			if turn != nil {
				request.Part = &pb.GetDiffRequest_Turn{Turn: *turn}
			} else if saved != nil {
				request.Part = &pb.GetDiffRequest_Checkpoint{Checkpoint: *saved}
			}
			response, err := c.Work.GetDiff(ctx, request)
			if err != nil {
				return err
			}
			if patch := string(response.GetPatch()); c.json || term.IsTerminal(int(os.Stdout.Fd())) {
				return show(c.output, struct {
					Patch string `json:"patch"`
				}{patch}, strings.ReplaceAll(patch, "\r\n", "\n"))
			}
			// A program that reads it, such as git apply, needs every byte.
			_, err = c.stdout.Write(response.GetPatch())
			return err
		}))
	optionsOf(cmd).number(&turn, "turn", "only what this `turn` changed, counting from 1")
	optionsOf(cmd).number(&saved, "checkpoint", "the task as it was at this `checkpoint`")
	cmd.MarkFlagsMutuallyExclusive("turn", "checkpoint")
	cmd.Flags().BoolVar(&request.Statistics, "stat", false, "only the files and their counts of lines")
	return a.printsData(cmd)
}

type diskUse struct {
	Number   int64     `json:"number"`
	Title    string    `json:"title"`
	Worktree int64     `json:"worktreeBytes"`
	Saved    int64     `json:"savedBytes"`
	Other    int64     `json:"otherBytes"`
	PurgeAt  time.Time `json:"purgeAt,omitzero"`
}

func (a *app) taskDisk() *cobra.Command {
	megabytes := func(bytes int64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/1e6) }
	return a.printsData(command("disk [N]", "Show the disk space that tasks take, deleted ones too", "kango task disk", 0, 1,
		a.inProject(func(ctx context.Context, c call) error {
			response, err := c.Work.GetDiskUse(ctx, &pb.GetDiskUseRequest{Project: c.project.GetId(), Task: strings.Join(c.args, "")})
			if err != nil {
				return err
			}
			return list(c, response.GetTasks(), func(u *pb.DiskUse) diskUse {
				use := diskUse{Number: u.GetNumber(), Title: u.GetTitle(), Worktree: u.GetWorktreeBytes(), Saved: u.GetSavedBytes(), Other: u.GetOtherBytes()}
				if u.GetPurgeAt() != nil {
					use.PurgeAt = u.GetPurgeAt().AsTime()
				}
				return use
			}, "No task has any files.", []string{"N", "WORKTREE", "SAVED", "OTHER", "TITLE"}, func(use diskUse) []string {
				if !use.PurgeAt.IsZero() {
					use.Title += " (deleted; kept until " + use.PurgeAt.Local().Format(time.DateOnly) + ")"
				}
				return []string{fmt.Sprint(use.Number), megabytes(use.Worktree), megabytes(use.Saved), megabytes(use.Other), use.Title}
			})
		})))
}

func (a *app) taskPurge() *cobra.Command {
	return confirm(command("purge N --yes", "Destroy all that is kept of a deleted task; this cannot be undone", "kango task purge 4 --yes", 1, 1,
		a.inProject(func(ctx context.Context, c call) error {
			_, err := c.Work.Purge(ctx, &pb.PurgeRequest{Project: c.project.GetId(), Task: c.args[0]})
			return err
		})))
}
