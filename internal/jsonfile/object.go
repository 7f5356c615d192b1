package jsonfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Object is a JSON object that keeps its members in order, whether Kango knows them or not.
// Like encoding/json, it matches keys in any letter case.
type Object []Member

// Member is one key and its value.
type Member struct {
	Key   string
	Value json.RawMessage
}

// UnmarshalJSON implements json.Unmarshaler.
func (o *Object) UnmarshalJSON(data []byte) error {
	// A map reports a value of another type in the usual way.
	if err := json.Unmarshal(data, new(map[string]json.RawMessage)); err != nil {
		return err
	}
	*o = nil
	decoder := json.NewDecoder(bytes.NewReader(data))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		*o = append(*o, Member{fmt.Sprint(key), value})
	}
	return nil
}

// MarshalJSON implements json.Marshaler.
func (o Object) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(o))
	for i, member := range o {
		members[i] = slices.Concat(Encode(member.Key), []byte(":"), member.Value)
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}

// index finds the last member with a key, which is the one that counts.
func (o Object) index(key string) int {
	for i, member := range slices.Backward(o) {
		if strings.EqualFold(member.Key, key) {
			return i
		}
	}
	return -1
}

// Get returns a member's value, or nil.
func (o Object) Get(key string) json.RawMessage {
	if at := o.index(key); at >= 0 {
		return o[at].Value
	}
	return nil
}

// Text returns a member that is a string, or "".
func (o Object) Text(key string) string { return Decode[string](o.Get(key)) }

// Set replaces or appends a member. A nil value deletes it.
func (o *Object) Set(key string, value json.RawMessage) {
	switch at := o.index(key); {
	case value == nil:
		*o = slices.DeleteFunc(*o, func(member Member) bool { return strings.EqualFold(member.Key, key) })
	case at >= 0:
		(*o)[at].Value = value
	default:
		*o = append(*o, Member{key, value})
	}
}

// Encode gives the JSON of a value whose type always has one. It leaves <, > and & readable.
func Encode[T any](value T) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSpace(text.Bytes())
}

// Decode reads JSON whose shape has been checked. What does not fit is left zero.
func Decode[T any](data json.RawMessage) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}

// Format gives a file's text, indented by two spaces. It keeps the line ends of the text that it replaces.
func (o Object) Format(replaced []byte) []byte {
	var text bytes.Buffer
	_ = json.Indent(&text, Encode(o), "", "  ")
	text.WriteByte('\n')
	if bytes.Contains(replaced, []byte("\r\n")) {
		return bytes.ReplaceAll(text.Bytes(), []byte("\n"), []byte("\r\n"))
	}
	return text.Bytes()
}
