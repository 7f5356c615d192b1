package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/spf13/cobra"

	pb "github.com/kango/kango/proto/kango/v1"
)

type leftoverSummary struct {
	ID        string    `json:"id"`
	PID       int32     `json:"pid"`
	Task      int64     `json:"task"`
	Command   string    `json:"command"`
	Directory string    `json:"directory"`
	Started   time.Time `json:"started"`
	Processes int32     `json:"processes"`
	Spared    string    `json:"spared,omitempty"`
}

func summarizeLeftover(l *pb.Leftover) leftoverSummary {
	return leftoverSummary{
		l.GetId(), l.GetPid(), l.GetTaskNumber(), l.GetCommand(), l.GetDirectory(), l.GetStartedAt().AsTime(), l.GetProcessCount(), l.GetSpared(),
	}
}

func (a *app) leftoverCommand() *cobra.Command {
	return group("leftover", "See and stop what tasks left running",
		a.printsData(command("list", "List the processes that tasks started and no agent holds", "kango leftover list", 0, 0, a.inProject(func(ctx context.Context, c call) error {
			response, err := c.Leftovers.ListLeftovers(ctx, &pb.ListLeftoversRequest{Project: c.project.GetId()})
			if err != nil {
				return err
			}
			return list(c, response.GetLeftovers(), summarizeLeftover, "No task has left anything running.", []string{"ID", "TASK", "SPARED BECAUSE", "COMMAND"},
				func(l leftoverSummary) []string {
					return []string{l.ID, fmt.Sprint(l.Task), cmp.Or(l.Spared, "-"), fmt.Sprintf("%.100s", l.Command)}
				})
		}))), a.leftoverStop())
}

func (a *app) leftoverStop() *cobra.Command {
	var all bool
	cmd := command("stop [ID...]", "Stop leftovers, each with its children", "kango leftover stop 4312-1798905600\nkango leftover stop --all", 0, math.MaxInt,
		a.inProject(func(ctx context.Context, c call) error {
			if all == (len(c.args) > 0) {
				return errors.New("give either ids from `kango leftover list`, or --all")
			}
			if all {
				response, err := c.Leftovers.ListLeftovers(ctx, &pb.ListLeftoversRequest{Project: c.project.GetId()})
				if err != nil {
					return err
				}
				for _, leftover := range response.GetLeftovers() {
					c.args = append(c.args, leftover.GetId())
				}
			}
			_, err := c.Leftovers.StopLeftovers(ctx, &pb.StopLeftoversRequest{Project: c.project.GetId(), Ids: c.args})
			return c.done(err, "Stopped %d.", len(c.args))
		}))
	cmd.Flags().BoolVar(&all, "all", false, "stop every leftover of the project, the spared ones too")
	return cmd
}
