package session

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/server/agent"
	db "github.com/kango/kango/server/store/project"
)

func TestPhases(t *testing.T) {
	for name, test := range map[string]struct {
		hooked, prompted bool
		events           []agent.Event
		want             db.Phase
	}{
		"silence is idle without hooks":            {false, true, []agent.Event{agent.Silence}, db.PhaseIdle},
		"output is work without hooks":             {false, true, []agent.Event{agent.Silence, agent.Output}, db.PhaseWorking},
		"a silent turn is still a turn":            {false, true, []agent.Event{agent.TurnStarted, agent.Silence}, db.PhaseWorking},
		"a redraw after a turn is not work":        {false, true, []agent.Event{agent.TurnEnded, agent.Output}, db.PhaseIdle},
		"the prompt before the first turn":         {true, true, []agent.Event{agent.AtPrompt}, db.PhaseStarting},
		"the prompt after resuming":                {true, false, []agent.Event{agent.AtPrompt}, db.PhaseIdle},
		"a first-run dialog":                       {true, true, []agent.Event{agent.Silence}, db.PhaseDialog},
		"a dialog that was answered":               {true, true, []agent.Event{agent.Silence, agent.Output}, db.PhaseStarting},
		"escape fires no hook":                     {true, true, []agent.Event{agent.TurnStarted, agent.Blocked, agent.AtPrompt}, db.PhaseIdle},
		"a late report of the turn before":         {true, true, []agent.Event{agent.TurnEnded, agent.Typed, agent.AtPrompt}, db.PhasePrompted},
		"a message that starts no turn":            {true, true, []agent.Event{agent.TurnEnded, agent.Typed, agent.Silence}, db.PhaseIdle},
		"a turn that starts after it was given up": {true, true, []agent.Event{agent.TurnEnded, agent.Typed, agent.Silence, agent.TurnStarted}, db.PhaseWorking},
	} {
		state := initial(agent.Info{Hooked: test.hooked}, test.prompted)
		for _, event := range test.events {
			state = state.after(event)
		}
		rig.Equal(t, name, state.phase, test.want)
	}
}

func TestOnlyTheAgentsOwnWordEndsABlock(t *testing.T) {
	rig.Check(t, func(t *rapid.T) {
		info := agent.Info{Hooked: rapid.Bool().Draw(t, "hooked")}
		state, blocked := initial(info, rapid.Bool().Draw(t, "prompted")), false
		for _, n := range rapid.SliceOf(rapid.IntRange(0, int(agent.Typed))).Draw(t, "events") {
			event := agent.Event(n)
			switch event {
			case agent.Blocked:
				blocked = true
			case agent.TurnStarted, agent.TurnEnded, agent.Working, agent.AtPrompt:
				blocked = false
			default:
			}
			state = state.after(event)
			if blocked != (state.phase == db.PhaseBlocked) {
				t.Fatalf("the phase is %s, but the agent said blocked: %t", state.phase, blocked)
			}
			if (blocked || state.starting()) && state.takesMessage(info) {
				t.Fatalf("a message would be typed in phase %s", state.phase)
			}
		}
	})
}
