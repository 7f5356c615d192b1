package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	pb "github.com/kango/kango/proto/kango/v1"
)

func (a *app) exportCommand() *cobra.Command {
	return command("export [FILE]", "Write the settings, every board and all its work to one file", "kango export ~/kango.tar.zst", 0, 1,
		a.withServer(func(ctx context.Context, c call) error {
			path, err := filepath.Abs(cmp.Or(strings.Join(c.args, ""), "kango-"+time.Now().Format("2006-01-02-150405")+".tar.zst"))
			if err != nil {
				return err
			}
			response, err := c.Archives.Export(ctx, &pb.ExportRequest{Path: path})
			if err != nil {
				return err
			}
			c.remark(strings.Join(append(response.GetNotes(), fmt.Sprintf(
				"Exported %s in %.1f MB. Keep the file private: it holds your code and ignored files such as .env.",
				cmp.Or(strings.Join(response.GetProjects(), ", "), "the settings"), float64(response.GetSizeBytes())/1e6)), "\n"))
			return c.print(path)
		}))
}

func (a *app) importCommand() *cobra.Command {
	var repositories []string
	cmd := command("import FILE", "Add the settings, boards and work from an export; nothing is overwritten", "kango import ~/kango.tar.zst --repo shop=$HOME/code/shop", 1, 1,
		a.withServer(func(ctx context.Context, c call) (err error) {
			request := &pb.ImportRequest{Repositories: map[string]string{}}
			if request.Path, err = filepath.Abs(c.args[0]); err != nil {
				return err
			}
			for _, pair := range repositories {
				name, path, _ := strings.Cut(pair, "=")
				if path == "" {
					return fmt.Errorf("--repo is %q; write it as PROJECT=PATH", pair)
				}
				if request.Repositories[name], err = filepath.Abs(path); err != nil {
					return err
				}
			}
			response, err := c.Archives.Import(ctx, request)
			for _, note := range response.GetNotes() {
				c.remark(note)
			}
			return c.done(err, "Imported %s. No agent runs yet; `kango task start N` brings back a task's worktree and starts its agent.",
				cmp.Or(strings.Join(response.GetProjects(), ", "), "the settings"))
		}))
	cmd.Flags().StringArrayVar(&repositories, "repo", nil, "`PROJECT=PATH` for each repository that is not where it was")
	return cmd
}
