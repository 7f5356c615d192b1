package forms

import (
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"

	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/model"
)

const (
	checkHeight = 24
	checkIndent = kit.IconSize + kit.Gap
	trustNote   = "Agents will load its own settings, hooks and MCP servers without asking."
)

type projectForm struct {
	path   *kit.Field
	browse *kit.Button
	trust  *kit.Check
}

// AddProject asks for a repository.
func AddProject(window fyne.Window, add func(path string, trust bool, done model.Done)) {
	form := &projectForm{path: kit.NewField(filepath.Join("~", "code", "app")), trust: kit.NewCheck("Trust this repository")}
	form.browse = kit.NewButton("Browse", look.IconBrowse, kit.Plain, func() {
		picker := dialog.NewFolderOpen(func(folder fyne.ListableURI, _ error) {
			if folder != nil {
				form.path.SetText(filepath.FromSlash(folder.Path()))
			}
		}, window)
		picker.Show()
		picker.Resize(fyne.NewSize(720, 480))
	})
	shown := kit.ShowDialog(window.Canvas(), "Add a project", form, "Add project", kit.Primary, func(done model.Done) {
		add(form.path.Text, form.trust.Checked, done)
	})
	form.path.OnEnter = shown.Submit
	window.Canvas().Focus(form.path)
}

// Height implements kit.Form.
func (f *projectForm) Height(float32) float32 {
	return labelHeight + kit.InputHeight + fieldGap + checkHeight + look.Small.Leading
}

// Draw implements kit.Form.
func (f *projectForm) Draw(pen *kit.Pen, area kit.Area) {
	row := labelled(pen, &area, "Folder of a git repository", kit.InputHeight)
	browse := row.CutRight(f.browse.MinSize().Width)
	row.CutRight(kit.Gap)
	pen.Place(row, f.path)
	pen.Place(browse, f.browse)
	pen.Place(area.CutTop(checkHeight), f.trust)
	area.CutLeft(checkIndent)
	pen.Text(&area, trustNote, look.Small, look.MutedText)
}
