// Package family finds and ends the processes of a terminal: the members of its session, and
// their descendants in any session. Kango's own server, host and app are never among them.
package family

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

const (
	// clockSlack allows for start times being derived from a boot time in whole seconds.
	clockSlack = 2 * time.Second
	firstPause = time.Millisecond
	lastPause  = 50 * time.Millisecond
)

// steps are the signals in turn, each with the time that processes get to act on it.
var steps = []struct {
	signal syscall.Signal
	grace  time.Duration
}{
	{unix.SIGTERM, time.Second},
	{unix.SIGHUP, 2 * time.Second}, // Interactive shells ignore SIGTERM.
	{unix.SIGKILL, 10 * time.Second},
}

// Process names a process in a way that outlasts the reuse of its id.
type Process struct {
	PID     int32     `json:"pid"`
	Started time.Time `json:"started"`
}

// Identify returns the process that has an id. Started is zero if there is none.
func Identify(pid int32) Process {
	started, err := (&process.Process{Pid: pid}).CreateTime()
	if err != nil {
		return Process{PID: pid}
	}
	return Process{PID: pid, Started: time.UnixMilli(started)}
}

// Is reports whether two sightings are of one process.
func (p Process) Is(other Process) bool {
	return p.PID == other.PID && p.Started.Sub(other.Started).Abs() <= clockSlack
}

func (p Process) alive() bool {
	if now := Identify(p.PID); now.Started.IsZero() || !p.Is(now) {
		return false
	}
	status, err := (&process.Process{Pid: p.PID}).Status()
	return err == nil && !slices.Contains(status, process.Zombie)
}

// EndSurvivors is End for a leader that another process started, perhaps long ago.
func EndSurvivors(leader Process) error {
	if !sessionIsOf(leader) {
		return nil
	}
	return End(leader.PID)
}

// End ends the family of a session leader, which may just have gone, and returns once all are.
func End(leader int32) error {
	f := family{sessions: map[int]bool{int(leader): true}, members: map[int32]Process{}}
	for _, step := range steps {
		if gone, err := f.signal(step.signal, step.grace); gone || err != nil {
			return err
		}
	}
	return fmt.Errorf("processes %v do not end; they may belong to another user", slices.Sorted(maps.Keys(f.members)))
}

// sessionIsOf reports whether a session numbered as the leader is the one that it led.
// An id is not reused while a session has it, so a newer owner means that ours is empty.
func sessionIsOf(leader Process) bool {
	if leader.PID <= 1 {
		return false
	}
	if now := Identify(leader.PID); !now.Started.IsZero() {
		return leader.Is(now)
	}
	booted, err := host.BootTime()
	return err == nil && leader.Started.Add(clockSlack).After(time.Unix(int64(booted), 0))
}

type family struct {
	sessions map[int]bool
	members  map[int32]Process // the living ones
}

// signal reports whether everybody went in time. Processes that start meanwhile, perhaps to tidy
// up, are signalled only once the others have gone.
func (f *family) signal(signal syscall.Signal, grace time.Duration) (gone bool, err error) {
	for deadline := time.Now().Add(grace); time.Now().Before(deadline); {
		if err := f.find(); err != nil || len(f.members) == 0 {
			return err == nil, err
		}
		f.signalMembers(signal, deadline)
	}
	return false, nil
}

// signalMembers returns when the members have gone, or at the deadline.
func (f *family) signalMembers(signal syscall.Signal, deadline time.Time) {
	for pid := range f.members {
		// A stopped process acts on a signal only once it is continued.
		_, _ = unix.Kill(int(pid), signal), unix.Kill(int(pid), unix.SIGCONT)
	}
	for pause := firstPause; len(f.members) > 0 && time.Now().Before(deadline); pause = min(pause*3/2, lastPause) {
		time.Sleep(pause)
		f.forgetDead()
	}
}

// Signal signals those of some processes that still run, and gives them some time to go.
func Signal(processes []Process, signal syscall.Signal, grace time.Duration) {
	f := family{members: map[int32]Process{}}
	for _, p := range processes {
		f.members[p.PID] = p
	}
	f.forgetDead()
	f.signalMembers(signal, time.Now().Add(grace))
}

// IsKango reports whether a process is a server, a host or the desktop app, of any data folder.
// A command inside an agent session can start each of them.
func IsKango(pid int32) bool {
	args, _ := (&process.Process{Pid: pid}).CmdlineSlice()
	if len(args) == 0 {
		return false
	}
	name := filepath.Base(args[0])
	return name == "kango-desktop" || strings.HasPrefix(name, "kango") && (slices.Contains(args, "serve") || slices.Contains(args, "host"))
}

func (f *family) forgetDead() {
	maps.DeleteFunc(f.members, func(_ int32, member Process) bool { return !member.alive() })
}

// find brings the members up to date.
func (f *family) find() error {
	pids, err := process.Pids()
	if err != nil {
		return fmt.Errorf("list processes: %w", err)
	}
	// The cheap question comes first, since the usual answer is that nobody is left.
	sessions := make(map[int32]int, len(pids))
	for _, pid := range pids {
		if session, err := unix.Getsid(int(pid)); err == nil && int(pid) != os.Getpid() {
			sessions[pid] = session
		}
	}
	f.addSessions(sessions)
	if len(f.members) == 0 {
		return nil
	}
	// A descendant outside our sessions is in a session that a descendant made.
	parents := make(map[int32]int32)
	for pid, session := range sessions {
		if session > 1 && !f.sessions[session] {
			parents[pid], _ = (&process.Process{Pid: pid}).Ppid()
		}
	}
	for known := 0; known < len(f.sessions); f.addSessions(sessions) {
		known = len(f.sessions)
		for pid, parent := range parents {
			if _, member := f.members[parent]; member && !IsKango(pid) {
				f.sessions[sessions[pid]] = true
			}
		}
	}
	return nil
}

func (f *family) addSessions(sessions map[int32]int) {
	for pid, session := range sessions {
		if _, known := f.members[pid]; !known && f.sessions[session] && !IsKango(pid) {
			f.members[pid] = Identify(pid)
		}
	}
	f.forgetDead()
}
