package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"syscall"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/kango/kango/internal/logbook"
	"github.com/kango/kango/internal/redact"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/diagnostics"
	"github.com/kango/kango/server/fault"
)

// codeErrors gives each failure its RPC code, and logs those that are not the caller's doing.
func codeErrors(next connect.UnaryFunc) connect.UnaryFunc {
	return func(ctx context.Context, request connect.AnyRequest) (connect.AnyResponse, error) {
		response, err := next(ctx, request)
		if _, coded := errors.AsType[*connect.Error](err); err == nil || coded {
			return response, err
		}
		if errors.Is(err, syscall.ENOSPC) {
			err = fault.Exhausted("%w; the disk is full, so free some space and try again", err)
		}
		code := fault.Code(err)
		if code == connect.CodeInternal {
			slog.Error("a request failed", "method", request.Spec().Procedure, "error", err)
		}
		return nil, connect.NewError(code, err)
	}
}

// recordCalls notes each unary call while the settings ask for that.
func (a *API) recordCalls() connect.UnaryInterceptorFunc {
	journal := logbook.NewJournal(a.Projects.Home, diagnostics.CallJournal)
	return func(next connect.UnaryFunc) connect.UnaryFunc {
		return func(ctx context.Context, request connect.AnyRequest) (connect.AnyResponse, error) {
			start := time.Now()
			response, err := next(ctx, request)
			if a.Projects.Settings.Current().Developer.RecordIPCTraffic {
				call := &pb.Call{
					Time: timestamppb.Now(), Duration: durationpb.New(time.Since(start)),
					Method: strings.TrimPrefix(request.Spec().Procedure, "/kango.v1."), Caller: cmp.Or(auth.From(ctx).Name, "owner"),
				}
				// An error can quote its request, which for an owner's method may be a secret.
				if err != nil && accessOf(request.Spec().Procedure) == pb.Access_ACCESS_OWNER {
					call.Error = connect.CodeOf(err).String()
				} else if err != nil {
					call.Error = redact.Text(err.Error())
				}
				journal.Append(call)
			}
			return response, err
		}
	}
}

// confineTerminals keeps a token that is limited to one project away from other projects' terminals.
func (a *API) confineTerminals(next connect.UnaryFunc) connect.UnaryFunc {
	return func(ctx context.Context, request connect.AnyRequest) (connect.AnyResponse, error) {
		named, ok := request.Any().(interface{ GetTerminalId() string })
		if !ok || auth.From(ctx).Lacks(pb.Access_ACCESS_READ_ALL) == nil {
			return next(ctx, request)
		}
		for _, project := range a.Projects.Visible(ctx) {
			if _, err := project.Read.GetSession(ctx, named.GetTerminalId()); err == nil {
				return next(ctx, request)
			}
		}
		return nil, fault.NotFound("this token's project has no such terminal")
	}
}

// scopeRequestIDs makes a request id count only for its caller, method and task, so that
// an id that is used twice by chance cannot swallow another request.
func scopeRequestIDs(next connect.UnaryFunc) connect.UnaryFunc {
	return func(ctx context.Context, request connect.AnyRequest) (connect.AnyResponse, error) {
		if retriable, ok := request.Any().(interface {
			proto.Message
			GetRequestId() string
		}); ok && retriable.GetRequestId() != "" {
			scope := []string{auth.From(ctx).Name, request.Spec().Procedure, retriable.GetRequestId()}
			if named, ok := retriable.(taskRequest); ok {
				scope = append(scope, named.GetTask())
			}
			message := retriable.ProtoReflect()
			message.Set(message.Descriptor().Fields().ByName("request_id"), protoreflect.ValueOfString(auth.Hash(strings.Join(scope, "\x00"))))
		}
		return next(ctx, request)
	}
}

// survive turns a handler's panic into a crash report and an error.
func (a *API) survive(_ context.Context, _ connect.Spec, _ http.Header, cause any) error {
	logbook.RecordPanic(a.Projects.Home, "server", fmt.Sprint(cause))
	return connect.NewError(connect.CodeInternal, errors.New("this is a bug in Kango; a report is in the logs folder"))
}

// strictJSON refuses a field that it does not know, where Connect's own codec would drop a misspelt one.
type strictJSON struct{ name string }

func (c strictJSON) Name() string { return c.name }

func (strictJSON) Marshal(message any) ([]byte, error) {
	return protojson.Marshal(message.(proto.Message))
}

func (strictJSON) Unmarshal(data []byte, message any) error {
	return protojson.Unmarshal(data, message.(proto.Message))
}
