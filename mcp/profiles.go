package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/jsonfile"
	"github.com/kango/kango/mcp/catalogue"
	pb "github.com/kango/kango/proto/kango/v1"
)

func (b Backend) profileTools() []catalogue.Tool {
	return []catalogue.Tool{
		scoped(b, "list_board_profiles", catalogue.Reads, "List the profiles, each a set of per-column agent settings that a task can use.", b.listProfiles),
		scoped(b, "create_board_profile", catalogue.Acts, "Add a profile. In columns, an absent key inherits and null clears.", b.createProfile),
		scoped(b, "update_board_profile", catalogue.Acts, "Change a profile. columns merges unless replaceColumns is set.", b.updateProfile),
		scoped(b, "delete_board_profile", catalogue.Acts, "Delete a profile. Its tasks then follow their columns.", b.deleteProfile),
	}
}

type profileList struct {
	Profiles []boards.Profile `json:"profiles"`
}

func (b Backend) listProfiles(ctx context.Context, project *pb.Project, _ selector) (string, profileList, error) {
	response, err := b.Columns.GetDefinition(ctx, &pb.GetDefinitionRequest{Project: project.GetId()})
	list := profileList{[]boards.Profile{}}
	for _, profile := range response.GetDefinition().GetProfiles() {
		list.Profiles = append(list.Profiles, boards.ProfileOf(profile, response.GetDefinition().GetColumns()))
	}
	return string(jsonfile.Encode(list.Profiles)), list, err
}

// profileEntry knows two keys that profiles once had, to say where they went.
type profileEntry struct {
	boards.ProfileEntry
	AutoCommand     json.RawMessage `json:"autoCommand,omitempty" hidden:"true"`
	AutoCommandMode json.RawMessage `json:"autoCommandMode,omitempty" hidden:"true"`
}

type profileFields struct {
	Description *string                 `json:"description,omitempty"`
	Columns     map[string]profileEntry `json:"columns,omitempty" jsonschema:"By column name"`
	selector
}

func (f profileFields) strategies() (map[string]*pb.Strategy, error) {
	strategies := map[string]*pb.Strategy{}
	for column, entry := range f.Columns {
		if entry.AutoCommand != nil || entry.AutoCommandMode != nil {
			return nil, errors.New("autoCommand is not part of a profile, because all profiles share a column's automations; set it with kangentic_update_column")
		}
		strategies[column] = entry.Message()
	}
	return strategies, nil
}

type changedProfile struct {
	boards.Profile
	Notes string `json:"notes,omitempty"`
}

type profileResponse interface {
	GetProfile() *pb.Profile
	GetAwaitsApproval() bool
}

func profileChanged(verb string, project *pb.Project, response profileResponse) (string, changedProfile) {
	reply := changedProfile{boards.ProfileOf(response.GetProfile(), project.GetColumns()), when(response.GetAwaitsApproval(), awaitsApproval)}
	return lines(fmt.Sprintf("%s the profile %s (id %s).", verb, reply.Name, reply.ID), reply.Notes), reply
}

type createProfileArguments struct {
	Name string `json:"name"`
	profileFields
}

func (b Backend) createProfile(ctx context.Context, project *pb.Project, a createProfileArguments) (string, changedProfile, error) {
	columns, err := a.strategies()
	if err != nil {
		return "", changedProfile{}, err
	}
	response, err := b.Columns.CreateProfile(ctx, &pb.CreateProfileRequest{
		Project: project.GetId(), Name: a.Name, Description: *cmp.Or(a.Description, new(string)), Columns: columns,
	})
	text, reply := profileChanged("Created", project, response)
	return text, reply, err
}

type updateProfileArguments struct {
	Profile string  `json:"profile"`
	Name    *string `json:"name,omitempty"`
	Replace bool    `json:"replaceColumns,omitempty"`
	profileFields
}

func (b Backend) updateProfile(ctx context.Context, project *pb.Project, a updateProfileArguments) (string, changedProfile, error) {
	columns, err := a.strategies()
	if err != nil {
		return "", changedProfile{}, err
	}
	response, err := b.Columns.UpdateProfile(ctx, &pb.UpdateProfileRequest{
		Project: project.GetId(), Profile: a.Profile, Name: a.Name, Description: a.Description, Columns: columns, ReplaceColumns: a.Replace,
	})
	text, reply := profileChanged("Updated", project, response)
	return text, reply, err
}

type deleteProfileArguments struct {
	Profile string `json:"profile"`
	selector
}

func (b Backend) deleteProfile(ctx context.Context, project *pb.Project, a deleteProfileArguments) (string, done, error) {
	response, err := b.Columns.DeleteProfile(ctx, &pb.DeleteProfileRequest{Project: project.GetId(), Profile: a.Profile})
	return finished(fmt.Sprintf("Deleted the profile %s. %d task(s) used it and now follow their columns.", a.Profile, response.GetTasks()), err)
}
