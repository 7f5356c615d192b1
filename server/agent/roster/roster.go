// Package roster lists the agents that a user can run.
package roster

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/agent"
	"github.com/kango/kango/server/agent/claude"
	"github.com/kango/kango/server/agent/codex"
	"github.com/kango/kango/server/agent/custom"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/machine"
	"github.com/kango/kango/server/settings"
)

// Roster is the built-in agents, then the user's own, then the shell.
type Roster struct {
	adapters []agent.Adapter
	paths    map[string]string
	machine  machine.Machine
}

// New returns the roster for some settings. A custom agent replaces a built-in one of its name.
func New(config settings.Agent, m machine.Machine) Roster {
	replaced := func(adapter agent.Adapter) bool { _, ok := config.Custom[adapter.Info().Name]; return ok }
	adapters := slices.DeleteFunc([]agent.Adapter{claude.Adapter{}, codex.Adapter{}}, replaced)
	for _, name := range slices.Sorted(maps.Keys(config.Custom)) {
		adapters = append(adapters, custom.New(name, config.Custom[name]))
	}
	if shell := custom.Shell(cmp.Or(os.Getenv("SHELL"), "sh")); !replaced(shell) {
		adapters = append(adapters, shell)
	}
	return Roster{adapters: adapters, paths: config.CLIPaths, machine: m}
}

// Find returns an agent by its name in any letter case.
func (r Roster) Find(name string) (agent.Adapter, error) {
	var names []string
	for _, adapter := range r.adapters {
		if strings.EqualFold(adapter.Info().Name, strings.TrimSpace(name)) {
			return adapter, nil
		}
		names = append(names, adapter.Info().Name)
	}
	return nil, fault.NotFound("there is no agent %q; use one of %s, or add it under agent.custom in config.json", name, strings.Join(names, ", "))
}

// Default returns the first agent that is installed. A shell is only ever chosen by name.
func (r Roster) Default() (agent.Adapter, error) {
	var ways []string
	for _, adapter := range r.adapters {
		info := adapter.Info()
		if _, err := r.Locate(info); err == nil && !info.RunsInput {
			return adapter, nil
		}
		if info.Install != "" {
			ways = append(ways, fmt.Sprintf("%s (`%s`)", info.Title, info.Install))
		}
	}
	return nil, fault.Refused("no agent CLI is installed; install %s, or work in a plain shell with the agent \"shell\"", strings.Join(ways, " or "))
}

// Locate returns the path of an agent's program.
func (r Roster) Locate(info agent.Info) (string, error) {
	program := cmp.Or(r.paths[info.Name], info.Program)
	if program == "" {
		return "", fault.Refused("agent.custom.%s has no command; give it one in config.json, as in [\"my-agent\", \"{{prompt}}\"]", info.Name)
	}
	path, err := r.machine.LookPath(program)
	if err == nil {
		return path, nil
	}
	if lookup, ok := errors.AsType[*exec.Error](err); ok {
		err = lookup.Err
	}
	advice := "install it, or correct its path in config.json"
	if info.Install != "" {
		advice = fmt.Sprintf("install it with `%s`, or set agent.cliPaths.%s in config.json", info.Install, info.Name)
	}
	return "", fault.Refused("the program %s cannot be run (%w); %s", program, err, advice)
}

// Describe lists the agents for a client.
func (r Roster) Describe() *pb.ListAgentsResponse {
	response := new(pb.ListAgentsResponse)
	for _, adapter := range r.adapters {
		info := adapter.Info()
		path, _ := r.Locate(info)
		response.Agents = append(response.Agents, &pb.Agent{Name: info.Name, Title: info.Title, Path: path, Install: info.Install})
	}
	if adapter, err := r.Default(); err == nil {
		response.DefaultAgent = adapter.Info().Name
	}
	return response
}
