package definition

import (
	"errors"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/agent"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/fault"
)

// Which conversation a column uses, and what it does with it on entry.
const (
	TargetMain     = "main"
	TargetIsolated = "isolated"
	SpawnResume    = "create_or_resume"
	SpawnNew       = "always_spawn_new"
)

// Mode checks a permission mode, which may be empty.
func Mode(name string) (string, error) {
	if strings.TrimSpace(name) == "" {
		return "", nil
	}
	mode, err := agent.ParseMode(name)
	if err != nil {
		return "", fault.Invalid("permissionMode: %w", err)
	}
	return string(mode), nil
}

// CleanStrategy corrects the spelling of a strategy for a column, and turns its plan exit target into an id.
// It clears a field that is wrong, so the rest can still be used, and reports each one.
func CleanStrategy(d *pb.Definition, column *pb.Column, s *pb.Strategy) error {
	if s == nil {
		return nil
	}
	var errs []error
	clean := func(field **string, with func(string) (string, error)) {
		if *field == nil {
			return
		}
		value, err := with(**field)
		if *field = &value; err != nil {
			*field, errs = nil, append(errs, err)
		}
	}
	for _, name := range []**string{&s.Agent, &s.Model, &s.Effort} {
		clean(name, func(text string) (string, error) {
			if text = strings.TrimSpace(text); strings.HasPrefix(text, "-") {
				return "", fault.Invalid("%q cannot be an agent, model or effort; remove the dash", text)
			}
			return text, nil
		})
	}
	clean(&s.PermissionMode, Mode)
	clean(&s.SessionTarget, func(text string) (string, error) {
		return check.OneOf("sessionTarget", text, TargetMain, TargetIsolated)
	})
	clean(&s.SessionSpawnStrategy, func(text string) (string, error) {
		return check.OneOf("sessionSpawnStrategy", text, SpawnResume, SpawnNew)
	})
	clean(&s.PlanExitTarget, func(name string) (string, error) {
		if name == "" {
			return "", nil
		}
		target, err := Column(d, name)
		if target == column {
			err = fault.Invalid("%s cannot be its own plan exit target; name another column", column.GetName())
		}
		return target.GetId(), err
	})
	return errors.Join(errs...)
}

// ApplyStrategy changes a column as a clean strategy says.
func ApplyStrategy(column *pb.Column, s *pb.Strategy) {
	if s == nil {
		return
	}
	// A spawn strategy that is the usual one for its target follows the target.
	usual := map[string]string{TargetMain: SpawnResume, TargetIsolated: SpawnNew}
	if s.SessionTarget != nil && column.GetSessionSpawnStrategy() == usual[column.GetSessionTarget()] {
		column.SessionSpawnStrategy = usual[s.GetSessionTarget()]
	}
	assign(&column.Agent, s.Agent)
	assign(&column.Model, s.Model)
	assign(&column.Effort, s.Effort)
	assign(&column.PermissionMode, s.PermissionMode)
	assign(&column.AutoSpawn, s.AutoSpawn)
	assign(&column.HandoffContext, s.HandoffContext)
	assign(&column.SessionTarget, s.SessionTarget)
	assign(&column.SessionSpawnStrategy, s.SessionSpawnStrategy)
	assign(&column.PlanExitTargetId, s.PlanExitTarget)
}

func assign[T any](into, value *T) {
	if value != nil {
		*into = *value
	}
}

// ColumnFor returns a column as it is for the tasks that use a profile. An unknown column runs nothing.
func ColumnFor(d *pb.Definition, columnID, profileID string) *pb.Column {
	column := boards.ColumnAmong(d.GetColumns(), columnID)
	for _, profile := range d.GetProfiles() {
		if strategy := profile.GetColumns()[columnID]; profile.GetId() == profileID && strategy != nil && column.GetRole() == 0 {
			column = proto.CloneOf(column)
			ApplyStrategy(column, strategy)
		}
	}
	return column
}
