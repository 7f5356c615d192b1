package desktop

import (
	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/ui/card"
	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/model"
)

const (
	sidebarRowHeight = 30
	sidebarInset     = 8
	sidebarPadding   = 10
)

// sidebar lists the projects.
type sidebar struct {
	kit.Base
	list *projectList
	add  *sidebarRow
}

func newSidebar(onProject func(id string), onAdd func()) *sidebar {
	s := &sidebar{list: &projectList{onProject: onProject}, add: newSidebarRow(onAdd)}
	s.add.project.Name, s.add.icon = "Add project", look.IconAdd
	s.list.pan = kit.NewPan(s.list.Refresh)
	s.list.Extend(s.list)
	s.Extend(s)
	return s
}

func (s *sidebar) set(projects []model.ProjectRow) {
	s.list.set(projects)
	s.Refresh()
}

// Draw implements kit.Drawer.
func (s *sidebar) Draw(pen *kit.Pen, area kit.Area) {
	pen.Fill(area, look.Chrome)
	pen.Fill(area.CutRight(1), look.Line)
	brand := area.CutTop(headerHeight).Inset(sidebarInset+sidebarPadding, 0)
	pen.Text(&brand, "Kango", look.Title, look.Text)
	area.CutTop(12)
	heading := area.CutTop(26).Inset(sidebarInset+sidebarPadding, 0)
	pen.Text(&heading, "THIS COMPUTER", look.Overline, look.MutedText)
	area.CutBottom(sidebarInset)
	pen.Place(area.CutTop(min(s.list.height(), area.H-sidebarRowHeight)), s.list)
	pen.Place(area.CutTop(sidebarRowHeight).Inset(sidebarInset, 0), s.add)
}

// projectList scrolls if there are more projects than fit.
type projectList struct {
	kit.Base
	onProject func(id string)
	rows      []*sidebarRow
	pan       *kit.Pan
}

var _ fyne.Scrollable = (*projectList)(nil)

func (l *projectList) set(projects []model.ProjectRow) {
	for len(l.rows) < len(projects) {
		row := newSidebarRow(nil)
		row.OnTapped = func() { l.onProject(row.project.ID) }
		l.rows = append(l.rows, row)
	}
	l.rows = l.rows[:len(projects)]
	for i, row := range l.rows {
		row.project = projects[i]
		row.Refresh()
	}
	l.Refresh()
}

func (l *projectList) height() float32 { return float32(len(l.rows)) * sidebarRowHeight }

// Scrolled implements fyne.Scrollable.
func (l *projectList) Scrolled(event *fyne.ScrollEvent) { l.pan.By(-event.Scrolled.DY) }

// Draw implements kit.Drawer.
func (l *projectList) Draw(pen *kit.Pen, area kit.Area) {
	scrolls := l.pan.Fit(l.height(), area.H)
	for i, row := range l.rows {
		place := kit.Area{Y: float32(i)*sidebarRowHeight - l.pan.Offset, W: area.W, H: sidebarRowHeight}
		pen.Place(place.Inset(sidebarInset, 0), row)
	}
	if scrolls {
		pen.Place(area.CutRight(sidebarInset), l.pan.Bar)
	}
}

type sidebarRow struct {
	kit.Pressable
	project model.ProjectRow
	// icon is set for a row that is an action.
	icon look.Icon
}

func newSidebarRow(onTapped func()) *sidebarRow {
	r := &sidebarRow{}
	r.OnTapped = onTapped
	r.Extend(r)
	return r
}

// Draw implements kit.Drawer.
func (r *sidebarRow) Draw(pen *kit.Pen, area kit.Area) {
	ink := look.SoftText
	switch {
	case r.project.Shown:
		ink = look.Text
		pen.Round(area, look.Control, kit.Radius)
	case r.Hovered:
		pen.Round(area, look.Hover, kit.Radius)
	}
	r.DrawFocus(pen, area.Inset(2, 2))
	row := area.Inset(sidebarPadding, 0)
	if r.icon != "" {
		ink = look.MutedText
		pen.Icon(row.CutLeft(14), r.icon, 14, ink)
		row.CutLeft(6)
	}
	if r.project.Tone != model.NoTone {
		pen.Dot(row.CutRight(8), card.Color(r.project.Tone))
		row.CutRight(kit.Gap)
	}
	pen.Text(&row, r.project.Name, look.Body, ink)
}
