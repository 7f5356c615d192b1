package catalogue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kango/kango/internal/jsonfile"
)

// parameters describes and reads the arguments of a tool. A field without omitempty or omitzero is
// required. Its tags may give a description (jsonschema) and its valid values (enum), or keep it unlisted (hidden).
type parameters[A any] struct {
	schema          json.RawMessage
	names, required []string
	// choices has the valid values of the parameters that list them.
	choices map[string][]string
}

func parametersOf[A any]() parameters[A] {
	options := &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[jsonfile.Optional[string]]():  {Types: []string{"string", "null"}},
		reflect.TypeFor[map[string]json.RawMessage](): {Type: "object"},
		reflect.TypeFor[json.RawMessage]():            {},
	}}
	schema, err := jsonschema.For[A](options)
	if err != nil {
		panic(err) // The type is fixed when Kango is compiled.
	}
	refine(schema, reflect.TypeFor[A]())
	text, err := json.Marshal(schema)
	if err != nil {
		panic(err)
	}
	p := parameters[A]{schema: text, names: slices.Sorted(maps.Keys(schema.Properties)), required: schema.Required, choices: map[string][]string{}}
	for name, property := range schema.Properties {
		for _, value := range property.Enum {
			p.choices[name] = append(p.choices[name], string(jsonfile.Encode(value)))
		}
	}
	return p
}

// Schemer is a type whose JSON is not the one that its fields suggest.
type Schemer interface{ Schema() *jsonschema.Schema }

// refine applies a type's tags to its schema. It drops what Go's types add and agents
// would pay for: null for pointers and slices, and the ranges of integers.
func refine(schema *jsonschema.Schema, t reflect.Type) {
	if own, ok := reflect.TypeAssert[Schemer](reflect.Zero(t)); ok && t.Kind() != reflect.Pointer {
		*schema = *own.Schema()
		return
	}
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	schema.Minimum, schema.Maximum = nil, nil
	switch {
	case t.Kind() == reflect.Pointer:
		refine(schema, t.Elem())
	case t.Kind() == reflect.Slice && schema.Items != nil:
		refine(schema.Items, t.Elem())
	case t.Kind() == reflect.Map && schema.AdditionalProperties != nil:
		refine(schema.AdditionalProperties, t.Elem())
	case t.Kind() == reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			refineField(schema, field)
		}
	}
}

func refineField(schema *jsonschema.Schema, field reflect.StructField) {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	property := schema.Properties[name]
	if property == nil {
		return
	}
	refine(property, field.Type)
	if values, ok := field.Tag.Lookup("enum"); ok {
		for value := range strings.SplitSeq(values, ",") {
			property.Enum = append(property.Enum, value)
		}
		if slices.Contains(property.Types, "null") {
			property.Enum = append(property.Enum, nil)
		}
	}
	if field.Tag.Get("hidden") != "" {
		delete(schema.Properties, name)
		schema.PropertyOrder = slices.DeleteFunc(schema.PropertyOrder, func(other string) bool { return other == name })
	}
}

func (p parameters[A]) read(raw json.RawMessage) (arguments A, err error) {
	var given map[string]json.RawMessage
	if err := json.Unmarshal(raw, &given); err != nil {
		return arguments, errors.New("the arguments must be a JSON object")
	}
	for name, value := range given {
		if valid := p.choices[name]; valid != nil && string(value) != "null" && !slices.Contains(valid, string(value)) {
			return arguments, fmt.Errorf("%s is %.50s; use one of %s", name, value, strings.Join(valid, ", "))
		}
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
	} else if err != nil && strings.HasPrefix(err.Error(), "json: ") {
		err = fmt.Errorf("%s; see the tool's schema", strings.TrimPrefix(err.Error(), "json: "))
	}
	return arguments, err
}
