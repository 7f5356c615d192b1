package roster

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kango/kango/server/agent"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/machine"
)

const (
	probeTimeout = 5 * time.Second
	// probeLife is how long a program's answer is reused. An upgrade can add models.
	probeLife = 10 * time.Minute
	maxChoice = 200
	// OwnChoice is the model or effort that stands for the agent program's own default.
	OwnChoice = "default"
)

var (
	validChoice = regexp.MustCompile(`^\w[\w.:/@\[\]+-]*$`)
	probes      sync.Map // command line → probe
)

type probe struct {
	output []byte
	err    error
	at     time.Time
}

// choicesOf asks an agent what it takes. One that does not answer in time lists nothing.
func (r Roster) choicesOf(ctx context.Context, adapter agent.Adapter) agent.Choices {
	return adapter.Choices(func(args ...string) ([]byte, error) {
		program, err := r.Locate(adapter.Info())
		if err != nil {
			return nil, err
		}
		args = append([]string{program}, args...)
		key := strings.Join(args, "\x00")
		if cached, ok := probes.Load(key); ok && time.Since(cached.(probe).at) < probeLife {
			return cached.(probe).output, cached.(probe).err
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout)
		defer cancel()
		output, err := r.machine.Run(ctx, machine.Command{Arguments: args})
		probes.Store(key, probe{output, err, time.Now()})
		return output, err
	})
}

// Tuning is an agent, a model and an effort that a request sets. Nil or empty sets nothing.
type Tuning struct{ Agent, Model, Effort *string }

// Check validates a tuning and corrects its spelling. If it names no agent, inherited is
// the one that will run, and origin says where that choice comes from.
func (r Roster) Check(ctx context.Context, tuning Tuning, inherited, origin string) error {
	given := func(value *string) bool { return value != nil && strings.TrimSpace(*value) != "" }
	if given(tuning.Agent) {
		inherited, origin = *tuning.Agent, "named in this request"
	}
	adapter, err := r.Find(cmp.Or(inherited, r.adapters[0].Info().Name))
	if given(tuning.Agent) {
		if err != nil {
			return err
		}
		*tuning.Agent = adapter.Info().Name
	}
	if !given(tuning.Model) && !given(tuning.Effort) {
		return nil
	}
	var info agent.Info
	var choices agent.Choices
	if err == nil {
		info, choices = adapter.Info(), r.choicesOf(ctx, adapter)
	}
	whose := fmt.Sprintf("%s (%s)", info.Name, origin)
	if given(tuning.Model) {
		if *tuning.Model, err = choose("model", r.SpellModel(info.Name, *tuning.Model), choices.Models, whose); err != nil {
			return err
		}
	}
	if given(tuning.Effort) {
		*tuning.Effort, err = choose("effort", strings.TrimSpace(*tuning.Effort), choices.Efforts, whose)
		return err
	}
	return nil
}

// SpellModel turns a name with spaces, such as "Opus 4.8", into an id for an agent.
func (r Roster) SpellModel(agentName, name string) string {
	words := strings.Fields(name)
	if len(words) <= 1 {
		return strings.TrimSpace(name)
	}
	id := strings.ToLower(strings.Join(words, "-"))
	adapter, err := r.Find(agentName)
	if err != nil || adapter.Info().ModelPrefix == "" {
		return id
	}
	prefix := adapter.Info().ModelPrefix
	return prefix + strings.TrimPrefix(strings.ReplaceAll(id, ".", "-"), prefix)
}

func choose(what, value string, valid []string, whose string) (string, error) {
	if at := slices.IndexFunc(valid, func(v string) bool { return strings.EqualFold(v, value) }); at >= 0 {
		return valid[at], nil
	}
	if len(valid) > 0 && value != OwnChoice {
		return "", fault.Invalid("the agent %s has no %s %q; use one of %s", whose, what, value, strings.Join(valid, ", "))
	}
	if len(value) > maxChoice || !validChoice.MatchString(value) {
		return "", fault.Invalid("%q cannot be the name of a %s; use letters, digits, dots and dashes", value, what)
	}
	return value, nil
}
