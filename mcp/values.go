package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/upload"
	pb "github.com/kango/kango/proto/kango/v1"
)

// label is a name, or a name with a colour.
type label struct {
	Name  string `json:"name"`
	Color string `json:"color"`
}

func (label) Schema() *jsonschema.Schema {
	return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Type: "string"}, {
		Type: "object", Required: []string{"name"},
		Properties: map[string]*jsonschema.Schema{"name": {Type: "string"}, "color": {Type: "string", Description: "#rrggbb"}},
	}}}
}

func (l *label) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &l.Name) == nil {
		return nil
	}
	type fields label
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if decoder.Decode((*fields)(l)) != nil {
		return errors.New(`each of labels must be text, or an object with "name" and "color"`)
	}
	return nil
}

// labelsOf returns nil if the caller sent no list.
func labelsOf(given []label) *pb.Labels {
	if given == nil {
		return nil
	}
	labels := &pb.Labels{Colors: map[string]string{}}
	for _, l := range given {
		if labels.Names = append(labels.Names, l.Name); l.Color != "" {
			labels.Colors[l.Name] = l.Color
		}
	}
	return labels
}

type attachment struct {
	Path string `json:"filePath" jsonschema:"Absolute"`
	Name string `json:"filename,omitempty"`
}

func (b Backend) attachments(given []attachment) (files []*pb.NewAttachment, err error) {
	for _, a := range given {
		if a.Path == "" {
			return nil, errors.New("each of attachments needs a filePath")
		}
		file := &pb.NewAttachment{Filename: a.Name, Source: &pb.NewAttachment_Path{Path: a.Path}}
		if b.Uploads {
			if file, err = upload.Attachment(a.Path, a.Name); err != nil {
				return nil, err
			}
		}
		files = append(files, file)
	}
	return files, nil
}

// pageSize is how many lines a list has at a time.
const pageSize = 100

type paged struct {
	Offset int32 `json:"offset,omitempty" jsonschema:"For the next page"`
}

// page says how much of a list a reply holds.
type page struct {
	Total      int32 `json:"total"`
	NextOffset int32 `json:"nextOffset,omitempty"`
}

// end returns the page after which a list has some total, and the line that says so if more follow.
func (p paged) end(total int32) (page, string) {
	next := int64(max(p.Offset, 0)) + pageSize
	if next >= int64(total) {
		return page{Total: total}, ""
	}
	return page{total, int32(next)}, fmt.Sprintf("More follow; call again with offset %d.", next)
}

// lines joins the texts that are not empty.
func lines(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
}

// when returns a text only if a condition holds.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

const awaitsApproval = "bypassPermissions is stored, but has no effect until the owner approves it with `kango project trust`."

func headline(task boards.Summary) string {
	return fmt.Sprintf("#%d %s", task.Number, boards.WithLabels(task.Title, task.Labels))
}

func describe(task boards.Summary) string {
	facts := []string{"in " + task.Column, "id " + task.ID}
	pullRequest := strings.TrimSpace(when(task.PRNumber != 0, fmt.Sprint("#", task.PRNumber)) + " " + task.PRURL)
	for _, fact := range [][2]string{{"branch", task.Branch}, {"base", task.BaseBranch}, {"worktree", task.Worktree}, {"PR", pullRequest}} {
		if fact[1] != "" {
			facts = append(facts, fact[0]+" "+fact[1])
		}
	}
	return headline(task) + " (" + strings.Join(facts, ", ") + ")"
}

func describeItem(item boards.Item) string {
	priority := when(item.Priority > 0, ", "+boards.PriorityName(item.Priority))
	return fmt.Sprintf("%s (backlog%s, id %s)", boards.WithLabels(item.Title, item.Labels), priority, item.ID)
}

// done is the structured reply of a tool that leaves nothing to describe.
type done struct {
	Result string `json:"result"`
}

func finished(text string, err error) (string, done, error) { return text, done{text}, err }

func heading(project *pb.Project) string {
	return fmt.Sprintf("[Project: %s (%.8s)]", project.GetName(), project.GetId())
}
