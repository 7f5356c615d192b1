package board

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/agent"
	"github.com/kango/kango/server/agent/roster"
	"github.com/kango/kango/server/definition"
	db "github.com/kango/kango/server/store/project"
)

// Setup is how a task's agent runs in one column.
type Setup struct {
	// Agent is empty if nothing names one and none is installed.
	Agent string
	// Origin says, for messages, where the choice of agent comes from.
	Origin string
	// Model and Effort are empty for the program's own choice.
	Model, Effort string
	Mode          agent.Mode
}

// Ladder resolves setups. For each value the task comes first, then its column as its
// profile has it, then the project, and then the settings.
type Ladder struct {
	Agents roster.Roster
	view   *view
	mode   agent.Mode
}

// Ladder returns the ladder as the board and the settings are now.
func (p *Project) Ladder() (Ladder, error) {
	config, err := p.Settings()
	return Ladder{roster.New(config.Agent, p.registry.Machine), p.view.Load(), config.Agent.PermissionMode}, err
}

// Over returns the ladder as it would be on another version of the board.
func (l Ladder) Over(d *pb.Definition) Ladder {
	l.view = new(*l.view)
	l.view.inForce = definition.InForce(d, l.view.approved)
	return l
}

// Resolve returns a task's setup in a column.
func (l Ladder) Resolve(task db.Task, columnID string) Setup {
	column := definition.ColumnFor(l.view.inForce, columnID, task.ProfileID)
	setup := l.resolve(task, column)
	if column.GetPermissionMode() == string(agent.ModePlan) {
		setup.Mode = agent.ModePlan
	}
	return setup
}

// resolve leaves out plan mode, which belongs to a column and never to a task that passes through.
func (l Ladder) resolve(task db.Task, column *pb.Column) Setup {
	row := l.view.row
	usual, origin := row.DefaultAgent, "the project's default"
	if usual == "" {
		usual, origin = l.installedAgent(), "the default"
	}
	setup := Setup{Agent: usual, Origin: origin, Model: task.ModelOverride, Effort: task.EffortOverride}
	if column.GetAgent() != "" {
		setup.Agent, setup.Origin = column.GetAgent(), "set by the column "+column.GetName()
	}
	if task.AgentOverride != "" {
		setup.Agent, setup.Origin = task.AgentOverride, "pinned by the task"
	}
	// A model that was chosen for one agent means nothing to another.
	if column.GetAgent() == "" || strings.EqualFold(column.GetAgent(), setup.Agent) {
		setup.Model, setup.Effort = cmp.Or(setup.Model, column.GetModel()), cmp.Or(setup.Effort, column.GetEffort())
	}
	if strings.EqualFold(usual, setup.Agent) {
		setup.Model, setup.Effort = cmp.Or(setup.Model, row.DefaultModel), cmp.Or(setup.Effort, row.DefaultEffort)
	}
	// The board file has them as a person typed them.
	setup.Model, setup.Effort = l.Agents.SpellModel(setup.Agent, setup.Model), strings.ToLower(setup.Effort)
	for _, choice := range []*string{&setup.Model, &setup.Effort} {
		if *choice == roster.OwnChoice {
			*choice = ""
		}
	}
	pinned, inherited := agent.Mode(task.PermissionMode), agent.Mode(column.GetPermissionMode())
	if awaitsApproval(task) {
		pinned = ""
	}
	if inherited == agent.ModePlan {
		inherited = ""
	}
	setup.Mode = cmp.Or(pinned, inherited, l.mode)
	return setup
}

func (l Ladder) installedAgent() string {
	adapter, err := l.Agents.Default()
	if err != nil {
		return ""
	}
	return adapter.Info().Name
}

// Freeze pins all that a task in the run mode agent_override resolves to in a column.
func (l Ladder) Freeze(task *db.Task, columnID string) {
	if !task.Pinned || task.Frozen {
		return
	}
	setup := l.resolve(*task, definition.ColumnFor(l.view.inForce, columnID, ""))
	if setup.Agent == "" {
		return
	}
	task.Frozen, task.AgentOverride = true, setup.Agent
	task.ModelOverride, task.EffortOverride = cmp.Or(setup.Model, roster.OwnChoice), cmp.Or(setup.Effort, roster.OwnChoice)
	// A bypass that was approved for one column has not been approved for all.
	if task.PermissionMode == "" && (setup.Mode != agent.ModeBypass || l.mode == agent.ModeBypass) {
		task.PermissionMode, task.BypassApproved = string(setup.Mode), l.mode == agent.ModeBypass
	}
}

func awaitsApproval(task db.Task) bool {
	return task.PermissionMode == string(agent.ModeBypass) && !task.BypassApproved
}

// CheckTuning validates an agent, model and effort against the agent that a task would get where it is.
func (p *Project) CheckTuning(ctx context.Context, tuning roster.Tuning, task db.Task) error {
	if tuning == (roster.Tuning{}) {
		return nil
	}
	ladder, err := p.Ladder()
	if err != nil {
		return err
	}
	if tuning.Agent != nil {
		task.AgentOverride = ""
	}
	setup := ladder.Resolve(task, task.SwimlaneID)
	return ladder.Agents.Check(ctx, tuning, setup.Agent, setup.Origin)
}

// CheckStrategy is CheckTuning for what a column or a profile sets. The column may not exist yet.
func (p *Project) CheckStrategy(ctx context.Context, strategy *pb.Strategy, column, profile string) error {
	if strategy == nil {
		return nil
	}
	foundColumn, _ := p.Column(column)
	foundProfile, _ := definition.Profile(p.Definition(), profile)
	return p.CheckTuning(ctx, roster.Tuning{Agent: strategy.Agent, Model: strategy.Model, Effort: strategy.Effort},
		db.Task{SwimlaneID: foundColumn.GetId(), ProfileID: foundProfile.GetId()})
}

// CheckProfile is CheckStrategy for each column of a profile.
func (p *Project) CheckProfile(ctx context.Context, profile string, columns map[string]*pb.Strategy) error {
	for column, strategy := range columns {
		if err := p.CheckStrategy(ctx, strategy, column, profile); err != nil {
			return fmt.Errorf("column %s: %w", column, err)
		}
	}
	return nil
}
