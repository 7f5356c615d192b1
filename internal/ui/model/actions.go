package model

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	pb "github.com/kango/kango/proto/kango/v1"
)

// Done takes the outcome of a form: the reason why it failed, or "" for success.
type Done = func(failure string)

// Draft is a task that is being written.
type Draft struct {
	ProjectID, ColumnID, Title, Description string
	// Agent is empty for the default.
	Agent string
}

// CreateTask adds a task to a board, and selects it.
func (w *Workspace) CreateTask(draft Draft, done Done) {
	if strings.TrimSpace(draft.Title) == "" {
		done("Give the task a title.")
		return
	}
	call(w, func(ctx context.Context) (*pb.CreateTaskResponse, error) {
		return w.options.Client.Tasks.CreateTask(ctx, &pb.CreateTaskRequest{
			Project: draft.ProjectID, Title: draft.Title, Description: draft.Description,
			Column: draft.ColumnID, Agent: draft.Agent, RequestId: uuid.NewString(),
		})
	}, func(response *pb.CreateTaskResponse, err error) {
		if err == nil {
			w.Select(response.GetTask().GetId())
		}
		done(sentence(reason(err)))
	})
}

// DeleteTask removes a task once the server has saved its work.
func (w *Workspace) DeleteTask(task *pb.Task, done Done) {
	call(w, func(ctx context.Context) (*pb.DeleteTaskResponse, error) {
		return w.options.Client.Tasks.DeleteTask(ctx, &pb.DeleteTaskRequest{
			Project: task.GetProjectId(), Task: task.GetId(), RequestId: uuid.NewString(),
		})
	}, func(_ *pb.DeleteTaskResponse, err error) {
		if err == nil {
			w.notify(Active, fmt.Sprintf("%s is deleted. kango task undo %d brings it back.", number(task), task.GetNumber()))
		}
		done(sentence(reason(err)))
	})
}

// AddProject adds the repository at a path as a person would type or paste it, and shows its board.
func (w *Workspace) AddProject(path string, trust bool, done Done) {
	path, err := absolute(path)
	if err != nil {
		done(sentence(err.Error()))
		return
	}
	call(w, func(ctx context.Context) (*pb.AddProjectResponse, error) {
		return w.options.Client.Projects.AddProject(ctx, &pb.AddProjectRequest{Path: path, Trust: trust})
	}, func(response *pb.AddProjectResponse, err error) {
		if err == nil {
			w.projectID = response.GetProject().GetId()
		}
		done(sentence(reason(err)))
	})
}

// absolute refuses a relative path, because a window has no working folder that the user knows of.
func absolute(typed string) (string, error) {
	path := strings.Trim(strings.TrimSpace(typed), `"'`)
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		home, err := os.UserHomeDir()
		return filepath.Join(home, path[1:]), err
	}
	if !filepath.IsAbs(path) {
		return "", fmt.Errorf("type the folder's full path, such as %s", filepath.Join("~", "code", "app"))
	}
	return path, nil
}

// Use does what a panel's Control says.
func (w *Workspace) Use(control Control, task *pb.Task) {
	project, id, api := task.GetProjectId(), task.GetId(), w.options.Client
	switch control {
	case NoControl:
	case Start, Resume, Retry:
		w.StartAgent(task, "")
	case Pause:
		steer(w, task, "was not paused", api.Agents.PauseAgent, &pb.PauseAgentRequest{Project: project, Task: id, RequestId: uuid.NewString()})
	case RetryMove:
		if tried := w.moves.unfinished[id]; tried != nil {
			w.Move(task, tried.to)
		}
	}
}

// StartAgent starts or resumes a task's agent. A name pins the task to that agent.
func (w *Workspace) StartAgent(task *pb.Task, agent string) {
	steer(w, task, "did not start", w.options.Client.Agents.StartAgent,
		&pb.StartAgentRequest{Project: task.GetProjectId(), Task: task.GetId(), Agent: agent, RequestId: uuid.NewString()})
	w.LoadAgents()
}

// steer makes a call with the task marked busy. A notice tells of a failure.
func steer[Request, Response any](w *Workspace, task *pb.Task, failed string, method func(context.Context, Request) (Response, error), request Request) {
	w.busy[task.GetId()] = true
	w.update()
	call(w, func(ctx context.Context) (Response, error) { return method(ctx, request) }, func(_ Response, err error) {
		delete(w.busy, task.GetId())
		if err != nil {
			w.notify(Failure, fmt.Sprintf("%s %s: %s", number(task), failed, reason(err)))
		}
	})
}

// loadDescription asks again after each change to the task, unless a terminal has taken the description's place.
func (w *Workspace) loadDescription() {
	panel := w.view.Panel
	if panel == nil || panel.Task == w.described || panel.TerminalID != "" {
		return
	}
	task := panel.Task
	w.described = task
	request := &pb.GetTaskRequest{Project: task.GetProjectId(), Task: task.GetId()}
	call(w, func(ctx context.Context) (*pb.GetTaskResponse, error) {
		return w.options.Client.Tasks.GetTask(ctx, request)
	}, func(response *pb.GetTaskResponse, err error) {
		if err == nil && task == w.described {
			w.description = response.GetDescription()
		}
	})
}
