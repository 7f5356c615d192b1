package desktop

import (
	"net/url"

	"fyne.io/fyne/v2"
	fynedesktop "fyne.io/fyne/v2/driver/desktop"

	"github.com/kango/kango/desktop/board"
	"github.com/kango/kango/desktop/forms"
	"github.com/kango/kango/desktop/panel"
	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/model"
	"github.com/kango/kango/internal/ui/term"
	"github.com/kango/kango/internal/ui/term/viewer"
	pb "github.com/kango/kango/proto/kango/v1"
)

// build makes the shell's parts, and says what each of their gestures does.
func (s *shell) build(options model.Options) {
	w := s.workspace
	s.sidebar = newSidebar(w.ShowProject, s.askForProject)
	s.taskForm = forms.NewTask()
	s.split = newSplit(s.Refresh)
	s.toast = newToast(w.Dismiss)
	s.newTask = kit.NewButton("New task", "", kit.Primary, func() { s.askForTask(nil) })
	s.firstTask = kit.NewButton("New task", look.IconAdd, kit.Primary, func() { s.askForTask(nil) })
	s.firstProject = kit.NewButton("Add a project", look.IconAdd, kit.Primary, s.askForProject)
	s.startServer = kit.NewButton("Start the server", "", kit.Plain, w.StartServer)
	s.banner = kit.NewProse(look.Body, look.Text)
	s.dismissWarnings = kit.NewButton("Dismiss", "", kit.Plain, w.DismissWarnings)

	s.board = board.New(options.Post)
	s.board.OnSelected = func(task *pb.Task) { w.Select(task.GetId()) }
	s.board.OnMoved, s.board.OnAdd, s.board.OnMenu = w.Drop, s.askForTask, s.showTaskMenu

	terminal := term.New(s.window.Canvas(), options.Post)
	terminal.OnShortcut, terminal.OnFailure = s.takeShortcut, w.Complain
	terminal.OnLink = func(address *url.URL) {
		if err := fyne.CurrentApp().OpenURL(address); err != nil {
			w.Complain("The link was not opened", err)
		}
	}
	s.panel = panel.New(terminal, func(id string) viewer.Opener { return viewer.Remote(options.Client, id) }, panel.Actions{
		OnControl: w.Use, OnMove: w.MoveTo, OnMenu: s.showTaskMenu, OnDelete: s.askToDelete,
		OnShell:    func(task *pb.Task) { w.StartAgent(task, model.Shell) },
		OnMaximise: s.toggleMaximised,
		OnClose:    func() { w.Select("") },
	})
}

func (s *shell) askForProject() { forms.AddProject(s.window, s.workspace.AddProject) }

// askForTask opens the form for a column, or for the first if that is nil.
func (s *shell) askForTask(column *pb.Column) {
	if project := s.view.Board.Project; project != nil {
		s.taskForm.Show(s.window.Canvas(), project, column, s.view.Agents, s.workspace.CreateTask)
	}
}

func (s *shell) askToDelete(task *pb.Task) {
	forms.DeleteTask(s.window.Canvas(), task, func(done model.Done) { s.workspace.DeleteTask(task, done) })
}

func (s *shell) showTaskMenu(task *pb.Task, anchor kit.Area) {
	var items []kit.MenuItem
	from, _ := s.view.Board.Find(task.GetId())
	for _, column := range model.Destinations(s.view.Board.Project.GetColumns()) {
		if column.GetId() != from.ColumnID {
			items = append(items, kit.MenuItem{
				Label: "Move to " + column.GetName(), Dot: look.Parse(column.GetColor()), Action: func() { s.workspace.MoveTo(task, column) },
			})
		}
	}
	items = append(items, kit.MenuItem{Label: "Delete…", Apart: true, Action: func() { s.askToDelete(task) }})
	kit.ShowMenu(s.window.Canvas(), anchor, items)
}

func (s *shell) toggleMaximised() {
	s.panel.Maximised = !s.panel.Maximised
	s.show(s.view)
	if s.panel.Maximised {
		s.panel.FocusTerminal()
	}
}

// commands are the shortcuts that work in a terminal too.
func (s *shell) commands() map[fyne.KeyName]func() {
	return map[fyne.KeyName]func(){
		fyne.KeyN: func() { s.askForTask(nil) },
		fyne.KeyM: s.toggleMaximised,
		fyne.KeyW: func() { s.workspace.Select("") },
	}
}

func (s *shell) takeShortcut(shortcut fyne.Shortcut) bool {
	keys, ok := shortcut.(fyne.KeyboardShortcut)
	if !ok || keys.Mod() != term.CommandKeys || s.window.Canvas().Overlays().Top() != nil {
		return false
	}
	command := s.commands()[keys.Key()]
	if command != nil {
		command()
	}
	return command != nil
}

func (s *shell) bindKeys() {
	canvas := s.window.Canvas()
	for key := range s.commands() {
		canvas.AddShortcut(&fynedesktop.CustomShortcut{KeyName: key, Modifier: term.CommandKeys}, func(pressed fyne.Shortcut) { s.takeShortcut(pressed) })
	}
	canvas.SetOnTypedKey(func(event *fyne.KeyEvent) {
		dialog, inDialog := canvas.Overlays().Top().(*kit.Dialog)
		switch escape := event.Name == fyne.KeyEscape; {
		case inDialog && escape:
			dialog.Close()
		case canvas.Overlays().Top() != nil:
		case escape && !s.board.CancelDrag():
			s.workspace.Select("")
		case event.Name == fyne.KeyReturn:
			s.panel.FocusTerminal()
		}
	})
}
