package project

import (
	"cmp"
	"context"
)

// Halt ends all that was under way when a copy of the database was made, so that opening the copy starts nothing.
func (q *Queries) Halt(ctx context.Context, now string) error {
	return cmp.Or(q.SuspendOpenSessions(ctx, now), q.FailOpenMessages(ctx), q.ClearProgress(ctx),
		q.FailPendingEffects(ctx, "the board was restored or imported before this was done"))
}
