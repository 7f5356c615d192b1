package viewer

import (
	"slices"
	"time"
)

// searchEvery paces the searches that keep up with new output.
const searchEvery = 300 * time.Millisecond

type search struct {
	text    string
	matches []Span
	current int
	// asked counts the requests. An answer to any but the last is out of date.
	asked int
	// due says that a search for new output is waiting its turn.
	due bool
	// fresh says that no answer has come for this text yet. The first one scrolls to the newest match.
	fresh bool
}

// Find marks every place that has a text, and shows the newest. An empty text ends the search.
func (v *Viewer) Find(text string) {
	v.search.text, v.search.matches, v.search.fresh = text, nil, true
	if text != "" {
		v.selection = selection{} // It would cover the marks.
	}
	v.ask()
}

// FindNext shows the match some steps further down, or up for a negative number. It wraps round.
func (v *Viewer) FindNext(steps int) {
	if count := len(v.search.matches); count > 0 {
		v.showMatch(((v.search.current+steps)%count + count) % count)
	}
}

// Matches returns which match is shown, from 1, and how many there are.
func (v *Viewer) Matches() (current, count int) { return v.search.current + 1, len(v.search.matches) }

func (v *Viewer) showMatch(index int) {
	if v.search.current = index; index < 0 {
		return
	}
	at := v.search.matches[index].Start
	if at.Line < v.top || at.Line >= v.top+int64(v.rows) {
		v.scrollTo(at.Line - int64(v.rows/2))
	}
	if at.Column < v.left || at.Column >= v.left+v.columns {
		v.Pan(at.Column - v.columns/2 - v.left)
	}
}

func (v *Viewer) searchAgain() {
	if v.search.text == "" || v.search.due {
		return
	}
	v.search.due = true
	v.post.After(searchEvery, func() {
		v.search.due = false
		v.ask()
	})
}

// ask replaces the matches, and stays with the current one if it is still there.
func (v *Viewer) ask() {
	v.search.asked++
	asked, text := v.search.asked, v.search.text
	if text == "" {
		return
	}
	go func() {
		found, err := v.source.Search(v.ctx, text)
		if err != nil {
			return // The terminal's return from a lost link searches again.
		}
		matches := make([]Span, len(found))
		for i, m := range found {
			matches[i] = Span{Point{m.GetStartLine(), int(m.GetStartColumn())}, Point{m.GetEndLine(), int(m.GetEndColumn())}}
		}
		v.post(func() {
			if asked == v.search.asked {
				v.search.replace(matches)
				if v.search.fresh {
					v.search.fresh = false
					v.showMatch(v.search.current)
				}
				v.options.OnChange()
			}
		})
	}()
}

func (s *search) replace(matches []Span) {
	current := -1
	if len(s.matches) > 0 {
		current = slices.Index(matches, s.matches[s.current])
	}
	if current < 0 {
		current = len(matches) - 1
	}
	s.matches, s.current = matches, current
}
