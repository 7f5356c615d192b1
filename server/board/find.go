package board

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
	"github.com/kango/kango/server/textindex"
)

const maxFound = 50

// Card returns the card with this id, or nil if the project has none.
func (p *Project) Card(id string) *pb.Task {
	if card := p.registry.Feed.Task(id); card.GetProjectId() == p.ID {
		return card
	}
	return nil
}

// CardsWhere returns the cards that a test accepts, in board order.
func (p *Project) CardsWhere(accepts func(*pb.Task) bool) (cards []*pb.Task) {
	for _, column := range p.Definition().GetColumns() {
		cards = append(cards, slices.DeleteFunc(p.Cards(column.GetId()), func(card *pb.Task) bool { return !accepts(card) })...)
	}
	return cards
}

// Task finds a task by its number, with or without #, or by its id.
func (p *Project) Task(name string) (*pb.Task, error) {
	name = strings.TrimPrefix(strings.TrimSpace(name), "#")
	id := strings.ToLower(name)
	if number, err := strconv.ParseInt(name, 10, 64); err == nil {
		id = p.index.id(number)
	}
	if card := p.Card(id); card != nil {
		return card, nil
	}
	return nil, p.noTask(name)
}

// AnyTask is Task for the stored row, which may be that of a deleted task.
func (p *Project) AnyTask(ctx context.Context, name string) (task db.Task, err error) {
	key := strings.ToLower(strings.TrimPrefix(strings.TrimSpace(name), "#"))
	if number, notNumber := strconv.ParseInt(key, 10, 64); notNumber == nil {
		task, err = p.Read.GetTaskByNumber(ctx, number)
	} else {
		task, err = p.Read.GetTask(ctx, key)
	}
	if store.Missing(err) {
		return task, p.noTask(name)
	}
	return task, err
}

func (p *Project) noTask(name string) error {
	return fault.NotFound("%s has no task %q; list the tasks to see their numbers", p.GetName(), name)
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
	skip, most := max(int(request.GetOffset()), 0), int(request.GetLimit())
	p.registry.Feed.Read(func(state *boards.State) {
		for _, column := range columns {
			if column.GetRole() == pb.ColumnRole_COLUMN_ROLE_DONE && !request.GetIncludeDone() {
				continue
			}
			cards := state.Cards(column.GetId())
			for slot := skip; slot < len(cards) && (most <= 0 || len(response.Tasks) < most); slot++ {
				response.Tasks = append(response.Tasks, &pb.PlacedTask{Task: cards[slot], Position: int32(slot)})
			}
			skip = max(skip-len(cards), 0)
			response.Total += int32(len(cards))
		}
	})
	return response, nil
}

// Find returns the tasks and backlog items that match any field of a request.
func (p *Project) Find(ctx context.Context, request *pb.FindTasksRequest) (*pb.FindTasksResponse, error) {
	id, title := strings.ToLower(strings.TrimSpace(request.GetId())), textindex.Phrase(request.GetTitle())
	ids, err := p.idsByLink(ctx, request)
	if err != nil {
		return nil, fmt.Errorf("find task: %w", err)
	}
	ids = append(ids, id, p.index.id(request.GetNumber()))
	if !title.Empty() {
		enough := len(ids) + maxFound
		for entry := range p.index.candidates(title) {
			if title.Matches(entry.title) {
				ids = append(ids, entry.id)
			}
			if len(ids) > enough {
				break
			}
		}
	}
	response := new(pb.FindTasksResponse)
	for _, id := range ids {
		if card := p.Card(id); card != nil && !slices.Contains(response.Tasks, card) {
			response.Tasks = append(response.Tasks, card)
		}
	}
	slices.SortFunc(response.Tasks, func(a, b *pb.Task) int { return cmp.Compare(b.GetNumber(), a.GetNumber()) })
	if !title.Empty() || id != "" && p.Card(id) == nil {
		response.Items, err = p.itemsWhere(ctx, func(item db.BacklogTask) bool {
			return item.ID == id || !title.Empty() && title.Matches(textindex.Fold(item.Title))
		})
	}
	response.More = limit(&response.Tasks, &response.Items)
	return response, err
}

// idsByLink finds tasks by their worktree, branch and pull request.
func (p *Project) idsByLink(ctx context.Context, request *pb.FindTasksRequest) (ids []string, err error) {
	if branch := strings.TrimSpace(request.GetBranch()); branch != "" {
		ids, err = p.Read.ListTaskIDsByBranch(ctx, branch)
	}
	if request.GetPrNumber() != 0 && err == nil {
		var linked []string
		linked, err = p.Read.ListTaskIDsByPR(ctx, int64(request.GetPrNumber()))
		ids = append(ids, linked...)
	}
	if request.GetPath() == "" {
		return ids, err
	}
	path := RealPath(request.GetPath())
	if p.Worktrees.Holds(path) {
		return append(ids, p.index.id(p.Worktrees.NumberAt(path))), err
	}
	for _, card := range p.CardsWhere(func(card *pb.Task) bool { return p.WorksInPlace(boards.Checkout(card).GetPath()) }) {
		if strings.HasPrefix(path+"/", p.Repo().Dir+"/") {
			ids = append(ids, card.GetId())
		}
	}
	return ids, err
}

// WorksInPlace reports whether a task with this checkout works in the project's own folder.
func (p *Project) WorksInPlace(path string) bool { return path != "" && !p.Worktrees.Holds(path) }

// limit cuts both lists to size, and reports whether that left anything out.
func limit(tasks *[]*pb.Task, items *[]*pb.BacklogItem) bool {
	more := len(*tasks) > maxFound || len(*items) > maxFound
	*tasks, *items = (*tasks)[:min(len(*tasks), maxFound)], (*items)[:min(len(*items), maxFound)]
	return more
}

// Search returns the tasks and backlog items that hold a query's words, or the tasks that a #number starts.
func (p *Project) Search(ctx context.Context, request *pb.SearchTasksRequest) (response *pb.SearchTasksResponse, err error) {
	text := strings.TrimSpace(request.GetQuery())
	query, ticket := textindex.Words(text), boards.IsTicket(text)
	if query.Empty() {
		return nil, fault.Invalid("the query is empty; give a word to look for")
	}
	response = new(pb.SearchTasksResponse)
	wanted := func(card *pb.Task) bool {
		return card != nil && (card.GetArchivedAt() == nil && !request.GetSkipOpen() || card.GetArchivedAt() != nil && !request.GetSkipDone())
	}
	if ticket {
		response.Tasks = p.byTicket(text[1:], wanted)
	} else if response.Tasks, err = p.byWords(ctx, query, wanted); err == nil && !request.GetSkipBacklog() {
		response.Items, err = p.itemsWhere(ctx, func(item db.BacklogTask) bool {
			return query.Matches(searchText(item.Title, item.Description, item.Labels))
		})
	}
	response.More = limit(&response.Tasks, &response.Items)
	return response, err
}

// byTicket gives the exact number first, and then longer ones in order.
func (p *Project) byTicket(digits string, wanted func(*pb.Task) bool) []*pb.Task {
	cards := p.CardsWhere(func(card *pb.Task) bool {
		return wanted(card) && strings.HasPrefix(strconv.FormatInt(card.GetNumber(), 10), digits)
	})
	slices.SortFunc(cards, func(a, b *pb.Task) int { return cmp.Compare(a.GetNumber(), b.GetNumber()) })
	return cards
}

func (p *Project) byWords(ctx context.Context, query textindex.Query, wanted func(*pb.Task) bool) (cards []*pb.Task, err error) {
	for entry := range p.index.candidates(query) {
		card := p.Card(entry.id)
		if !wanted(card) {
			continue
		}
		if !query.Matches(searchText(card.GetTitle(), "", card.GetLabels())) {
			task, err := p.Read.GetTask(ctx, entry.id)
			if err != nil {
				return nil, fmt.Errorf("read task: %w", err)
			}
			if !query.Matches(searchText(task.Title, task.Description, task.Labels)) {
				continue
			}
		}
		if cards = append(cards, card); len(cards) > maxFound {
			break
		}
	}
	return cards, nil
}
