package api

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/network"
)

// MCPPath is where the MCP server answers.
const MCPPath = "/mcp"

// Door finds each request's principal and checks its right to the route. Nothing is served around it.
type Door struct {
	Tokens *auth.Tokens
	Port   *network.Port
	API    http.Handler
	// MCP calls the API through Do, so each tool passes the check again.
	MCP http.Handler
}

// Local is the door of the owner-only socket, where a request with no token is the owner's.
func (d *Door) Local() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, given := tokenOf(r); given {
			d.identify(w, r, false)
		} else {
			d.authorize(w, r.WithContext(auth.With(r.Context(), auth.Principal{Kind: auth.Owner})))
		}
	})
}

// Network is the door of the TCP port, where every request needs a token.
func (d *Door) Network() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if remote, err := d.Port.Admit(r); err != nil {
			refuse(w, r, fault.Code(err), err)
		} else {
			d.identify(w, r, remote)
		}
	})
}

// Do serves a unary call inside the process, for the principal in the request's context.
func (d *Door) Do(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	if r.Body == nil {
		r.Body = http.NoBody
	}
	d.authorize(recorder, r)
	return recorder.Result(), nil
}

func (d *Door) identify(w http.ResponseWriter, r *http.Request, remote bool) {
	token, _ := tokenOf(r)
	grant, ok := d.Tokens.Lookup(token)
	if !ok {
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuse(w, r, connect.CodeUnauthenticated, errors.New(
			"the token is missing or no longer valid; an agent's ends with its session, and the owner makes others with `kango token create`"))
		return
	}
	grant.Principal.Remote = remote
	ctx, cancel := context.WithCancel(auth.With(r.Context(), grant.Principal))
	defer cancel()
	defer context.AfterFunc(grant.Valid, cancel)()
	d.authorize(w, r.WithContext(ctx))
}

func (d *Door) authorize(w http.ResponseWriter, r *http.Request) {
	next, needs := d.API, accessOf(r.URL.Path)
	if r.URL.Path == MCPPath {
		next, needs = d.MCP, pb.Access_ACCESS_READ
	}
	if err := auth.From(r.Context()).Lacks(needs); err != nil {
		refuse(w, r, fault.Code(err), err)
		return
	}
	next.ServeHTTP(w, r)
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

func refuse(w http.ResponseWriter, r *http.Request, code connect.Code, reason error) {
	_ = connect.NewErrorWriter().Write(w, r, connect.NewError(code, reason))
}
