package cli

import (
	"cmp"
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/upload"
	pb "github.com/kango/kango/proto/kango/v1"
)

// options adds flags that fill in the optional fields of a request, which stay nil unless the flag is given.
type options struct{ *pflag.FlagSet }

func optionsOf(cmd *cobra.Command) options { return options{cmd.Flags()} }

func (o options) text(into **string, name, usage string) {
	o.Func(name, usage, func(value string) error {
		*into = &value
		return nil
	})
}

func (o options) number(into **int32, name, usage string) {
	o.Func(name, usage, func(value string) error {
		number, err := strconv.ParseInt(value, 10, 32)
		if *into = new(int32(number)); err != nil {
			return errors.New("give a whole number")
		}
		return nil
	})
}

func (o options) priority(into **int32, usage string) {
	o.Func("priority", usage, func(value string) error {
		for level := range int32(5) {
			if value == strconv.Itoa(int(level)) || strings.EqualFold(value, cmp.Or(boards.PriorityName(level), "none")) {
				*into = &level
				return nil
			}
		}
		return errors.New("give " + priorityLevels)
	})
}

func (o options) toggle(into **bool, name, usage string) {
	o.BoolFunc(name, usage, func(value string) error {
		on, err := strconv.ParseBool(value)
		if *into = &on; err != nil {
			return errors.New("give true or false")
		}
		return nil
	})
}

// labels takes --label any number of times. An empty one makes the list present but adds nothing.
func (o options) labels(into **pb.Labels) {
	o.Func("label", "a `label`; repeat it for more, or give \"\" for none", func(name string) error {
		if *into = cmp.Or(*into, new(pb.Labels)); name != "" {
			(*into).Names = append((*into).Names, name)
		}
		return nil
	})
}

func (o options) attachments(into *[]*pb.NewAttachment) {
	o.Func("attach", "a `file` to attach; repeat it for more", func(path string) error {
		path, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		file, err := upload.Attachment(path, "")
		*into = append(*into, file)
		return err
	})
}

func (o options) strategy(s *pb.Strategy) {
	o.text(&s.Agent, "agent", "the `agent` to run; \"\" clears this and the next three")
	o.text(&s.Model, "model", "the agent's `model`")
	o.text(&s.Effort, "effort", "the agent's reasoning `level`")
	o.text(&s.PermissionMode, "permission-mode", modeUsage)
	o.toggle(&s.AutoSpawn, "auto-spawn", "give the tasks here an agent; --auto-spawn=false does not")
	o.toggle(&s.HandoffContext, "handoff-context", "stored as handoffContext")
	o.text(&s.SessionTarget, "session-target", "stored as sessionTarget: `main` or isolated")
	o.text(&s.SessionSpawnStrategy, "spawn-strategy", "stored as sessionSpawnStrategy: `create_or_resume` or always_spawn_new")
	o.text(&s.PlanExitTarget, "plan-exit-target", "stored as planExitTarget: a `column`")
}

const (
	modeUsage      = "the permission `mode`: default, plan, acceptEdits, dontAsk, auto or bypassPermissions"
	priorityLevels = "none, low, medium, high or urgent, or 0 to 4"
	priorityUsage  = "a `level`: " + priorityLevels
	positionUsage  = "the `slot`, from 0"
	// many is the most arguments that a list can have.
	many = 1000
)

// command returns a command that takes between least and most arguments.
func command(use, short, example string, least, most int, run runFunc) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Example: "  " + strings.ReplaceAll(example, "\n", "\n  "), Args: takes(least, most), RunE: run}
}

// confirm gives a command that deletes something the flag --yes, without which it does nothing.
func confirm(cmd *cobra.Command) *cobra.Command {
	confirmed := cmd.Flags().Bool("yes", false, "confirm the deletion")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if !*confirmed {
			return errors.New("nothing was deleted; add --yes to confirm")
		}
		return nil
	}
	return cmd
}
