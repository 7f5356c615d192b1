// Package textindex finds which of many texts may hold some words, without keeping or reading the texts.
//
// Each text has a bit set, with one bit for every run of four bytes in it. A text that holds
// a word has all of the word's bits. The reverse can fail, so the caller checks each candidate.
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
	// bitsPerByte leaves at least three bits in four clear.
	bitsPerByte = 4
	minBits     = 256
)

// Filter stands for one text. Its length in bits is a power of two.
type Filter []uint64

// Fold gives the form in which texts and words are compared.
func Fold(text string) string { return strings.ToLower(norm.NFC.String(text)) }

func hashes(folded string) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		var gram uint32
		for i := range len(folded) {
			gram = gram<<8 | uint32(folded[i])
			if i >= gramBytes-1 && !yield(uint32(uint64(gram)*0x9e3779b97f4a7c15>>32)) {
				return
			}
		}
	}
}

// NewFilter returns the filter of a folded text.
func NewFilter(folded string) Filter {
	size := 1 << bits.Len(uint(max(len(folded)*bitsPerByte, minBits)-1))
	filter := make(Filter, size/64)
	for hash := range hashes(folded) {
		filter[hash>>6&uint32(len(filter)-1)] |= 1 << (hash & 63)
	}
	return filter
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

// MayMatch is false only if the filter's text lacks a word.
func (q Query) MayMatch(filter Filter) bool {
	mask := uint32(len(filter) - 1)
	for _, hash := range q.hashes {
		if filter[hash>>6&mask]&(1<<(hash&63)) == 0 {
			return false
		}
	}
	return true
}

// Matches reports whether a folded text holds every word.
func (q Query) Matches(folded string) bool {
	return !slices.ContainsFunc(q.words, func(word string) bool { return !strings.Contains(folded, word) })
}
