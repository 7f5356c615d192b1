package cli

import (
	"context"

	"github.com/spf13/cobra"

	pb "github.com/kango/kango/proto/kango/v1"
)

type shortcutSummary struct {
	ID      string `json:"id"`
	Label   string `json:"label"`
	Icon    string `json:"icon"`
	Command string `json:"command"`
	Display string `json:"display"`
}

func summarizeShortcut(s *pb.Shortcut) shortcutSummary {
	return shortcutSummary{s.GetId(), s.GetLabel(), s.GetIcon(), s.GetCommand(), s.GetDisplay()}
}

func (a *app) shortcutCommand() *cobra.Command {
	shortcut := new(pb.Shortcut)
	add := command("add LABEL COMMAND", "Add a shortcut, or replace the one with this label", "kango shortcut add Editor 'code {{cwd}}'", 2, 2,
		a.inProject(func(ctx context.Context, c call) error {
			shortcut.Label, shortcut.Command = c.args[0], c.args[1]
			response, err := c.Columns.SaveShortcut(ctx, &pb.SaveShortcutRequest{Project: c.project.GetId(), Shortcut: shortcut})
			c.remarkOnApproval(response.GetAwaitsApproval())
			return err
		}))
	add.Flags().StringVar(&shortcut.Icon, "icon", "", "a Lucide icon's name (default: zap)")
	add.Flags().StringVar(&shortcut.Display, "display", "", "stored as display: header, menu or both")
	return group("shortcut", "Keep shell commands to run in a task's folder", add,
		a.printsData(command("list", "List the shortcuts", "kango shortcut list", 0, 0, a.inProject(func(ctx context.Context, c call) error {
			d, err := c.definition(ctx)
			if err != nil {
				return err
			}
			return list(c, d.GetShortcuts(), summarizeShortcut, "There is no shortcut. Add one with `kango shortcut add LABEL COMMAND`.",
				[]string{"LABEL", "COMMAND"}, func(s shortcutSummary) []string { return []string{s.Label, s.Command} })
		}))),
		command("run LABEL N", "Run a shortcut for a task", "kango shortcut run Editor 4", 2, 2, a.inProject(func(ctx context.Context, c call) error {
			response, err := c.Columns.RunShortcut(ctx, &pb.RunShortcutRequest{Project: c.project.GetId(), Shortcut: c.args[0], Task: c.args[1]})
			if response.GetStillRunning() {
				c.remark("It goes on in the background.")
			}
			return c.done(err, "%s", response.GetOutput())
		})),
		command("delete LABEL", "Delete a shortcut", "kango shortcut delete Editor", 1, 1, a.inProject(func(ctx context.Context, c call) error {
			_, err := c.Columns.DeleteShortcut(ctx, &pb.DeleteShortcutRequest{Project: c.project.GetId(), Shortcut: c.args[0]})
			return err
		})))
}
