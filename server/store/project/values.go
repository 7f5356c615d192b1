// Package project is the database of one project.
package project

import (
	"database/sql/driver"
	"embed"
	"encoding/json"
	"fmt"
)

// Migrations holds the schema's history.
//
//go:embed migrations
var Migrations embed.FS

// SessionStatus is where a session is in its life.
type SessionStatus string

// A session goes from queued to running, and ends as suspended or exited.
const (
	SessionQueued    SessionStatus = "queued"
	SessionRunning   SessionStatus = "running"
	SessionSuspended SessionStatus = "suspended"
	SessionExited    SessionStatus = "exited"
)

// Phase is what a running agent is doing.
type Phase string

// The phases.
const (
	PhaseStarting Phase = "starting"
	// PhaseDialog is a start that went silent before the agent reported, as at a trust question.
	PhaseDialog Phase = "dialog"
	// PhasePrompted is between typing a message and the start of its turn.
	PhasePrompted Phase = "prompted"
	PhaseWorking  Phase = "working"
	PhaseIdle     Phase = "idle"
	PhaseBlocked  Phase = "blocked"
)

// EffectKind is what was asked of a task.
type EffectKind string

// The kinds of effect.
const (
	EffectMove   EffectKind = "move"
	EffectStart  EffectKind = "start"
	EffectPause  EffectKind = "pause"
	EffectDelete EffectKind = "delete"
	// EffectCheckpoint saves the worktree. With no argument, it marks the end of a turn.
	EffectCheckpoint EffectKind = "checkpoint"
	// EffectRewind, EffectUpdate and EffectSwitch change the worktree after saving it.
	EffectRewind EffectKind = "rewind"
	EffectUpdate EffectKind = "update"
	EffectSwitch EffectKind = "switch"
	// EffectRetune restarts a running agent whose model or effort has changed.
	EffectRetune EffectKind = "retune"
	// EffectDemote and EffectTransfer delete a task after copying it to the backlog or to another project.
	EffectDemote   EffectKind = "demote"
	EffectTransfer EffectKind = "transfer"
)

// EffectStatus says whether an effect is still to be run.
type EffectStatus string

// An effect is pending until it is done or has failed.
const (
	EffectPending EffectStatus = "pending"
	EffectDone    EffectStatus = "done"
	// EffectSetBack is a failure that sent the card back to where it was.
	EffectSetBack EffectStatus = "set_back"
	EffectFailed  EffectStatus = "failed"
)

// MessageStatus is how far a message has come.
type MessageStatus string

// A message is typing from the moment it is promised to a terminal until the host has taken it.
const (
	MessageQueued      MessageStatus = "queued"
	MessageTyping      MessageStatus = "typing"
	MessageUnconfirmed MessageStatus = "unconfirmed"
	MessageDelivered   MessageStatus = "delivered"
	MessageFailed      MessageStatus = "failed"
)

// Strings is a list stored as a JSON array.
type Strings []string

// Value implements driver.Valuer.
func (s Strings) Value() (driver.Value, error) {
	text, err := json.Marshal(append([]string{}, s...))
	return string(text), err
}

// Scan implements sql.Scanner.
func (s *Strings) Scan(value any) error {
	text, ok := value.(string)
	if !ok {
		return fmt.Errorf("a list is stored as %T", value)
	}
	return json.Unmarshal([]byte(text), (*[]string)(s))
}
