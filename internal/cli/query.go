package cli

import "github.com/spf13/cobra"

// queryCommand is the process in which the server runs a caller's SQL.
func (a *app) queryCommand() *cobra.Command {
	cmd := command("query DATABASE", "Answer one query for the server", "echo 'SELECT 1' | kango query project.db", 1, 1,
		func(cmd *cobra.Command, args []string) error {
			return a.Query(cmd.Context(), args[0], cmd.InOrStdin(), cmd.OutOrStdout())
		})
	cmd.Hidden = true
	return cmd
}
