package screen

import (
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
	"github.com/clipperhouse/uax29/v2/graphemes"
)

// MaxClusterBytes is the most text in one cell. The longest emoji takes 35.
const MaxClusterBytes = 64

// Width returns the columns that a grapheme cluster takes: 2 if it is East Asian wide or shown as
// an emoji, 0 if it is invisible, and otherwise 1. Viewers get the result in [Cell.Width].
func Width(cluster []byte) int { return min(displaywidth.Bytes(cluster), 2) }

// IsCluster reports whether text is a single grapheme cluster, by Unicode's annex 29.
func IsCluster(text []byte) bool {
	length, _, _ := graphemes.SplitFunc(text, true)
	return length == len(text)
}

// RuneClass is what can be told of a code point without seeing its neighbours.
type RuneClass uint8

// Narrow and Wide code points are never in one cluster with each other, so most text needs no
// segmentation. The value of each is its width.
const (
	Contextual RuneClass = iota // marks, joiners, flags, Hangul jamo and invisible code points
	Narrow
	Wide
)

const classPageSize = 256

type classPage [classPageSize]RuneClass

// classPages remembers the answers of Width and IsCluster for the parts of Unicode seen so far.
var classPages [(unicode.MaxRune + 1) / classPageSize]atomic.Pointer[classPage]

// Classify returns the class of a valid code point.
func Classify(r rune) RuneClass {
	page := classPages[uint32(r)/classPageSize].Load()
	if page == nil {
		page = classifyPage(r)
	}
	return page[uint8(r)]
}

func classifyPage(member rune) *classPage {
	page, first := new(classPage), member-member%classPageSize
	probe := make([]byte, 0, 2*utf8.UTFMax)
	joins := func(a, b rune) bool { return IsCluster(utf8.AppendRune(utf8.AppendRune(probe, a), b)) }
	for i := range page {
		if r := first + rune(i); !joins('a', r) && !joins(r, 'a') && !joins(r, r) && !unicode.IsControl(r) {
			page[i] = RuneClass(Width(utf8.AppendRune(probe, r)))
		}
	}
	classPages[member/classPageSize].Store(page)
	return page
}
