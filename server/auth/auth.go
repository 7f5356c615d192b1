// Package auth says who is calling and what they may do.
package auth

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"sync"

	pb "github.com/kango/kango/proto/kango/v1"
)

// Kind is a class of caller. The zero Kind may do nothing.
type Kind int

// The classes of caller.
const (
	Owner Kind = iota + 1
	Session
)

// Principal is the caller of a request.
type Principal struct {
	Kind Kind
	// ProjectID is the project that requests mean when they name none.
	ProjectID string
	// TaskID and SessionID are set for an agent session.
	TaskID, SessionID string
}

// May reports whether the principal has a right.
func (p Principal) May(access pb.Access) bool {
	switch access {
	case pb.Access_ACCESS_READ, pb.Access_ACCESS_WRITE:
		return p.Kind == Owner || p.Kind == Session
	case pb.Access_ACCESS_OWNER:
		return p.Kind == Owner
	default:
		return false
	}
}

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
