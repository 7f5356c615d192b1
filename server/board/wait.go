package board

import (
	"context"
	"errors"
	"slices"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/fault"
)

var errReached = errors.New("state reached")

// WaitFor returns a task's card once its moves are done and its agent is in a state.
// It looks at every version of the card, so it sees a state that passes quickly.
func (p *Project) WaitFor(ctx context.Context, taskID string, want pb.AgentState) (*pb.Task, error) {
	var card *pb.Task
	cursor := p.registry.Feed.Read(func(state *boards.State) { card = state.Task(taskID) })
	err := judge(card, want)
	if err == nil {
		err = p.registry.Feed.Follow(ctx, cursor, func(response *pb.WatchResponse) error {
			for _, card = range slices.Concat(versions(response, taskID), []*pb.Task{p.Card(taskID)}) {
				if err := judge(card, want); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if errors.Is(err, errReached) {
		return card, nil
	}
	return nil, err
}

func versions(response *pb.WatchResponse, taskID string) (cards []*pb.Task) {
	for _, change := range response.GetChanges() {
		if change.GetTask().GetId() == taskID {
			cards = append(cards, change.GetTask())
		}
	}
	return cards
}

// judge returns nil while waiting makes sense.
func judge(card *pb.Task, want pb.AgentState) error {
	state := card.GetSession().GetState()
	stopped := !boards.Active(state)
	switch {
	case card == nil:
		return fault.NotFound("the task was deleted")
	case card.GetProgress() != "":
		return nil
	case want == pb.AgentState_AGENT_STATE_UNSPECIFIED, state == want, stopped && want == pb.AgentState_AGENT_STATE_EXITED:
		return errReached
	case stopped && card.GetError() != "":
		return fault.Refused("task %d has no running agent: %s", card.GetNumber(), card.GetError())
	case state == pb.AgentState_AGENT_STATE_EXITED:
		return fault.Refused("the agent of task %d has exited; start it again with `kango task start %[1]d`", card.GetNumber())
	default:
		return nil
	}
}
