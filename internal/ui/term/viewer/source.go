package viewer

import (
	"context"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
)

// Source is a terminal. The methods without a context are those of client.Terminal, and never wait.
type Source interface {
	Read(func(*screen.Mirror))
	Ended() bool
	Lost() error
	Send(*pb.Input)
	Resize(columns, rows int)
	ClaimSize()
	Lines(ctx context.Context, first int64, count int) (*pb.GetLinesResponse, error)
	Search(ctx context.Context, text string) ([]*pb.Match, error)
}

// Opener opens a terminal until the context ends.
type Opener func(context.Context, client.TerminalOptions) Source

// Remote opens a terminal of a server.
func Remote(api *client.Client, id string) Opener {
	return func(ctx context.Context, options client.TerminalOptions) Source {
		return remote{api.OpenTerminal(ctx, id, options), api, id}
	}
}

type remote struct {
	*client.Terminal
	api *client.Client
	id  string
}

func (r remote) Lines(ctx context.Context, first int64, count int) (*pb.GetLinesResponse, error) {
	return r.api.Terminals.GetLines(ctx, &pb.GetLinesRequest{TerminalId: r.id, First: first, Count: uint32(count)})
}

func (r remote) Search(ctx context.Context, text string) ([]*pb.Match, error) {
	response, err := r.api.Terminals.SearchLines(ctx, &pb.SearchLinesRequest{TerminalId: r.id, Text: text})
	return response.GetMatches(), err
}
