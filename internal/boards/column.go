package boards

import (
	"fmt"
	"strings"

	pb "github.com/kango/kango/proto/kango/v1"
)

// ColumnDetails is a column as scripts and agents get it.
type ColumnDetails struct {
	ID             string `json:"id"`
	Name           string `json:"name"`
	Role           string `json:"role,omitempty"`
	Description    string `json:"description,omitempty"`
	Color          string `json:"color"`
	Icon           string `json:"icon,omitempty"`
	Archived       bool   `json:"archived,omitempty"`
	Removed        bool   `json:"removedFromFile,omitempty"`
	AutoSpawn      bool   `json:"autoSpawn"`
	PermissionMode string `json:"permissionMode,omitempty"`
	Agent          string `json:"agentOverride,omitempty"`
	Model          string `json:"modelOverride,omitempty"`
	Effort         string `json:"effortOverride,omitempty"`
	HandoffContext bool   `json:"handoffContext"`
	SessionTarget  string `json:"sessionTarget"`
	SpawnStrategy  string `json:"sessionSpawnStrategy"`
	PlanExitTarget string `json:"planExitTarget,omitempty"`
	Automations    []Row  `json:"automations,omitempty"`
}

// Row is an automation in brief.
type Row struct {
	Name      string `json:"name"`
	Type      string `json:"type"`
	On        string `json:"on"`
	Enabled   bool   `json:"enabled"`
	Message   string `json:"message,omitempty"`
	Mode      string `json:"mode,omitempty"`
	Condition string `json:"condition,omitempty"`
	FinalLine string `json:"finalLine,omitempty"`
	MaxRuns   int32  `json:"maxRuns,omitempty"`
}

// DetailsOf describes one of a board's columns.
func DetailsOf(c *pb.Column, columns []*pb.Column) ColumnDetails {
	details := ColumnDetails{
		ID: c.GetId(), Name: c.GetName(), Role: RoleName(c.GetRole()), Description: c.GetDescription(), Color: c.GetColor(), Icon: c.GetIcon(),
		Archived: c.GetArchived(), Removed: c.GetRemoved(), AutoSpawn: c.GetAutoSpawn(), PermissionMode: c.GetPermissionMode(),
		Agent: c.GetAgent(), Model: c.GetModel(), Effort: c.GetEffort(), HandoffContext: c.GetHandoffContext(), SessionTarget: c.GetSessionTarget(),
		SpawnStrategy: c.GetSessionSpawnStrategy(), PlanExitTarget: ColumnAmong(columns, c.GetPlanExitTargetId()).GetName(),
	}
	for _, a := range c.GetAutomations() {
		details.Automations = append(details.Automations, Row{
			a.GetName(), a.GetType(), a.GetTrigger(), a.GetEnabled(), a.GetMessage(), a.GetMode(), a.GetCondition(), a.GetFinalLine(), a.GetMaxRuns(),
		})
	}
	return details
}

// String gives the settings that are set, one to a line, and the automations under their triggers.
func (d ColumnDetails) String() string {
	text := d.Name
	for _, fact := range [][2]string{
		{"Role", d.Role}, {"Description", d.Description}, {"Colour", d.Color}, {"Icon", d.Icon}, {"Auto-spawn", onOff(d.AutoSpawn)},
		{"Permission mode", d.PermissionMode}, {"Agent", d.Agent}, {"Model", d.Model}, {"Effort", d.Effort}, {"Session", d.SessionTarget},
		{"On task enter", d.SpawnStrategy}, {"Handoff context", onOff(d.HandoffContext)}, {"Plan exit target", d.PlanExitTarget},
	} {
		if fact[1] != "" {
			text += "\n" + fact[0] + ": " + fact[1]
		}
	}
	for _, trigger := range [][2]string{{"enter", "On task enter"}, {"turn_end", "On agent turn end"}, {"exit", "On task exit"}} {
		heading := "\nAutomations, " + trigger[1] + ":"
		for _, row := range d.Automations {
			if row.On == trigger[0] {
				text, heading = text+heading+"\n  "+row.String(), ""
			}
		}
	}
	return text
}

func (r Row) String() string {
	facts := []string{r.Type}
	for _, fact := range [][2]string{{"message", r.Message}, {"mode", r.Mode}, {"condition", r.Condition}, {"text match", r.FinalLine}} {
		if fact[1] != "" {
			facts = append(facts, fmt.Sprintf("%s %q", fact[0], fact[1]))
		}
	}
	if r.MaxRuns > 0 {
		facts = append(facts, fmt.Sprintf("at most %d times a task", r.MaxRuns))
	}
	if !r.Enabled {
		facts = append(facts, "off")
	}
	return r.Name + " (" + strings.Join(facts, "; ") + ")"
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
