// Package panel shows the selected task: its buttons, its error and its terminal.
package panel

import (
	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/model"
	"github.com/kango/kango/internal/ui/term"
	"github.com/kango/kango/internal/ui/term/viewer"
	pb "github.com/kango/kango/proto/kango/v1"
)

const margin = 16

// Actions are what the user can ask for in a panel.
type Actions struct {
	OnControl func(model.Control, *pb.Task)
	OnMove    func(*pb.Task, *pb.Column)
	// OnMenu asks for the task's menu beside an area of the canvas.
	OnMenu              func(*pb.Task, kit.Area)
	OnDelete, OnShell   func(*pb.Task)
	OnMaximise, OnClose func()
}

// Panel shows a model.Panel.
type Panel struct {
	kit.Base
	// Maximised says that the panel has the board's room too.
	Maximised bool

	model    model.Panel
	terminal *term.Terminal
	opener   func(terminalID string) viewer.Opener

	buttons              buttons
	failure, description *kit.Prose
	copyFailure          *kit.Button
	setup                *setup
}

// New returns an empty panel.
func New(terminal *term.Terminal, opener func(terminalID string) viewer.Opener, actions Actions) *Panel {
	p := &Panel{
		terminal: terminal, opener: opener,
		failure: kit.NewProse(look.Code, look.Text), description: kit.NewProse(look.Body, look.SoftText),
	}
	p.buttons = newButtons(&p.model, actions)
	p.copyFailure = copyButton(func() string { return p.model.Error })
	p.setup = newSetup(func() { actions.OnShell(p.model.Task) })
	p.Extend(p)
	return p
}

// Set shows a task. Nil shows none, and stops following its terminal.
func (p *Panel) Set(shown *model.Panel, agents model.Agents) {
	if shown == nil {
		shown = &model.Panel{}
	}
	before := p.model.TerminalID
	p.model = *shown
	if id := shown.TerminalID; id != before && id == "" {
		p.terminal.Attach(nil)
	} else if id != before {
		p.terminal.Attach(p.opener(id))
	}
	p.buttons.set(shown, p.Maximised)
	p.failure.SetText(shown.Error)
	p.description.SetText(shown.Description)
	p.setup.set(agents)
	p.Refresh()
}

// Close stops following the terminal.
func (p *Panel) Close() { p.terminal.Attach(nil) }

// FocusTerminal gives the keyboard to the terminal, if there is one.
func (p *Panel) FocusTerminal() {
	if p.model.TerminalID != "" {
		p.terminal.Focus()
	}
}

// Draw implements kit.Drawer.
func (p *Panel) Draw(pen *kit.Pen, area kit.Area) {
	p.drawHeading(pen, area.CutTop(headingHeight))
	if p.model.NeedsAgent {
		p.setup.draw(pen, area)
		return
	}
	if p.model.Error != "" {
		p.drawFailure(pen, &area)
	}
	switch {
	case p.model.TerminalID != "":
		pen.Place(area, p.terminal)
	case p.model.Description != "":
		p.drawDescription(pen, area)
	default:
		kit.Empty{Icon: look.IconTerminal, Title: p.model.Headline, Advice: p.model.Advice}.Draw(pen, area)
	}
}

// drawFailure cuts the error off the top of an area. A long one takes half of it, and scrolls.
func (p *Panel) drawFailure(pen *kit.Pen, area *kit.Area) {
	const padding, iconRoom = 10, 26
	width := area.W - 2*margin - iconRoom - kit.ButtonHeight
	strip := area.CutTop(min(p.failure.Height(width), max(area.H/2-2*padding, look.Code.Leading)) + 2*padding + 1)
	pen.Fill(strip, look.DangerGround)
	pen.Fill(strip.CutBottom(1), look.Danger.Fade(0.4))
	body := strip.Inset(margin, padding)
	icon, button := body.CutLeft(iconRoom), body.CutRight(kit.ButtonHeight)
	icon.W = kit.IconSize
	pen.Icon(icon.CutTop(look.Code.Leading), look.IconAlert, kit.IconSize, look.Danger)
	pen.Place(body, p.failure)
	pen.Place(button.CutTop(look.Code.Leading).Center(kit.ButtonHeight, kit.ButtonHeight), p.copyFailure)
}

func (p *Panel) drawDescription(pen *kit.Pen, area kit.Area) {
	footer := area.CutBottom(40)
	pen.Place(area.Inset(margin, 12), p.description)
	pen.Fill(footer.CutTop(1), look.Line)
	row := footer.Inset(margin, 0)
	pen.Text(&row, p.model.Headline, look.Strong, look.Text)
	row.CutLeft(10)
	pen.Text(&row, p.model.Advice, look.Body, look.MutedText)
}

func copyButton(text func() string) *kit.Button {
	return kit.NewButton("", look.IconCopy, kit.Quiet, func() { fyne.CurrentApp().Clipboard().SetContent(text()) })
}
