package board

import (
	"context"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/auth"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/store"
	"github.com/kango/kango/server/store/global"
)

// dailyCreations stops an agent that files tasks in a loop.
const dailyCreations = 500

// CheckRouting refuses a task whose text names another project, which its sender may have meant.
func (p *Project) CheckRouting(ctx context.Context, r *pb.CreateTaskRequest) error {
	if !r.GetCheckRouting() {
		return nil
	}
	text := strings.ToLower(r.GetTitle() + "\n" + r.GetDescription())
	for _, other := range p.registry.Visible(ctx) {
		if other != p && mentions(text, strings.ToLower(other.GetName())) {
			return fault.Refused("routing check: nothing was created, because the task mentions the project %s. "+
				"Call again with project: %[1]q to file it there, or with project: %q to keep it here", other.GetName(), p.GetName())
		}
	}
	return nil
}

// mentions looks for a name that is not part of a longer word or name.
func mentions(text, name string) bool {
	joins := func(c rune) bool {
		return c < utf8.RuneSelf && (unicode.IsLetter(c) || unicode.IsDigit(c) || c == '-' || c == '_')
	}
	for start := 0; ; start++ {
		at := strings.Index(text[start:], name)
		if at < 0 {
			return false
		}
		start += at
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[start+len(name):])
		if !joins(before) && !joins(after) {
			return true
		}
	}
}

// CountCreations charges new tasks or backlog items to their caller, and refuses them past the daily limit.
func (p *Project) CountCreations(ctx context.Context, count int) error {
	caller := auth.From(ctx)
	if caller.Kind == auth.Owner {
		return nil
	}
	return p.registry.DB.Write(ctx, func(q *global.Queries) error {
		if err := q.ForgetCreations(ctx, store.FormatTime(time.Now().Add(-24*time.Hour))); err != nil {
			return err
		}
		made, err := q.CountCreations(ctx, caller.Name)
		if err != nil {
			return err
		}
		if int(made)+count > dailyCreations {
			return fault.Exhausted("an agent session or named token may create %d tasks in a day, and this one has created %d; ask the owner to create more", dailyCreations, made)
		}
		return q.InsertCreation(ctx, global.InsertCreationParams{Caller: caller.Name, Count: int64(count), CreatedAt: store.Now()})
	})
}
