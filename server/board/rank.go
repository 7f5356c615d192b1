package board

import (
	"context"
	"slices"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/fault"
)

// rankGap leaves room for 32 insertions at one spot before a column has to be renumbered.
const rankGap = 1 << 32

// Rank returns the rank that puts a task at a slot among a column's other tasks.
// No slot, or one past the end, means last. Slots count the column as of the last commit.
func (tx *Tx) Rank(ctx context.Context, columnID, taskID string, slot *int32) (int64, error) {
	var above, below, last *pb.Task
	tx.project.registry.Feed.Read(func(state *boards.State) {
		cards := state.Cards(columnID)
		if len(cards) > 0 {
			last = cards[len(cards)-1]
		}
		if slot == nil {
			return
		}
		own := slices.Index(cards, state.Task(taskID))
		other := func(at int) *pb.Task {
			if own >= 0 && at >= own {
				at++
			}
			if at < 0 || at >= len(cards) {
				return nil
			}
			return cards[at]
		}
		above, below = other(max(int(*slot), 0)-1), other(max(int(*slot), 0))
	})
	switch {
	case below == nil:
		tx.lastRanks[columnID] = max(last.GetRank(), tx.lastRanks[columnID]) + rankGap
		return tx.lastRanks[columnID], nil
	case above == nil:
		return below.GetRank() - rankGap, nil
	case below.GetRank()-above.GetRank() > 1:
		return above.GetRank() + (below.GetRank()-above.GetRank())/2, nil
	}
	cards := tx.project.Cards(columnID)
	for i, card := range cards {
		if err := tx.SetTaskPosition(ctx, int64(i)*rankGap, card.GetId()); err != nil {
			return 0, err
		}
		tx.Touch(card.GetId())
	}
	return int64(slices.Index(cards, below))*rankGap - rankGap/2, nil
}

// Reorder puts some tasks of a column at its top, in the given order.
func (p *Project) Reorder(ctx context.Context, columnName string, names []string) error {
	if len(names) == 0 {
		return fault.Invalid("no task was given; list them from the top down")
	}
	return p.Write(ctx, func(tx *Tx) error {
		column, err := p.Column(columnName)
		if err != nil {
			return err
		}
		cards, listed := p.Cards(column.GetId()), map[string]bool{}
		for i, name := range names {
			card, err := p.Task(name)
			switch {
			case err != nil:
				return err
			case card.GetColumnId() != column.GetId():
				return fault.Refused("task %d is not in %s, so nothing was reordered; move it there first", card.GetNumber(), column.GetName())
			case listed[card.GetId()]:
				return fault.Invalid("task %d is listed twice", card.GetNumber())
			}
			listed[card.GetId()] = true
			tx.Touch(card.GetId())
			if err := tx.SetTaskPosition(ctx, cards[0].GetRank()-int64(len(names)-i)*rankGap, card.GetId()); err != nil {
				return err
			}
		}
		return nil
	})
}
