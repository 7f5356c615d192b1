package e2e

import (
	"fmt"
	"net"
	"strconv"
	"strings"
	"testing"

	"github.com/kango/kango/internal/rig"
)

// listenInARow holds some neighbouring loopback ports, so that the test probes only its own.
func listenInARow(t *testing.T, count int) (listeners []net.Listener, first int) {
	t.Helper()
	// Below the ports that systems hand out by themselves, so that no other test gets one meanwhile.
	for port := 23000; len(listeners) < count; port++ {
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", fmt.Sprintf("127.0.0.1:%d", port))
		if listeners, first = append(listeners, listener), port+1-count; err != nil {
			listeners = nil
		} else {
			t.Cleanup(func() { _ = listener.Close() })
		}
	}
	return listeners, first
}

func TestDevPorts(t *testing.T) {
	k, c := ownTools(t)
	listeners, taken := listenInARow(t, 4)
	for _, listener := range listeners[1:] {
		rig.Must(t, listener.Close())
	}
	port := func(offset int) string { return strconv.Itoa(taken + offset) }
	k.Run("config", "set", "devServer.portRangeEnd", port(3))
	k.Run("config", "set", "devServer.portRangeStart", port(0))

	one := k.Launch("fake", "Own task", `[[mcp kangentic_reserve_dev_ports {"count":2}]]`)
	k.Await(one, "idle")
	k.Run("stop")
	rig.Contains(t, k.Run("port", "check", one), port(1), port(2), "reserved by this task")
	rig.Equal(t, "the same request again", k.Run("port", "reserve", one, "--count", "2"), port(1)+"\n"+port(2))

	two := k.Run("task", "add", "Second")
	rig.Contains(t, c.call("reserve_dev_ports", `{"taskId":"2","count":2}`), port(3)+": reserved by this task", "range ran out")
	rig.Contains(t, c.call("check_dev_ports", fmt.Sprintf(`{"taskId":"2","ports":[%s,%s]}`, port(0), port(1))),
		port(0)+": in use outside Kango", port(1)+": reserved by another task", port(3)+": reserved by this task")

	k.Run("task", "pause", one)
	rig.Contains(t, k.Run("port", "check", one), port(1))
	k.Run("task", "move", one, "Done", "--wait")
	k.Run("task", "delete", two, "--yes")
	rig.Equal(t, "the free ports", strings.Count(k.Run("port", "check", "--port", port(1)+","+port(2)+","+port(3)), "free"), 3)

	c.refuses("reserve_dev_ports", `{}`, "name the task")
	c.refuses("reserve_dev_ports", `{"taskId":"1","count":11}`, "1 to 10")
	c.refuses("reserve_dev_ports", `{"taskId":"1","count":0}`, "1 to 10")
	c.refuses("check_dev_ports", `{"ports":[70000]}`, "no port")
	c.refuses("check_dev_ports", `{"ports":[`+strings.Repeat(port(0)+",", 20)+port(0)+`]}`, "at most 20")
}
