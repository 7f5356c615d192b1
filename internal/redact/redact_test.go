package redact

import (
	"strings"
	"testing"

	"github.com/kango/kango/internal/rig"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"token kango_" + strings.Repeat("A", 26) + " ended": "token [redacted] ended",
		"Authorization: Bearer " + strings.Repeat("x", 20):  "Authorization: Bearer [redacted]",
		"fetch https://me:pw@example.com/r.git":             "fetch https://[redacted]example.com/r.git",
		"db --password abc --port 1":                        "db --password [redacted] --port 1",
		"API_KEY=abc next":                                  "API_KEY=[redacted] next",
		`{"password": "abc"}`:                               `{"password": "[redacted]"}`,
		"key sk-" + strings.Repeat("a", 20):                 "key [redacted]",
		"the token is missing; a basic test of kango_test":  "the token is missing; a basic test of kango_test",
	} {
		rig.Equal(t, text, Text(text), want)
	}
}
