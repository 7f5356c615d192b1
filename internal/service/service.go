// Package service has systemd or launchd run a data folder's server from login on.
// The host is a job of its own, so that restarting the server's job ends no agent.
package service

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/adrg/xdg"

	"github.com/kango/kango/internal/home"
)

// kept are the variables that a job gets from the shell that installs it. Secrets stay out of its file.
var kept = []string{"PATH", "SHELL", "LANG", "LC_ALL", "XDG_CONFIG_HOME"}

// job is the server or the host of one data folder.
type job struct {
	home home.Dir
	// command is "serve" or "host".
	command string
}

func (j job) isServer() bool { return j.command == "serve" }

func (j job) role() string {
	if j.isServer() {
		return "server"
	}
	return j.command
}

// name is "kango" or "kango-host", with a suffix for any data folder but the usual one.
func (j job) name() string {
	name := "kango"
	if !j.isServer() {
		name += "-host"
	}
	if string(j.home) != filepath.Join(xdg.DataHome, "kango") {
		name += fmt.Sprintf("-%.4x", sha256.Sum256([]byte(j.home)))
	}
	return name
}

// manager is systemd or launchd.
type manager interface {
	file(job) string
	// describe gives the text of a job's file.
	describe(j job, program string, environment []string) string
	// load takes up the files, and has the server start at login.
	load(ctx context.Context, server, host job) error
	start(context.Context, job) error
	// unload forgets a job that does not run.
	unload(context.Context, job) error
}

func platform() manager {
	if runtime.GOOS == "darwin" {
		return launchd{}
	}
	return systemd{}
}

func run(ctx context.Context, program string, args ...string) error {
	output, err := exec.CommandContext(ctx, program, args...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s %s: %w: %s", program, strings.Join(args, " "), err, bytes.TrimSpace(output))
	}
	return nil
}

// File returns the file of a data folder's server job, and whether it is installed.
func File(dir home.Dir) (path string, installed bool) {
	path = platform().file(job{dir, "serve"})
	_, err := os.Stat(path)
	return path, err == nil
}

// Start asks for the job that runs a command, and reports whether the service manager took that on.
func Start(ctx context.Context, dir home.Dir, command string) bool {
	_, installed := File(dir)
	return installed && platform().start(ctx, job{dir, command}) == nil
}

// Install writes both jobs, or writes them anew, and starts the server. If that fails, it leaves neither.
func Install(ctx context.Context, dir home.Dir, program string) error {
	environment := []string{home.EnvHome + "=" + string(dir)}
	for _, name := range kept {
		if value := os.Getenv(name); value != "" {
			environment = append(environment, name+"="+value)
		}
	}
	for _, text := range append(environment, program) {
		if strings.ContainsFunc(text, unicode.IsControl) {
			return fmt.Errorf("%q has a control character, which a service's file cannot hold; change it and try again", text)
		}
	}
	m, server, host := platform(), job{dir, "serve"}, job{dir, "host"}
	var errs []error
	for _, j := range []job{host, server} {
		errs = append(errs, os.MkdirAll(filepath.Dir(dir.Log(j.role())), 0o700), os.MkdirAll(filepath.Dir(m.file(j)), 0o755),
			os.WriteFile(m.file(j), []byte(m.describe(j, program, environment)), 0o644))
	}
	err := errors.Join(errs...)
	if err == nil {
		err = m.load(ctx, server, host)
	}
	if err == nil {
		if err = m.start(ctx, server); err != nil {
			err = errors.Join(err, m.unload(ctx, server))
		}
	}
	if err != nil {
		return errors.Join(fmt.Errorf("no service was installed, and commands still start the server when they need it: %w", err), remove(m, server), remove(m, host))
	}
	return nil
}

// Uninstall removes both jobs once the server has stopped. A host that has agents goes on until they end.
func Uninstall(ctx context.Context, dir home.Dir, hostRuns bool) error {
	m, server, host := platform(), job{dir, "serve"}, job{dir, "host"}
	err := m.unload(ctx, server)
	if !hostRuns {
		err = errors.Join(err, m.unload(ctx, host))
	}
	return errors.Join(err, remove(m, server), remove(m, host))
}

func remove(m manager, j job) error {
	if err := os.Remove(m.file(j)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
