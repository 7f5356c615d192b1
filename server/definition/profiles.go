package definition

import (
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/agent"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/fault"
)

const (
	maxProfiles           = 100
	maxProfileDescription = 500
)

// Profile finds a profile by its id or name.
func Profile(d *pb.Definition, name string) (*pb.Profile, error) {
	return check.Find("profile", d.GetProfiles(), name)
}

// AddProfile creates a profile.
func AddProfile(d *pb.Definition, request *pb.CreateProfileRequest) (*pb.Profile, error) {
	if len(d.GetProfiles()) >= maxProfiles {
		return nil, fault.Exhausted("the board has %d profiles, which is the limit; delete one first", maxProfiles)
	}
	profile := &pb.Profile{Id: uuid.NewString()}
	d.Profiles = append(d.Profiles, profile)
	return profile, ChangeProfile(d, profile, &pb.UpdateProfileRequest{Name: &request.Name, Description: &request.Description, Columns: request.GetColumns()})
}

// ChangeProfile applies a request to one of a definition's profiles.
func ChangeProfile(d *pb.Definition, profile *pb.Profile, request *pb.UpdateProfileRequest) (err error) {
	check.Set(&err, &profile.Name, request.Name, func(name string) (string, error) {
		return check.FreeName("profile", d.GetProfiles(), profile.GetId(), name)
	})
	check.Set(&err, &profile.Description, request.Description, func(text string) (string, error) {
		return check.Text("description", text, maxProfileDescription)
	})
	if err != nil {
		return err
	}
	if request.GetReplaceColumns() || profile.Columns == nil {
		profile.Columns = map[string]*pb.Strategy{}
	}
	for name, strategy := range proto.CloneOf(request).GetColumns() {
		column, err := Column(d, name)
		if err != nil {
			return err
		}
		if err := CleanStrategy(d, column, strategy); err != nil {
			return fmt.Errorf("column %s: %w", column.GetName(), err)
		}
		if profile.Columns[column.GetId()] == nil {
			profile.Columns[column.GetId()] = new(pb.Strategy)
		}
		proto.Merge(profile.Columns[column.GetId()], strategy)
	}
	return nil
}

// Bypasses reports whether a profile lets agents act without asking in any column.
func Bypasses(profile *pb.Profile) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(profile.GetColumns())), func(s *pb.Strategy) bool {
		return s.GetPermissionMode() == string(agent.ModeBypass)
	})
}

// DeleteProfile removes a profile, and returns it.
func DeleteProfile(d *pb.Definition, name string) (*pb.Profile, error) {
	profile, err := Profile(d, name)
	d.Profiles = slices.DeleteFunc(d.Profiles, func(other *pb.Profile) bool { return other == profile })
	return profile, err
}
