package board

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
)

const maxFound = 50

// Card returns the card with this id, or nil if the project has none.
func (p *Project) Card(id string) *pb.Task {
	if card := p.feed.Task(id); card.GetProjectId() == p.ID {
		return card
	}
	return nil
}

// Task finds a task by its number, with or without #, or by its id.
func (p *Project) Task(ctx context.Context, name string) (*pb.Task, error) {
	name = strings.TrimPrefix(strings.TrimSpace(name), "#")
	id := strings.ToLower(name)
	if number, err := strconv.ParseInt(name, 10, 64); err == nil {
		if id, err = p.idOfNumber(ctx, number); err != nil {
			return nil, err
		}
	}
	if card := p.Card(id); card != nil {
		return card, nil
	}
	return nil, fault.NotFound("%s has no task %q; list the tasks to see their numbers", p.Info().GetName(), name)
}

func (p *Project) idOfNumber(ctx context.Context, number int64) (string, error) {
	id, err := p.Read.GetTaskIDByNumber(ctx, number)
	if err != nil && !store.Missing(err) {
		return "", fmt.Errorf("find task: %w", err)
	}
	return id, nil
}

// List returns one page of the board.
func (p *Project) List(request *pb.ListTasksRequest) (*pb.ListTasksResponse, error) {
	columns := p.Info().GetColumns()
	if request.GetColumn() != "" {
		column, err := p.Column(request.GetColumn())
		if err != nil {
			return nil, err
		}
		columns = []*pb.Column{column}
	}
	response := new(pb.ListTasksResponse)
	skip, limit := max(int(request.GetOffset()), 0), int(request.GetLimit())
	p.feed.Read(func(state *boards.State) {
		for _, column := range columns {
			if column.GetRole() == pb.ColumnRole_COLUMN_ROLE_DONE && !request.GetIncludeDone() {
				continue
			}
			cards := state.Cards(column.GetId())
			for slot := skip; slot < len(cards) && (limit <= 0 || len(response.Tasks) < limit); slot++ {
				response.Tasks = append(response.Tasks, &pb.PlacedTask{Task: cards[slot], Position: int32(slot)})
			}
			skip = max(skip-len(cards), 0)
			response.Total += int32(len(cards))
		}
	})
	return response, nil
}

// Find returns the tasks that match any field of a request.
func (p *Project) Find(ctx context.Context, request *pb.FindTasksRequest) (*pb.FindTasksResponse, error) {
	ids := append(p.idsByTitle(request.GetTitle()), strings.ToLower(strings.TrimSpace(request.GetId())))
	numbers := []int64{request.GetNumber()}
	if request.GetPath() != "" {
		numbers = append(numbers, p.Worktrees.NumberAt(RealPath(request.GetPath())))
	}
	for _, number := range numbers {
		id, err := p.idOfNumber(ctx, number)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	if branch := strings.TrimSpace(request.GetBranch()); branch != "" {
		onBranch, err := p.Read.ListTaskIDsByBranch(ctx, branch)
		if err != nil {
			return nil, fmt.Errorf("find task: %w", err)
		}
		ids = append(ids, onBranch...)
	}
	found := map[string]*pb.Task{}
	for _, id := range ids {
		if card := p.Card(id); card != nil {
			found[id] = card
		}
	}
	cards := slices.SortedFunc(maps.Values(found), func(a, b *pb.Task) int { return cmp.Compare(b.GetNumber(), a.GetNumber()) })
	return &pb.FindTasksResponse{Tasks: cards[:min(len(cards), maxFound)], Total: int32(len(cards))}, nil
}

func (p *Project) idsByTitle(part string) (ids []string) {
	if part = strings.ToLower(strings.TrimSpace(part)); part == "" {
		return nil
	}
	p.feed.Read(func(state *boards.State) {
		for _, column := range state.Project(p.ID).GetColumns() {
			for _, card := range state.Cards(column.GetId()) {
				if strings.Contains(strings.ToLower(card.GetTitle()), part) {
					ids = append(ids, card.GetId())
				}
			}
		}
	})
	return ids
}
