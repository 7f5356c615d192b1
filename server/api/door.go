package api

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/kango/kango/internal/client"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
)

// MCPPath is where the MCP server answers.
const MCPPath = "/mcp"

// Door finds each request's principal and checks its right to the route. Nothing is served around it.
type Door struct {
	Tokens *auth.Tokens
	API    http.Handler
	// MCP makes API calls with the caller's token, so each tool passes the door again.
	MCP http.Handler
}

// Local is the door of the owner-only socket, where a request with no token is the owner's.
func (d Door) Local() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { d.admit(w, r, true) })
}

// Network is the door of the TCP port, which any web page can make a browser knock on.
func (d Door) Network() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch origin := r.Header.Get("Origin"); {
		case !IsLoopback((&url.URL{Host: r.Host}).Hostname()):
			refuse(w, r, connect.CodePermissionDenied, "this server does not answer to that Host; use the address from `kango status`")
		case origin != "" && origin != "http://"+r.Host:
			refuse(w, r, connect.CodePermissionDenied, "requests from web pages of another Origin are refused")
		default:
			d.admit(w, r, false)
		}
	})
}

// IsLoopback reports whether a host name can only mean this machine.
func IsLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func (d Door) admit(w http.ResponseWriter, r *http.Request, local bool) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	principal := auth.Principal{Kind: auth.Owner}
	if token, given := tokenOf(r); given || !local {
		grant, ok := d.Tokens.Lookup(token)
		if !ok {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, r, connect.CodeUnauthenticated, "the token is missing or no longer valid; an agent's ends with its session, and `kango mcp config` prints the owner's")
			return
		}
		defer context.AfterFunc(grant.Valid, cancel)()
		principal, ctx = grant.Principal, client.WithToken(ctx, token)
	}
	next, needs := d.API, accessOf(r.URL.Path)
	if r.URL.Path == MCPPath {
		next, needs = d.MCP, pb.Access_ACCESS_READ
	}
	switch {
	case needs == pb.Access_ACCESS_UNSPECIFIED:
		refuse(w, r, connect.CodeNotFound, "this server has no such method")
	case !principal.May(needs):
		refuse(w, r, connect.CodePermissionDenied, "only the owner may do this, not an agent session; ask them to")
	default:
		next.ServeHTTP(w, r.WithContext(auth.With(ctx, principal)))
	}
}

func tokenOf(r *http.Request) (token string, given bool) {
	if token := r.Header.Get("X-Kangentic-Token"); token != "" {
		return token, true
	}
	header := r.Header.Get("Authorization")
	if scheme, token, _ := strings.Cut(header, " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token), true
	}
	return "", header != ""
}

// accessOf returns the right that the method at a path declares in its .proto file.
func accessOf(path string) pb.Access {
	name := strings.Replace(strings.TrimPrefix(path, "/"), "/", ".", 1)
	found, _ := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(name))
	method, ok := found.(protoreflect.MethodDescriptor)
	if !ok {
		return pb.Access_ACCESS_UNSPECIFIED
	}
	access, _ := proto.GetExtension(method.Options(), pb.E_Access).(pb.Access)
	return access
}

func refuse(w http.ResponseWriter, r *http.Request, code connect.Code, reason string) {
	_ = connect.NewErrorWriter().Write(w, r, connect.NewError(code, errors.New(reason)))
}
