package auth

import (
	"context"
	"strings"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	"github.com/kango/kango/server/store/global"
)

const maxTokenName = 100

// Named keeps the tokens that the owner has made for other programs.
type Named struct {
	DB     *store.Global
	Tokens *Tokens
}

func (n Named) grant(row global.Token) {
	n.Tokens.Grant(row.Hash, Principal{Kind: NamedToken, Name: "token:" + row.Name, ProjectID: row.ProjectID, ReadOnly: row.ReadOnly})
}

func describe(row global.Token) *pb.Token {
	return &pb.Token{Name: row.Name, ProjectId: row.ProjectID, ReadOnly: row.ReadOnly, CreatedAt: store.Timestamp(row.CreatedAt)}
}

// Load makes the stored tokens valid.
func (n Named) Load(ctx context.Context) error {
	rows, err := n.DB.Read.ListTokens(ctx)
	for _, row := range rows {
		n.grant(row)
	}
	return err
}

// List describes the tokens, whose secrets are not stored.
func (n Named) List(ctx context.Context) (tokens []*pb.Token, err error) {
	rows, err := n.DB.Read.ListTokens(ctx)
	for _, row := range rows {
		tokens = append(tokens, describe(row))
	}
	return tokens, err
}

// Create makes a token for one project, or for all if the id is empty.
func (n Named) Create(ctx context.Context, name, projectID string, readOnly bool) (*pb.CreateTokenResponse, error) {
	name, err := check.Line("token's name", name, maxTokenName)
	if err != nil {
		return nil, err
	}
	var row global.Token
	secret := NewToken()
	err = n.DB.Write(ctx, func(q *global.Queries) (err error) {
		row, err = q.InsertToken(ctx, global.InsertTokenParams{Name: name, Hash: Hash(secret), ProjectID: projectID, ReadOnly: readOnly, CreatedAt: store.Now()})
		return err
	})
	if store.Missing(err) {
		return nil, fault.Refused("there is a token named %s already; revoke it, or choose another name", name)
	} else if err != nil {
		return nil, err
	}
	n.grant(row)
	return &pb.CreateTokenResponse{Token: describe(row), Secret: secret}, nil
}

// Revoke ends a token.
func (n Named) Revoke(ctx context.Context, name string) error {
	return n.DB.Write(ctx, func(q *global.Queries) error {
		hash, err := q.DeleteToken(ctx, strings.TrimSpace(name))
		if store.Missing(err) {
			return fault.NotFound("there is no token %q; `kango token list` shows them", name)
		}
		n.Tokens.Revoke(hash)
		return err
	})
}
