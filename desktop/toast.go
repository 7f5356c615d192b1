package desktop

import (
	"github.com/kango/kango/internal/ui/card"
	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/model"
)

const (
	toastTextWidth = 460
	toastPadding   = 12
	// toastSide is the room for the icon at either end.
	toastSide = 40
)

// toast shows a notice above everything else. A click dismisses it.
type toast struct {
	kit.Pressable
	notice model.Notice
	lines  []string
}

func newToast(onDismissed func()) *toast {
	t := &toast{}
	t.OnTapped = onDismissed
	t.Extend(t)
	return t
}

func (t *toast) set(notice model.Notice) {
	if notice != t.notice {
		t.notice, t.lines = notice, kit.Wrap(notice.Text, look.Body, toastTextWidth, 6)
		t.Refresh()
	}
}

// within returns the toast's place at the bottom of an area.
func (t *toast) within(area kit.Area) kit.Area {
	var width float32
	for _, line := range t.lines {
		width = max(width, look.Body.Width(line))
	}
	height := float32(len(t.lines))*look.Body.Leading + 2*toastPadding
	area.CutBottom(24)
	return area.CutBottom(height).Center(width+2*toastSide+2, height)
}

// Draw implements kit.Drawer.
func (t *toast) Draw(pen *kit.Pen, area kit.Area) {
	pen.Shadow(area, kit.CardRadius)
	pen.Box(area, look.Card, look.StrongLine, kit.CardRadius)
	body := area.Inset(0, toastPadding)
	left, right := body.CutLeft(toastSide), body.CutRight(toastSide)
	icon := look.IconCheck
	if t.notice.Tone == model.Failure {
		icon = look.IconAlert
	}
	pen.Icon(left.CutTop(look.Body.Leading), icon, kit.IconSize, card.Color(t.notice.Tone))
	pen.Icon(right.CutTop(look.Body.Leading), look.IconClose, 14, look.MutedText)
	pen.Lines(&body, t.lines, look.Body, look.Text)
}
