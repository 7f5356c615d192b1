// Package card draws a task's card.
package card

import (
	"fmt"
	"slices"

	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/model"
)

const (
	paddingX      = 11
	paddingTop    = 8
	paddingBottom = 11
	rowGap        = 4
	tagGap        = 4

	maxTitleLines  = 3
	maxDetailLines = 2
	maxTagRows     = 2
)

// Color returns the colour of a tone.
func Color(tone model.Tone) look.Color {
	return [...]look.Color{
		model.NoTone: look.MutedText, model.Resting: look.MutedText, model.Waiting: look.Accent,
		model.Active: look.Success, model.Failure: look.Danger, model.NeedsYou: look.Warning,
	}[tone]
}

// DrawState draws a dot and a state's name at the right of a row, and cuts them off it.
func DrawState(pen *kit.Pen, row *kit.Area, face model.Card) {
	if face.State != "" {
		pen.TextRight(row, face.State, look.Small, Color(face.Tone))
		pen.Dot(row.CutRight(20), Color(face.Tone))
	}
}

// Layout is a card's text, wrapped to a width.
type Layout struct {
	Face          model.Card
	Width, Height float32
	title, detail []string
	tags          [][]model.Tag
}

// NewLayout measures a card.
func NewLayout(face model.Card, width float32) *Layout {
	inner := width - 2*paddingX
	l := &Layout{
		Face: face, Width: width,
		title:  kit.Wrap(face.Title, look.Strong, inner, maxTitleLines),
		detail: kit.Wrap(face.Detail, look.Small, inner, maxDetailLines),
		tags:   flow(face.Tags, inner),
	}
	l.Height = paddingTop + look.Small.Leading + rowGap + float32(len(l.title))*look.Strong.Leading + paddingBottom
	if len(l.detail) > 0 {
		l.Height += rowGap + float32(len(l.detail))*look.Small.Leading
	}
	l.Height += float32(len(l.tags)) * (rowGap + kit.ChipHeight)
	return l
}

// flow puts tags into rows. Those that do not fit are counted in a last tag.
func flow(tags []model.Tag, width float32) [][]model.Tag {
	tags = slices.Clone(tags)
	for i := range tags {
		// The longest tag leaves room for the count beside it.
		tags[i].Text = kit.Shorten(tags[i].Text, look.Caption, width-50)
	}
	for shown := min(len(tags), maxTagRows*int(width/20)); shown > 0; shown-- {
		fitted := tags[:shown]
		if shown < len(tags) {
			fitted = append(slices.Clip(fitted), model.Tag{Text: fmt.Sprintf("+%d", len(tags)-shown)})
		}
		if rows := rowsOf(fitted, width); len(rows) <= maxTagRows {
			return rows
		}
	}
	return nil
}

func rowsOf(tags []model.Tag, width float32) [][]model.Tag {
	var rows [][]model.Tag
	var room float32
	for _, tag := range tags {
		need := kit.ChipWidth(tag.Text, look.Caption)
		if need > room {
			rows, room = append(rows, nil), width
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], tag)
		room -= need + tagGap
	}
	return rows
}

// Mood is how the pointer and the selection affect a card.
type Mood struct {
	Hovered, Selected bool
	// Lifted is a card under the pointer during a drag, and Vacated the place that it left.
	Lifted, Vacated bool
}

// Card shows a Layout. It takes no input: the list that holds it does.
type Card struct {
	kit.Base
	layout *Layout
	mood   Mood
}

// New returns a card that is blank until Set.
func New() *Card {
	c := &Card{}
	c.Extend(c)
	return c
}

// Set changes what the card shows.
func (c *Card) Set(layout *Layout, mood Mood) {
	if layout != c.layout || mood != c.mood {
		c.layout, c.mood = layout, mood
		c.Refresh()
	}
}

// Draw implements kit.Drawer.
func (c *Card) Draw(pen *kit.Pen, area kit.Area) {
	if c.mood.Vacated {
		pen.Box(area, look.Window, look.Line, kit.CardRadius)
		return
	}
	c.drawFrame(pen, area)
	l := c.layout
	body := area.Inset(paddingX, 0)
	body.CutTop(paddingTop)
	top := body.CutTop(look.Small.Leading)
	DrawState(pen, &top, l.Face)
	pen.Text(&top, l.Face.Number, look.Small, look.MutedText)
	body.CutTop(rowGap)
	pen.Lines(&body, l.title, look.Strong, look.Text)
	if len(l.detail) > 0 {
		ink := look.MutedText
		if l.Face.Troubled {
			ink = look.Danger
		}
		body.CutTop(rowGap)
		pen.Lines(&body, l.detail, look.Small, ink)
	}
	for _, tags := range l.tags {
		body.CutTop(rowGap)
		drawTags(pen, body.CutTop(kit.ChipHeight), tags)
	}
}

func (c *Card) drawFrame(pen *kit.Pen, area kit.Area) {
	edge := look.Line
	switch tone := c.layout.Face.Tone; {
	case c.mood.Selected, c.mood.Lifted:
		edge = look.Accent
	case tone == model.NeedsYou:
		edge = look.Warning
	case tone == model.Failure:
		edge = look.Danger.Fade(0.6)
	case c.mood.Hovered:
		edge = look.StrongLine
	}
	if c.mood.Lifted {
		pen.Shadow(area, kit.CardRadius)
	}
	pen.Box(area, look.Card, edge, kit.CardRadius)
}

func drawTags(pen *kit.Pen, row kit.Area, tags []model.Tag) {
	for _, tag := range tags {
		fill, ink := look.Control, look.SoftText
		if tag.Tone != model.NoTone {
			fill, ink = Color(tag.Tone).Chip()
		} else if tag.Color != "" {
			fill, ink = look.Parse(tag.Color).Chip()
		}
		pen.Chip(&row, tag.Text, look.Caption, fill, ink)
		row.CutLeft(tagGap)
	}
}
