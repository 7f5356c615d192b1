package api

import (
	"cmp"
	"context"
	"slices"

	"connectrpc.com/connect"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
)

type boardService struct{ *API }

func (s boardService) Watch(ctx context.Context, r *pb.WatchRequest, stream *connect.ServerStream[pb.WatchResponse]) error {
	caller := auth.From(ctx)
	hidden := func(change *pb.Change) bool {
		projectID := cmp.Or(change.GetProject().GetId(), change.GetTask().GetProjectId(), change.GetRemovedProjectId())
		return (projectID != "" || change.GetGroups() != nil) && !caller.Sees(projectID)
	}
	return s.Projects.Feed.Follow(ctx, r.GetAfter(), func(response *pb.WatchResponse) error {
		response.Changes = slices.DeleteFunc(response.Changes, hidden)
		return stream.Send(response)
	})
}
