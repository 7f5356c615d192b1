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
	checkHeight  = 24
	checkIndent  = kit.IconSize + kit.Gap
	trustNote    = "Agents load its settings, hooks and MCP servers without asking. The scripts, webhooks and permissions now in its kangentic.json are approved."
	maxNoteLines = 3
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
func (f *projectForm) Height(width float32) float32 {
	return labelHeight + kit.InputHeight + fieldGap + checkHeight + float32(len(noteLines(width-checkIndent)))*look.Small.Leading
}

func noteLines(width float32) []string { return kit.Wrap(trustNote, look.Small, width, maxNoteLines) }

// Draw implements kit.Form.
func (f *projectForm) Draw(pen *kit.Pen, area kit.Area) {
	row := labelled(pen, &area, "Folder of a git repository", kit.InputHeight)
	browse := row.CutRight(f.browse.MinSize().Width)
	row.CutRight(kit.Gap)
	pen.Place(row, f.path)
	pen.Place(browse, f.browse)
	pen.Place(area.CutTop(checkHeight), f.trust)
	area.CutLeft(checkIndent)
	pen.Lines(&area, noteLines(area.W), look.Small, look.MutedText)
}
