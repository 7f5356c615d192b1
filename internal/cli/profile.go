package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/jsonfile"
	pb "github.com/kango/kango/proto/kango/v1"
)

func (a *app) profileCommand() *cobra.Command {
	return group("profile", "Keep sets of per-column agent settings that tasks can use", a.profileAdd(), a.profileEdit(),
		a.printsData(command("list", "List the profiles", "kango profile list --json", 0, 0, a.inProject(func(ctx context.Context, c call) error {
			d, err := c.definition(ctx)
			if err != nil {
				return err
			}
			return list(c, d.GetProfiles(), func(p *pb.Profile) boards.Profile { return boards.ProfileOf(p, d.GetColumns()) },
				"There is no profile. Add one with `kango profile add NAME`.", []string{"NAME", "COLUMNS"},
				func(p boards.Profile) []string { return []string{p.Name, string(jsonfile.Encode(p.Columns))} })
		}))),
		command("delete PROFILE", "Delete a profile; its tasks then follow their columns", "kango profile delete Thorough", 1, 1,
			a.inProject(func(ctx context.Context, c call) error {
				response, err := c.Columns.DeleteProfile(ctx, &pb.DeleteProfileRequest{Project: c.project.GetId(), Profile: c.args[0]})
				return c.done(err, "%d task(s) used it and now follow their columns.", response.GetTasks())
			})))
}

// profileFlags returns what reads the strategy flags as the entries of the columns named with --column.
func profileFlags(cmd *cobra.Command) func() (map[string]*pb.Strategy, error) {
	strategy := new(pb.Strategy)
	optionsOf(cmd).strategy(strategy)
	columns := cmd.Flags().StringArray("column", nil, "a column that the other flags are for; repeat it for more")
	return func() (map[string]*pb.Strategy, error) {
		if len(*columns) == 0 && proto.Size(strategy) > 0 {
			return nil, errors.New("say which column these settings are for, with --column")
		}
		entries := map[string]*pb.Strategy{}
		for _, column := range *columns {
			entries[column] = strategy
		}
		return entries, nil
	}
}

func (a *app) profileAdd() *cobra.Command {
	request := new(pb.CreateProfileRequest)
	cmd := command("add NAME", "Add a profile", "kango profile add Thorough --column Planning --column Executing --effort high", 1, 1, nil)
	entries := profileFlags(cmd)
	cmd.Flags().StringVar(&request.Description, "description", "", "what the profile is for")
	cmd.RunE = a.inProject(func(ctx context.Context, c call) (err error) {
		request.Project, request.Name = c.project.GetId(), c.args[0]
		if request.Columns, err = entries(); err != nil {
			return err
		}
		response, err := c.Columns.CreateProfile(ctx, request)
		c.remarkOnApproval(response.GetAwaitsApproval())
		return err
	})
	return cmd
}

func (a *app) profileEdit() *cobra.Command {
	request := new(pb.UpdateProfileRequest)
	cmd := command("edit PROFILE", "Change a profile; the agents of its tasks follow at once", `kango profile edit Thorough --column "Code Review" --agent codex`, 1, 1, nil)
	entries := profileFlags(cmd)
	optionsOf(cmd).text(&request.Name, "name", "the new `name`")
	optionsOf(cmd).text(&request.Description, "description", "a `text` that says what the profile is for")
	cmd.Flags().BoolVar(&request.ReplaceColumns, "replace", false, "drop all that the profile said before")
	cmd.RunE = a.inProject(func(ctx context.Context, c call) (err error) {
		request.Project, request.Profile = c.project.GetId(), c.args[0]
		if request.Columns, err = entries(); err != nil {
			return err
		}
		response, err := c.Columns.UpdateProfile(ctx, request)
		c.remarkOnApproval(response.GetAwaitsApproval())
		return err
	})
	return cmd
}
