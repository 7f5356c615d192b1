package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
)

// The two ends of a link that only this test's network namespaces have.
const serverIP, agentIP = "198.18.0.1", "198.18.0.2"

// twoMachines makes two linked network namespaces, and returns what runs a command in each.
func twoMachines(t *testing.T, k *kangotest.Kango) (onServer, onAgent func(args ...string) *exec.Cmd) {
	t.Helper()
	if runtime.GOOS != "linux" || os.Geteuid() != 0 {
		rig.Skip(t, "making network namespaces needs root on Linux")
	}
	k.Install("ip", rig.Program(t, "ip"))
	ip := func(line string) {
		t.Helper()
		if output, err := k.Command(context.Background(), "ip", strings.Fields(line)...).CombinedOutput(); err != nil {
			rig.Skip(t, "ip %s: %v: %s", line, err, output)
		}
	}
	server, agent := fmt.Sprint("kango-server-", os.Getpid()), fmt.Sprint("kango-agent-", os.Getpid())
	for _, name := range []string{server, agent} {
		ip("netns add " + name)
		t.Cleanup(func() { ip("netns delete " + name) })
	}
	ip("-n " + server + " link add link0 type veth peer name link0 netns " + agent)
	for name, address := range map[string]string{server: serverIP, agent: agentIP} {
		ip("-n " + name + " address add " + address + "/30 dev link0")
		ip("-n " + name + " link set link0 up")
		ip("-n " + name + " link set lo up")
	}
	in := func(name string) func(...string) *exec.Cmd {
		return func(args ...string) *exec.Cmd {
			return k.Command(t.Context(), "ip", append([]string{"netns", "exec", name}, args...)...)
		}
	}
	return in(server), in(agent)
}

func TestAnAgentOnAnotherMachine(t *testing.T) {
	t.Parallel()
	k := kangotest.New(t)
	k.Install("curl", rig.Program(t, "curl"))
	onServer, onAgent := twoMachines(t, k)
	k.SaveConfig()
	rig.Must(t, onServer("kango", "project", "list").Run())
	k.Start()
	port := k.Status().GetUrl()[strings.LastIndex(k.Status().GetUrl(), ":"):]
	token := k.Run("token", "create", "laptop")
	curl := func(base string, args ...string) string {
		output, _ := onAgent(append([]string{"curl", "-sS", "-H", "Content-Type: application/json", "-d", "{}", base + port + "/kango.v1.TaskService/ListTasks"}, args...)...).CombinedOutput()
		return string(output)
	}
	bearer := []string{"-H", "Authorization: Bearer " + token}
	rig.Contains(t, curl("http://"+serverIP, bearer...), "(7)")

	local := k.Await(k.Launch("fake", "Local", ""), "idle")
	for _, address := range []string{serverIP, "0.0.0.0"} {
		k.Run("config", "set", "mcpServer.bindAddress", address)
		rig.Equal(t, "the address", k.Status().GetRemote().GetUrl(), "https://"+serverIP+port)
		rig.Contains(t, curl("https://"+serverIP, append(bearer, "--cacert", k.Status().GetRemote().GetCertificateFile())...), `"title":"Local"`)
		k.Run("task", "send", local.ID, `[[mcp kangentic_create_task {"title":"Bound to `+address+`"}]]`)
		k.Await(local.ID, "idle")
		rig.Contains(t, k.Run("task", "list"), "Bound to "+address)
	}
	remote := k.Status().GetRemote()
	pinned := []string{"--insecure", "--pinnedpubkey", remote.GetPin()}
	rig.Lacks(t, curl("http://"+serverIP, bearer...), "Local")
	rig.Contains(t, curl("https://"+serverIP, pinned...), "unauthenticated")
	named := slices.Concat(bearer, pinned, []string{"--resolve", "board.example" + port + ":" + serverIP})
	rig.Contains(t, curl("https://board.example", named...), "does not answer to that Host")
	rig.Contains(t, curl("https://"+serverIP, append(named, "-H", "Host: localhost")...), "does not answer to that Host")
	k.Run("config", "set", "mcpServer.callbackHost", "board.example")
	rig.Contains(t, curl("https://board.example", named...), "Local")

	stdio := func(address string) *exec.Cmd {
		cmd := onAgent("kango", "mcp", "--server", address)
		cmd.Env = []string{"PATH=" + k.Bin, "HOME=" + t.TempDir(), home.EnvToken + "=" + token}
		return cmd
	}
	for address, reason := range map[string]string{remote.GetUrl(): "certificate", remote.GetUrl() + "#sha256//AAAA": "not the pinned one"} {
		output, _ := stdio(address).CombinedOutput()
		rig.Contains(t, string(output), reason)
	}
	c := overStdio(t, stdio(remote.GetUrl()+"#"+remote.GetPin()))
	attach := fmt.Sprintf(`{"title":"From afar","attachments":[{"filePath":%q}]}`, filepath.Join(k.Repo, "README.md"))
	rig.Contains(t, c.call("create_task", attach), "#4")
	rig.Contains(t, k.Run("task", "show", "4"), "README.md")

	k.Run("config", "set", "mcpServer.plainHTTP", "true")
	rig.Contains(t, curl("http://"+serverIP, bearer...), "From afar")
	for _, token := range []string{token, ownerToken(t, k)} {
		output, _ := onAgent("curl", "-sS", "-H", "Content-Type: application/json", "-H", "X-Kangentic-Token: "+token, "http://"+serverIP+port+"/mcp",
			"-d", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"kangentic_create_task","arguments":`+attach+`}}`).CombinedOutput()
		rig.Contains(t, string(output), "cannot name files on the server")
	}
	k.Run("config", "unset", "mcpServer.bindAddress")
	rig.Contains(t, curl("http://"+serverIP, bearer...), "(7)")
	c.refuses("list_tasks", `{}`, "no longer takes requests")
}
