// Package custom runs any terminal program as an agent.
package custom

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/kango/kango/server/agent"
)

const placeholder = "{{prompt}}"

// scriptFlag matches the flags after which shells and interpreters take code.
var scriptFlag = regexp.MustCompile(`^(-[a-z]*[ce]|--eval|--command)$`)

// Config is one entry of agent.custom in config.json.
type Config struct {
	Command []string `json:"command"`
	// Models and Efforts, if given, are the only ones that tasks and columns may ask for.
	Models  []string `json:"models,omitempty"`
	Efforts []string `json:"efforts,omitempty"`
}

// Adapter is a program that the user described.
type Adapter struct {
	agent.CommonHooks
	info      agent.Info
	arguments []string
	choices   agent.Choices
}

var _ agent.Adapter = Adapter{}

// New returns the adapter for a configured program.
func New(name string, config Config) Adapter {
	adapter := Adapter{info: agent.Info{Name: name, Title: name, EnterAfter: 50 * time.Millisecond}}
	adapter.choices = agent.Choices{Models: config.Models, Efforts: config.Efforts}
	if len(config.Command) > 0 {
		adapter.info.Program, adapter.arguments = config.Command[0], config.Command[1:]
	}
	return adapter
}

// Shell returns the adapter for a plain shell, which gets no prompt.
func Shell(program string) Adapter {
	return Adapter{info: agent.Info{Name: "shell", Title: "Shell", Program: program, RunsInput: true}}
}

// Info implements agent.Adapter.
func (a Adapter) Info() agent.Info { return a.info }

// Choices implements agent.Adapter.
func (a Adapter) Choices(func(...string) ([]byte, error)) agent.Choices { return a.choices }

// Arguments implements agent.Adapter.
func (a Adapter) Arguments(launch agent.Launch) ([]string, error) {
	args := make([]string, len(a.arguments))
	for i, arg := range a.arguments {
		if i > 0 && scriptFlag.MatchString(a.arguments[i-1]) && arg != placeholder && strings.Contains(arg, placeholder) {
			return nil, fmt.Errorf(`agent.custom.%s puts %s inside a script, where a task's text would run as code; `+
				`pass it as an argument, as in ["sh", "-c", "my-agent \"$1\"", "sh", "%[2]s"]`, a.info.Name, placeholder)
		}
		args[i] = strings.ReplaceAll(arg, placeholder, launch.Prompt)
	}
	return args, nil
}
