package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kango/kango/internal/jsonfile"
)

// parameters describes and reads the arguments of a tool. A field without omitempty is required.
type parameters[A any] struct {
	schema          json.RawMessage
	names, required []string
}

func parametersOf[A any]() parameters[A] {
	schema, err := jsonschema.For[A](nil)
	if err != nil {
		panic(err) // The type is fixed when Kango is compiled.
	}
	simplify(schema)
	text, err := json.Marshal(schema)
	if err != nil {
		panic(err)
	}
	return parameters[A]{schema: text, names: slices.Sorted(maps.Keys(schema.Properties)), required: schema.Required}
}

// simplify drops what Go's types add and agents would pay for: null for pointers and slices, and integer ranges.
func simplify(schema *jsonschema.Schema) {
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	schema.Minimum, schema.Maximum = nil, nil
	for _, property := range schema.Properties {
		simplify(property)
	}
	if schema.Items != nil {
		simplify(schema.Items)
	}
}

func (p parameters[A]) read(raw json.RawMessage) (arguments A, err error) {
	var given map[string]json.RawMessage
	if err := json.Unmarshal(raw, &given); err != nil {
		return arguments, errors.New("the arguments must be a JSON object")
	}
	for name := range given {
		if !slices.Contains(p.names, name) {
			return arguments, fmt.Errorf("there is no parameter %q; this tool takes %s", name, strings.Join(p.names, ", "))
		}
	}
	for _, name := range p.required {
		if value, ok := given[name]; !ok || string(value) == "null" {
			return arguments, fmt.Errorf("the parameter %s is required", name)
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&arguments)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = errors.New(jsonfile.Mismatch(mismatch))
	}
	return arguments, err
}
