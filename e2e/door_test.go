package e2e

import (
	"net/http"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
	pb "github.com/kango/kango/proto/kango/v1"
)

// routes gives every path that the server could serve, with the right that it declares.
func routes() map[string]pb.Access {
	all := map[string]pb.Access{"/mcp": pb.Access_ACCESS_READ}
	protoregistry.GlobalFiles.RangeFilesByPackage("kango.v1", func(file protoreflect.FileDescriptor) bool {
		for s := range file.Services().Len() {
			service := file.Services().Get(s)
			for m := range service.Methods().Len() {
				method := service.Methods().Get(m)
				all["/"+string(service.FullName())+"/"+string(method.Name())] = proto.GetExtension(method.Options(), pb.E_Access).(pb.Access)
			}
		}
		return true
	})
	return all
}

// sessionToken starts an agent and returns its task's number and its token.
func sessionToken(t *testing.T, k *kangotest.Kango) (number, token string) {
	t.Helper()
	number = k.Launch("fake", "Holds a token", `[[run printf %s "$KANGO_MCP_TOKEN" > token]]`)
	return number, rig.ReadFile(t, k.Await(number, "idle").Worktree, "token")
}

func ownerToken(t *testing.T, k *kangotest.Kango) string {
	t.Helper()
	access, err := k.Server.GetMcpAccess(t.Context(), &pb.GetMcpAccessRequest{Project: k.Project.GetId()})
	rig.Must(t, err)
	return access.GetToken()
}

func TestEveryRouteIsBehindTheDoor(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	url, owner := k.Status().GetUrl(), ownerToken(t, k)
	_, session := sessionToken(t, k)
	number, ended := sessionToken(t, k)
	k.Run("task", "move", number, "Done", "--wait")

	knock := func(path string, headers ...string) int {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url+path, strings.NewReader("{}"))
		rig.Must(t, err)
		request.Header.Set("Content-Type", "application/json")
		for i := 0; i < len(headers); i += 2 {
			request.Header.Set(headers[i], headers[i+1])
		}
		request.Host = request.Header.Get("Host")
		response, err := http.DefaultClient.Do(request)
		rig.Must(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	const auth = "Authorization"
	for path, access := range routes() {
		rig.Equal(t, path+" with no token", knock(path), http.StatusUnauthorized)
		rig.Equal(t, path+" with an ended session's token", knock(path, auth, "Bearer "+ended), http.StatusUnauthorized)
		rig.Equal(t, path+" with a foreign Host", knock(path, auth, "Bearer "+owner, "Host", "evil.example"), http.StatusForbidden)
		rig.Equal(t, path+" with a foreign Origin", knock(path, auth, "Bearer "+owner, "Origin", "http://evil.example"), http.StatusForbidden)
		switch access {
		case pb.Access_ACCESS_UNSPECIFIED:
			rig.Equal(t, path+" is the host's own", strings.Contains(path, "HostService"), true)
			rig.Equal(t, path+" for the owner", knock(path, auth, "Bearer "+owner), http.StatusNotFound)
		case pb.Access_ACCESS_OWNER:
			rig.Equal(t, path+" for a session", knock(path, auth, "Bearer "+session), http.StatusForbidden)
		default:
		}
	}
	rig.Equal(t, "a session's read", knock("/kango.v1.TaskService/ListTasks", "X-Kangentic-Token", session), http.StatusOK)
}
