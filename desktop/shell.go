package desktop

import (
	"strings"

	"fyne.io/fyne/v2"

	"github.com/kango/kango/desktop/board"
	"github.com/kango/kango/desktop/forms"
	"github.com/kango/kango/desktop/panel"
	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/model"
)

const (
	sidebarWidth = 180
	headerHeight = 48
	margin       = 16
)

// shell is the content of the window.
type shell struct {
	kit.Base
	window    fyne.Window
	workspace *model.Workspace
	view      model.View

	sidebar  *sidebar
	board    *board.Board
	panel    *panel.Panel
	taskForm *forms.Task
	split    *split
	toast    *toast
	banner   *kit.Prose

	newTask, firstTask, firstProject, startServer, dismissWarnings *kit.Button
}

func newShell(window fyne.Window, options model.Options) *shell {
	s := &shell{window: window, workspace: model.New(options)}
	s.Extend(s)
	s.build(options)
	s.bindKeys()
	window.SetPadded(false)
	window.SetContent(s)
	s.workspace.OnChange = s.show
	s.workspace.Open()
	return s
}

func (s *shell) close() {
	s.panel.Close()
	s.workspace.Close()
}

func (s *shell) show(view model.View) {
	if name := view.Board.Project.GetName(); name != s.view.Board.Project.GetName() {
		s.window.SetTitle(strings.TrimPrefix(name+" - Kango", " - "))
	}
	selected := view.SelectedID()
	if canvas := s.window.Canvas(); selected != s.view.SelectedID() && canvas.Overlays().Top() == nil {
		canvas.Unfocus() // A button of the last task's panel must not keep the keyboard.
	}
	s.view = view
	s.panel.Maximised = s.panel.Maximised && view.Panel != nil
	s.panel.Set(view.Panel, view.Agents)
	s.toast.set(view.Notice)
	s.sidebar.set(view.Projects)
	// The board goes last, so that it scrolls to the selected card in the room that the panel has left it.
	s.Refresh()
	s.board.Set(view.Board, view.Agents, selected)
}

// MinSize implements fyne.Widget.
func (s *shell) MinSize() fyne.Size { return fyne.NewSize(800, 520) }

// Draw implements kit.Drawer.
func (s *shell) Draw(pen *kit.Pen, area kit.Area) {
	if !s.view.Link.Loaded {
		s.drawConnecting(pen, area)
		return
	}
	pen.Place(area.CutLeft(sidebarWidth), s.sidebar)
	project := s.view.Board.Project
	if project != nil && !s.panel.Maximised {
		s.drawHeader(pen, area.CutTop(headerHeight))
	}
	s.drawBanner(pen, &area)
	switch {
	case project == nil:
		kit.Empty{
			Icon: look.IconProject, Title: "Welcome to Kango", Action: s.firstProject,
			Advice: "Add a git repository to give it a board. Move a card, and an agent works on it in a worktree of its own.",
		}.Draw(pen, area)
	case s.view.Panel == nil:
		s.drawBoard(pen, area)
	case s.panel.Maximised:
		pen.Place(area, s.panel)
	default:
		above, below, handle := s.split.divide(area)
		pen.Place(below, s.panel)
		s.drawBoard(pen, above) // After the panel, so that a lifted card passes over it.
		pen.Place(handle, s.split)
	}
	if s.view.Notice.Text != "" {
		pen.Place(s.toast.within(area), s.toast)
	}
}

func (s *shell) drawConnecting(pen *kit.Pen, area kit.Area) {
	link := s.view.Link
	if link.Trouble == "" {
		pen.TextCenter(area, "Starting Kango…", look.Body, look.MutedText)
		return
	}
	empty := kit.Empty{Icon: look.IconOffline, Title: "Kango cannot reach its server", Advice: link.Trouble}
	if link.CanStart {
		empty.Action = s.startServer
	}
	empty.Draw(pen, area)
}

func (s *shell) drawBoard(pen *kit.Pen, area kit.Area) {
	pen.Place(area, s.board)
	if s.view.Board.Empty() {
		kit.Empty{
			Icon: look.IconBoard, Title: "No tasks yet", Action: s.firstTask,
			Advice: "Write a task, then drag its card to the right to put an agent on it.",
		}.Draw(pen, area)
	}
}

func (s *shell) drawHeader(pen *kit.Pen, area kit.Area) {
	pen.Fill(area.CutBottom(1), look.Line)
	row := area.Inset(margin, 0)
	pen.PlaceRight(&row, s.newTask)
	row.CutRight(4)
	pen.TextRight(&row, s.view.Capacity, look.Body, look.MutedText)
	row.CutRight(margin)
	project := s.view.Board.Project
	name := kit.Shorten(project.GetName(), look.Title, row.W*0.6)
	pen.Text(&row, name, look.Title, look.Text)
	row.CutLeft(kit.Gap)
	pen.Chip(&row, project.GetBaseBranch(), look.SmallCode, look.Control, look.SoftText)
}

// drawBanner cuts a strip off the top for a lost link, or else for the project's warnings. A long text scrolls.
func (s *shell) drawBanner(pen *kit.Pen, area *kit.Area) {
	const padding, iconRoom, maxLines = 12, 26, 3
	link := s.view.Link
	icon, text, button := look.IconOffline, link.Trouble, s.startServer
	if text == "" {
		icon, text, button = look.IconAlert, s.view.Warnings, s.dismissWarnings
	}
	if text == "" {
		return
	}
	s.banner.SetText(text)
	line, width := look.Body.Leading, area.W-2*margin-iconRoom-button.MinSize().Width-kit.Gap
	strip := area.CutTop(min(s.banner.Height(width), maxLines*line) + 2*padding + 1)
	pen.Fill(strip, look.WarningGround)
	pen.Fill(strip.CutBottom(1), look.Warning.Fade(0.5))
	row := strip.Inset(margin, padding)
	pen.Icon(kit.Area{X: row.X, Y: row.Y, W: kit.IconSize, H: line}, icon, kit.IconSize, look.Warning)
	row.CutLeft(iconRoom)
	pen.Place(row.CutLeft(width), s.banner)
	if link.Trouble == "" || link.CanStart {
		pen.PlaceRight(&row, button)
	}
}
