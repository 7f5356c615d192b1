// Package journal keeps the host's events until the server acknowledges them.
//
// Memory is the truth, and a file follows it so that the events outlive the host.
// A disk that fails loses only that: events flow on, and the file catches up when it can.
package journal

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/kango/kango/proto/kango/v1"
)

const (
	// MaxBytes is the weight of unacknowledged events past which hooks are refused.
	MaxBytes = 64 << 20
	// eventOverhead is roughly what an event weighs in memory beyond its encoding.
	eventOverhead = 200
	batchBytes    = 1 << 20

	// Past thinAbove waiting events, a terminal keeps only its last keptOfKind status events and
	// as many output events. That is enough to see that its latest turns began and ended.
	thinAbove  = 2000
	keptOfKind = 16
)

// ErrFull refuses a hook while too many events wait.
var ErrFull = errors.New("64 MiB of events are waiting for the Kango server; start it with `kango serve`")

// Journal is an ordered list of unacknowledged events. Its methods are safe for concurrent use.
type Journal struct {
	mu      sync.Mutex // guards the fields below
	file    file
	events  []*pb.HostEvent
	weight  int
	last    int64 // the highest sequence so far
	thinAt  int
	changed chan struct{} // closed at the next append
}

// Open reads the journal at path. One that is missing is empty, and a damaged one keeps its start.
func Open(path string) *Journal {
	j := &Journal{file: file{path: path}, thinAt: thinAbove, changed: make(chan struct{})}
	for _, record := range j.file.read() {
		j.last = max(j.last, record.GetSequence())
		if record.GetKind() == nil {
			j.dropThrough(record.GetSequence())
		} else {
			j.events, j.weight = append(j.events, record), j.weight+weigh(record)
		}
	}
	// The clock keeps sequences growing even if the file was lost.
	j.last = max(j.last, time.Now().UnixMicro())
	j.rewrite()
	return j
}

// Close brings the file up to date, if it can, and closes it.
func (j *Journal) Close() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.file.behind() {
		j.rewrite()
	}
	j.file.close()
}

// Append numbers an event and keeps it. It refuses only hooks, with ErrFull.
func (j *Journal) Append(event *pb.HostEvent) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	event.Sequence = j.last + 1
	if event.GetHook() != nil && j.weight+weigh(event) > MaxBytes {
		return ErrFull
	}
	j.events, j.weight, j.last = append(j.events, event), j.weight+weigh(event), event.Sequence
	if len(j.events) > j.thinAt {
		j.thin()
	}
	j.record(event)
	close(j.changed)
	j.changed = make(chan struct{})
	return nil
}

// Acknowledge forgets every event up to and including a sequence.
func (j *Journal) Acknowledge(sequence int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if sequence = min(sequence, j.last); j.dropThrough(sequence) {
		j.record(acknowledgement(sequence))
	}
}

// After returns the next events that follow a sequence, and a channel that is closed
// when another is appended. The caller must not change the events.
func (j *Journal) After(sequence int64) ([]*pb.HostEvent, <-chan struct{}) {
	j.mu.Lock()
	defer j.mu.Unlock()
	var batch []*pb.HostEvent
	for i, weight := j.countThrough(sequence), 0; i < len(j.events) && weight < batchBytes; i++ {
		batch, weight = append(batch, j.events[i]), weight+weigh(j.events[i])
	}
	return batch, j.changed
}

// Exited returns the terminals whose exit event is unacknowledged.
func (j *Journal) Exited() (ids []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, event := range j.events {
		if event.GetExit() != nil {
			ids = append(ids, event.GetTerminalId())
		}
	}
	return ids
}

func weigh(event *pb.HostEvent) int { return proto.Size(event) + eventOverhead }

// acknowledgement is how the file says that events are no longer needed: as one of no kind.
func acknowledgement(sequence int64) *pb.HostEvent { return &pb.HostEvent{Sequence: sequence} }

func (j *Journal) countThrough(sequence int64) int {
	count, found := slices.BinarySearchFunc(j.events, sequence, func(event *pb.HostEvent, sequence int64) int {
		return cmp.Compare(event.GetSequence(), sequence)
	})
	if found {
		count++
	}
	return count
}

func (j *Journal) dropThrough(sequence int64) bool {
	count := j.countThrough(sequence)
	for _, event := range j.events[:count] {
		j.weight -= weigh(event)
	}
	clear(j.events[:count])
	j.events = j.events[count:]
	j.thinAt = min(j.thinAt, max(thinAbove, 2*len(j.events)))
	return count > 0
}

func (j *Journal) thin() {
	type group struct {
		terminal string
		status   bool
	}
	newer := make(map[group]int)
	for i, event := range slices.Backward(j.events) {
		if event.GetStatus() == nil && event.GetOutput() == nil {
			continue
		}
		key := group{event.GetTerminalId(), event.GetStatus() != nil}
		if newer[key]++; newer[key] > keptOfKind {
			j.events[i], j.weight = nil, j.weight-weigh(event)
		}
	}
	j.events = slices.DeleteFunc(j.events, func(event *pb.HostEvent) bool { return event == nil })
	j.thinAt = max(thinAbove, 2*len(j.events))
}

func (j *Journal) record(record *pb.HostEvent) {
	if j.file.wantsRewrite(j.weight) {
		j.rewrite()
	} else {
		j.file.append(record)
	}
}

func (j *Journal) rewrite() {
	if len(j.events) == 0 {
		j.file.replace([]*pb.HostEvent{acknowledgement(j.last)})
	} else {
		j.file.replace(j.events)
	}
}
