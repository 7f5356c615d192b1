package e2e

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
	pb "github.com/kango/kango/proto/kango/v1"
)

var (
	kills     = flag.Int("kills", 25, "how often TestNothingIsLostAtAnyKill kills the server or the host")
	killsSeed = flag.Uint64("kills.seed", 1, "the seed of TestNothingIsLostAtAnyKill")
)

const modelTasks = 3

// model is what a user would know of their tasks, whatever Kango has been through.
type model struct {
	*kangotest.Kango
	t      *testing.T
	random *rand.Rand
	tasks  [modelTasks]modelTask
	steps  int
}

type modelTask struct {
	number string
	// column is empty while the task is deleted.
	column string
	// files are those that the task has, in its worktree or shelved.
	files []string
	// before is the task as an undo brings it back, or nil if the model does not know.
	before *modelTask
	// written is every file that the task has ever had.
	written []string
}

// TestNothingIsLostAtAnyKill runs random moves, edits, deletes and undos, and kills a process in the middle of each.
func TestNothingIsLostAtAnyKill(t *testing.T) {
	t.Parallel()
	m := &model{Kango: kangotest.New(t), t: t, random: rand.New(rand.NewPCG(*killsSeed, 0))}
	// Enough files for a spare worktree, so that it is made and claimed under fire too.
	for i := range 500 {
		rig.WriteFile(t, filepath.Join(m.Repo, "src", strconv.Itoa(i)), strconv.Itoa(i))
	}
	rig.WriteFile(t, filepath.Join(m.Repo, ".gitignore"), "*.ignored\n")
	m.Git(m.Repo, "add", ".")
	m.Git(m.Repo, "commit", "-m", "Grow")
	m.Start()
	for m.steps = 0; m.steps < *kills; m.steps++ {
		task := &m.tasks[m.random.IntN(modelTasks)]
		if task.number == "" || len(task.written) > 30 {
			m.replace(task)
		}
		m.edit(task)
		m.underFire(m.choose(task))
		m.check(task)
	}
	for i := range m.tasks {
		m.checkRestorable(&m.tasks[i])
	}
}

// replace keeps a long run's tasks small.
func (m *model) replace(task *modelTask) {
	if task.number != "" {
		m.checkRestorable(task)
		if task.column != "" {
			m.Run("task", "delete", task.number, "--yes")
		}
		m.Run("task", "purge", task.number, "--yes")
	}
	*task = modelTask{number: m.Run("task", "add", "Model", "--agent", "fake"), column: "To Do"}
}

func hasAgent(column string) bool { return column == "Executing" || column == "Testing" }

// edit writes a file that is untracked, staged, committed or ignored.
func (m *model) edit(task *modelTask) {
	if !hasAgent(task.column) {
		return
	}
	tree, kind := m.Summary(task.number).Worktree, m.random.IntN(4)
	name := fmt.Sprintf("work-%d.%s", m.steps, []string{"untracked", "staged", "committed", "ignored"}[kind])
	rig.WriteFile(m.t, filepath.Join(tree, name), name)
	if kind == 1 || kind == 2 {
		m.Git(tree, "add", name)
	}
	if kind == 2 {
		m.Git(tree, "commit", "-m", name, name)
	}
	task.files, task.written = append(slices.Clone(task.files), name), append(task.written, name)
}

// choose changes the model, and returns the request that should do the same.
func (m *model) choose(task *modelTask) func(context.Context) error {
	project, id, was := m.Project.GetId(), fmt.Sprint("step-", m.steps), *task
	switch roll := m.random.IntN(10); {
	case task.column == "" || task.before != nil && roll < 3:
		// Undoing a plain move is a move back. Only To Do and a delete have taken files to return.
		if before := task.before; task.column == "" || task.column == "To Do" {
			task.column, task.files = before.column, before.files
		} else {
			task.moveTo(before.column)
		}
		if task.before = &was; was.column == "" {
			task.before = nil
		}
		return func(ctx context.Context) error {
			_, err := m.Work.Undo(ctx, &pb.UndoRequest{Project: project, Task: was.number, RequestId: id})
			return err
		}
	case roll == 9:
		task.column, task.before = "", &was
		return func(ctx context.Context) error {
			_, err := m.Tasks.DeleteTask(ctx, &pb.DeleteTaskRequest{Project: project, Task: was.number, RequestId: id})
			return err
		}
	default:
		columns := slices.DeleteFunc([]string{"To Do", "Executing", "Executing", "Testing", "Done"}, func(c string) bool { return c == task.column })
		column := columns[m.random.IntN(len(columns))]
		task.moveTo(column)
		task.before = &was
		return func(ctx context.Context) error {
			_, err := m.Tasks.MoveTask(ctx, &pb.MoveTaskRequest{Project: project, Task: was.number, Column: column, Wait: true, RequestId: id})
			return err
		}
	}
}

func (task *modelTask) moveTo(column string) {
	if column == "To Do" && hasAgent(task.column) {
		task.files = nil
	}
	task.column = column
}

// underFire sends a request, kills the server, the host or both while it runs, and sends it again.
func (m *model) underFire(request func(context.Context) error) {
	var status *pb.GetStatusResponse
	rig.Eventually(m.t, "a host", func() bool { status = m.Status(); return status.GetHostPid() != 0 && rig.Alive(status.GetHostPid()) })
	ctx, cancel := context.WithTimeout(m.t.Context(), rig.Patience)
	defer cancel()
	var first sync.WaitGroup
	first.Go(func() { _ = request(ctx) })
	time.Sleep(time.Duration(m.random.ExpFloat64() * float64(50*time.Millisecond))) // Chooses the step to die in.
	for _, pid := range [][]int32{{status.GetPid()}, {status.GetPid()}, {status.GetHostPid()}, {status.GetPid(), status.GetHostPid()}}[m.random.IntN(4)] {
		m.Crash(pid)
	}
	first.Wait()
	m.Run("task", "list")
	if err := request(ctx); err != nil {
		m.t.Fatalf("step %d: %v", m.steps, err)
	}
}

func (m *model) check(task *modelTask) {
	var worktrees []string
	for _, other := range m.tasks {
		if hasAgent(other.column) {
			worktrees = append(worktrees, m.Await(other.number, "idle").Worktree)
		}
	}
	if task.column != "" {
		now := m.Summary(task.number)
		rig.Equal(m.t, fmt.Sprint("step ", m.steps, ": column and error"), now.Column+now.Error, task.column)
		if hasAgent(task.column) {
			found, _ := fs.Glob(os.DirFS(now.Worktree), "work-*")
			rig.Equal(m.t, fmt.Sprint("step ", m.steps, ": the files"), fmt.Sprint(found), fmt.Sprint(slices.Sorted(slices.Values(task.files))))
			rig.Lacks(m.t, m.Git(now.Worktree, "status", "--porcelain"), "src/")
		}
	}
	slices.Sort(worktrees)
	want := fmt.Sprint(worktrees)
	rig.Eventually(m.t, "one agent in each of "+want, func() bool { return fmt.Sprint(m.agentFolders()) == want })
	rig.Eventually(m.t, "the worktrees to be "+want+" and a spare", func() bool {
		listed := regexp.MustCompile(`(?m)^worktree (.*/\d+)$`).FindAllStringSubmatch(m.Git(m.Repo, "worktree", "list", "--porcelain"), -1)
		onDisk, _ := filepath.Glob(m.Home.Join("worktrees", "*", "[0-9]*"))
		spares, _ := filepath.Glob(m.Home.Join("worktrees", "*", ".*", "*"))
		entries, _ := filepath.Glob(filepath.Join(m.Repo, ".git", "worktrees", "*"))
		return fmt.Sprint(onDisk) == want && len(listed) == len(worktrees) && len(spares) <= 1 && len(entries) == len(worktrees)+len(spares)
	})
}

// agentFolders lists the working folder of each fake agent of this installation.
func (m *model) agentFolders() (folders []string) {
	processes, err := process.Processes()
	rig.Must(m.t, err)
	for _, p := range processes {
		name, _ := p.Name()
		if folder, _ := p.Cwd(); name == "fakeagent" && strings.HasPrefix(folder, string(m.Home)) {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return folders
}

// checkRestorable finds each file that a task ever had in one of its checkpoints.
func (m *model) checkRestorable(task *modelTask) {
	if task.number == "" {
		return
	}
	if task.column == "" {
		m.Run("task", "undo", task.number)
		task.column = task.before.column
	}
	m.Run("task", "move", task.number, "Done", "--wait")
	task.column = "Done"
	response, err := m.Tasks.GetTask(m.t.Context(), &pb.GetTaskRequest{Project: m.Project.GetId(), Task: task.number})
	rig.Must(m.t, err)
	var saved []string
	for _, checkpoint := range response.GetCheckpoints() {
		ignored, _ := fs.Glob(os.DirFS(filepath.Join(checkpoint.GetFolder(), "extra")), "*")
		saved = slices.Concat(saved, ignored, strings.Fields(m.Git(m.Repo, "ls-tree", "--name-only", checkpoint.GetRef())))
	}
	for _, name := range task.written {
		rig.Equal(m.t, name+" is in a checkpoint", slices.Contains(saved, name), true)
	}
}
