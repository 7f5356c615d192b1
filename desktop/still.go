package desktop

import (
	"runtime"

	"fyne.io/fyne/v2"
)

// stopAnimations keeps the caret of a text field from fading in and out. Each step repaints the
// whole window, which takes a quarter of a core without a GPU. Fyne's own switch is a build tag.
func stopAnimations(app fyne.App) {
	// On macOS, Fyne panics at a change of theme unless the settings are its own.
	if runtime.GOOS != "darwin" {
		fyne.SetCurrentApp(stillApp{app})
	}
}

type stillApp struct{ fyne.App }

func (a stillApp) Settings() fyne.Settings { return stillSettings{a.App.Settings()} }

type stillSettings struct{ fyne.Settings }

func (stillSettings) ShowAnimations() bool { return false }
