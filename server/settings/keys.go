package settings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kango/kango/internal/jsonfile"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/userfile"
)

// key is a checked path into the settings.
type key struct {
	path       []string
	text       bool
	perProject bool
}

// findKey resolves a dotted name in any letter case.
func findKey(name string) (key, error) {
	found, t := key{}, reflect.TypeFor[Settings]()
	for part := range strings.SplitSeq(strings.TrimSpace(name), ".") {
		if t.Kind() == reflect.Map && part != "" {
			found.path, t = append(found.path, part), t.Elem()
			continue
		}
		var names []string
		var match *reflect.StructField
		for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
			field := t.Field(i)
			field.Name, _, _ = strings.Cut(field.Tag.Get("json"), ",")
			if names = append(names, strings.Join(append(slices.Clone(found.path), field.Name), ".")); strings.EqualFold(field.Name, part) {
				match = &field
			}
		}
		if match == nil {
			return found, fault.NotFound("there is no setting %q; use one of %s", name, cmp.Or(strings.Join(names, ", "), strings.Join(found.path, ".")))
		}
		found.path, t = append(found.path, match.Name), match.Type
		found.perProject = found.perProject || match.Tag.Get("scope") == "project"
	}
	found.text = t.Kind() == reflect.String
	return found, nil
}

// Get returns the JSON of a setting in force, or of all for an empty name.
func (s *Store) Get(projectID, name string) (string, error) {
	settings, err := s.For(projectID)
	value := jsonfile.Encode(settings)
	if err != nil || name == "" {
		return string(value), err
	}
	found, err := findKey(name)
	for _, part := range found.path {
		value = jsonfile.Decode[jsonfile.Object](value).Get(part)
	}
	return cmp.Or(string(value), "null"), err
}

// Set changes one setting in its file, and keeps all else there. No value removes the setting.
func (s *Store) Set(projectID, name string, text *string) error {
	found, err := findKey(name)
	if err != nil {
		return err
	}
	if projectID != "" && !found.perProject {
		return fault.Invalid("%s is the same for all projects; set it without naming one", name)
	}
	value, err := found.encode(text)
	if err != nil {
		return err
	}
	if err := s.edit(projectID, found, value); err != nil {
		return err
	}
	s.Changed()
	return nil
}

func (k key) encode(text *string) (json.RawMessage, error) {
	if text == nil {
		return nil, nil
	}
	value := json.RawMessage(*text)
	if k.text {
		value = jsonfile.Encode(*text)
	} else if !json.Valid(value) {
		return nil, fault.Invalid("%s takes JSON, such as true, 8 or [\"a\"], and %q is none", strings.Join(k.path, "."), *text)
	}
	decoder := json.NewDecoder(bytes.NewReader(setAt(nil, k.path, value)))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(new(Settings))
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fault.Invalid("%s", jsonfile.Mismatch(mismatch))
	} else if err != nil {
		return nil, fault.Invalid("%w", err)
	}
	return value, nil
}

func setAt(object json.RawMessage, path []string, value json.RawMessage) json.RawMessage {
	if len(path) == 0 {
		return value
	}
	members := jsonfile.Decode[jsonfile.Object](object)
	if value != nil || members.Get(path[0]) != nil {
		members.Set(path[0], setAt(members.Get(path[0]), path[1:], value))
	}
	return jsonfile.Encode(members)
}

func (s *Store) edit(projectID string, k key, value json.RawMessage) error {
	s.editing.Lock()
	defer s.editing.Unlock()
	path := s.path(projectID)
	old, err := readFile(path)
	if err != nil {
		return err
	}
	var root jsonfile.Object
	if err := jsonfile.Parse(path, old, &root); err != nil {
		return fault.Refused("%w", err)
	}
	text := jsonfile.Decode[jsonfile.Object](setAt(jsonfile.Encode(root), k.path, value)).Format(old)
	if _, err := parse(path, text); err != nil {
		return fmt.Errorf("nothing was changed: %w", err)
	}
	// People keep this file with their dotfiles, behind a link.
	return userfile.Replace(path, text, 0o600)
}
