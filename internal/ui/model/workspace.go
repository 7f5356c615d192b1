// Package model is the view logic of Kango's apps: what to show, and what each gesture asks of the server.
// It knows nothing of Fyne.
package model

import (
	"cmp"
	"context"
	"sync"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/ui/pace"
	pb "github.com/kango/kango/proto/kango/v1"
)

// Options are what a Workspace needs.
type Options struct {
	Client *client.Client
	Post   pace.Post
	// StartServer returns once the server answers. It is nil for a server that the app cannot start.
	StartServer func(context.Context) error
	// Project is the id of the project to show first. The default is the first in the list.
	Project string
}

// View is all that a window shows of one server.
type View struct {
	Link     Link
	Projects []ProjectRow
	// Board has a nil Project while there is no project.
	Board    Board
	Capacity string
	// Warnings says what is wrong with the board's project. It can have several lines.
	Warnings string
	Agents   Agents
	// Panel is nil while no task is selected.
	Panel *Panel
	// Notice is the outcome of the last action, if that needs telling.
	Notice Notice
}

// SelectedID returns the id of the task whose panel is open, or "".
func (v View) SelectedID() string {
	if v.Panel == nil {
		return ""
	}
	return v.Panel.Task.GetId()
}

// Notice is a passing message.
type Notice struct {
	Text string
	Tone Tone
}

// Workspace is one server as one window sees it. Its methods belong to the UI thread and never
// wait: calls to the server run apart, and their outcomes are posted back.
type Workspace struct {
	// OnChange is called with the new view whenever it may differ.
	OnChange func(View)

	options Options
	mirror  *client.Mirror
	post    pace.Post
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	view                 View
	projectID, taskID    string
	description          string
	moves                moves
	starting, everLinked bool
	startErr             error
	// busy holds the ids of the tasks whose agent is being started or paused.
	busy map[string]bool
	// dismissed holds the warnings that the user has closed, by project id.
	dismissed map[string]string
	// described is the selected task as it was when its description was asked for.
	described *pb.Task
}

// New returns a workspace that does nothing until Open.
func New(options Options) *Workspace {
	w := &Workspace{options: options, projectID: options.Project, busy: map[string]bool{}, dismissed: map[string]string{}, OnChange: func(View) {}}
	w.moves.unfinished = map[string]*move{}
	w.ctx, w.cancel = context.WithCancel(context.Background())
	w.post = pace.Until(w.ctx, options.Post)
	w.mirror = client.NewMirror(options.Client, pace.Coalesce(w.post, w.update))
	return w
}

// Open starts the server if needed, and follows it.
func (w *Workspace) Open() {
	w.running.Go(func() { w.mirror.Run(w.ctx) })
	w.StartServer()
	w.update()
}

// Close ends every call. The server and its agents go on.
func (w *Workspace) Close() {
	w.cancel()
	w.running.Wait()
}

// View returns what OnChange was last given.
func (w *Workspace) View() View { return w.view }

// ShowProject switches the board.
func (w *Workspace) ShowProject(id string) {
	w.projectID = id
	w.update()
}

// Select opens a task's panel. An empty id closes it.
func (w *Workspace) Select(taskID string) {
	if taskID == w.taskID {
		return
	}
	w.taskID, w.description, w.described = taskID, "", nil
	w.update()
}

func (w *Workspace) update() {
	wasLive := w.view.Link.Live
	w.view.Link = w.link()
	if w.view.Link.Live && !wasLive {
		w.LoadAgents()
		w.described = nil
	}
	w.mirror.Read(func(state *boards.State) {
		project := w.shownProject(state)
		w.moves.settle(state)
		w.view.Projects = projectRows(state, project)
		w.view.Board = newBoard(state, project, w.moves.pending)
		w.view.Capacity = capacityText(state.Capacity())
		w.view.Warnings = w.warnings(project)
		w.view.Panel = nil
		if task := state.Task(w.taskID); task != nil && task.GetProjectId() == project.GetId() {
			w.view.Panel = newPanel(task, project, &w.moves, w.view.Agents)
			w.view.Panel.Description, w.view.Panel.Busy = w.description, w.busy[w.taskID]
		}
	})
	w.loadDescription()
	w.OnChange(w.view)
}

// shownProject keeps the wish for a project that the mirror does not have yet.
func (w *Workspace) shownProject(state *boards.State) *pb.Project {
	if project := state.Project(w.projectID); project != nil {
		return project
	}
	if all := state.Projects(); len(all) > 0 {
		w.projectID = cmp.Or(w.projectID, all[0].GetId()) // A new order of the list must not switch the board.
		return all[0]
	}
	return nil
}

// call runs a request off the UI thread, and then its outcome and an update on it.
func call[Response any](w *Workspace, request func(context.Context) (Response, error), then func(Response, error)) {
	w.running.Go(func() {
		response, err := request(w.ctx)
		w.post(func() {
			then(response, err)
			w.update()
		})
	})
}
