package boardfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/kango/kango/internal/jsonfile"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/definition"
)

// applySettings makes a column as the files say. A value that is wrong gives way to the default.
func (f *Files) applySettings(d *pb.Definition, target *pb.Column, c column) {
	note := func(err error) {
		if err != nil {
			f.warn("column %s: %v", c.Name, err)
		}
	}
	defaults, ordinary := definition.NewColumn(""), target.GetRole() == 0
	if !ordinary {
		all := definition.Default().GetColumns()
		defaults = all[definition.IndexOfRole(all, target.GetRole())]
	}
	description, err := definition.Description(c.Description)
	note(err)
	color, err := check.Color(cmp.Or(c.Color, defaults.GetColor()))
	note(err)
	target.Description, target.Color, target.Icon = description, cmp.Or(color, defaults.GetColor()), strings.TrimSpace(c.Icon)
	target.Archived = c.Archived && ordinary
	target.PermissionMode, target.PlanExitTargetId, target.Agent, target.Model, target.Effort = "", "", "", "", ""
	target.SessionTarget, target.SessionSpawnStrategy = defaults.GetSessionTarget(), defaults.GetSessionSpawnStrategy()

	strategy := &pb.Strategy{
		AutoSpawn: new(ordinary && (c.AutoSpawn == nil || *c.AutoSpawn)), PermissionMode: &c.PermissionMode, PlanExitTarget: &c.PlanExitTarget,
		Agent: &c.Agent, Model: &c.Model, Effort: &c.Effort, HandoffContext: &c.HandoffContext, SessionTarget: &c.SessionTarget,
	}
	if c.SpawnStrategy != "" {
		strategy.SessionSpawnStrategy = &c.SpawnStrategy
	}
	note(definition.CleanStrategy(d, target, strategy))
	definition.ApplyStrategy(target, strategy)
	target.Automations = f.automations(c, target.GetAutomations())
}

// automations returns a column's good rows. One that has the name of a present row keeps its id.
func (f *Files) automations(c column, present []*pb.Automation) (rows []*pb.Automation) {
	for _, group := range groups {
		for _, r := range *group.rows(cmp.Or(c.Automations, new(automations))) {
			a := r.automation(group.trigger)
			err := cmp.Or(r.mistyped, definition.CleanAutomation(a))
			if len(rows) == definition.MaxAutomations {
				err = fmt.Errorf("a column can have %d", definition.MaxAutomations)
			}
			if err != nil {
				f.warn("column %s: the automation %q in %s is skipped: %v", c.Name, r.Name, group.key, err)
				continue
			}
			a.Id = uuid.NewString()
			if at := slices.IndexFunc(present, func(old *pb.Automation) bool { return strings.EqualFold(old.GetName(), a.GetName()) }); at >= 0 {
				a.Id = present[at].GetId()
			}
			rows = append(rows, a)
		}
	}
	return rows
}

func (f *Files) applyProfiles(d *pb.Definition) {
	d.Profiles = nil
	for _, item := range f.shared.list("profiles") {
		p := jsonfile.Decode[profile](jsonfile.Encode(item))
		name, err := check.FreeName("profile", d.GetProfiles(), "", p.Name)
		if err != nil {
			f.warn("the profile %q is skipped: %v", p.Name, err)
			continue
		}
		made := &pb.Profile{Id: p.ID, Name: name, Description: p.Description, Columns: map[string]*pb.Strategy{}}
		for _, key := range slices.Sorted(maps.Keys(p.Columns)) {
			column, err := definition.Column(d, key)
			if err != nil {
				continue // Its column has been deleted.
			}
			strategy := p.Columns[key].Message()
			if err := definition.CleanStrategy(d, column, strategy); err != nil {
				f.warn("profile %s, column %s: %v", name, column.GetName(), err)
			}
			made.Columns[column.GetId()] = strategy
		}
		d.Profiles = append(d.Profiles, made)
	}
}

func (f *Files) applyShortcuts(d, current *pb.Definition) {
	for _, item := range f.merged("shortcuts", current) {
		s := jsonfile.Decode[shortcut](jsonfile.Encode(item))
		made := &pb.Shortcut{Id: s.ID, Label: s.Label, Icon: s.Icon, Command: s.Command, Display: s.Display}
		if err := definition.CleanShortcut(made); err != nil {
			f.warn("the shortcut %q is skipped: %v", s.Label, err)
		} else if at := slices.IndexFunc(d.GetShortcuts(), func(old *pb.Shortcut) bool { return old.GetId() == s.ID }); at >= 0 {
			d.Shortcuts[at] = made
		} else {
			d.Shortcuts = append(d.Shortcuts, made)
		}
	}
}
