package leftover

import (
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/net"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/server/board"
)

// multiplexers hold terminals that the user may have opened since.
var multiplexers = []string{"tmux", "tmux: server", "screen", "zellij"}

// spared says why finishing a task must leave a tree running, or returns "". One member decides
// for all, because a wrapper such as npm passes its signals on.
func (c census) spared(project *board.Project, t tree) string {
	switch {
	case slices.ContainsFunc(t, isMultiplexer):
		return "it is a terminal multiplexer"
	case slices.ContainsFunc(t, isApp):
		return "it is an app with a window"
	case !slices.ContainsFunc(t, func(member tagged) bool { return c.worksIn(project, member) }):
		return "it works outside the project"
	case c.hasStranger(t):
		return "it has a child that is not the task's"
	case c.servesOthers(t):
		return "another task is connected to it"
	default:
		return ""
	}
}

func isMultiplexer(member tagged) bool {
	name, _ := (&process.Process{Pid: member.PID}).Name()
	return slices.Contains(multiplexers, strings.ToLower(name))
}

func isApp(member tagged) bool {
	command, _ := (&process.Process{Pid: member.PID}).Cmdline()
	return !strings.Contains(command, "-headless") && canShowWindows(member)
}

// worksIn counts the whole data folder, for worktrees that have been removed, and the root
// folder, which is where a daemon goes.
func (c census) worksIn(project *board.Project, member tagged) bool {
	dir, _ := (&process.Process{Pid: member.PID}).Cwd()
	return dir == "/" || strings.HasPrefix(dir, c.folder+"/") || strings.HasPrefix(dir+"/", project.Repo().Dir+"/")
}

func (t tree) has(pid int32) bool {
	return slices.ContainsFunc(t, func(member tagged) bool { return member.PID == pid })
}

func (c census) hasStranger(t tree) bool {
	return slices.ContainsFunc(c.pids, func(pid int32) bool {
		p := process.Process{Pid: pid}
		if parent, _ := p.Ppid(); t.has(pid) || !t.has(parent) {
			return false
		}
		// One that is ending or changing its program shows neither a command nor an environment.
		command, _ := p.Cmdline()
		return command != "" && lookUp(environmentOf(pid), home.EnvTaskID) != t[0].taskID && !isKango(pid)
	})
}

func (c census) servesOthers(t tree) bool {
	listening := map[uint32]bool{}
	for _, member := range t {
		connections, _ := net.ConnectionsPid("tcp", member.PID)
		for _, connection := range connections {
			if connection.Status == "LISTEN" {
				listening[connection.Laddr.Port] = true
			}
		}
	}
	for pid, other := range c.marks {
		if len(listening) == 0 || other.taskID == t[0].taskID {
			continue
		}
		connections, _ := net.ConnectionsPid("tcp", pid)
		if slices.ContainsFunc(connections, func(c net.ConnectionStat) bool { return c.Raddr.IP == c.Laddr.IP && listening[c.Raddr.Port] }) {
			return true
		}
	}
	return false
}
