package kit

import (
	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/ui/look"
)

// Empty is what a view shows when it has nothing else: why, and what to do next.
type Empty struct {
	Icon          look.Icon
	Title, Advice string
	// Action may be nil.
	Action fyne.CanvasObject
}

// Draw draws it in the middle of an area. The icon is left out if room is short.
func (e Empty) Draw(pen *Pen, area Area) {
	const maxWidth, badge, gap = 440, 48, 14
	width := min(area.W-2*gap, maxWidth)
	advice := Wrap(e.Advice, look.Body, width, 8)
	height := look.Heading.Leading + 4 + float32(len(advice))*look.Body.Leading
	if e.Action != nil {
		height += gap + e.Action.MinSize().Height
	}
	roomy := area.H > height+badge+3*gap
	if roomy {
		height += badge + gap
	}
	box := area.Center(width, height)
	if roomy {
		top := box.CutTop(badge)
		pen.Round(top.Center(badge, badge), look.Accent.Fade(0.12), 12)
		pen.Icon(top, e.Icon, 24, look.Accent)
		box.CutTop(gap)
	}
	pen.TextCenter(box.CutTop(look.Heading.Leading), e.Title, look.Heading, look.Text)
	box.CutTop(4)
	for _, line := range advice {
		pen.line(box.CutTop(look.Body.Leading), line, look.Body, look.MutedText)
	}
	if e.Action != nil {
		size := e.Action.MinSize()
		pen.Place(box.CutBottom(size.Height).Center(size.Width, size.Height), e.Action)
	}
}
