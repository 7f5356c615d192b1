package board

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kango/kango/server/fault"
)

// Limits, in characters unless they count things.
const (
	maxTitle       = 200
	maxDescription = 50_000
	maxMessage     = 20_000
	maxLabel       = 50
	maxLabels      = 50
	maxPriority    = 4
)

// cleanLine gives a one-line text with single spaces.
func cleanLine(what, text string, limit int) (string, error) {
	text = strings.Join(strings.Fields(text), " ")
	if text == "" {
		return "", fault.Invalid("the %s is empty; give it some text", what)
	}
	if strings.ContainsFunc(text, unicode.IsControl) {
		return "", fault.Invalid("the %s holds a control character; remove it", what)
	}
	return text, checkLength(what, text, limit)
}

// cleanText gives a text with Unix line ends.
func cleanText(what, text string, limit int) (string, error) {
	if strings.ContainsRune(text, 0) {
		return "", fault.Invalid("the %s holds a NUL character; remove it", what)
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return text, checkLength(what, text, limit)
}

func checkLength(what, text string, limit int) error {
	if length := utf8.RuneCountInString(text); length > limit {
		return fault.Invalid("the %s has %d characters; shorten it to %d or fewer", what, length, limit)
	}
	return nil
}

// CleanMessage checks a message for an agent.
func CleanMessage(text string) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", fault.Invalid("the message is empty; give it some text")
	}
	return cleanText("message", text, maxMessage)
}

func cleanLabels(labels []string) ([]string, error) {
	if len(labels) > maxLabels {
		return nil, fault.Invalid("there are %d labels; use %d or fewer", len(labels), maxLabels)
	}
	var clean []string
	for _, label := range labels {
		label, err := cleanLine("label", label, maxLabel)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(clean, func(other string) bool { return strings.EqualFold(other, label) }) {
			clean = append(clean, label)
		}
	}
	return clean, nil
}
