package boards

import (
	"github.com/kango/kango/internal/jsonfile"
	pb "github.com/kango/kango/proto/kango/v1"
)

// Strategy is a pb.Strategy as the board file, MCP tools and the command line write it.
// An absent key keeps a setting, and null clears it.
type Strategy struct {
	AutoSpawn      *bool                     `json:"autoSpawn,omitempty" jsonschema:"Whether tasks here get an agent"`
	PermissionMode jsonfile.Optional[string] `json:"permissionMode,omitzero" enum:"default,plan,acceptEdits,dontAsk,bypassPermissions,auto"`
	Agent          jsonfile.Optional[string] `json:"agentOverride,omitzero"`
	Model          jsonfile.Optional[string] `json:"modelOverride,omitzero"`
	Effort         jsonfile.Optional[string] `json:"effortOverride,omitzero"`
	HandoffContext *bool                     `json:"handoffContext,omitempty"`
	SessionTarget  *string                   `json:"sessionTarget,omitempty" enum:"main,isolated"`
	SpawnStrategy  *string                   `json:"sessionSpawnStrategy,omitempty" enum:"create_or_resume,always_spawn_new"`
}

// ProfileEntry is what a profile says about one column.
type ProfileEntry struct {
	Strategy
	PlanExitTarget jsonfile.Optional[string] `json:"planExitTarget,omitzero"`
}

// Message returns the entry as the API takes it.
func (e ProfileEntry) Message() *pb.Strategy {
	return &pb.Strategy{
		AutoSpawn: e.AutoSpawn, PermissionMode: e.PermissionMode.Value, Agent: e.Agent.Value, Model: e.Model.Value, Effort: e.Effort.Value,
		HandoffContext: e.HandoffContext, SessionTarget: e.SessionTarget, SessionSpawnStrategy: e.SpawnStrategy, PlanExitTarget: e.PlanExitTarget.Value,
	}
}

// EntryOf describes a stored strategy, with its plan exit target by name.
func EntryOf(s *pb.Strategy, columns []*pb.Column) ProfileEntry {
	type text = jsonfile.Optional[string]
	entry := ProfileEntry{Strategy: Strategy{
		AutoSpawn: s.AutoSpawn, PermissionMode: text{Value: s.PermissionMode}, Agent: text{Value: s.Agent}, Model: text{Value: s.Model},
		Effort: text{Value: s.Effort}, HandoffContext: s.HandoffContext, SessionTarget: s.SessionTarget, SpawnStrategy: s.SessionSpawnStrategy,
	}}
	if s.PlanExitTarget != nil {
		entry.PlanExitTarget.Value = new(ColumnAmong(columns, s.GetPlanExitTarget()).GetName())
	}
	return entry
}

// Profile is a profile with its columns by name, so that it can be copied to another board.
type Profile struct {
	ID          string                  `json:"id"`
	Name        string                  `json:"name"`
	Description string                  `json:"description,omitempty"`
	Columns     map[string]ProfileEntry `json:"columns"`
}

// ProfileOf describes one of a board's profiles.
func ProfileOf(profile *pb.Profile, columns []*pb.Column) Profile {
	described := Profile{profile.GetId(), profile.GetName(), profile.GetDescription(), map[string]ProfileEntry{}}
	for id, strategy := range profile.GetColumns() {
		described.Columns[ColumnAmong(columns, id).GetName()] = EntryOf(strategy, columns)
	}
	return described
}
