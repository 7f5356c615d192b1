package definition

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/fault"
)

// The types of automation.
const (
	SendMessage  = "send_message"
	RunScript    = "run_script"
	Webhook      = "webhook"
	Notify       = "notify"
	MoveToColumn = "move_to_column"
	SpawnAgent   = "spawn_agent"
)

// The triggers of automations.
const (
	OnEnter   = "enter"
	OnTurnEnd = "turn_end"
	OnExit    = "exit"
)

const (
	// MaxAutomations is how many rows a column can have.
	MaxAutomations    = 50
	maxAutomationName = 200
	maxAutoCommand    = 4000
	maxTimeoutMinutes = 120
)

// CleanAutomation checks a row and corrects its spelling.
func CleanAutomation(a *pb.Automation) (err error) {
	if a.Name, err = check.Line("name", a.GetName(), maxAutomationName); err != nil {
		return err
	}
	if a.Type, err = check.OneOf("type", cmp.Or(a.GetType(), "missing"), SendMessage, RunScript, Webhook, Notify, MoveToColumn, SpawnAgent); err != nil {
		return err
	}
	switch {
	case a.GetTrigger() != OnTurnEnd && (a.GetType() == MoveToColumn || a.GetFinalLine() != ""):
		return fault.Invalid("move_to_column and finalLine work only at a turn's end; move the row there")
	case a.GetMaxRuns() < 0:
		return fault.Invalid("maxRuns is %d; use 1 or more, or leave it out", a.GetMaxRuns())
	case a.GetTimeoutMinutes() < 0 || a.GetTimeoutMinutes() > maxTimeoutMinutes:
		return fault.Invalid("timeoutMinutes is %d; use 1 to %d", a.GetTimeoutMinutes(), maxTimeoutMinutes)
	}
	if a.GetFinalLine() != "" {
		a.Condition = ""
	}
	if a.GetMode() != "" {
		a.Mode, err = deliveryMode(a.GetMode())
	}
	if a.GetMethod() != "" && err == nil {
		a.Method, err = check.OneOf("method", a.GetMethod(), "POST", "GET", "PUT")
	}
	return err
}

func deliveryMode(text string) (string, error) {
	return check.OneOf("the message's mode", text, "immediate", "deferred")
}

// AutoCommand checks a message that an agent gets on entry. An empty one means none.
func AutoCommand(text string) (string, error) {
	return check.Text("autoCommand", strings.TrimSpace(text), maxAutoCommand)
}

// FreeName numbers a name until it is not taken.
func FreeName(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = fmt.Sprintf("%s %d", name, n)
	}
	return free
}

// setAutoCommand edits a column's first message on entry.
func setAutoCommand(column *pb.Column, change *pb.ColumnChange) error {
	if change.AutoCommand == nil && change.AutoCommandMode == nil {
		return nil
	}
	text, err := AutoCommand(change.GetAutoCommand())
	if err != nil {
		return err
	}
	rows := column.GetAutomations()
	at := slices.IndexFunc(rows, func(a *pb.Automation) bool { return a.GetType() == SendMessage && a.GetTrigger() == OnEnter })
	switch {
	case change.AutoCommand != nil && text == "":
		if at >= 0 {
			column.Automations = slices.Delete(rows, at, at+1)
		}
		return nil
	case at < 0 && text == "":
		return fault.Refused("%s sends no message on entry, so there is no mode to set; give autoCommand too", column.GetName())
	case at < 0:
		name := FreeName("Send message", func(name string) bool {
			return slices.ContainsFunc(rows, func(a *pb.Automation) bool { return strings.EqualFold(a.GetName(), name) })
		})
		at = 0
		column.Automations = slices.Insert(rows, at, &pb.Automation{Id: uuid.NewString(), Name: name, Type: SendMessage, Trigger: OnEnter, Enabled: true})
	}
	row := column.Automations[at]
	row.Message = cmp.Or(text, row.GetMessage())
	check.Set(&err, &row.Mode, change.AutoCommandMode, deliveryMode)
	return err
}

func renameTargets(d *pb.Definition, from, to string) {
	for _, column := range d.GetColumns() {
		for _, row := range column.GetAutomations() {
			if from != to && row.GetTargetColumn() != "" && check.SameName(row.GetTargetColumn(), from) {
				row.TargetColumn = to
			}
		}
	}
}
