package cli

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kango/kango/internal/jsonfile"
	pb "github.com/kango/kango/proto/kango/v1"
)

func (a *app) configCommand() *cobra.Command {
	set := a.withServer(func(ctx context.Context, c call) error {
		request := &pb.SetSettingRequest{Project: a.projectName, Key: c.args[0]}
		if len(c.args) > 1 {
			request.Value = &c.args[1]
		}
		response, err := c.Settings.SetSetting(ctx, request)
		for _, problem := range response.GetProblems() {
			c.remark("Warning: " + problem)
		}
		return err
	})
	return group("config", "Read and change the settings: global ones, or with --project that project's own",
		a.printsData(command("get [KEY]", "Print a setting in force, or all of them", "kango config get agent.permissionMode", 0, 1, a.withServer(a.getSetting))),
		command("set KEY VALUE", "Change a setting, which applies at once",
			"kango config set agent.maxConcurrentSessions 4\nkango config set agent.custom.mine.command '[\"my-agent\", \"{{prompt}}\"]'\nkango config set git.defaultBaseBranch develop --project shop", 2, 2, set),
		command("unset KEY", "Give a setting its default again", "kango config unset agent.permissionMode", 1, 1, set))
}

func (a *app) getSetting(ctx context.Context, c call) error {
	response, err := c.Settings.GetSetting(ctx, &pb.GetSettingRequest{Project: a.projectName, Key: strings.Join(c.args, "")})
	if err != nil {
		return err
	}
	value := json.RawMessage(response.GetJson())
	if strings.HasPrefix(response.GetJson(), `"`) {
		return show(c.output, value, jsonfile.Decode[string](value))
	}
	return printJSON(c.output, value)
}
