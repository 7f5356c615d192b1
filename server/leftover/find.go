package leftover

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/host/family"
)

// tagged is a process that carries the mark of a task.
type tagged struct {
	family.Process
	taskID  string
	parent  int32
	display bool // whether it could open a window
}

// tree is a tagged process, followed by its descendants with the same mark.
type tree []tagged

func (t tree) id() string { return fmt.Sprintf("%d-%d", t[0].PID, t[0].Started.Unix()) }

// census is the processes at one moment.
type census struct {
	pids []int32
	// folder is the data folder, without symbolic links.
	folder string
	// marks has the task of each process that belongs to this data folder.
	marks map[int32]tagged
}

// environmentOf returns nothing for a process that has gone or is another user's.
func environmentOf(pid int32) []string {
	environment, _ := (&process.Process{Pid: pid}).Environ()
	return environment
}

func lookUp(environment []string, name string) string {
	for _, entry := range environment {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// takeCensus reads only environments, since the usual answer is that nothing is left.
func takeCensus(dir home.Dir) (census, error) {
	pids, err := process.Pids()
	if err != nil {
		return census{}, fmt.Errorf("list processes: %w", err)
	}
	c := census{pids: pids, folder: board.RealPath(string(dir)), marks: map[int32]tagged{}}
	for _, pid := range pids {
		environment := environmentOf(pid)
		// A data folder that was copied or imported has tasks with the same ids.
		if id := lookUp(environment, home.EnvTaskID); id != "" && board.RealPath(lookUp(environment, home.EnvHome)) == c.folder {
			display := lookUp(environment, "DISPLAY")+lookUp(environment, "WAYLAND_DISPLAY") != ""
			c.marks[pid] = tagged{Process: family.Process{PID: pid}, taskID: id, display: display}
		}
	}
	return c, nil
}

func isKango(pid int32) bool { return int(pid) == os.Getpid() || family.IsKango(pid) }

// trees returns the leftovers of the tasks that are wanted. What the host or the server runs,
// such as an agent with its children, is not left over.
func (c census) trees(wanted func(taskID string) bool) (trees []tree) {
	members := map[int32]tagged{}
	for pid, member := range c.marks {
		if wanted(member.taskID) && !isKango(pid) {
			member.Process = family.Identify(pid)
			member.parent, _ = (&process.Process{Pid: pid}).Ppid()
			members[pid] = member
		}
	}
	children := map[int32]tree{}
	for _, member := range members {
		if members[member.parent].taskID == member.taskID {
			children[member.parent] = append(children[member.parent], member)
		} else if !member.Started.IsZero() && !isKango(member.parent) {
			trees = append(trees, tree{member})
		}
	}
	for i := range trees {
		for at := 0; at < len(trees[i]); at++ {
			trees[i] = append(trees[i], children[trees[i][at].PID]...)
		}
	}
	slices.SortFunc(trees, func(a, b tree) int { return a[0].Started.Compare(b[0].Started) })
	return trees
}
