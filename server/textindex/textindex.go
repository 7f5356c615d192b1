// Package textindex finds which of many texts may hold some words, without keeping or reading the texts.
//
// Each text sets one bit of a table for every run of four bytes in it. A text that holds a word
// has all of the word's bits. The reverse can fail, so the caller checks each candidate.
// A word of the table holds one bit for each of 64 texts, so a query tests 64 texts at a time.
package textindex

import (
	"iter"
	"math/bits"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const (
	gramBytes = 4
	// tableBits is spent on each text. One of 2,000 characters sets about a sixth of them.
	tableBits  = 1 << 13
	blockTexts = 64
)

// Index holds texts by number. Its zero value is empty, and it is not safe for concurrent use.
type Index struct{ blocks []*[tableBits]uint64 }

// Fold gives the form in which texts and words are compared.
func Fold(text string) string { return strings.ToLower(norm.NFC.String(text)) }

func hashes(folded string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		var gram uint32
		for i := range len(folded) {
			gram = gram<<8 | uint32(folded[i])
			if i >= gramBytes-1 && !yield(uint32(uint64(gram)*0x9e3779b97f4a7c15>>32)%tableBits) {
				return
			}
		}
	}
}

// Put gives a number a folded text, in place of any that it had.
func (x *Index) Put(number int, folded string) {
	for len(x.blocks) <= number/blockTexts {
		x.blocks = append(x.blocks, new([tableBits]uint64))
	}
	block, bit := x.blocks[number/blockTexts], uint64(1)<<(number%blockTexts)
	for i := range block {
		block[i] &^= bit
	}
	for hash := range hashes(folded) {
		block[hash] |= bit
	}
}

// Below returns the highest number under a limit whose text may match, or -1.
func (x *Index) Below(limit int, q Query) int {
	for last := min(limit, len(x.blocks)*blockTexts) - 1; last >= 0; last = last/blockTexts*blockTexts - 1 {
		candidates := ^uint64(0) >> (blockTexts - 1 - last%blockTexts)
		for i := 0; i < len(q.hashes) && candidates != 0; i++ {
			candidates &= x.blocks[last/blockTexts][q.hashes[i]]
		}
		if candidates != 0 {
			return last/blockTexts*blockTexts + bits.Len64(candidates) - 1
		}
	}
	return -1
}

// Query is words that must all be in a text.
type Query struct {
	words  []string
	hashes []uint32
}

// Words returns the query for each word of a text, in any order.
func Words(text string) Query { return newQuery(strings.Fields(Fold(text))) }

// Phrase returns the query for a text as a whole.
func Phrase(text string) Query {
	if phrase := strings.Join(strings.Fields(Fold(text)), " "); phrase != "" {
		return newQuery([]string{phrase})
	}
	return Query{}
}

func newQuery(words []string) Query {
	query := Query{words: words}
	for _, word := range words {
		query.hashes = slices.AppendSeq(query.hashes, hashes(word))
	}
	return query
}

// Empty reports whether the query has no words, and so matches everything.
func (q Query) Empty() bool { return len(q.words) == 0 }

// Matches reports whether a folded text holds every word.
func (q Query) Matches(folded string) bool {
	return !slices.ContainsFunc(q.words, func(word string) bool { return !strings.Contains(folded, word) })
}
