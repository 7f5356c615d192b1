// Package desktop is Kango's desktop app. It draws a model.Workspace, and passes gestures on to it.
package desktop

import (
	"context"

	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/daemon"
	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/ui/look"
	"github.com/kango/kango/internal/ui/model"
)

// Metadata describes the app to Fyne. The migration says that only the UI thread touches widgets.
var Metadata = fyne.AppMetadata{ID: "kango", Name: "Kango", Icon: look.AppIcon, Migrations: map[string]bool{"fyneDo": true}}

var firstSize = fyne.NewSize(1440, 900)

// Run shows the boards of a data folder until the window is closed. The server and its agents go on.
func Run(app fyne.App, dir home.Dir, projectID string) {
	// Not sooner: Fyne follows the system's light or dark setting only if it starts with its own theme.
	app.Lifecycle().SetOnStarted(func() {
		app.Settings().SetTheme(look.Theme{})
		stopAnimations(app)
	})
	window := app.NewWindow("Kango")
	shell := newShell(window, model.Options{
		Client: client.Local(dir), Post: fyne.Do, Project: projectID,
		StartServer: func(ctx context.Context) error { return startServer(ctx, dir) },
	})
	defer shell.close()
	// The user may be coming back from installing an agent CLI.
	app.Lifecycle().SetOnEnteredForeground(shell.workspace.LoadAgents)
	window.Resize(firstSize)
	window.ShowAndRun()
}

func startServer(ctx context.Context, dir home.Dir) error {
	program, err := daemon.FindProgram("kango")
	server := daemon.Server(dir, program)
	if err != nil && !server.Running(ctx) {
		return err
	}
	return server.Ensure(ctx)
}
