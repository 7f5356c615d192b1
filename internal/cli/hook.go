package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/home"
	pb "github.com/kango/kango/proto/kango/v1"
)

// maxFinalMessage is how many bytes of a final message are passed on.
const maxFinalMessage = 256 << 10

func (a *app) hookCommand() *cobra.Command {
	fromArguments := func(args []string) ([]byte, error) { return []byte(strings.Join(args, " ")), nil }
	event := a.hook("event", "Pass on a built-in agent's hook payload from stdin", "kango hook event < payload.json", 0,
		func([]string) ([]byte, error) { return io.ReadAll(os.Stdin) })
	event.Hidden = true
	return group("hook", "Tell Kango what a custom agent is doing",
		a.hook("turn-start", "The agent has taken a message and is working", "kango hook turn-start", 0, fromArguments),
		a.hook("turn-end", "The agent is idle; its final message is read from stdin", `echo "All tests pass." | kango hook turn-end`, 0, readFinalMessage),
		a.hook("blocked [REASON]", "The agent waits for a person", `kango hook blocked "May I drop the table?"`, 1, fromArguments),
		event)
}

// hook talks to the host, which keeps the event if the server is down.
func (a *app) hook(use, short, example string, most int, payloadOf func(args []string) ([]byte, error)) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Example: "  " + example, Args: takes(0, most),
		RunE: func(cmd *cobra.Command, args []string) error {
			token := os.Getenv(home.EnvToken)
			if token == "" {
				return errors.New("hooks work only inside an agent that Kango started, where " + home.EnvToken + " is set")
			}
			payload, err := payloadOf(args)
			if err != nil {
				return fmt.Errorf("read the hook's input: %w", err)
			}
			_, err = client.NewHost(a.home).Control.Hook(cmd.Context(), &pb.HookRequest{Token: token, Event: &pb.HookEvent{Name: cmd.Name(), Payload: payload}})
			return err
		},
	}
}

func readFinalMessage([]string) ([]byte, error) {
	// The agent's own terminal is not a message, and reading it would take the user's keys.
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return nil, nil
	}
	message, err := io.ReadAll(io.LimitReader(os.Stdin, maxFinalMessage))
	if err == nil {
		_, err = io.Copy(io.Discard, os.Stdin)
	}
	return message, err
}
