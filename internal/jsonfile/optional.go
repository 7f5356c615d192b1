package jsonfile

import "encoding/json"

// Optional is a JSON member that can be absent, null or a value. Null gives the zero value.
type Optional[T comparable] struct{ Value *T }

// IsZero lets omitzero leave an absent member out.
func (o Optional[T]) IsZero() bool { return o.Value == nil }

// UnmarshalJSON implements json.Unmarshaler.
func (o *Optional[T]) UnmarshalJSON(data []byte) error {
	o.Value = new(T)
	return json.Unmarshal(data, o.Value)
}

// MarshalJSON writes empty text as null.
func (o Optional[T]) MarshalJSON() ([]byte, error) {
	if text := Encode(o.Value); string(text) != `""` {
		return text, nil
	}
	return []byte("null"), nil
}
