package mcp

import (
	"context"
	"fmt"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/mcp/catalogue"
	pb "github.com/kango/kango/proto/kango/v1"
)

// previewLength is how much of each description a list shows.
const previewLength = 200

func (b Backend) backlogTools() []catalogue.Tool {
	return []catalogue.Tool{
		scoped(b, "list_backlog", catalogue.Reads, "List the backlog: work that is not on the board yet.", b.listBacklog),
		scoped(b, "promote_backlog", catalogue.Acts, "Turn backlog items into tasks.", b.promote),
		scoped(b, "update_backlog_item", catalogue.Acts, "Edit a backlog item. Labels are replaced, and attachments added.", b.updateItem),
		scoped(b, "delete_backlog_item", catalogue.Acts, "Delete a backlog item and its attachments for good.", b.deleteItem),
	}
}

type backlogArguments struct {
	Priority *int32 `json:"priority,omitempty"`
	Query    string `json:"query,omitempty"`
	paged
	selector
}

type itemPage struct {
	Items []boards.Item `json:"items"`
	page
}

func (b Backend) listBacklog(ctx context.Context, project *pb.Project, a backlogArguments) (string, itemPage, error) {
	listed, err := b.Backlog.ListBacklog(ctx, &pb.ListBacklogRequest{
		Project: project.GetId(), Priority: a.Priority, Query: a.Query, Offset: a.Offset, Limit: pageSize,
	})
	end, more := a.end(listed.GetTotal())
	reply, texts := itemPage{[]boards.Item{}, end}, []string{fmt.Sprintf("Backlog items: %d", end.Total)}
	for _, backlogItem := range listed.GetItems() {
		item := boards.ItemOf(backlogItem)
		if preview := fmt.Sprintf("%.*s", previewLength, item.Description); preview != item.Description {
			item.Description = preview + "…"
		}
		reply.Items, texts = append(reply.Items, item), append(texts, describeItem(item))
	}
	return lines(append(texts, more)...), reply, err
}

type promoteArguments struct {
	Items  []string `json:"itemIds"`
	Column string   `json:"column,omitempty" jsonschema:"Default: To Do"`
	selector
}

func (b Backend) promote(ctx context.Context, project *pb.Project, a promoteArguments) (string, matches, error) {
	promoted, err := b.Backlog.PromoteItems(ctx, &pb.PromoteItemsRequest{Project: project.GetId(), Items: a.Items, Column: a.Column})
	text, reply := matchesOf(project, promoted.GetTasks(), nil, false)
	return lines("Promoted:", text), reply, err
}

type itemArguments struct {
	Item string `json:"itemId"`
	selector
}

type updateItemArguments struct {
	itemArguments
	Title       *string      `json:"title,omitempty"`
	Description *string      `json:"description,omitempty" jsonschema:"Up to 10,000 characters"`
	Priority    *int32       `json:"priority,omitempty" jsonschema:"0 to 4"`
	Labels      []label      `json:"labels,omitempty"`
	Attachments []attachment `json:"attachments,omitempty"`
}

func (b Backend) updateItem(ctx context.Context, project *pb.Project, a updateItemArguments) (string, boards.Item, error) {
	files, err := b.attachments(a.Attachments)
	if err != nil {
		return "", boards.Item{}, err
	}
	updated, err := b.Backlog.UpdateItem(ctx, &pb.UpdateItemRequest{
		Project: project.GetId(), Item: a.Item, Title: a.Title, Description: a.Description, Priority: a.Priority, Labels: labelsOf(a.Labels), Attachments: files,
	})
	item := boards.ItemOf(updated.GetItem())
	item.Description = ""
	return "Updated " + describeItem(item), item, err
}

func (b Backend) deleteItem(ctx context.Context, project *pb.Project, a itemArguments) (string, done, error) {
	_, err := b.Backlog.DeleteItems(ctx, &pb.DeleteItemsRequest{Project: project.GetId(), Items: []string{a.Item}})
	return finished("Deleted the backlog item "+a.Item+".", err)
}
