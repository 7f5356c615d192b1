package cli

import (
	"errors"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/kango/kango/internal/daemon"
	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/service"
)

func (a *app) serviceCommand() *cobra.Command {
	return group("service", "Run the server from login on, under systemd or launchd",
		command("install", "Install the service with this shell's PATH, or renew it; agents go on", "kango service install", 0, 0, a.installService),
		command("uninstall", "Stop the server and remove the service; agents go on", "kango service uninstall", 0, 0, a.uninstallService))
}

// makeWayForService stops the server, if it runs, and leaves its agents.
func (a *app) makeWayForService(cmd *cobra.Command) error {
	if os.Getenv(home.EnvToken) != "" {
		return errors.New("only the owner may change the service, not an agent session")
	}
	if !daemon.Server(a.home, a.program).Running(cmd.Context()) {
		return nil
	}
	return a.stop(cmd, false)
}

// lastingProgram prefers the link on PATH to the file behind it, which an upgrade may remove.
func (a *app) lastingProgram() string {
	link, err := exec.LookPath("kango")
	if err != nil {
		return a.program // A relative folder on PATH gives an error too, and means nothing to a service.
	}
	linked, _ := os.Stat(link)
	if own, err := os.Stat(a.program); err == nil && os.SameFile(linked, own) {
		return link
	}
	return a.program
}

func (a *app) installService(cmd *cobra.Command, _ []string) error {
	if err := a.makeWayForService(cmd); err != nil {
		return err
	}
	if err := service.Install(cmd.Context(), a.home, a.lastingProgram()); err != nil {
		return err
	}
	file, _ := service.File(a.home)
	return a.output(cmd).done(daemon.Server(a.home, a.program).Ensure(cmd.Context()), "The server runs as a service, described in %s", file)
}

func (a *app) uninstallService(cmd *cobra.Command, _ []string) error {
	if _, installed := service.File(a.home); !installed {
		return a.output(cmd).print("No service is installed for " + string(a.home))
	}
	if err := a.makeWayForService(cmd); err != nil {
		return err
	}
	err := service.Uninstall(cmd.Context(), a.home, daemon.Host(a.home, a.program).Running(cmd.Context()))
	return a.output(cmd).done(err, "The service is removed. Commands start the server when they need it.")
}
