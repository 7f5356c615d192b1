package board

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/fault"
	db "github.com/kango/kango/server/store/project"
)

// cleanColors keys colours by label in lower case. An empty colour stays, and means none.
func cleanColors(colors map[string]string) (map[string]string, error) {
	clean := map[string]string{}
	for label, color := range colors {
		label, err := check.Label(label)
		if err == nil && color != "" {
			color, err = check.Color(color)
		}
		if err != nil {
			return nil, err
		}
		clean[strings.ToLower(label)] = color
	}
	return clean, nil
}

func (tx *Tx) setColors(ctx context.Context, colors map[string]string) (err error) {
	if len(colors) == 0 {
		return nil
	}
	v := tx.nextView()
	v.labelColors = maps.Clone(v.labelColors)
	for label, color := range colors {
		if color == "" {
			delete(v.labelColors, label)
			err = cmp.Or(err, tx.DeleteLabelColor(ctx, label))
		} else {
			v.labelColors[label] = color
			err = cmp.Or(err, tx.SetLabelColor(ctx, label, color))
		}
	}
	return err
}

// UpdateLabel colours, renames or removes a label, and returns how many tasks and items have it.
func (p *Project) UpdateLabel(ctx context.Context, r *pb.UpdateLabelRequest) (count int32, err error) {
	old, err := check.Label(r.GetLabel())
	if err != nil {
		return 0, err
	}
	name := *cmp.Or(r.Name, &old)
	has := func(labels []string) bool {
		return slices.ContainsFunc(labels, func(label string) bool { return strings.EqualFold(label, old) })
	}
	replace := func(labels []string) db.Strings {
		count++
		var next []string
		for _, label := range labels {
			if r.Name == nil || !strings.EqualFold(label, old) {
				next = append(next, label)
			} else if name != "" {
				next = append(next, name)
			}
		}
		next, _ = check.Labels(next) // Each is valid. This drops a label that the renaming doubled.
		return next
	}
	err = p.Write(ctx, func(tx *Tx) error {
		known := tx.nextView().labelColors
		colors := map[string]string{}
		if name != "" {
			color := cmp.Or(known[strings.ToLower(name)], known[strings.ToLower(old)])
			if colors, err = cleanColors(map[string]string{name: *cmp.Or(r.Color, &color)}); err != nil {
				return err
			}
		}
		if _, kept := colors[strings.ToLower(old)]; !kept {
			colors[strings.ToLower(old)] = ""
		}
		items, err := tx.ListItems(ctx)
		for _, item := range items {
			if has(item.Labels) {
				item.Labels = replace(item.Labels)
				err = cmp.Or(err, tx.saveItem(ctx, item))
			}
		}
		for _, card := range p.CardsWhere(func(card *pb.Task) bool { return has(card.GetLabels()) }) {
			err = cmp.Or(err, tx.EditTask(ctx, card.GetId(), func(task *db.Task) { task.Labels = replace(task.Labels) }))
		}
		if err == nil && count == 0 && r.Name != nil {
			return fault.NotFound("nothing has the label %q; the board's summary lists those in use", old)
		}
		return cmp.Or(err, tx.setColors(ctx, colors))
	})
	return count, err
}

// Summary counts the project's tasks, agents and labels.
func (p *Project) Summary(ctx context.Context) (*pb.GetSummaryResponse, error) {
	items, err := p.Read.ListItems(ctx)
	summary := &pb.GetSummaryResponse{TasksByColumn: map[string]int32{}, BacklogItems: int32(len(items))}
	uses := map[string]*pb.LabelUse{}
	tally := func(labels []string) {
		summary.LabelledItems += int32(min(len(labels), 1))
		for _, label := range labels {
			key := strings.ToLower(label)
			uses[key] = cmp.Or(uses[key], &pb.LabelUse{Name: label})
			uses[key].Count++
		}
	}
	for _, card := range p.CardsWhere(func(*pb.Task) bool { return true }) {
		summary.TasksByColumn[card.GetColumnId()]++
		tally(card.GetLabels())
		if state := card.GetSession().GetState(); boards.Live(state) {
			summary.RunningAgents++
		} else if state == pb.AgentState_AGENT_STATE_QUEUED {
			summary.QueuedAgents++
		}
	}
	for _, item := range items {
		tally(item.Labels)
	}
	summary.Labels = slices.SortedFunc(maps.Values(uses), func(a, b *pb.LabelUse) int {
		return cmp.Or(cmp.Compare(b.GetCount(), a.GetCount()), cmp.Compare(a.GetName(), b.GetName()))
	})
	return summary, err
}
