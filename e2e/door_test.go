package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/jsonfile"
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
	addProject(k, "other")
	reader, confined := k.Run("token", "create", "reader", "--read-only", "--all-projects"), k.Run("token", "create", "confined")
	revoked := k.Run("token", "create", "revoked")
	k.Run("token", "revoke", "revoked")
	lacking := map[pb.Access][]string{
		pb.Access_ACCESS_OWNER:    {session, reader, confined},
		pb.Access_ACCESS_WRITE:    {reader},
		pb.Access_ACCESS_READ_ALL: {confined},
	}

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
		rig.Equal(t, path+" with a revoked token", knock(path, auth, "Bearer "+revoked), http.StatusUnauthorized)
		rig.Equal(t, path+" with a foreign Host", knock(path, auth, "Bearer "+owner, "Host", "evil.example"), http.StatusForbidden)
		rig.Equal(t, path+" with a foreign Origin", knock(path, auth, "Bearer "+owner, "Origin", "http://evil.example"), http.StatusForbidden)
		if access == pb.Access_ACCESS_UNSPECIFIED {
			rig.Equal(t, path+" is the host's own", strings.Contains(path, "HostService"), true)
			rig.Equal(t, path+" for the owner", knock(path, auth, "Bearer "+owner), http.StatusNotFound)
		}
		for _, token := range lacking[access] {
			rig.Equal(t, path+" for a caller without its right", knock(path, auth, "Bearer "+token), http.StatusForbidden)
		}
		name := path[strings.LastIndex(path, "/")+1:]
		reads := regexp.MustCompile(`^(Get|List|Find|Search|Watch|Wait|Query|Tail|mcp)`).MatchString(name)
		rig.Equal(t, path+" changes something, yet needs only the right to read", !reads && (access == pb.Access_ACCESS_READ || access == pb.Access_ACCESS_READ_ALL), false)
	}
	rig.Equal(t, "a session's read", knock("/kango.v1.TaskService/ListTasks", "X-Kangentic-Token", session), http.StatusOK)

	asReader, asConfined := connectTools(t, k, reader), connectTools(t, k, confined)
	for name, tool := range connectTools(t, k, owner).list() {
		name, arguments := strings.TrimPrefix(name, "kangentic_"), map[string]any{}
		for _, required := range tool.InputSchema.Required {
			arguments[required] = "1"
			if strings.HasSuffix(required, "Ids") {
				arguments[required] = []string{"1"}
			}
		}
		if !*tool.Annotations.ReadOnlyHint {
			asReader.refuses(name, string(jsonfile.Encode(arguments)), "may only read")
		}
		if arguments["project"] = "other"; tool.InputSchema.Properties["project"] != nil {
			asConfined.refuses(name, string(jsonfile.Encode(arguments)), `no project "other"; name one of shop,`)
		}
	}
	asConfined.refuses("get_process_metrics", `{}`, "limited to one")
	rig.Lacks(t, asConfined.call("list_projects", `{}`), "other")
}

func TestAConfinedTokenSeesOneProjectUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	k := kangotest.Start(t)
	addProject(k, "other")
	card := k.Task(k.Await(k.Launch("fake", "Private", ""), "idle").ID)
	confined := client.New(http.DefaultClient, k.Status().GetUrl(), k.Run("token", "create", "confined", "--project", "other"))

	_, err := confined.Terminals.GetScreen(t.Context(), &pb.GetScreenRequest{TerminalId: card.GetSession().GetTerminalId()})
	rig.Fails(t, err, "no such terminal")
	_, err = confined.Tasks.GetTask(t.Context(), &pb.GetTaskRequest{Project: k.Repo, Task: card.GetId()})
	rig.Fails(t, err, "in no Kango project; name one of other,")
	stream, err := confined.Board.Watch(t.Context(), &pb.WatchRequest{})
	rig.Must(t, err)
	defer stream.Close()
	rig.Equal(t, "a snapshot came", stream.Receive(), true)
	rig.Contains(t, stream.Msg().String(), "other")
	rig.Lacks(t, stream.Msg().String(), "Private", k.Project.GetId())

	k.Run("token", "revoke", "CONFINED")
	for stream.Receive() {
		rig.Lacks(t, stream.Msg().String(), "Private")
	}
}
