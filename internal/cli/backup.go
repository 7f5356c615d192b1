package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	pb "github.com/kango/kango/proto/kango/v1"
)

type backupSummary struct {
	Project string    `json:"project,omitempty"`
	Name    string    `json:"name"`
	Made    time.Time `json:"made"`
	Bytes   int64     `json:"bytes"`
}

func summarizeBackup(b *pb.Backup) backupSummary {
	return backupSummary{b.GetProject(), b.GetName(), b.GetMadeAt().AsTime().Local(), b.GetSizeBytes()}
}

func (a *app) backupCommand() *cobra.Command {
	return group("backup", "See, make and restore backups of the databases",
		a.printsData(command("list", "List the backups", "kango backup list", 0, 0, a.withServer(func(ctx context.Context, c call) error {
			response, err := c.Backups.ListBackups(ctx, &pb.ListBackupsRequest{})
			if err != nil {
				return err
			}
			return list(c, response.GetBackups(), summarizeBackup, "There is no backup. Make one with `kango backup create`.", []string{"NAME", "MADE", "OF"},
				func(b backupSummary) []string {
					return []string{b.Name, b.Made.Format(time.DateTime), cmp.Or(b.Project, "(the list of projects)")}
				})
		}))),
		command("create", "Bring today's backups up to date now", "kango backup create", 0, 0, a.withServer(func(ctx context.Context, c call) error {
			_, err := c.Backups.CreateBackups(ctx, &pb.CreateBackupsRequest{})
			return c.done(err, "The backups are up to date.")
		})),
		command("restore [NAME]", "Replace a damaged database with its newest backup, or the one named", "kango backup restore\nkango backup restore 2030-01-31 --project shop", 0, 1,
			a.withServer(a.restoreBackup)))
}

func (a *app) restoreBackup(ctx context.Context, c call) error {
	response, err := c.Backups.RestoreBackup(ctx, &pb.RestoreBackupRequest{Project: a.projectName, Name: strings.Join(c.args, "")})
	if err != nil {
		return err
	}
	backup := summarizeBackup(response.GetBackup())
	what := cmp.Or(backup.Project, "the list of projects")
	text := fmt.Sprintf("Restored %s as it was on %s.", what, backup.Made.Format(time.DateTime))
	if backup.Name == "" {
		text = fmt.Sprintf("There was no sound backup, so %s starts anew.", what)
	}
	if backup.Project == "" {
		return c.print(text + "\nNamed tokens have ended; make new ones with `kango token create`.")
	}
	if tasks := response.GetRecoveredTasks(); len(tasks) > 0 {
		text += "\nThese tasks got back newer work: " + strings.Trim(fmt.Sprint(tasks), "[]")
	}
	return c.print(text + "\nIts agents are stopped; resume one with `kango task start N`.")
}
