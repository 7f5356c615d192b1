package move

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/git"
	"github.com/kango/kango/server/settings"
	"github.com/kango/kango/server/shell"
	db "github.com/kango/kango/server/store/project"
)

const (
	initTimeout = 10 * time.Minute
	// progressEvery spaces the lines of a script that a card shows.
	progressEvery = 250 * time.Millisecond
	// failureLines is how much of a failed script's output its error quotes.
	failureLines = 15
)

// setUp gives a new worktree what git does not, and runs the init script in it.
func (j job) setUp(ctx context.Context, tree git.Repo, config settings.Git) error {
	if err := j.project.Worktrees.Include(ctx, tree, config.CopyFiles); err != nil {
		return err
	}
	if config.LinkNodeModules {
		if err := j.project.Worktrees.LinkNodeModules(tree); err != nil {
			return fmt.Errorf("link node_modules: %w", err)
		}
	}
	if strings.TrimSpace(config.InitScript) == "" {
		return nil
	}
	task, err := j.task(ctx)
	if err != nil {
		return err
	}
	j.show(ctx, "Running the init script")
	output := &scriptOutput{show: func(line, all string) {
		_ = j.edit(ctx, func(task *db.Task) { task.Progress, task.SetupOutput = "Setting up: "+line, all }) // The next line tries again.
	}}
	command := shell.Command(config.InitScript, tree.Dir, map[string]string{
		"taskId": task.ID, "taskNumber": fmt.Sprint(task.DisplayID), "title": task.Title, "branchName": task.BranchName,
		"baseBranch": board.BaseOf(task), "worktreePath": tree.Dir, "projectPath": j.project.Repo().Dir, "projectName": j.project.GetName(),
	})
	command.Output = output
	command.Environment = append(command.Environment, home.EnvHome+"="+string(j.projects.Home), home.EnvTaskID+"="+task.ID, fmt.Sprint(home.EnvTaskNumber, "=", task.DisplayID))
	running, cancel := context.WithTimeoutCause(ctx, initTimeout, fmt.Errorf("it took more than %s", initTimeout))
	defer cancel()
	_, err = tree.Machine.Run(running, command)

	lines := output.close()
	ctx = context.WithoutCancel(ctx)
	stored := j.edit(ctx, func(task *db.Task) { task.SetupOutput = strings.Join(lines, "\n") })
	if err == nil {
		return stored
	}
	task.WorktreePath = tree.Dir
	return errors.Join(fault.Refused("git.initScript failed (%w); correct it and move the task again\n%s",
		cmp.Or(context.Cause(running), err), strings.Join(lines[max(len(lines)-failureLines, 0):], "\n")), j.release(ctx, j.project, task))
}

// scriptOutput keeps the end of what a script prints, and shows its last line as it goes.
type scriptOutput struct {
	show func(line, all string)

	mu   sync.Mutex // guards the fields below, and is held during show
	tail []byte
	// due is set while a call of show is on its way.
	due    *time.Timer
	closed bool
}

func (o *scriptOutput) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.tail = append(o.tail, p...)
	if o.tail = o.tail[max(len(o.tail)-maxOutput, 0):]; o.due == nil {
		o.due = time.AfterFunc(progressEvery, func() {
			o.mu.Lock()
			defer o.mu.Unlock()
			if lines := o.lines(); !o.closed && len(lines) > 0 {
				o.show(fmt.Sprintf("%.100s", lines[len(lines)-1]), strings.Join(lines, "\n"))
			}
			o.due = nil
		})
	}
	return len(p), nil
}

func (o *scriptOutput) close() []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	return o.lines()
}

var colorCode = regexp.MustCompile(`\x1b\[[0-9;?]*[a-zA-Z]`)

func (o *scriptOutput) lines() []string {
	text := colorCode.ReplaceAllString(strings.ToValidUTF8(string(o.tail), ""), "")
	return strings.FieldsFunc(text, func(c rune) bool { return unicode.IsControl(c) && c != '\t' })
}
