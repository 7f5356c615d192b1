package api

import (
	"context"

	"google.golang.org/protobuf/proto"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/definition"
)

type columnService struct{ *API }

func (s columnService) GetDefinition(ctx context.Context, r *pb.GetDefinitionRequest) (*pb.GetDefinitionResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.GetDefinitionResponse, error) {
		return &pb.GetDefinitionResponse{Definition: visibleDefinition(ctx, p)}, nil
	})
}

func (s columnService) GetColumn(ctx context.Context, r *pb.GetColumnRequest) (*pb.GetColumnResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.GetColumnResponse, error) {
		column, err := definition.Column(visibleDefinition(ctx, p), r.GetColumn())
		return &pb.GetColumnResponse{Column: column}, err
	})
}

func visibleDefinition(ctx context.Context, p *board.Project) *pb.Definition {
	if auth.From(ctx).Kind == auth.Owner {
		return p.Definition()
	}
	return definition.WithoutSecrets(p.Definition())
}

func (s columnService) CreateColumn(ctx context.Context, r *pb.CreateColumnRequest) (*pb.CreateColumnResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.CreateColumnResponse, error) {
		if err := p.CheckStrategy(ctx, r.GetChange().GetStrategy(), "", ""); err != nil {
			return nil, err
		}
		response := &pb.CreateColumnResponse{}
		waits, err := s.Moves.Define(ctx, p, func(d *pb.Definition) (err error) {
			response.Column, err = definition.AddColumn(d, r.GetChange())
			return err
		})
		response.AwaitsApproval = waits
		return response, err
	})
}

func (s columnService) UpdateColumn(ctx context.Context, r *pb.UpdateColumnRequest) (*pb.UpdateColumnResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.UpdateColumnResponse, error) {
		if err := p.CheckStrategy(ctx, r.GetChange().GetStrategy(), r.GetColumn(), ""); err != nil {
			return nil, err
		}
		response := &pb.UpdateColumnResponse{}
		waits, err := s.Moves.Define(ctx, p, func(d *pb.Definition) (err error) {
			column, err := definition.Column(d, r.GetColumn())
			if err != nil {
				return err
			}
			err = definition.ChangeColumn(d, column, r.GetChange())
			response.Column = proto.CloneOf(column)
			response.Column.Automations = nil
			return err
		})
		response.AwaitsApproval = waits
		return response, err
	})
}

func (s columnService) DeleteColumn(ctx context.Context, r *pb.DeleteColumnRequest) (*pb.DeleteColumnResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.DeleteColumnResponse, error) {
		response := &pb.DeleteColumnResponse{}
		_, err := s.Moves.Define(ctx, p, func(d *pb.Definition) (err error) {
			column, err := definition.Column(d, r.GetColumn())
			if err != nil {
				return err
			}
			return definition.DeleteColumn(d, column, len(p.Cards(column.GetId())))
		})
		return response, err
	})
}

func (s columnService) CreateProfile(ctx context.Context, r *pb.CreateProfileRequest) (*pb.CreateProfileResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.CreateProfileResponse, error) {
		if err := p.CheckProfile(ctx, "", r.GetColumns()); err != nil {
			return nil, err
		}
		response := &pb.CreateProfileResponse{}
		waits, err := s.Moves.Define(ctx, p, func(d *pb.Definition) (err error) {
			response.Profile, err = definition.AddProfile(d, r)
			return err
		})
		response.AwaitsApproval = waits
		return response, err
	})
}

func (s columnService) UpdateProfile(ctx context.Context, r *pb.UpdateProfileRequest) (*pb.UpdateProfileResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.UpdateProfileResponse, error) {
		if err := p.CheckProfile(ctx, r.GetProfile(), r.GetColumns()); err != nil {
			return nil, err
		}
		response := &pb.UpdateProfileResponse{}
		waits, err := s.Moves.Define(ctx, p, func(d *pb.Definition) (err error) {
			if response.Profile, err = definition.Profile(d, r.GetProfile()); err != nil {
				return err
			}
			return definition.ChangeProfile(d, response.GetProfile(), r)
		})
		response.AwaitsApproval = waits
		return response, err
	})
}

func (s columnService) DeleteProfile(ctx context.Context, r *pb.DeleteProfileRequest) (*pb.DeleteProfileResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.DeleteProfileResponse, error) {
		response := &pb.DeleteProfileResponse{}
		_, err := s.Moves.Define(ctx, p, func(d *pb.Definition) (err error) {
			profile, err := definition.DeleteProfile(d, r.GetProfile())
			response.Tasks = int32(len(p.CardsWhere(func(card *pb.Task) bool { return card.GetProfileId() == profile.GetId() })))
			return err
		})
		return response, err
	})
}

func (s columnService) SaveShortcut(ctx context.Context, r *pb.SaveShortcutRequest) (*pb.SaveShortcutResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.SaveShortcutResponse, error) {
		waits, err := s.Moves.Define(ctx, p, func(d *pb.Definition) error { return definition.SaveShortcut(d, r.GetShortcut()) })
		return &pb.SaveShortcutResponse{Shortcut: r.GetShortcut(), AwaitsApproval: waits}, err
	})
}

func (s columnService) DeleteShortcut(ctx context.Context, r *pb.DeleteShortcutRequest) (*pb.DeleteShortcutResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.DeleteShortcutResponse, error) {
		_, err := s.Moves.Define(ctx, p, func(d *pb.Definition) error { return definition.DeleteShortcut(d, r.GetShortcut()) })
		return &pb.DeleteShortcutResponse{}, err
	})
}

func (s columnService) RunShortcut(ctx context.Context, r *pb.RunShortcutRequest) (*pb.RunShortcutResponse, error) {
	return onTask(ctx, s.API, r, func(p *board.Project, card *pb.Task) (*pb.RunShortcutResponse, error) {
		return s.Moves.RunShortcut(ctx, p, card, r.GetShortcut())
	})
}

func (s columnService) ExportBoard(ctx context.Context, r *pb.ExportBoardRequest) (*pb.ExportBoardResponse, error) {
	return within(ctx, s.API, r, func(p *board.Project) (*pb.ExportBoardResponse, error) {
		path, err := p.Export(ctx)
		return &pb.ExportBoardResponse{Path: path}, err
	})
}
