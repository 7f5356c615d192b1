package board

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/boards"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/definition"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

const baseBranchKey = "default_base_branch"

// The JSON columns hold parts of messages.
var storedJSON = protojson.UnmarshalOptions{DiscardUnknown: true}

// loadView reads a project's board, and gives a new database the default one.
func loadView(ctx context.Context, database *store.Project) (*view, error) {
	v := &view{approved: map[string]bool{}, labelColors: map[string]string{}}
	return v, database.Write(ctx, func(q *db.Queries) (err error) {
		if v.definition, err = loadDefinition(ctx, q); err != nil {
			return err
		}
		if len(v.definition.GetColumns()) == 0 {
			v.definition = definition.Default()
			err = storeDefinition(ctx, q, v.definition)
		}
		digests, digestsErr := q.ListApprovals(ctx)
		for _, digest := range digests {
			v.approved[digest] = true
		}
		colors, colorsErr := q.ListLabelColors(ctx)
		for _, color := range colors {
			v.labelColors[color.Label] = color.Color
		}
		v.inForce = definition.InForce(v.definition, v.approved)
		return errors.Join(err, digestsErr, colorsErr)
	})
}

func loadDefinition(ctx context.Context, q *db.Queries) (*pb.Definition, error) {
	base, baseErr := q.GetMeta(ctx, baseBranchKey)
	columns, columnsErr := q.ListColumns(ctx)
	automations, automationsErr := q.ListAutomations(ctx)
	profiles, profilesErr := q.ListProfiles(ctx)
	shortcuts, shortcutsErr := q.ListShortcuts(ctx)
	errs := []error{baseErr, columnsErr, automationsErr, profilesErr, shortcutsErr}

	d := &pb.Definition{DefaultBaseBranch: base}
	for _, c := range columns {
		d.Columns = append(d.Columns, &pb.Column{
			Id: c.ID, FileId: c.FileID, Name: c.Name, Description: c.Description, Role: boards.RoleNamed(c.Role), Color: c.Color, Icon: c.Icon,
			Archived: c.IsArchived, Removed: c.IsGhost, AutoSpawn: c.AutoSpawn, PermissionMode: c.PermissionMode, Agent: c.AgentOverride,
			Model: c.ModelOverride, Effort: c.EffortOverride, HandoffContext: c.HandoffContext, SessionTarget: c.SessionTarget,
			SessionSpawnStrategy: c.SessionSpawnStrategy, PlanExitTargetId: c.PlanExitTargetID,
		})
	}
	for _, row := range automations {
		a, secrets := new(pb.Automation), new(pb.Automation)
		errs = append(errs, storedJSON.Unmarshal([]byte(row.ConfigJson), a), storedJSON.Unmarshal([]byte(row.SecretsJson), secrets))
		a.Id, a.Name, a.Type, a.Trigger, a.Enabled = row.ID, row.Name, row.Type, row.Trigger, row.Enabled
		a.Condition, a.FinalLine, a.MaxRuns, a.Url, a.Headers = row.Condition, row.FinalLine, int32(row.MaxRuns), secrets.GetUrl(), secrets.GetHeaders()
		if column := boards.ColumnAmong(d.GetColumns(), row.SwimlaneID); column != nil {
			column.Automations = append(column.Automations, a)
		}
	}
	for _, row := range profiles {
		profile := new(pb.Profile)
		errs = append(errs, storedJSON.Unmarshal([]byte(row.ColumnsJson), profile))
		profile.Id, profile.Name, profile.Description = row.ID, row.Name, row.Description
		d.Profiles = append(d.Profiles, profile)
	}
	for _, s := range shortcuts {
		d.Shortcuts = append(d.Shortcuts, &pb.Shortcut{Id: s.ID, Label: s.Label, Icon: s.Icon, Command: s.Command, Display: s.Display})
	}
	return d, errors.Join(errs...)
}

// storeDefinition replaces the stored board, which is small enough to write whole.
func storeDefinition(ctx context.Context, q *db.Queries, d *pb.Definition) error {
	errs := []error{
		q.DeleteAutomations(ctx), q.DeleteColumns(ctx), q.DeleteProfiles(ctx), q.DeleteShortcuts(ctx),
		q.SetMeta(ctx, d.GetDefaultBaseBranch(), baseBranchKey),
	}
	encode := func(message proto.Message) string {
		text, err := protojson.Marshal(message)
		errs = append(errs, err)
		return string(text)
	}
	var inserts []error
	for position, c := range d.GetColumns() {
		inserts = append(inserts, q.InsertColumn(ctx, db.InsertColumnParams{
			ID: c.GetId(), FileID: c.GetFileId(), Name: c.GetName(), Description: c.GetDescription(), Role: boards.RoleName(c.GetRole()),
			Position: int64(position), Color: c.GetColor(), Icon: c.GetIcon(), IsArchived: c.GetArchived(), IsGhost: c.GetRemoved(),
			AutoSpawn: c.GetAutoSpawn(), PermissionMode: c.GetPermissionMode(), AgentOverride: c.GetAgent(), ModelOverride: c.GetModel(),
			EffortOverride: c.GetEffort(), HandoffContext: c.GetHandoffContext(), SessionTarget: c.GetSessionTarget(),
			SessionSpawnStrategy: c.GetSessionSpawnStrategy(), PlanExitTargetID: c.GetPlanExitTargetId(),
		}))
		for position, a := range c.GetAutomations() {
			inserts = append(inserts, q.InsertAutomation(ctx, db.InsertAutomationParams{
				ID: a.GetId(), SwimlaneID: c.GetId(), Name: a.GetName(), Type: a.GetType(), Trigger: a.GetTrigger(), Position: int64(position),
				Enabled: a.GetEnabled(), Condition: a.GetCondition(), FinalLine: a.GetFinalLine(), MaxRuns: int64(a.GetMaxRuns()),
				SecretsJson: encode(&pb.Automation{Url: a.GetUrl(), Headers: a.GetHeaders()}),
				ConfigJson: encode(&pb.Automation{
					Message: a.GetMessage(), Mode: a.GetMode(), Script: a.GetScript(), TimeoutMinutes: a.GetTimeoutMinutes(), Method: a.GetMethod(),
					Body: a.GetBody(), Title: a.GetTitle(), TargetColumn: a.GetTargetColumn(), PromptTemplate: a.GetPromptTemplate(),
				}),
			}))
		}
	}
	for position, p := range d.GetProfiles() {
		inserts = append(inserts, q.InsertProfile(ctx, db.InsertProfileParams{
			ID: p.GetId(), Name: p.GetName(), Description: p.GetDescription(), Position: int64(position),
			ColumnsJson: encode(&pb.Profile{Columns: p.GetColumns()}),
		}))
	}
	for position, s := range d.GetShortcuts() {
		inserts = append(inserts, q.InsertShortcut(ctx, db.InsertShortcutParams{
			ID: s.GetId(), Label: s.GetLabel(), Icon: s.GetIcon(), Command: s.GetCommand(), Display: s.GetDisplay(), Position: int64(position),
		}))
	}
	todo := d.GetColumns()[definition.IndexOfRole(d.GetColumns(), pb.ColumnRole_COLUMN_ROLE_TODO)]
	return cmp.Or(slices.Concat(errs, inserts, []error{q.RehomeDeletedTasks(ctx, todo.GetId())})...)
}
