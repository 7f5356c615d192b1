// Package auth says who is calling and what they may do.
package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"sync"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/fault"
)

// Kind is a class of caller. The zero Kind may do nothing.
type Kind int

// The classes of caller.
const (
	Owner Kind = iota + 1
	Session
	NamedToken
)

// Principal is the caller of a request.
type Principal struct {
	Kind Kind
	// Name is an agent session's id, or "token:" and a token's name. The owner has none.
	Name string
	// ProjectID is the project that requests mean when they name none.
	// For a named token it is also the only one that they may name.
	ProjectID string
	ReadOnly  bool
	// Remote says that the request came from another machine.
	Remote bool
}

// Lacks says why the principal may not use a right, or returns nil if it may.
func (p Principal) Lacks(access pb.Access) error {
	switch {
	case p.Kind == 0 || access == pb.Access_ACCESS_UNSPECIFIED:
		return fault.NotFound("this server has no such method")
	case access == pb.Access_ACCESS_OWNER && p.Kind != Owner:
		return fault.Denied("only the owner may do this, not an agent session or a named token; ask them to")
	case access == pb.Access_ACCESS_WRITE && p.ReadOnly:
		return fault.Denied("this token may only read; ask the owner for one that may write")
	case access == pb.Access_ACCESS_READ_ALL && p.confined():
		return fault.Denied("this spans all projects, and the token is limited to one")
	default:
		return nil
	}
}

func (p Principal) confined() bool { return p.Kind == NamedToken && p.ProjectID != "" }

// Sees reports whether a project exists as far as the principal can tell.
func (p Principal) Sees(projectID string) bool { return !p.confined() || p.ProjectID == projectID }

// MayNameFiles reports whether the principal can read the server's files anyway.
// A named token may come through a tunnel, so it never counts as local.
func (p Principal) MayNameFiles() bool { return !p.Remote && p.Kind != NamedToken }

type principalKey struct{}

// With returns a context whose requests come from the principal.
func With(ctx context.Context, principal Principal) context.Context {
	return context.WithValue(ctx, principalKey{}, principal)
}

// From returns a request's caller.
func From(ctx context.Context) Principal {
	principal, _ := ctx.Value(principalKey{}).(Principal)
	return principal
}

// NewToken returns an unguessable bearer token.
func NewToken() string { return "kango_" + rand.Text() }

// Hash gives the form in which a token is stored and looked up.
func Hash(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// Grant is what a token stands for.
type Grant struct {
	Principal Principal
	// Valid ends when the token is revoked, so that open streams can end with it.
	Valid  context.Context
	revoke context.CancelFunc
}

// Tokens holds the tokens that are valid now. Its zero value is empty.
type Tokens struct {
	mu     sync.RWMutex // guards grants
	grants map[string]Grant
}

// Grant makes a token valid.
func (t *Tokens) Grant(hash string, principal Principal) {
	valid, revoke := context.WithCancel(context.Background())
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.grants == nil {
		t.grants = map[string]Grant{}
	}
	t.grants[hash] = Grant{Principal: principal, Valid: valid, revoke: revoke}
}

// Revoke ends a token and the requests that use it.
func (t *Tokens) Revoke(hash string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if grant, ok := t.grants[hash]; ok {
		grant.revoke()
		delete(t.grants, hash)
	}
}

// Lookup finds what a token stands for.
func (t *Tokens) Lookup(token string) (Grant, bool) {
	hash := Hash(token)
	t.mu.RLock()
	defer t.mu.RUnlock()
	grant, ok := t.grants[hash]
	return grant, ok
}
