package feed

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/rig"
	pb "github.com/kango/kango/proto/kango/v1"
)

func randomChange(t *rapid.T) *pb.Change {
	number := rapid.Int64Range(1, 8).Draw(t, "task")
	if rapid.IntRange(0, 4).Draw(t, "remove") == 0 {
		return &pb.Change{Kind: &pb.Change_RemovedTaskId{RemovedTaskId: fmt.Sprint(number)}}
	}
	return &pb.Change{Kind: &pb.Change_Task{Task: &pb.Task{
		Id: fmt.Sprint(number), Number: number,
		ColumnId: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "column"), Rank: rapid.Int64Range(-2, 2).Draw(t, "rank"),
	}}}
}

func TestAReaderThatCatchesUpEqualsTheFeed(t *testing.T) {
	rig.Check(t, func(t *rapid.T) {
		feed, behind := New(), history+1
		var mirror boards.State
		var cursor *pb.Cursor
		t.Repeat(map[string]func(*rapid.T){
			"change": func(t *rapid.T) { feed.Publish(randomChange(t)); behind++ },
			"flood": func(t *rapid.T) {
				count := rapid.IntRange(history-2, history+1).Draw(t, "count")
				feed.Publish(slices.Repeat([]*pb.Change{randomChange(t)}, count)...)
				behind += count
			},
			"restart": func(*rapid.T) { feed, behind = New(), history+1 },
			"read": func(t *rapid.T) {
				response := feed.since(cursor)
				if response.GetSnapshot() != (behind > history) {
					t.Fatalf("%d changes behind, snapshot: %t", behind, response.GetSnapshot())
				}
				if response.GetSnapshot() {
					mirror = boards.State{}
				}
				for _, change := range response.GetChanges() {
					mirror.Apply(change)
				}
				cursor, behind = response.GetCursor(), 0
				for _, column := range []string{"a", "b"} {
					cards := mirror.Cards(column)
					sorted := slices.IsSortedFunc(cards, func(a, b *pb.Task) int { return int(a.GetRank() - b.GetRank()) })
					if !sorted || !slices.Equal(cards, feed.state.Cards(column)) {
						t.Fatalf("the reader has %v, the feed %v", cards, feed.state.Cards(column))
					}
				}
			},
		})
	})
}
