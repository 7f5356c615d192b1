// Package kangotest runs the real kango program on a fresh data folder, HOME and repository.
package kangotest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/socket"
	pb "github.com/kango/kango/proto/kango/v1"
)

// Kango is one installation. Its server and agents are stopped when the test ends.
type Kango struct {
	// Client acts as the owner.
	*client.Client
	Home home.Dir
	// UserHome is HOME, and Repo a repository named "shop" with one commit on main.
	UserHome, Repo string
	// Bin holds the only programs on PATH, so no agent of this machine's can be found.
	Bin string
	// Env is the whole environment of every program that is run.
	Env []string
	// Agent is written to config.json by Start and SaveConfig. It begins with two custom agents:
	// "fake" (see package fakeagent), and "silent", which is the same without hooks.
	Agent AgentConfig
	// Project is the repository's project, once Start has run.
	Project *pb.Project

	t testing.TB
}

// AgentConfig is the agent section of config.json.
type AgentConfig struct {
	MaxConcurrentSessions int                    `json:"maxConcurrentSessions,omitempty"`
	PermissionMode        string                 `json:"permissionMode,omitempty"`
	CLIPaths              map[string]string      `json:"cliPaths,omitempty"`
	Custom                map[string]CustomAgent `json:"custom"`
}

// CustomAgent is one entry of AgentConfig.Custom.
type CustomAgent struct {
	Command []string `json:"command"`
}

// systemPrograms are linked into Bin where the machine has them.
var systemPrograms = strings.Fields(`sh bash git env cat ls sleep mkdir rm mv cp ln chmod touch echo printf test
	grep sed head tail tr seq stty uname basename dirname readlink wc id ps node`)

// New prepares an installation, and starts nothing.
func New(t testing.TB) *Kango {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	rig.Must(t, err)
	fake := rig.Build(t, "./internal/rig/fakeagent")
	k := &Kango{
		t: t, Home: home.Dir(filepath.Join(root, "data")),
		UserHome: filepath.Join(root, "home"), Repo: filepath.Join(root, "shop"), Bin: filepath.Join(root, "bin"),
		Agent: AgentConfig{Custom: map[string]CustomAgent{
			"fake":   {[]string{fake, "--", "{{prompt}}"}},
			"silent": {[]string{fake, "-silent", "--", "{{prompt}}"}},
		}},
	}
	k.Client = client.New(socket.NewClient(k.Home.ServerSocket()), socket.URL, "")
	k.Env = []string{"HOME=" + k.UserHome, "PATH=" + k.Bin, home.EnvHome + "=" + string(k.Home), "LANG=C.UTF-8", "SHELL=/bin/sh", "GIT_CONFIG_NOSYSTEM=1"}
	rig.WriteFile(t, filepath.Join(k.UserHome, ".gitconfig"), "[user]\n\tname = Test\n\temail = test@example.invalid\n")
	k.Install("kango", rig.Build(t, "./cmd/kango"))
	for _, name := range systemPrograms {
		if path, err := exec.LookPath(name); err == nil {
			k.Install(name, path)
		}
	}
	rig.WriteFile(t, filepath.Join(k.Repo, "README.md"), "A shop.\n")
	k.Git(k.Repo, "init", "--quiet", "--initial-branch=main")
	k.Git(k.Repo, "add", ".")
	k.Git(k.Repo, "commit", "--quiet", "-m", "Open the shop")
	t.Cleanup(k.stop)
	return k
}

// Start is New followed by Kango.Start.
func Start(t testing.TB) *Kango {
	t.Helper()
	k := New(t)
	k.Start()
	return k
}

// Start saves the settings, starts the server and adds the repository.
func (k *Kango) Start() {
	k.t.Helper()
	k.SaveConfig()
	k.Run("project", "add", k.Repo)
	response, err := k.Projects.GetProject(k.t.Context(), &pb.GetProjectRequest{Project: k.Repo})
	rig.Must(k.t, err)
	k.Project = response.GetProject()
}

// SaveConfig writes Agent to config.json.
func (k *Kango) SaveConfig() {
	k.t.Helper()
	text, err := json.Marshal(map[string]AgentConfig{"agent": k.Agent})
	rig.Must(k.t, err)
	rig.WriteFile(k.t, k.Home.Config(), string(text))
}

// Install puts a program on PATH.
func (k *Kango) Install(name, path string) {
	k.t.Helper()
	rig.Must(k.t, errors.Join(os.MkdirAll(k.Bin, 0o755), os.Symlink(path, filepath.Join(k.Bin, name))))
}

// Command returns a command for a program in Bin, to be run in the repository.
func (k *Kango) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(k.Bin, program), args...)
	cmd.Dir, cmd.Env = k.Repo, k.Env
	return cmd
}

func (k *Kango) output(program string, args ...string) (string, error) {
	// Not the test's context, which has ended by the time of the clean-up.
	ctx, cancel := context.WithTimeout(context.Background(), 2*rig.Patience)
	defer cancel()
	var stderr bytes.Buffer
	cmd := k.Command(ctx, program, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w: %s", program, strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimRight(string(stdout), "\n"), err
}

// Try runs kango and returns what it printed. An error holds its stderr.
func (k *Kango) Try(args ...string) (string, error) { return k.output("kango", args...) }

// Run is Try for a command that must succeed.
func (k *Kango) Run(args ...string) string {
	k.t.Helper()
	stdout, err := k.Try(args...)
	rig.Must(k.t, err)
	return stdout
}

// Git runs git in a folder and returns what it printed.
func (k *Kango) Git(dir string, args ...string) string {
	k.t.Helper()
	stdout, err := k.output("git", append([]string{"-C", dir}, args...)...)
	rig.Must(k.t, err)
	return stdout
}

func (k *Kango) stop() {
	if k.t.Failed() {
		k.logState()
	}
	k.Repo = k.UserHome // The test may have moved the repository.
	if _, err := k.Try("stop", "--agents"); err != nil {
		k.t.Error(err)
	}
	// A long data folder has its sockets outside it.
	_ = os.RemoveAll(filepath.Dir(k.Home.ServerSocket()))
}
