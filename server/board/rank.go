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
	var last int64
	var others []*pb.Task
	tx.project.registry.Feed.Read(func(state *boards.State) {
		cards := state.Cards(columnID)
		if len(cards) > 0 {
			last = cards[len(cards)-1].GetRank()
		}
		if slot != nil {
			others = slices.DeleteFunc(slices.Clone(cards), func(card *pb.Task) bool { return card.GetId() == taskID })
		}
	})
	if slot == nil || max(int(*slot), 0) >= len(others) {
		tx.lastRanks[columnID] = max(last, tx.lastRanks[columnID]) + rankGap
		return tx.lastRanks[columnID], nil
	}
	at := int(*slot)
	if at <= 0 {
		return others[0].GetRank() - rankGap, nil
	}
	if above, below := others[at-1].GetRank(), others[at].GetRank(); below-above > 1 {
		return above + (below-above)/2, nil
	}
	for i, card := range others {
		if err := tx.SetTaskPosition(ctx, int64(i)*rankGap, card.GetId()); err != nil {
			return 0, err
		}
		tx.Touch(card.GetId())
	}
	return int64(at)*rankGap - rankGap/2, nil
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
