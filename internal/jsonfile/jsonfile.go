// Package jsonfile reads and edits JSON files that people edit.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Parse fills into from a file's bytes, and leaves it as it is if they are blank.
// An error gives the file's name, the line and the column.
func Parse[T any](name string, data []byte, into *T) error {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if !utf8.Valid(text) {
		return fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", name)
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil
	}
	err = json.Unmarshal(text, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s: %w; correct the JSON there", place(name, text, syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: %s", place(name, text, mismatch.Offset), Mismatch(mismatch))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// Mismatch says, without Go's words, which value has the wrong type.
func Mismatch(err *json.UnmarshalTypeError) string {
	field := err.Field
	if field == "" {
		field = "the value"
	}
	return fmt.Sprintf("%s must be %s, but is a JSON %s", field, describe(err.Type), err.Value)
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list in [ ]"
	case reflect.Map, reflect.Struct:
		return "an object in { }"
	case reflect.Float32, reflect.Float64:
		return "a number"
	default:
		return "a whole number"
	}
}

func place(name string, text []byte, offset int64) string {
	before := text[:min(int(offset), len(text))]
	lineStart := bytes.LastIndexByte(before[:max(len(before)-1, 0)], '\n') + 1
	line := bytes.Count(before[:lineStart], []byte("\n")) + 1
	return fmt.Sprintf("%s, line %d, column %d", name, line, utf8.RuneCount(before[lineStart:]))
}
