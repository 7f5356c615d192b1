package board

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/agent/roster"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/definition"
	"github.com/kango/kango/server/fault"
	db "github.com/kango/kango/server/store/project"
)

// Limits, in characters unless they count things.
const (
	maxTitle       = 200
	maxDescription = 50_000
	maxEdits       = 100
	maxURL         = 2000
)

// The run modes.
const (
	followColumns = "column_settings"
	keepPins      = "agent_override"
)

var pullRequestNumber = regexp.MustCompile(`/(?:pull|pulls|pullrequest|pull-requests|merge_requests)/(\d{1,9})\b`)

// Edit is a change to a task that has been checked, with its attachments copied.
type Edit struct {
	Content
	change *pb.TaskChange
}

// PrepareEdit does the slow part of a change, outside any transaction. The caller must close the edit.
func (p *Project) PrepareEdit(ctx context.Context, task db.Task, change *pb.TaskChange) (*Edit, error) {
	edit := &Edit{change: cmp.Or(change, new(pb.TaskChange))}
	change = edit.change
	if err := p.CheckTuning(ctx, roster.Tuning{Agent: change.Agent, Model: change.Model, Effort: change.Effort}, task); err != nil {
		return nil, err
	}
	if base := strings.TrimSpace(change.GetBaseBranch()); base != "" {
		if err := p.Repo().CheckBranchName(ctx, base); err != nil {
			return nil, err
		}
	}
	// A trial refuses what is wrong before any file is copied.
	if err := edit.changeRow(ctx, p, &task); err != nil {
		return nil, err
	}
	return edit, edit.prepare(ctx, p, change.GetLabels(), change.GetAttachments())
}

// Apply makes the change to a task as it is now, so that no other change is lost. It returns the new row.
func (e *Edit) Apply(ctx context.Context, tx *Tx, task db.Task) (db.Task, error) {
	if err := e.changeRow(ctx, tx.project, &task); err != nil {
		return task, err
	}
	if err := tx.saveTask(ctx, task); err != nil {
		return task, fmt.Errorf("store task: %w", err)
	}
	return task, cmp.Or(tx.setColors(ctx, e.colors), tx.attachToTask(ctx, task.ID, e.files))
}

func cleanTitle(title string) (string, error) { return check.Line("title", title, maxTitle) }

func labelNames(labels *pb.Labels) *[]string {
	if labels == nil {
		return nil
	}
	return &labels.Names
}

func cleanLabels(names []string) (db.Strings, error) { return check.Labels(names) }

func (e *Edit) changeRow(ctx context.Context, p *Project, task *db.Task) (err error) {
	c := e.change
	task.Description, err = editDescription(task.Description, c)
	check.Set(&err, &task.Title, c.Title, cleanTitle)
	check.Set(&err, &task.Priority, c.Priority, check.Priority)
	check.Set(&err, &task.Labels, labelNames(c.GetLabels()), cleanLabels)
	check.Set(&err, &task.AutoCommand, c.AutoCommand, definition.AutoCommand)
	check.Set(&err, &task.BaseBranch, c.BaseBranch, func(name string) (string, error) { return strings.TrimSpace(name), nil })
	check.Set(&err, &task.UseWorktree, c.UseWorktree, func(use bool) (bool, error) {
		if use != task.UseWorktree && (task.WorktreePath != "" || task.RestoreCheckpointID != "") {
			return false, fault.Refused("task %d has begun its work where it is; move it to To Do before changing useWorktree", task.DisplayID)
		}
		return use, nil
	})
	if err != nil {
		return err
	}
	return cmp.Or(linkPullRequest(task, c), changePins(ctx, p, task, c))
}

func editDescription(text string, c *pb.TaskChange) (string, error) {
	edits := c.GetDescriptionEdits()
	if c.Description != nil && (len(edits) > 0 || c.GetAppendDescription() != "") {
		return "", fault.Invalid("description replaces the whole text, so it cannot go with descriptionEdits or appendDescription; send one or the other")
	}
	if len(edits) > maxEdits {
		return "", fault.Invalid("there are %d description edits; send %d or fewer", len(edits), maxEdits)
	}
	for i, edit := range edits {
		find := strings.ReplaceAll(edit.GetFind(), "\r\n", "\n")
		switch count := strings.Count(text, find); {
		case find == "" || count == 0:
			return "", fault.Refused("edit %d: its text to find is not in the description, so nothing was changed; read the task again", i+1)
		case count > 1:
			return "", fault.Refused("edit %d: its text to find is in the description %d times, so nothing was changed; include more around it", i+1, count)
		}
		text = strings.Replace(text, find, edit.GetReplace(), 1)
	}
	return check.Text("description", *cmp.Or(c.Description, &text)+c.GetAppendDescription(), maxDescription)
}

func linkPullRequest(task *db.Task, c *pb.TaskChange) error {
	if c.PrUrl != nil {
		link := strings.TrimSpace(c.GetPrUrl())
		if parsed, err := url.Parse(link); link != "" && (err != nil || len(link) > maxURL || parsed.Host == "" || !slices.Contains([]string{"http", "https"}, parsed.Scheme)) {
			return fault.Invalid("prUrl must be the http or https address of a pull request")
		}
		task.PrUrl, task.PrNumber = link, 0
		if match := pullRequestNumber.FindStringSubmatch(link); match != nil {
			task.PrNumber, _ = strconv.ParseInt(match[1], 10, 64)
		}
	}
	if c.GetPrNumber() < 0 {
		return fault.Invalid("prNumber is %d; use the pull request's number, or 0 for none", c.GetPrNumber())
	}
	if c.PrNumber != nil {
		if c.PrUrl == nil && task.PrNumber != int64(c.GetPrNumber()) {
			task.PrUrl = "" // It led to the old one.
		}
		task.PrNumber = int64(c.GetPrNumber())
	}
	return nil
}

// changePins sets how a task gets its agent: from pins, from a profile, or from its columns.
func changePins(ctx context.Context, p *Project, task *db.Task, c *pb.TaskChange) (err error) {
	pins := strings.TrimSpace(c.GetAgent()+c.GetModel()+c.GetEffort()+c.GetPermissionMode()) != ""
	runMode, profile := "", strings.TrimSpace(c.GetProfile())
	if c.GetRunMode() != "" {
		if runMode, err = check.OneOf("runMode", c.GetRunMode(), followColumns, keepPins); err != nil {
			return err
		}
	}
	switch {
	case pins && runMode == followColumns:
		return fault.Invalid("a pinned agent, model, effort or permission mode contradicts runMode %s; leave out one or the other", followColumns)
	case profile != "" && (pins || runMode == keepPins):
		return fault.Invalid("a profile follows the columns, so it cannot go with pins or runMode %s; leave out one or the other", keepPins)
	case profile != "" || runMode == followColumns:
		task.AgentOverride, task.ModelOverride, task.EffortOverride, task.PermissionMode = "", "", "", ""
		task.Pinned, task.Frozen, task.BypassApproved = false, false, false
	case pins || runMode == keepPins:
		task.Pinned, task.ProfileID = true, ""
	}
	check.Set(&err, &task.ProfileID, c.Profile, func(string) (string, error) {
		if profile == "" {
			return "", nil
		}
		found, err := definition.Profile(p.view.Load().inForce, profile)
		if found.GetId() != task.ProfileID && definition.Bypasses(found) && auth.From(ctx).Kind != auth.Owner {
			return "", fault.Denied("the profile %s bypasses permissions, so only the owner may give it to a task; ask them to", found.GetName())
		}
		return found.GetId(), err
	})
	if c.Agent != nil && task.AgentOverride != "" && c.GetAgent() != task.AgentOverride {
		task.ModelOverride, task.EffortOverride = "", "" // They were chosen for the other agent.
	}
	trim := func(text string) (string, error) { return strings.TrimSpace(text), nil }
	check.Set(&err, &task.AgentOverride, c.Agent, trim)
	check.Set(&err, &task.ModelOverride, c.Model, trim)
	check.Set(&err, &task.EffortOverride, c.Effort, trim)
	before := task.PermissionMode
	if check.Set(&err, &task.PermissionMode, c.PermissionMode, definition.Mode); c.PermissionMode != nil {
		task.BypassApproved = auth.From(ctx).Kind == auth.Owner || task.BypassApproved && before == task.PermissionMode
	}
	return err
}
