// Package agent defines what Kango needs to know about an agent program.
// Each program has a small package below this one.
package agent

import (
	"fmt"
	"strings"
	"time"
)

// Adapter fits one agent program to Kango.
type Adapter interface {
	Info() Info
	// Arguments returns what follows the program's name.
	Arguments(Launch) ([]string, error)
	// Choices lists the models and efforts that the program takes. It may call ask to run the program.
	Choices(ask func(args ...string) ([]byte, error)) Choices
	// ReadHook interprets the payload of `kango hook event`.
	ReadHook(payload []byte) (Signal, error)
}

// Info is the fixed facts about a program.
type Info struct {
	// Name is what users type, and Title what they read.
	Name, Title string
	Program     string
	// Install is the command that installs the program.
	Install string
	// Hooked says that the program always reports its turns. Otherwise it may
	// never do so, and silence has to stand in.
	Hooked bool
	// RunsInput says that whatever is typed runs as a command, so only the owner may send to it.
	RunsInput bool
	// EnterAfter is how long the program needs between a paste and Enter.
	EnterAfter time.Duration
	// AfterText is typed after each message.
	AfterText string
	// ModelPrefix starts the id of each model, which people leave out, as in "Opus 4.8".
	ModelPrefix string
}

// Choices are valid values. Where a list is empty, the program itself is the judge.
type Choices struct{ Models, Efforts []string }

// Launch describes one start of a program.
type Launch struct {
	// Prompt is empty when there is nothing new to say.
	Prompt string
	// Conversation is the program's own id of a conversation to resume.
	Conversation string
	Mode         Mode
	// Model and Effort are empty for the program's own choice.
	Model, Effort string
	// Attachments is a folder that the program should read without asking.
	Attachments string
	// Repository is the main checkout, and GitDirs gives the folders outside the worktree that a commit writes.
	Repository string
	GitDirs    func() ([]string, error)
	// Trusted reports whether the program may load settings from this path of the repository without asking.
	Trusted func(path string) bool
	// MCPURL is the board's MCP address, or empty if MCP is off.
	// The token is in the environment, where `ps` does not show it.
	MCPURL string
	// HookCommand is the shell command that passes a hook's payload to Kango.
	HookCommand string
}

// Mode says how much an agent may do without asking.
type Mode string

// The permission modes.
const (
	ModeDefault     Mode = "default"
	ModePlan        Mode = "plan"
	ModeAcceptEdits Mode = "acceptEdits"
	ModeDontAsk     Mode = "dontAsk"
	ModeAuto        Mode = "auto"
	ModeBypass      Mode = "bypassPermissions"
)

// ParseMode reads a mode's name in any letter case.
func ParseMode(name string) (Mode, error) {
	for _, mode := range []Mode{ModeDefault, ModePlan, ModeAcceptEdits, ModeDontAsk, ModeAuto, ModeBypass} {
		if strings.EqualFold(strings.TrimSpace(name), string(mode)) {
			return mode, nil
		}
	}
	return "", fmt.Errorf("%q is not a permission mode; use default, plan, acceptEdits, dontAsk, auto or bypassPermissions", name)
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (m *Mode) UnmarshalText(text []byte) (err error) {
	*m, err = ParseMode(string(text))
	return err
}

// Event is something that happened to an agent.
type Event int

// The events. The zero Event changes no state.
const (
	// TurnStarted and TurnEnded come from hooks.
	TurnStarted Event = iota + 1
	TurnEnded
	// Working, AtPrompt and Blocked are states that the program says it is in.
	Working
	AtPrompt
	Blocked
	// Output and Silence are seen on the terminal.
	Output
	Silence
	// Typed is Kango typing a message.
	Typed
)

// Signal is an event with what it tells about the session.
type Signal struct {
	Event Event
	// Detail is what the agent is doing, asking or saying.
	Detail string
	// Prompt is the message that started a turn, if the program says.
	Prompt string
	// Conversation and Transcript are the conversation's id and file.
	Conversation, Transcript string
}
