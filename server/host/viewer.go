package host

import (
	"slices"
	"time"

	"connectrpc.com/connect"

	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
)

// viewer is one Attach stream. The terminal's lock guards it.
type viewer struct {
	pacer
	// room is zero for a preview.
	room    size
	focused bool
	left    bool
}

type size struct {
	Columns int `json:"columns"`
	Rows    int `json:"rows"`
}

func clampSize(wanted *pb.Size) size {
	columns, rows := screen.ClampSize(int(wanted.GetColumns()), int(wanted.GetRows()))
	return size{columns, rows}
}

func (t *terminal) join(open *pb.OpenTerminal) *viewer {
	t.mu.Lock()
	defer t.mu.Unlock()
	v := &viewer{pacer: newPacer(t.emulator.NewView(), open.GetUpdatesPerSecond())}
	if open.GetSize() != nil {
		v.room = clampSize(open.GetSize())
	}
	t.viewers = append(t.viewers, v)
	return v
}

func (t *terminal) leave(v *viewer) {
	t.mu.Lock()
	defer t.mu.Unlock()
	v.left = true
	t.viewers, t.typists = without(t.viewers, v), without(t.typists, v)
	if v.focused && !slices.ContainsFunc(t.viewers, func(other *viewer) bool { return other.focused }) {
		_, _ = t.typeLocked(&pb.Input{Kind: &pb.Input_Focus{Focus: false}})
	}
	t.followOwnerLocked()
}

func without(viewers []*viewer, v *viewer) []*viewer {
	return slices.DeleteFunc(viewers, func(other *viewer) bool { return other == v })
}

// obey acts on one request of a viewer. It never waits.
func (t *terminal) obey(v *viewer, request *pb.AttachRequest) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if v.left {
		return nil
	}
	switch kind := request.GetKind().(type) {
	case *pb.AttachRequest_Open:
		return refuse(connect.CodeInvalidArgument, "a stream shows one terminal; attach again for another")
	case *pb.AttachRequest_Ack:
		v.acknowledge()
	case *pb.AttachRequest_ClaimSize:
		t.claimLocked(v)
	case *pb.AttachRequest_Size:
		if v.room != (size{}) {
			v.room = clampSize(kind.Size)
			t.followOwnerLocked()
		}
	case *pb.AttachRequest_Input:
		return t.takeInputLocked(v, kind.Input)
	}
	return nil
}

func (t *terminal) takeInputLocked(v *viewer, input *pb.Input) error {
	switch kind := input.GetKind().(type) {
	case *pb.Input_Focus:
		v.focused = kind.Focus
	case *pb.Input_Key, *pb.Input_Text, *pb.Input_Paste:
		// Not the mouse: a new size would move what was clicked.
		t.claimLocked(v)
	}
	sent, err := t.typeLocked(input)
	if sent {
		v.expectEcho(time.Now())
	}
	return err
}

func (t *terminal) claimLocked(v *viewer) {
	if v.room != (size{}) {
		t.typists = append(without(t.typists, v), v)
		t.followOwnerLocked()
	}
}

func (t *terminal) sizeLocked() size {
	columns, rows := t.emulator.Size()
	return size{columns, rows}
}

// followOwnerLocked gives the terminal the size of the viewer that typed last, or the default.
func (t *terminal) followOwnerLocked() {
	wanted := size{defaultColumns, defaultRows}
	if len(t.typists) > 0 {
		wanted = t.typists[len(t.typists)-1].room
	}
	if t.phase != phaseRunning || wanted == t.sizeLocked() {
		return
	}
	t.emulator.Resize(wanted.Columns, wanted.Rows)
	warn("resize a terminal", t.id, t.tty.Resize(wanted.Columns, wanted.Rows))
	t.scheduleFlushLocked()
	for _, v := range t.viewers {
		v.changed()
	}
}
