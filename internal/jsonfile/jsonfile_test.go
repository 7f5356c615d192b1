package jsonfile

import (
	"testing"

	"github.com/kango/kango/internal/rig"
)

type sample struct {
	Agent struct {
		Limit int `json:"limit"`
	} `json:"agent"`
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := "\xff\xfe"
	for _, c := range `{"agent":{"limit":3}}` {
		utf16 += string(c) + "\x00"
	}
	for text, want := range map[string]int{
		"\ufeff{\r\n \"agent\": {\"limit\": 3}\r\n}\r\n": 3,
		utf16:                        3,
		`{"Agent": {"LIMIT": 3}}`:    3,
		" \r\n":                      0,
		`{"unknown": 1, "agent":{}}`: 0,
	} {
		var got sample
		rig.Must(t, Parse("f.json", []byte(text), &got))
		rig.Equal(t, text, got.Agent.Limit, want)
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"é\": 1,\n}":                "f.json, line 3, column 1: invalid character '}'",
		"{\n  \"é\": x}":                   "f.json, line 2, column 8:",
		"{\"agent\":\n{\"limit\": \"3\"}}": "line 2, column 13: agent.limit must be a whole number, but is a JSON string",
		"{\"caf\xe9\": 1}":                 "save it as UTF-8",
	} {
		rig.Fails(t, Parse("f.json", []byte(text), new(sample)), want)
	}
}
