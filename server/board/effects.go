package board

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/store"
	db "github.com/kango/kango/server/store/project"
)

// firstSteps is what a card shows from the commit until its effect gets further.
var firstSteps = map[db.EffectKind]string{
	db.EffectMove: "Moving", db.EffectStart: "Starting agent", db.EffectPause: "Pausing", db.EffectDelete: "Deleting",
	db.EffectRetune: "Applying settings", db.EffectDemote: "Moving to the backlog", db.EffectTransfer: "Moving to another project",
	db.EffectCheckpoint: "Saving work", db.EffectRewind: "Rewinding", db.EffectUpdate: "Updating from the base", db.EffectSwitch: "Switching branch",
}

// NewEffect describes something that the caller asks of a task where it is.
func NewEffect(ctx context.Context, kind db.EffectKind, task db.Task, requestID string) db.InsertEffectParams {
	return db.InsertEffectParams{
		TaskID: task.ID, Kind: kind, FromSwimlaneID: task.SwimlaneID, FromPosition: task.Position, ToSwimlaneID: task.SwimlaneID,
		Caller: auth.From(ctx).Name, RequestID: cmp.Or(requestID, uuid.NewString()), CreatedAt: store.Now(),
	}
}

// AddEffect stores an effect for package move to run, and shows it on the card.
func (tx *Tx) AddEffect(ctx context.Context, params db.InsertEffectParams) (db.TaskEffect, error) {
	effect, err := tx.InsertEffect(ctx, params)
	if err != nil {
		return effect, fmt.Errorf("store effect: %w", err)
	}
	return effect, tx.EditTask(ctx, params.TaskID, func(task *db.Task) {
		if task.Progress = cmp.Or(task.Progress, firstSteps[params.Kind]); params.Kind != db.EffectCheckpoint {
			task.Error = ""
		}
	})
}
