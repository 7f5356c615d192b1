package journal_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/kango/kango/internal/rig"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/host/journal"
)

func hook(size int) *pb.HostEvent {
	return &pb.HostEvent{TerminalId: "a", Kind: &pb.HostEvent_Hook{Hook: &pb.HookEvent{Payload: make([]byte, size)}}}
}

func status(terminal, state string) *pb.HostEvent {
	return &pb.HostEvent{TerminalId: terminal, Kind: &pb.HostEvent_Status{Status: &pb.StatusEvent{State: state}}}
}

func add(t rapid.TB, j *journal.Journal, event *pb.HostEvent) *pb.HostEvent {
	t.Helper()
	if err := j.Append(event); err != nil {
		t.Fatal(err)
	}
	return event
}

func all(j *journal.Journal) (events []*pb.HostEvent) {
	for batch, _ := j.After(0); len(batch) > 0; batch, _ = j.After(events[len(events)-1].Sequence) {
		events = append(events, batch...)
	}
	return events
}

func expect(t rapid.TB, j *journal.Journal, want ...*pb.HostEvent) {
	t.Helper()
	if got := all(j); !slices.EqualFunc(got, want, func(a, b *pb.HostEvent) bool { return proto.Equal(a, b) }) {
		t.Fatalf("the journal's %d events are not the %d expected", len(got), len(want))
	}
}

func TestKeepsExactlyTheUnacknowledgedEvents(t *testing.T) {
	root := t.TempDir()
	runs := 0
	rig.Check(t, func(t *rapid.T) {
		runs++
		path := filepath.Join(root, fmt.Sprint(runs))
		j := journal.Open(path)
		defer func() { j.Close() }()
		var waiting []*pb.HostEvent
		var last int64
		t.Repeat(map[string]func(*rapid.T){
			"append": func(t *rapid.T) {
				event := add(t, j, hook(rapid.SampledFrom([]int{0, 1, 100, 5000, 400_000}).Draw(t, "size")))
				if event.Sequence <= last {
					t.Fatalf("sequence %d follows %d", event.Sequence, last)
				}
				waiting, last = append(waiting, event), event.Sequence
			},
			"acknowledge": func(t *rapid.T) {
				if count := rapid.IntRange(0, len(waiting)).Draw(t, "count"); count > 0 {
					j.Acknowledge(waiting[count-1].Sequence)
					waiting = waiting[count:]
				}
			},
			"crash": func(*rapid.T) {
				defer j.Close() // only after its successor has read the file
				j = journal.Open(path)
			},
			"": func(t *rapid.T) { expect(t, j, waiting...) },
		})
	})
}

func TestATornRecordLosesOnlyItself(t *testing.T) {
	path := filepath.Join(t.TempDir(), "events")
	j := journal.Open(path)
	whole := add(t, j, hook(10))
	add(t, j, hook(1000))
	j.Close()
	if err := os.Truncate(path, 500); err != nil {
		t.Fatal(err)
	}
	j = journal.Open(path)
	later := add(t, j, hook(20))
	j.Close()
	j = journal.Open(path)
	defer j.Close()
	expect(t, j, whole, later)
}

func TestEventsFlowWhileTheDiskIsFull(t *testing.T) {
	path := filepath.Join(t.TempDir(), "events")
	if err := os.MkdirAll(filepath.Join(path+".new", "obstacle"), 0o700); err != nil {
		t.Fatal(err)
	}
	j := journal.Open(path)
	event := add(t, j, hook(10))
	expect(t, j, event)

	if err := os.RemoveAll(path + ".new"); err != nil {
		t.Fatal(err)
	}
	j.Close()
	j = journal.Open(path)
	defer j.Close()
	expect(t, j, event)
}

func TestStaysBoundedWithNoServer(t *testing.T) {
	path := filepath.Join(t.TempDir(), "events")
	j := journal.Open(path)
	defer j.Close()
	kept := []*pb.HostEvent{add(t, j, hook(10)), add(t, j, status("quiet", "blocked"))}
	for range 20_000 {
		kept = append(kept[:2], add(t, j, status("busy", "working")), add(t, j, status("busy", "idle")))
	}
	events := all(j)
	if len(events) > 2000 || !slices.Equal(events[:2], kept[:2]) || !slices.Equal(events[len(events)-2:], kept[2:]) {
		t.Errorf("%d events are left; want few, with the hook and each terminal's latest", len(events))
	}
	if info, err := os.Stat(path); err != nil || info.Size() > 2<<20 {
		t.Errorf("the file is not small: %v, %v", info, err)
	}

	var refusal error
	for count := 0; refusal == nil && count <= journal.MaxBytes>>20; count++ {
		refusal = j.Append(hook(1 << 20))
	}
	if !errors.Is(refusal, journal.ErrFull) {
		t.Fatalf("endless hooks gave %v", refusal)
	}
	add(t, j, &pb.HostEvent{TerminalId: "busy", Kind: &pb.HostEvent_Exit{Exit: &pb.ExitEvent{}}})
	if exited := j.Exited(); !slices.Equal(exited, []string{"busy"}) {
		t.Errorf("exited = %v", exited)
	}
	j.Acknowledge(math.MaxInt64)
	expect(t, j, add(t, j, hook(1<<20)))
}
