package session

import (
	"github.com/kango/kango/server/agent"
	"github.com/kango/kango/server/board"
	db "github.com/kango/kango/server/store/project"
)

// OnEffect has a function told of each task that a session gives an effect, and another
// told when what agents report cannot be stored, which holds up effects.
func (m *Manager) OnEffect(wake func(project *board.Project, taskID string), stuck func(cause error)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.onEffect, m.onStuck = wake, stuck
}

func (m *Manager) announceEffect(r *run) {
	if m.onEffect != nil {
		m.onEffect(r.project, r.row.TaskID)
	}
}

// addCheckpoint asks for a checkpoint in the commit that ends a turn, so that no crash can skip it.
func (m *Manager) addCheckpoint(tx *board.Tx, row db.Session) error {
	task, err := tx.GetTask(m.life, row.TaskID)
	if err == nil {
		_, err = tx.AddEffect(m.life, board.NewEffect(m.life, db.EffectCheckpoint, task, ""))
	}
	return err
}

// Saved lets a task's agent take its next message, now that its last turn's checkpoint is made.
func (m *Manager) Saved(taskID string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.runOfTask(taskID)
	if r == nil {
		return nil
	}
	r.saving = false
	return m.advance(r, r.row, agent.Signal{})
}
