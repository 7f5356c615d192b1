package vt

import (
	"bytes"
	"hash/maphash"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
)

// View remembers what one viewer has been sent. The terminal does not know of it,
// so it needs no closing.
type View struct {
	terminal *Terminal

	columns int
	rows    [][]byte
	cursor  *pb.ScreenCursor
	modes   *pb.ScreenModes
	extent  *pb.ScreenExtent
	title   string
	colors  map[uint32]uint32
	effects effects
}

// NewView returns the view of a viewer that has seen nothing.
func (t *Terminal) NewView() *View { return &View{terminal: t, effects: t.effects} }

// Update returns what changed since the last update, or nil if nothing did. The first is the
// whole screen. The viewer must apply every update, in order.
func (v *View) Update() *pb.ScreenUpdate {
	t := v.terminal
	update := &pb.ScreenUpdate{}
	resized := v.columns != t.columns || len(v.rows) != len(t.rows)
	if resized {
		v.columns, v.rows = t.columns, make([][]byte, len(t.rows))
	}
	v.addRows(update)
	v.addState(update)
	v.addEffects(update)
	if !resized && proto.Size(update) == 0 {
		return nil
	}
	update.Columns, update.Rows = uint32(t.columns), uint32(len(t.rows))
	return update
}

func (v *View) addRows(update *pb.ScreenUpdate) {
	t := v.terminal
	rows := make([][]byte, len(t.rows))
	for y, r := range t.rows {
		rows[y] = t.draw(r)
	}
	update.Scroll = findScroll(v.rows, rows)
	screen.ApplyScroll(v.rows, update.Scroll)
	for y, packed := range rows {
		if !bytes.Equal(packed, v.rows[y]) {
			update.Lines = append(update.Lines, &pb.Line{Row: uint32(y), Cells: packed})
		}
	}
	v.rows = rows
}

func (v *View) addState(update *pb.ScreenUpdate) {
	t := v.terminal
	update.Cursor = ifChanged(&v.cursor, &pb.ScreenCursor{
		Column: uint32(t.column()),
		Row:    uint32(t.y),
		Hidden: !t.modes.has(cursorVisible),
		Shape:  t.cursorShape,
		Blinks: t.modes.has(cursorBlinks),
	})
	update.Modes = ifChanged(&v.modes, &pb.ScreenModes{
		AlternateScreen: t.onAlternate(),
		Mouse:           t.mouse,
		BracketedPaste:  t.modes.has(bracketedPaste),
		FocusReports:    t.modes.has(focusReports),
	})
	update.Extent = ifChanged(&v.extent, &pb.ScreenExtent{
		FirstLine:  t.firstLine(),
		TopLine:    t.history.end(),
		Generation: t.generation,
	})
	if v.title != t.title {
		v.title, update.Title = t.title, new(t.title)
	}
	if !maps.Equal(v.colors, t.colors) {
		v.colors = maps.Clone(t.colors)
		update.Colors = &pb.ScreenColors{Changed: v.colors}
	}
}

// ifChanged returns the current message if it differs from the one last sent, and otherwise nil.
func ifChanged[Message proto.Message](sent *Message, current Message) (changed Message) {
	if !proto.Equal(*sent, current) {
		*sent, changed = current, current
	}
	return changed
}

func (v *View) addEffects(update *pb.ScreenUpdate) {
	now := v.terminal.effects
	update.Bell = now.bells != v.effects.bells
	if now.copies != v.effects.copies {
		update.Clipboard = now.clipboard
	}
	unseen := min(now.notices-v.effects.notices, len(now.notifications))
	update.Notifications = slices.Clone(now.notifications[len(now.notifications)-unseen:])
	v.effects = now
}

// findScroll returns the scroll that spares the most bytes, or nil. It goes by what the rows hold,
// because most agents scroll by drawing everything again.
func findScroll(old, current [][]byte) *pb.ScreenScroll {
	by := likelyShift(old, current)
	if by == 0 {
		return nil
	}
	// The range with the greatest sum of savings.
	var best *pb.ScreenScroll
	top, saved, mostSaved := max(0, -by), 0, 0
	for y := top; y < min(len(old), len(old)-by); y++ {
		if saved <= 0 {
			top, saved = y, 0
		}
		if saved += sendCost(old[y], current[y]) - sendCost(old[y+by], current[y]); saved > mostSaved {
			best, mostSaved = &pb.ScreenScroll{Top: uint32(top), Bottom: uint32(y + 1), By: int32(by)}, saved
		}
	}
	return best
}

var rowSeed = maphash.MakeSeed()

// likelyShift returns the distance from which the most bytes of changed rows could be taken.
func likelyShift(old, current [][]byte) (by int) {
	var changed []int
	for y := range current {
		if !bytes.Equal(old[y], current[y]) {
			changed = append(changed, y)
		}
	}
	if len(changed) < 2 {
		return 0
	}
	oldPlaces, votes := make(map[uint64]int, len(changed)), map[int]int{}
	for _, y := range changed {
		oldPlaces[maphash.Bytes(rowSeed, old[y])] = y
	}
	for _, y := range changed {
		if from, ok := oldPlaces[maphash.Bytes(rowSeed, current[y])]; ok {
			if votes[from-y] += len(current[y]); votes[from-y] > votes[by] {
				by = from - y
			}
		}
	}
	return by
}

// sendCost is about how many bytes it takes to turn one row into another.
func sendCost(shown, wanted []byte) int {
	const lineOverhead = 6
	if bytes.Equal(shown, wanted) {
		return 0
	}
	return len(wanted) + lineOverhead
}
