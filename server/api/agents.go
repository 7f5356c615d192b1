package api

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/agent/roster"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/move"
)

type agentService struct{ *API }

func (s agentService) ListAgents(_ context.Context, _ *pb.ListAgentsRequest) (*pb.ListAgentsResponse, error) {
	config, err := s.Projects.Settings.Global()
	return roster.New(config.Agent, s.Projects.Machine).Describe(), err
}

func (s agentService) StartAgent(ctx context.Context, r *pb.StartAgentRequest) (*pb.StartAgentResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.StartAgentResponse, error) {
		id, err := s.Moves.Start(ctx, p, r)
		return &pb.StartAgentResponse{Task: p.Card(id)}, err
	})
}

func (s agentService) PauseAgent(ctx context.Context, r *pb.PauseAgentRequest) (*pb.PauseAgentResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.PauseAgentResponse, error) {
		id, err := s.Moves.Pause(ctx, p, r)
		return &pb.PauseAgentResponse{Task: p.Card(id)}, err
	})
}

func (s agentService) SendMessage(ctx context.Context, r *pb.SendMessageRequest) (*pb.SendMessageResponse, error) {
	return onTask(ctx, s.API, r, func(p *board.Project, card *pb.Task) (*pb.SendMessageResponse, error) {
		text, err := check.Message(r.GetText())
		if err := cmp.Or(move.RequireAgentColumn(p, card), err); err != nil {
			return nil, err
		}
		delivery, err := s.Sessions.Send(ctx, p, card.GetId(), text, cmp.Or(r.GetRequestId(), uuid.NewString()))
		return &pb.SendMessageResponse{Delivery: delivery}, err
	})
}
