package api

import (
	"context"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/archive"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/fault"
)

type archiveService struct{ *API }

func (s archiveService) archiver(ctx context.Context) (archive.Archiver, error) {
	if !auth.From(ctx).MayNameFiles() {
		return archive.Archiver{}, fault.Denied("callers on other machines cannot name files on the server; run this on the server's machine")
	}
	return archive.Archiver{Projects: s.Projects, Moves: s.Moves}, nil
}

func (s archiveService) Export(ctx context.Context, r *pb.ExportRequest) (*pb.ExportResponse, error) {
	archiver, err := s.archiver(ctx)
	if err != nil {
		return nil, err
	}
	return archiver.Export(ctx, r.GetPath())
}

func (s archiveService) Import(ctx context.Context, r *pb.ImportRequest) (*pb.ImportResponse, error) {
	archiver, err := s.archiver(ctx)
	if err != nil {
		return nil, err
	}
	return archiver.Import(ctx, r)
}
