package session

import (
	"github.com/kango/kango/server/agent"
	db "github.com/kango/kango/server/store/project"
)

// activity is the part of a session that events change.
type activity struct {
	phase db.Phase
	// reports says that the agent tells its own state, so output and silence count for little.
	reports bool
	// prompted says that the program was started with a prompt, so a turn is on its way.
	prompted bool
}

// initial is the activity of a program that has just started.
func initial(info agent.Info, prompted bool) activity {
	if info.Hooked {
		return activity{phase: db.PhaseStarting, reports: true, prompted: prompted}
	}
	return activity{phase: db.PhaseWorking, prompted: prompted}
}

// after returns the activity that follows an event. The agent's own word always wins over
// silence, so late evidence corrects a guess.
func (a activity) after(event agent.Event) activity {
	switch event {
	case agent.TurnStarted, agent.Working:
		a.phase, a.reports = db.PhaseWorking, true
	case agent.TurnEnded:
		a.phase, a.reports = db.PhaseIdle, true
	case agent.Blocked:
		a.phase, a.reports = db.PhaseBlocked, true
	case agent.AtPrompt:
		// A program shows its prompt for a moment before it takes the text that it was given.
		if a.phase != db.PhasePrompted && (!a.prompted || !a.starting()) {
			a.phase = db.PhaseIdle
		}
		a.reports = true
	case agent.Typed:
		if a.phase == db.PhaseIdle {
			a.phase = db.PhasePrompted
		}
	case agent.Output:
		if !a.reports {
			a.phase = db.PhaseWorking
		} else if a.phase == db.PhaseDialog {
			a.phase = db.PhaseStarting
		}
	case agent.Silence:
		if !a.reports || a.phase == db.PhasePrompted {
			a.phase = db.PhaseIdle
		} else if a.phase == db.PhaseStarting {
			a.phase = db.PhaseDialog
		}
	}
	return a
}

func (a activity) starting() bool { return a.phase == db.PhaseStarting || a.phase == db.PhaseDialog }

// takesMessage says whether typing is safe. A hooked agent can raise a permission prompt
// at any moment of a turn, and Enter would answer it, so its messages wait for the turn's end.
func (a activity) takesMessage(info agent.Info) bool {
	return a.phase == db.PhaseIdle || !info.Hooked && (a.phase == db.PhaseWorking || a.phase == db.PhasePrompted)
}
