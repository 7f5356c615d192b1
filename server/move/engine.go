// Package move is what happens to a task: its creation, moves, starts, pauses and deletion.
//
// A request commits the card's new place together with an effect to run. Effects run in order
// for each task. Every step of one looks at what is there before it acts, so after a crash
// the next server runs the effect again from the top.
package move

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/server/board"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/session"
	db "github.com/kango/kango/server/store/project"
)

// Engine runs effects.
type Engine struct {
	projects *board.Registry
	sessions *session.Manager
	release  Release
	life     context.Context
	end      context.CancelFunc
	workers  sync.WaitGroup

	mu sync.Mutex // guards busy; no other lock is taken while it is held
	// busy has a key for each task with a worker. The value says that it must look for effects again.
	busy map[string]bool
}

// Release frees what a finished task still holds, such as processes and ports. It is called after
// the agent has stopped and before the work is saved, and may be called again after a crash.
type Release func(ctx context.Context, project *board.Project, task db.Task) error

// Open returns an engine, which starts on the effects that the last server left.
func Open(ctx context.Context, projects *board.Registry, sessions *session.Manager, release Release) (*Engine, error) {
	e := &Engine{projects: projects, sessions: sessions, release: release, busy: map[string]bool{}}
	e.life, e.end = context.WithCancel(context.WithoutCancel(ctx))
	for _, project := range projects.All() {
		if err := e.wakeAll(project); err != nil {
			e.Close()
			return nil, err
		}
	}
	return e, nil
}

// wakeAll starts on every effect of a project that is pending.
func (e *Engine) wakeAll(project *board.Project) error {
	taskIDs, err := project.Read.ListTasksWithPendingEffects(e.life)
	if err != nil {
		return fmt.Errorf("list effects: %w", err)
	}
	for _, id := range taskIDs {
		e.wake(project, id)
	}
	return nil
}

// Close interrupts the effects under way. They stay pending.
func (e *Engine) Close() {
	e.mu.Lock()
	e.end()
	e.mu.Unlock()
	e.workers.Wait()
}

func (e *Engine) wake(project *board.Project, taskID string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	_, working := e.busy[taskID]
	e.busy[taskID] = true
	if !working && e.life.Err() == nil {
		e.workers.Go(func() {
			for e.claim(taskID) {
				e.runAll(project, taskID)
			}
		})
	}
}

// claim reports whether a task's worker has more to look at, and lets it go if not.
func (e *Engine) claim(taskID string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.busy[taskID] {
		delete(e.busy, taskID)
		return false
	}
	e.busy[taskID] = false
	return true
}

// runAll runs a task's effects. If their outcome cannot be stored, as on a full disk, it keeps trying.
func (e *Engine) runAll(project *board.Project, taskID string) {
	for pause := client.NewBackOff(); e.life.Err() == nil; {
		pending, err := project.Read.ListPendingEffects(e.life, taskID)
		if err == nil && len(pending) == 0 {
			return
		}
		if err == nil {
			err = e.runOne(job{Engine: e, project: project, effect: pending[0]})
		}
		if err != nil && e.life.Err() == nil {
			slog.Error("an effect will be tried again", "task", taskID, "error", err)
			select {
			case <-time.After(pause.NextBackOff()):
			case <-e.life.Done():
			}
		}
	}
}

func (e *Engine) runOne(j job) error {
	failure := j.run(e.life)
	if e.life.Err() != nil {
		return e.life.Err()
	}
	if err := j.project.Write(e.life, func(tx *board.Tx) error { return j.record(e.life, tx, failure) }); err != nil {
		return err
	}
	return j.project.DropEmptyRemovedColumns(e.life)
}

// record stores how an effect ended.
func (j job) record(ctx context.Context, tx *board.Tx, failure error) error {
	status, text := db.EffectDone, ""
	if failure != nil {
		status, text = db.EffectFailed, failure.Error()
	}
	if err := tx.FinishEffect(ctx, status, text, j.effect.ID); err != nil {
		return err
	}
	later, err := tx.ListPendingEffects(ctx, j.effect.TaskID)
	if err != nil {
		return err
	}
	_, undo := errors.AsType[setback](failure)
	return tx.EditTask(ctx, j.effect.TaskID, func(task *db.Task) {
		if len(later) > 0 {
			// The card shows the outcome of the last request.
			task.Error = ""
			return
		}
		task.Progress = ""
		if failure != nil {
			task.Error = text
		}
		if _, gone := j.project.Column(j.effect.FromSwimlaneID); undo && gone == nil {
			task.SwimlaneID, task.Position = j.effect.FromSwimlaneID, j.effect.FromPosition
		}
	})
}

// setback is a failure after which the card returns to the column that it came from.
type setback struct{ error }

func (s setback) Unwrap() error { return s.error }

// await returns when an effect has ended, with the cause if it failed.
func await(ctx context.Context, project *board.Project, effectID int64) error {
	return project.Until(ctx, func() (bool, error) {
		effect, err := project.Read.GetEffect(ctx, effectID)
		if effect.Status == db.EffectFailed {
			err = fault.Refused("%s", effect.Error)
		}
		if effect.Status != db.EffectPending {
			project.Settle()
		}
		return effect.Status != db.EffectPending, err
	})
}
