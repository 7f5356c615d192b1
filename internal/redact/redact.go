// Package redact removes secrets from text that is logged or shown to agents.
package redact

import (
	"regexp"
	"sync"
)

const mark = "[redacted]"

// patterns keep their first group and drop the rest of the match.
var patterns = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`()\bkango_[A-Z2-7]{26}`),
		regexp.MustCompile(`(?i)(\b(?:bearer|basic) )[\w.~+/=-]{16,}`),
		regexp.MustCompile(`(://)[^/\s:@]+:[^/\s@]+\b(?:@)`),
		regexp.MustCompile(`()\b(?:sk-[\w-]{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|xox[a-z]-[\w-]{10,}|AKIA[0-9A-Z]{16}|AIza[\w-]{30,})`),
		regexp.MustCompile(`(?i)((?:token|secret|password|passwd|api[_-]?key)(?:=|\\?"\s*:\s*\\?"))[^\s"\\&]+`),
		regexp.MustCompile(`(?i)(--[\w-]*(?:token|secret|password|passwd|api-?key) +)[^\s"\\-][^\s"\\]*`),
	}
})

// Text replaces Kango's tokens, well-known kinds of key, and values that are labelled as secrets.
func Text(text string) string {
	for _, pattern := range patterns() {
		text = pattern.ReplaceAllString(text, "${1}"+mark)
	}
	return text
}
