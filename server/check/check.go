// Package check cleans the text in requests, and refuses what cannot be meant. Limits are in characters.
package check

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kango/kango/server/fault"
)

const (
	maxMessage  = 20_000
	maxLabel    = 50
	maxLabels   = 50
	maxPriority = 4
)

var (
	hexColor = regexp.MustCompile(`^#?([0-9a-fA-F]{3}|[0-9a-fA-F]{6})$`)
	squeeze  = strings.NewReplacer(" ", "", "-", "", "_", "")
)

// Line gives a one-line text with single spaces, which must not be empty.
func Line(what, text string, limit int) (string, error) {
	text = strings.Join(strings.Fields(text), " ")
	if text == "" {
		return "", fault.Invalid("the %s is empty; give it some text", what)
	}
	if strings.ContainsFunc(text, unicode.IsControl) {
		return "", fault.Invalid("the %s holds a control character; remove it", what)
	}
	return text, length(what, text, limit)
}

// Text gives a text with Unix line ends.
func Text(what, text string, limit int) (string, error) {
	if strings.ContainsRune(text, 0) {
		return "", fault.Invalid("the %s holds a NUL character; remove it", what)
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return text, length(what, text, limit)
}

func length(what, text string, limit int) error {
	if count := utf8.RuneCountInString(text); count > limit {
		return fault.Invalid("the %s has %d characters; shorten it to %d or fewer", what, count, limit)
	}
	return nil
}

// Message checks a message for an agent.
func Message(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", fault.Invalid("the message is empty; give it some text")
	}
	return Text("message", text, maxMessage)
}

// Label checks one label.
func Label(name string) (string, error) { return Line("label", name, maxLabel) }

// Labels gives a list with no label twice, in any letter case.
func Labels(labels []string) ([]string, error) {
	if len(labels) > maxLabels {
		return nil, fault.Invalid("there are %d labels; use %d or fewer", len(labels), maxLabels)
	}
	var clean []string
	for _, label := range labels {
		label, err := Label(label)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(clean, func(other string) bool { return strings.EqualFold(other, label) }) {
			clean = append(clean, label)
		}
	}
	return clean, nil
}

// Priority checks a priority.
func Priority(priority int32) (int64, error) {
	if priority < 0 || priority > maxPriority {
		return 0, fault.Invalid("the priority is %d; use 0 (none) to %d (urgent)", priority, maxPriority)
	}
	return int64(priority), nil
}

// Color gives a colour as #rrggbb.
func Color(text string) (string, error) {
	match := hexColor.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if match == nil {
		return "", fault.Invalid("%q is not a colour; write it in hex, as in #3b82f6", text)
	}
	digits := match[1]
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	return "#" + digits, nil
}

// OneOf gives the valid word that a text means. An empty text means the first.
func OneOf(what, text string, valid ...string) (string, error) {
	at := slices.IndexFunc(valid, func(word string) bool { return strings.TrimSpace(text) == "" || SameName(word, text) })
	if at < 0 {
		return "", fault.Invalid("%s is %q; use one of %s", what, text, strings.Join(valid, ", "))
	}
	return valid[at], nil
}

// SameName overlooks letter case and spacing, so that "todo" and "code-review" name their columns.
func SameName(a, b string) bool { return strings.EqualFold(squeeze.Replace(a), squeeze.Replace(b)) }

// Named is anything that requests refer to by id or name.
type Named interface {
	GetId() string
	GetName() string
}

// Find returns the thing that has an id or name, or an error that lists the names.
func Find[T Named](what string, things []T, name string) (found T, err error) {
	var names []string
	for _, thing := range things {
		if strings.EqualFold(thing.GetId(), name) || SameName(thing.GetName(), name) {
			return thing, nil
		}
		names = append(names, thing.GetName())
	}
	if len(names) == 0 {
		return found, fault.NotFound("there is no %s %q, nor any other; create it first", what, name)
	}
	return found, fault.NotFound("there is no %s %q; use one of %s", what, name, strings.Join(names, ", "))
}

// FreeName checks a name for the thing with an id, which none of the others may have.
func FreeName[T Named](what string, things []T, id, name string) (string, error) {
	const maxName = 100
	name, err := Line(what+"'s name", name, maxName)
	if err != nil {
		return "", err
	}
	if other, err := Find(what, things, name); err == nil && other.GetId() != id {
		return "", fault.Refused("there is a %s named %s already; choose another name", what, other.GetName())
	}
	return name, nil
}

// Set stores the checked form of an optional value, unless an earlier check has failed.
func Set[In, Out any](err *error, into *Out, value *In, clean func(In) (Out, error)) {
	if *err == nil && value != nil {
		*into, *err = clean(*value)
	}
}

// Any is the check that accepts every value.
func Any[T any](value T) (T, error) { return value, nil }

// Reinsert moves the element at one index to another, which it keeps within the list.
func Reinsert[T any](list []T, from, to int) []T {
	element := list[from]
	list = slices.Delete(list, from, from+1)
	return slices.Insert(list, min(max(to, 0), len(list)), element)
}
