// Package boardfile reads and writes kangentic.json and kangentic.local.json.
//
// A file is kept as ordered JSON objects, and a write changes only the members that an edit
// of the board changed. So keys and rows that Kango does not know stay as they are, and a
// personal override never finds its way into the shared file.
package boardfile

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/jsonfile"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/definition"
)

// The names of the two files, in a repository's main checkout.
const (
	SharedName = "kangentic.json"
	LocalName  = "kangentic.local.json"
)

const formatVersion = 1

// file gives each known key its type.
type file struct {
	Version           int          `json:"version"`
	Columns           []column     `json:"columns"`
	DefaultBaseBranch string       `json:"defaultBaseBranch,omitempty"`
	Shortcuts         []shortcut   `json:"shortcuts,omitempty"`
	Profiles          []profile    `json:"profiles,omitempty"`
	Actions           []action     `json:"actions,omitempty"`
	Transitions       []transition `json:"transitions,omitempty"`
}

type column struct {
	ID             string       `json:"id"`
	Name           string       `json:"name"`
	Role           string       `json:"role,omitempty"`
	Description    string       `json:"description,omitempty"`
	Icon           string       `json:"icon,omitempty"`
	Color          string       `json:"color,omitempty"`
	Archived       bool         `json:"archived,omitempty"`
	AutoSpawn      *bool        `json:"autoSpawn,omitempty"`
	PermissionMode string       `json:"permissionMode,omitempty"`
	PlanExitTarget string       `json:"planExitTarget,omitempty"`
	Agent          string       `json:"agentOverride,omitempty"`
	Model          string       `json:"modelOverride,omitempty"`
	Effort         string       `json:"effortOverride,omitempty"`
	HandoffContext bool         `json:"handoffContext,omitempty"`
	SessionTarget  string       `json:"sessionTarget,omitempty"`
	SpawnStrategy  string       `json:"sessionSpawnStrategy,omitempty"`
	Automations    *automations `json:"automations,omitempty"`
	AutoCommand    string       `json:"autoCommand,omitempty"`
}

type automations struct {
	OnEnter   []row `json:"onEnter,omitempty"`
	OnTurnEnd []row `json:"onTurnEnd,omitempty"`
	OnExit    []row `json:"onExit,omitempty"`
}

// groups are the lists of a column's automations.
var groups = []struct {
	key, trigger string
	rows         func(*automations) *[]row
}{
	{"onEnter", definition.OnEnter, func(a *automations) *[]row { return &a.OnEnter }},
	{"onTurnEnd", definition.OnTurnEnd, func(a *automations) *[]row { return &a.OnTurnEnd }},
	{"onExit", definition.OnExit, func(a *automations) *[]row { return &a.OnExit }},
}

type row struct {
	Name           string            `json:"name"`
	Type           string            `json:"type"`
	Enabled        *bool             `json:"enabled,omitempty"`
	Condition      string            `json:"condition,omitempty"`
	FinalLine      string            `json:"finalLine,omitempty"`
	MaxRuns        int32             `json:"maxRuns,omitempty"`
	Message        string            `json:"message,omitempty"`
	Mode           string            `json:"mode,omitempty"`
	Script         string            `json:"script,omitempty"`
	TimeoutMinutes int32             `json:"timeoutMinutes,omitempty"`
	URL            string            `json:"url,omitempty"`
	Method         string            `json:"method,omitempty"`
	Body           string            `json:"body,omitempty"`
	Headers        map[string]string `json:"headers,omitempty"`
	Title          string            `json:"title,omitempty"`
	TargetColumn   string            `json:"targetColumn,omitempty"`
	PromptTemplate string            `json:"promptTemplate,omitempty"`
	// mistyped says which field has a value of the wrong type.
	mistyped error
}

// UnmarshalJSON lets a mistyped field spoil only its row.
func (r *row) UnmarshalJSON(data []byte) error {
	type fields row
	err := json.Unmarshal(data, (*fields)(r))
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		r.mistyped, err = errors.New(jsonfile.Mismatch(mismatch)), nil
	}
	return err
}

type shortcut struct {
	ID      string `json:"id"`
	Label   string `json:"label"`
	Icon    string `json:"icon,omitempty"`
	Command string `json:"command"`
	Display string `json:"display,omitempty"`
}

// profile has its columns by their ids in the file.
type profile = boards.Profile

func (r row) automation(trigger string) *pb.Automation {
	return &pb.Automation{
		Name: r.Name, Type: r.Type, Trigger: trigger, Enabled: r.Enabled == nil || *r.Enabled, Condition: r.Condition, FinalLine: r.FinalLine,
		MaxRuns: r.MaxRuns, Message: r.Message, Mode: r.Mode, Script: r.Script, TimeoutMinutes: r.TimeoutMinutes, Url: r.URL, Method: r.Method,
		Body: r.Body, Headers: r.Headers, Title: r.Title, TargetColumn: r.TargetColumn, PromptTemplate: r.PromptTemplate,
	}
}

func rowOf(a *pb.Automation) row {
	r := row{
		Name: a.GetName(), Type: a.GetType(), Condition: a.GetCondition(), FinalLine: a.GetFinalLine(), MaxRuns: a.GetMaxRuns(),
		Message: a.GetMessage(), Mode: a.GetMode(), Script: a.GetScript(), TimeoutMinutes: a.GetTimeoutMinutes(), URL: a.GetUrl(),
		Method: a.GetMethod(), Body: a.GetBody(), Headers: a.GetHeaders(), Title: a.GetTitle(), TargetColumn: a.GetTargetColumn(),
		PromptTemplate: a.GetPromptTemplate(),
	}
	if !a.GetEnabled() {
		r.Enabled = new(false)
	}
	return r
}

func columnOf(d *pb.Definition, c *pb.Column) column {
	written := column{
		ID: c.GetFileId(), Name: c.GetName(), Role: boards.RoleName(c.GetRole()), Description: c.GetDescription(), Icon: c.GetIcon(),
		Color: c.GetColor(), Archived: c.GetArchived() || c.GetRole() == pb.ColumnRole_COLUMN_ROLE_DONE, AutoSpawn: new(c.GetAutoSpawn()),
		PermissionMode: c.GetPermissionMode(), PlanExitTarget: boards.ColumnAmong(d.GetColumns(), c.GetPlanExitTargetId()).GetName(),
		Agent: c.GetAgent(), Model: c.GetModel(), Effort: c.GetEffort(), HandoffContext: c.GetHandoffContext(),
	}
	if c.GetSessionTarget() != definition.TargetMain || c.GetSessionSpawnStrategy() != definition.SpawnResume {
		written.SessionTarget, written.SpawnStrategy = c.GetSessionTarget(), c.GetSessionSpawnStrategy()
	}
	for _, a := range c.GetAutomations() {
		written.Automations = cmp.Or(written.Automations, new(automations))
		for _, group := range groups {
			if rows := group.rows(written.Automations); group.trigger == a.GetTrigger() {
				*rows = append(*rows, rowOf(a))
			}
		}
	}
	return written
}

// Text gives the shared file that describes a definition.
func Text(d *pb.Definition) string { return string(describe(d).Format(nil)) }

// describe gives a definition as a file would hold it.
func describe(d *pb.Definition) jsonfile.Object {
	f := file{Version: formatVersion, DefaultBaseBranch: d.GetDefaultBaseBranch()}
	for _, c := range d.GetColumns() {
		if !c.GetRemoved() {
			f.Columns = append(f.Columns, columnOf(d, c))
		}
	}
	for _, s := range d.GetShortcuts() {
		f.Shortcuts = append(f.Shortcuts, shortcut{s.GetId(), s.GetLabel(), s.GetIcon(), s.GetCommand(), s.GetDisplay()})
	}
	for _, p := range d.GetProfiles() {
		written := profile{ID: p.GetId(), Name: p.GetName(), Description: p.GetDescription(), Columns: map[string]boards.ProfileEntry{}}
		for id, strategy := range p.GetColumns() {
			written.Columns[boards.ColumnAmong(d.GetColumns(), id).GetFileId()] = boards.EntryOf(strategy, d.GetColumns())
		}
		f.Profiles = append(f.Profiles, written)
	}
	return jsonfile.Decode[jsonfile.Object](jsonfile.Encode(f))
}
