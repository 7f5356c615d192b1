package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
)

func (a *app) backlogCommand() *cobra.Command {
	return group("backlog", "Keep work that is not on the board yet", a.backlogAdd(), a.backlogList(), a.backlogEdit(), a.backlogPromote(),
		confirm(command("delete ITEM... --yes", "Delete backlog items and their attachments for good", "kango backlog delete 5f0c8a9e --yes", 1, many,
			a.inProject(func(ctx context.Context, c call) error {
				_, err := c.Backlog.DeleteItems(ctx, &pb.DeleteItemsRequest{Project: c.project.GetId(), Items: c.args})
				return err
			}))))
}

func (a *app) backlogAdd() *cobra.Command {
	change := new(pb.TaskChange)
	cmd := command("add TITLE", "Create a backlog item and print its id", `kango backlog add "Dark mode" --label ui`, 1, 1,
		a.inProject(func(ctx context.Context, c call) error {
			return create(ctx, c, &pb.CreateTaskRequest{Backlog: true}, change)
		}))
	o := optionsOf(cmd)
	o.text(&change.Description, "description", "the `text` that says what to do")
	o.priority(&change.Priority, priorityUsage)
	o.labels(&change.Labels)
	o.attachments(&change.Attachments)
	return a.printsData(cmd)
}

func (a *app) backlogList() *cobra.Command {
	request := new(pb.ListBacklogRequest)
	cmd := command("list [WORD...]", "List the backlog, or the items that hold some words", "kango backlog list --priority 3", 0, many,
		a.inProject(func(ctx context.Context, c call) error {
			request.Project, request.Query = c.project.GetId(), strings.Join(c.args, " ")
			response, err := c.Backlog.ListBacklog(ctx, request)
			if err != nil {
				return err
			}
			return list(c, response.GetItems(), boards.ItemOf, "No backlog item matches. Add one with `kango backlog add TITLE`.",
				[]string{"ID", "PRIORITY", "TITLE"}, func(item boards.Item) []string {
					return []string{fmt.Sprintf("%.8s", item.ID), boards.PriorityName(item.Priority), boards.WithLabels(item.Title, item.Labels)}
				})
		}))
	optionsOf(cmd).priority(&request.Priority, "list only this `level`")
	return a.printsData(cmd)
}

func (a *app) backlogEdit() *cobra.Command {
	request := new(pb.UpdateItemRequest)
	cmd := command("edit ITEM", "Change a backlog item", "kango backlog edit 5f0c8a9e --priority 3 --position 0", 1, 1,
		a.inProject(func(ctx context.Context, c call) error {
			request.Project, request.Item = c.project.GetId(), c.args[0]
			response, err := c.Backlog.UpdateItem(ctx, request)
			if err != nil {
				return err
			}
			return show(c.output, boards.ItemOf(response.GetItem()), "")
		}))
	o := optionsOf(cmd)
	o.text(&request.Title, "title", "the new `title`")
	o.text(&request.Description, "description", "the new `text`")
	o.priority(&request.Priority, priorityUsage)
	o.number(&request.Position, "position", positionUsage)
	o.labels(&request.Labels)
	o.attachments(&request.Attachments)
	return a.printsData(cmd)
}

func (a *app) backlogPromote() *cobra.Command {
	request := new(pb.PromoteItemsRequest)
	cmd := command("promote ITEM...", "Turn backlog items into tasks, and print their numbers", "kango backlog promote 5f0c8a9e --column Planning", 1, many,
		a.inProject(func(ctx context.Context, c call) error {
			request.Project, request.Items = c.project.GetId(), c.args
			response, err := c.Backlog.PromoteItems(ctx, request)
			for _, task := range response.GetTasks() {
				err = c.done(err, "%d", task.GetNumber())
			}
			return err
		}))
	cmd.Flags().StringVar(&request.Column, "column", "", "the column for the tasks (default: To Do)")
	return cmd
}

type labelUse struct {
	Name  string `json:"name"`
	Count int32  `json:"count"`
	Color string `json:"color,omitempty"`
}

func (a *app) labelCommand() *cobra.Command {
	request := new(pb.UpdateLabelRequest)
	update := a.inProject(func(ctx context.Context, c call) error {
		request.Project, request.Label = c.project.GetId(), c.args[0]
		response, err := c.Tasks.UpdateLabel(ctx, request)
		return c.done(err, "That applies to %d task(s) and backlog item(s).", response.GetItems())
	})
	edit := command("edit LABEL", "Rename or colour a label everywhere", "kango label edit bug --color '#e5484d'", 1, 1, update)
	optionsOf(edit).text(&request.Name, "name", "the new `name`")
	optionsOf(edit).text(&request.Color, "color", "its colour, as `#rrggbb`; \"\" takes it away")
	return group("label", "List, rename and colour labels",
		a.printsData(command("list", "List the labels in use, most used first", "kango label list", 0, 0, a.inProject(func(ctx context.Context, c call) error {
			summary, err := c.Tasks.GetSummary(ctx, &pb.GetSummaryRequest{Project: c.project.GetId()})
			if err != nil {
				return err
			}
			return list(c, summary.GetLabels(), func(use *pb.LabelUse) labelUse {
				return labelUse{use.GetName(), use.GetCount(), c.project.GetLabelColors()[strings.ToLower(use.GetName())]}
			}, "Nothing has a label. Give one with `kango task edit N --label NAME`.", []string{"USES", "COLOUR", "LABEL"},
				func(use labelUse) []string { return []string{strconv.Itoa(int(use.Count)), use.Color, use.Name} })
		}))),
		edit,
		confirm(command("delete LABEL --yes", "Take a label off everything", "kango label delete wontfix --yes", 1, 1, func(cmd *cobra.Command, args []string) error {
			request.Name = new("")
			return update(cmd, args)
		})))
}
