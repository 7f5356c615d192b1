package panel

import (
	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/ui/card"
	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/model"
)

const (
	headingHeight = 48
	// minTitleRoom is kept for the title and the branch before the agent's name gets any.
	minTitleRoom = 400
)

type buttons struct{ control, next, menu, remove, maximise, dismiss *kit.Button }

// newButtons takes the place where the panel keeps its task.
func newButtons(shown *model.Panel, actions Actions) buttons {
	b := buttons{
		control:  kit.NewButton("", "", kit.Plain, func() { actions.OnControl(shown.Control, shown.Task) }),
		next:     kit.NewButton("", "", kit.Plain, func() { actions.OnMove(shown.Task, shown.Next) }),
		menu:     kit.NewButton("", look.IconDown, kit.Plain, nil),
		remove:   kit.NewButton("", look.IconDelete, kit.Quiet, func() { actions.OnDelete(shown.Task) }),
		maximise: kit.NewButton("", look.IconMaximise, kit.Quiet, actions.OnMaximise),
		dismiss:  kit.NewButton("", look.IconClose, kit.Quiet, actions.OnClose),
	}
	b.menu.OnTapped = func() { actions.OnMenu(shown.Task, b.menu.OnCanvas()) }
	return b
}

var controlIcons = map[model.Control]look.Icon{
	model.Pause: look.IconPause, model.Resume: look.IconPlay, model.Start: look.IconPlay,
	model.Retry: look.IconRetry, model.RetryMove: look.IconRetry,
}

func (b buttons) set(shown *model.Panel, maximised bool) {
	b.control.Disabled = shown.Busy
	b.control.Set(string(shown.Control), controlIcons[shown.Control])
	b.next.Disabled = shown.Next == nil // It is not offered then, but may still have the keyboard.
	b.next.Set("Move to "+shown.Next.GetName(), "")
	if shown.Next == nil {
		b.menu.Set("Move to", look.IconDown)
	} else {
		b.menu.Set("", look.IconDown)
	}
	if maximised {
		b.maximise.Set("", look.IconRestore)
	} else {
		b.maximise.Set("", look.IconMaximise)
	}
}

func (b buttons) offered(shown *model.Panel) []fyne.CanvasObject {
	var offered []fyne.CanvasObject
	if shown.Control != model.NoControl {
		offered = append(offered, b.control)
	}
	if shown.Next != nil {
		offered = append(offered, b.next)
	}
	return append(offered, b.menu)
}

func (p *Panel) drawHeading(pen *kit.Pen, area kit.Area) {
	pen.Fill(area, look.Chrome)
	pen.Fill(area.CutBottom(1), look.Line)
	row := area.Inset(margin, 0)
	row.W += 6 // The last button has no face, so its icon is what lines up with the margin.
	icons := row.CutRight(3 * kit.ButtonHeight)
	row.CutRight(kit.Gap)
	pen.PlaceRight(&row, p.buttons.offered(&p.model)...)
	for _, button := range []*kit.Button{p.buttons.remove, p.buttons.maximise, p.buttons.dismiss} {
		pen.Place(icons.CutLeft(kit.ButtonHeight).Center(kit.ButtonHeight, kit.ButtonHeight), button)
	}
	row.CutRight(kit.Gap)
	face := p.model.Card
	card.DrawState(pen, &row, face)
	if row.W-look.Small.Width(p.model.Agent) > minTitleRoom {
		row.CutRight(6)
		pen.TextRight(&row, p.model.Agent, look.Small, look.MutedText)
	}
	row.CutRight(margin)

	pen.Text(&row, face.Number, look.Body, look.MutedText)
	row.CutLeft(kit.Gap)
	var branchRoom float32
	if p.model.Branch != "" {
		branchRoom = min(kit.ChipWidth(p.model.Branch, look.SmallCode)+10, row.W*0.4)
	}
	pen.Text(&row, kit.Shorten(face.Title, look.Heading, row.W-branchRoom), look.Heading, look.Text)
	row.CutLeft(10)
	pen.Chip(&row, p.model.Branch, look.SmallCode, look.Control, look.SoftText)
}
