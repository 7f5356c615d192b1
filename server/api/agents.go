package api

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/move"
)

type agentService struct{ *API }

func (s agentService) ListAgents(context.Context, *pb.ListAgentsRequest) (*pb.ListAgentsResponse, error) {
	agents, err := s.Sessions.Roster()
	if err != nil {
		return nil, err
	}
	return agents.Describe(), nil
}

func (s agentService) StartAgent(ctx context.Context, request *pb.StartAgentRequest) (*pb.StartAgentResponse, error) {
	card, err := changeTask(ctx, s.API, request, s.Moves.Start)
	return &pb.StartAgentResponse{Task: card}, err
}

func (s agentService) PauseAgent(ctx context.Context, request *pb.PauseAgentRequest) (*pb.PauseAgentResponse, error) {
	card, err := changeTask(ctx, s.API, request, s.Moves.Pause)
	return &pb.PauseAgentResponse{Task: card}, err
}

func (s agentService) SendMessage(ctx context.Context, request *pb.SendMessageRequest) (*pb.SendMessageResponse, error) {
	project, card, err := s.findTask(ctx, request)
	if err != nil {
		return nil, err
	}
	if err := move.RequireAgentColumn(project, card.GetColumnId(), card.GetNumber()); err != nil {
		return nil, err
	}
	text, err := board.CleanMessage(request.GetText())
	if err != nil {
		return nil, err
	}
	delivery, err := s.Sessions.Send(ctx, project, card.GetId(), text, cmp.Or(request.GetRequestId(), uuid.NewString()))
	return &pb.SendMessageResponse{Delivery: delivery}, err
}
