package boards

import (
	"strings"

	pb "github.com/kango/kango/proto/kango/v1"
)

// StateName gives a state as scripts see it, such as "working". A task with no agent has "none".
func StateName(state pb.AgentState) string {
	if state == pb.AgentState_AGENT_STATE_UNSPECIFIED {
		return "none"
	}
	return strings.ToLower(strings.TrimPrefix(state.String(), "AGENT_STATE_"))
}

// PriorityName gives a priority as people see it. No priority gives "".
func PriorityName(priority int32) string {
	names := [...]string{"", "Low", "Medium", "High", "Urgent"}
	return names[min(max(int(priority), 0), len(names)-1)]
}

// WithLabels gives a title as lists show it.
func WithLabels(title string, labels []string) string {
	if len(labels) == 0 {
		return title
	}
	return title + " [" + strings.Join(labels, ", ") + "]"
}

// Live reports whether a state is that of a running program.
func Live(state pb.AgentState) bool {
	switch state {
	case pb.AgentState_AGENT_STATE_STARTING, pb.AgentState_AGENT_STATE_WORKING,
		pb.AgentState_AGENT_STATE_IDLE, pb.AgentState_AGENT_STATE_BLOCKED:
		return true
	default:
		return false
	}
}

// Active reports whether a state is that of a program that runs or waits for its turn.
func Active(state pb.AgentState) bool {
	return Live(state) || state == pb.AgentState_AGENT_STATE_QUEUED
}

// Column returns a project's column, or nil.
func Column(project *pb.Project, id string) *pb.Column { return ColumnAmong(project.GetColumns(), id) }

// ColumnAmong returns the column with an id, or nil.
func ColumnAmong(columns []*pb.Column, id string) *pb.Column {
	for _, column := range columns {
		if column.GetId() == id {
			return column
		}
	}
	return nil
}

// Checkout returns the working copy that a task's agent starts in, or nil.
func Checkout(task *pb.Task) *pb.Checkout {
	if len(task.GetCheckouts()) == 0 {
		return nil
	}
	return task.GetCheckouts()[0]
}

// RoleName gives a role as the board file spells it. An ordinary column gives "".
func RoleName(role pb.ColumnRole) string {
	return map[pb.ColumnRole]string{pb.ColumnRole_COLUMN_ROLE_TODO: "todo", pb.ColumnRole_COLUMN_ROLE_DONE: "done"}[role]
}

// RoleNamed is the reverse of RoleName.
func RoleNamed(name string) pb.ColumnRole {
	return pb.ColumnRole(pb.ColumnRole_value["COLUMN_ROLE_"+strings.ToUpper(strings.TrimSpace(name))])
}

// IsTicket reports whether a query is a task's number or the start of one, such as #42.
func IsTicket(query string) bool {
	digits, ok := strings.CutPrefix(strings.TrimSpace(query), "#")
	return ok && digits != "" && strings.Trim(digits, "0123456789") == ""
}
