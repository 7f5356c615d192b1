// Package script reads the steps that a test puts in a prompt for the fake agent or the mock model.
//
// A step is written [[verb rest]], anywhere in the text, as in "[[write notes.txt hello]] [[say Done.]]".
package script

import (
	"regexp"
	"strings"
)

var stepPattern = regexp.MustCompile(`(?s)\[\[([a-z]+) ?(.*?)\]\]`)

// Step is one thing to do.
type Step struct{ Verb, Rest string }

// Parse returns the steps in a text.
func Parse(text string) []Step {
	var steps []Step
	for _, match := range stepPattern.FindAllStringSubmatch(text, -1) {
		steps = append(steps, Step{Verb: match[1], Rest: match[2]})
	}
	return steps
}

// Split returns the first word after the verb, and what follows it.
func (s Step) Split() (word, rest string) {
	word, rest, _ = strings.Cut(s.Rest, " ")
	return word, rest
}
