// Package move is what happens to a task: its creation, moves, starts, pauses and deletion.
//
// A request commits the card's new place together with an effect to run. Effects run in order
// for each task. Every step of one looks at what is there before it acts, so after a crash
// the next server runs the effect again from the top.
package move

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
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

	mu sync.Mutex // guards the fields below; no other lock is taken while it is held
	// busy has a key for each task with a worker. The value says that it must look for effects again.
	busy map[string]bool
	// starts has the checkout of each task that is getting one.
	starts map[string]start
	// waiters has the requests that wait for an effect, each with the function that sends it away.
	waiters map[*db.TaskEffect]context.CancelCauseFunc
	// uses has when each project was last used, and tending those that are being looked after now.
	uses    map[string]time.Time
	tending map[string]bool
}

// Release frees what a finished task still holds, such as processes and ports. It is called after
// the agent has stopped and before the work is saved, and may be called again after a crash.
type Release func(ctx context.Context, project *board.Project, task db.Task) error

// Open returns an engine, which starts on the effects that the last server left.
func Open(ctx context.Context, projects *board.Registry, sessions *session.Manager, release Release) (*Engine, error) {
	e := &Engine{
		projects: projects, sessions: sessions, release: release,
		busy: map[string]bool{}, starts: map[string]start{}, uses: map[string]time.Time{}, tending: map[string]bool{},
		waiters: map[*db.TaskEffect]context.CancelCauseFunc{},
	}
	e.life, e.end = context.WithCancel(context.WithoutCancel(ctx))
	sessions.OnEffect(e.wake, func(cause error) { e.sendAway("", cause) })
	for _, project := range projects.All() {
		if err := e.wakeAll(project); err != nil {
			e.Close()
			return nil, err
		}
	}
	e.workers.Go(e.keepUp)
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
			e.sendAway(taskID, err)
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
	pending, err := tx.ListPendingEffects(ctx, j.effect.TaskID)
	if err != nil {
		return err
	}
	later := pending[1:]
	// The card shows the outcome of the last request.
	overtaken := slices.ContainsFunc(later, func(effect db.TaskEffect) bool { return effect.Kind != db.EffectCheckpoint })
	status, text := db.EffectDone, ""
	if failure != nil {
		status, text = db.EffectFailed, strings.ToValidUTF8(failure.Error(), "?")
	}
	_, back := errors.AsType[setback](failure)
	if _, gone := j.project.Column(j.effect.FromSwimlaneID); back && gone == nil && !overtaken {
		status = db.EffectSetBack
	}
	return cmp.Or(tx.FinishEffect(ctx, status, text, j.effect.ID), tx.EditTask(ctx, j.effect.TaskID, func(task *db.Task) {
		switch {
		case j.effect.Kind == db.EffectCheckpoint:
			noteCheckpoint(task, text)
		case overtaken:
			task.Error = ""
		case failure != nil:
			task.Error = text
		}
		if len(later) == 0 {
			task.Progress = ""
		}
		if status == db.EffectSetBack {
			task.SwimlaneID, task.Position = j.effect.FromSwimlaneID, j.effect.FromPosition
		}
	}))
}

// setback is a failure after which the card returns to the column that it came from.
type setback struct{ error }

func (s setback) Unwrap() error { return s.error }

// sendAway tells those who wait for a task's effects, or with no id for any, why these are stuck.
func (e *Engine) sendAway(taskID string, cause error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for effect, cancel := range e.waiters {
		if taskID == "" || effect.TaskID == taskID {
			cancel(fault.Exhausted("%w. Nothing is lost, and Kango keeps trying", cause))
		}
	}
}

// await returns when an effect has ended or is stuck, with the cause if it failed.
func (e *Engine) await(ctx context.Context, project *board.Project, awaited db.TaskEffect) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	e.mu.Lock()
	e.waiters[&awaited] = cancel
	e.mu.Unlock()
	defer func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.waiters, &awaited)
	}()
	err := project.Until(ctx, func() (bool, error) {
		effect, err := project.Read.GetEffect(ctx, awaited.ID)
		if effect.Error != "" {
			err = fault.Refused("%s", effect.Error)
		}
		if effect.Status != db.EffectPending {
			project.Settle()
		}
		return effect.Status != db.EffectPending, err
	})
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}
