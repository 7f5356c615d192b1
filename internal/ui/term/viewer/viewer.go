// Package viewer is the logic of a terminal widget: which lines are in view, the scrollback,
// selection, search and links. It knows nothing of Fyne or of pixels.
package viewer

import (
	"context"
	"slices"

	"github.com/kango/kango/internal/client"
	"github.com/kango/kango/internal/screen"
	"github.com/kango/kango/internal/ui/pace"
	pb "github.com/kango/kango/proto/kango/v1"
)

// Options are what a Viewer needs.
type Options struct {
	Post pace.Post
	// Columns and Rows are the room that the widget has at first.
	Columns, Rows int
	// OnChange is called when something arrives that may alter the Frame.
	OnChange func()
	// OnClipboard is called with text that the user or the program has copied.
	OnClipboard func(string)
}

// Viewer is one widget's view of a terminal. Its methods belong to the UI thread, and never wait.
type Viewer struct {
	options Options
	source  Source
	post    pace.Post
	ctx     context.Context
	cancel  context.CancelFunc

	screen        screen.Mirror
	columns, rows int
	// top and left are the first line and column in view. Until the user scrolls, they follow the cursor.
	top       int64
	left      int
	scrolled  bool
	panned    bool
	history   history
	selection selection
	search    search
	last      Frame
	// pointer counts from the corner of the view. It is nil while the pointer is elsewhere.
	pointer *Point
}

// Open starts to follow a terminal. It leaves the terminal's size alone.
func Open(open Opener, options Options) *Viewer {
	v := &Viewer{options: options, columns: options.Columns, rows: options.Rows}
	v.screen.Palette = screen.DefaultPalette()
	v.ctx, v.cancel = context.WithCancel(context.Background())
	v.post = pace.Until(v.ctx, options.Post)
	poke := pace.Coalesce(v.post, v.update)
	v.source = open(v.ctx, client.TerminalOptions{Size: client.NewSize(v.columns, v.rows), OnChange: func(change screen.Change) {
		if change.Clipboard != "" {
			v.post(func() { options.OnClipboard(change.Clipboard) })
		}
		poke()
	}})
	return v
}

// Close stops following. No callback is called after it.
func (v *Viewer) Close() { v.cancel() }

func (v *Viewer) update() {
	before := v.screen
	v.source.Read(func(mirror *screen.Mirror) {
		if mirror.Rows != nil {
			v.screen = *mirror
			v.screen.Rows = slices.Clone(mirror.Rows)
		}
	})
	if v.screen.Extent.GetGeneration() != before.Extent.GetGeneration() || v.screen.Columns != before.Columns {
		// The lines have new numbers.
		v.history, v.selection, v.last, v.scrolled = history{}, selection{}, Frame{}, false
	}
	v.searchAgain()
	v.options.OnChange()
}

// Modes returns what the program has asked of its viewers. One that has ended asks nothing.
func (v *Viewer) Modes() *pb.ScreenModes {
	if v.source.Ended() {
		return nil
	}
	return v.screen.Modes
}

// Lost says why the screen may be stale, or is nil.
func (v *Viewer) Lost() error { return v.source.Lost() }

// Resize tells the room that the widget now has.
func (v *Viewer) Resize(columns, rows int) {
	if columns != v.columns || rows != v.rows {
		v.columns, v.rows = columns, rows
		v.source.Resize(columns, rows)
	}
}

// ClaimSize gives the terminal the widget's size.
func (v *Viewer) ClaimSize() { v.source.ClaimSize() }

// Type sends a key, text or a paste, and returns to the live screen.
func (v *Viewer) Type(input *pb.Input) {
	v.selection = selection{}
	v.Follow()
	v.source.Send(input)
}

// ReportFocus tells the program, if it has asked, that the widget gained or lost the keyboard.
func (v *Viewer) ReportFocus(focused bool) {
	if v.Modes().GetFocusReports() {
		v.source.Send(&pb.Input{Kind: &pb.Input_Focus{Focus: focused}})
	}
}

// ReportMouse sends an event at a point, moved onto the screen if it is off it.
func (v *Viewer) ReportMouse(event *pb.MouseEvent, at Point) {
	event.Column = uint32(at.Column)
	event.Row = uint32(max(min(at.Line, v.endLine()-1)-v.screenTop(), 0))
	v.source.Send(&pb.Input{Kind: &pb.Input_Mouse{Mouse: event}})
}
