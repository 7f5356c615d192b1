package api

import (
	"context"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/store"
)

type backupService struct{ *API }

func describeBackup(project string, backup store.Backup) *pb.Backup {
	return &pb.Backup{Project: project, Name: backup.Name, MadeAt: timestamppb.New(backup.MadeAt), SizeBytes: backup.Size}
}

func backupsOf(project string, file store.File) (backups []*pb.Backup) {
	for _, backup := range file.Backups() {
		backups = append(backups, describeBackup(project, backup))
	}
	return backups
}

func (s backupService) ListBackups(ctx context.Context, _ *pb.ListBackupsRequest) (*pb.ListBackupsResponse, error) {
	backups := backupsOf("", s.Projects.DB.File)
	rows, err := s.Projects.DB.Read.ListProjects(ctx)
	for _, row := range rows {
		backups = append(backups, backupsOf(row.Name, s.Projects.FileOf(row))...)
	}
	return &pb.ListBackupsResponse{Backups: backups}, err
}

func (s backupService) CreateBackups(ctx context.Context, _ *pb.CreateBackupsRequest) (*pb.CreateBackupsResponse, error) {
	return &pb.CreateBackupsResponse{}, s.Projects.BackUp(ctx)
}

func (s backupService) RestoreBackup(ctx context.Context, r *pb.RestoreBackupRequest) (*pb.RestoreBackupResponse, error) {
	restored, err := s.Projects.Restore(ctx, r.GetProject(), r.GetName(), s.Sessions.EndStrays)
	if err != nil {
		return nil, err
	}
	return &pb.RestoreBackupResponse{Backup: describeBackup(restored.Project.GetName(), restored.Backup), RecoveredTasks: restored.Recovered}, nil
}
