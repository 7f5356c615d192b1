package model

// Scroll is the position of a list whose rows differ in height. It is held as a row and a distance
// into it, so that only the rows in view are ever measured.
type Scroll struct {
	Index  int
	Offset float32
}

// Rows describes a list to a Scroll.
type Rows struct {
	Count int
	// Height measures a row, with the gap below it.
	Height func(index int) float32
	// View is the height of the window on the list.
	View float32
}

// End returns the position that has the last row at the bottom of the view.
func (r Rows) End() Scroll { return r.endingAt(r.Count - 1) }

func (r Rows) endingAt(last int) Scroll {
	room := r.View
	for index := last; index >= 0; index-- {
		if room -= r.Height(index); room <= 0 {
			return Scroll{index, -room}
		}
	}
	return Scroll{}
}

// By returns the position a distance further down, kept within the list.
func (r Rows) By(from Scroll, distance float32) Scroll {
	at := Scroll{min(from.Index, r.Count), from.Offset + distance}
	for at.Offset < 0 && at.Index > 0 {
		at.Index--
		at.Offset += r.Height(at.Index)
	}
	for at.Index < r.Count && at.Offset >= r.Height(at.Index) {
		at.Offset -= r.Height(at.Index)
		at.Index++
	}
	at.Offset = max(at.Offset, 0)
	if _, bottom := r.Visible(at); bottom < r.View {
		return r.End()
	}
	return at
}

// Visible returns the index after the last row in view, and where that row ends.
func (r Rows) Visible(at Scroll) (end int, bottom float32) {
	for end, bottom = at.Index, -at.Offset; end < r.Count && bottom < r.View; end++ {
		bottom += r.Height(end)
	}
	return end, bottom
}

// Reveal returns the nearest position that shows all of a row.
func (r Rows) Reveal(at Scroll, index int) Scroll {
	end, bottom := r.Visible(at)
	switch {
	case index <= at.Index:
		return r.By(Scroll{Index: index}, 0)
	case index >= end, index == end-1 && bottom > r.View:
		return r.endingAt(index)
	default:
		return at
	}
}

// Share returns how far down a position is, from 0 to 1, counting every row alike.
func (r Rows) Share(at Scroll) float32 { return r.inRows(at) / max(r.inRows(r.End()), 0.001) }

// AtShare is the reverse of Share.
func (r Rows) AtShare(share float32) Scroll {
	rows := share * r.inRows(r.End())
	index := int(rows)
	return r.By(Scroll{Index: index}, (rows-float32(index))*r.Height(index))
}

func (r Rows) inRows(at Scroll) float32 { return float32(at.Index) + at.Offset/r.Height(at.Index) }
