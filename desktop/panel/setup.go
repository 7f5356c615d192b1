package panel

import (
	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/model"
	pb "github.com/kango/kango/proto/kango/v1"
)

const (
	setupWidth     = 520
	setupRowHeight = 38
)

// setup says how to get an agent CLI, and offers the plain shell meanwhile.
type setup struct {
	kit.Base
	agents  model.Agents
	missing []*pb.Agent
	copies  []*kit.Button
	shell   *kit.Button
}

func newSetup(onShell func()) *setup {
	s := &setup{shell: kit.NewButton("Open a plain shell", look.IconTerminal, kit.Primary, onShell)}
	s.Extend(s)
	return s
}

func (s *setup) set(agents model.Agents) {
	if agents == s.agents {
		return
	}
	s.agents, s.missing, s.copies = agents, agents.Installable(), nil
	for _, agent := range s.missing {
		s.copies = append(s.copies, copyButton(agent.GetInstall))
	}
	s.Refresh()
}

func (s *setup) draw(pen *kit.Pen, area kit.Area) {
	kit.Empty{
		Icon: look.IconTerminal, Title: "No agent CLI is installed", Action: s,
		Advice: "Install one and sign in to it, then press Retry.",
	}.Draw(pen, area)
}

// MinSize implements fyne.Widget.
func (s *setup) MinSize() fyne.Size {
	return fyne.NewSize(setupWidth, float32(len(s.missing))*setupRowHeight+kit.Gap+kit.ButtonHeight)
}

// Draw implements kit.Drawer.
func (s *setup) Draw(pen *kit.Pen, area kit.Area) {
	for i, agent := range s.missing {
		row := area.CutTop(setupRowHeight)
		row.CutBottom(4)
		pen.Box(row, look.Card, look.Line, kit.Radius)
		row.CutLeft(12)
		row.CutRight(3)
		pen.PlaceRight(&row, s.copies[i])
		name := row.CutLeft(110)
		pen.Text(&name, agent.GetTitle(), look.Label, look.Text)
		pen.Text(&row, agent.GetInstall(), look.Code, look.SoftText)
	}
	size := s.shell.MinSize()
	pen.Place(area.CutBottom(size.Height).Center(size.Width, size.Height), s.shell)
}
