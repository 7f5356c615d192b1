package catalogue

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Group is a set of tools that is switched as one.
type Group struct {
	Name string
	// OptIn leaves the group out of "all", as befits tools that read personal data.
	OptIn bool
}

// Groups is every group of a catalogue.
type Groups []Group

// Choice is a surface as users write it. An empty field changes nothing.
type Choice struct {
	// Caps and Publish are names of groups, or "all", with commas between.
	Caps, Publish string
	// Mode is read, draft or act.
	Mode string
}

// Surface is what one client may call, and what it sees listed.
type Surface struct {
	groups             Groups
	enabled, published []string
	mode               Effect
}

// Surface reads a choice. By default all groups that are not opt-in are enabled and published.
func (g Groups) Surface(choice Choice) (Surface, error) {
	widest := Surface{groups: g, mode: Acts}
	for _, group := range g {
		widest.enabled = append(widest.enabled, group.Name)
	}
	widest.published = widest.enabled
	choice.Caps = cmp.Or(strings.TrimSpace(choice.Caps), "all")
	return widest.Narrow(choice)
}

// Narrow applies a client's choice, which can take groups and modes away but never add them.
func (s Surface) Narrow(choice Choice) (Surface, error) {
	caps, _, err := s.groups.parse("caps", choice.Caps)
	if err != nil {
		return s, err
	}
	if caps != nil {
		s.enabled = slices.DeleteFunc(caps, func(name string) bool { return !slices.Contains(s.enabled, name) })
	}
	publish, named, err := s.groups.parse("publish", choice.Publish)
	if err != nil {
		return s, err
	}
	for _, name := range named {
		if !slices.Contains(s.enabled, name) {
			return s, fmt.Errorf("publish names the group %s, which caps does not enable; add it to caps", name)
		}
	}
	if publish != nil {
		s.published = publish
	}
	if name := strings.ToLower(strings.TrimSpace(choice.Mode)); name != "" {
		mode := slices.Index(modeNames, name)
		if mode < 0 {
			return s, fmt.Errorf("the mode is %q; use %s", choice.Mode, strings.Join(modeNames, ", "))
		}
		s.mode = min(s.mode, Effect(mode))
	}
	return s, nil
}

// parse returns the groups in a list, and those of them that it names rather than covers with "all".
func (g Groups) parse(what, list string) (all, named []string, err error) {
	for _, word := range strings.FieldsFunc(strings.ToLower(list), func(c rune) bool { return c == ',' || unicode.IsSpace(c) }) {
		known := []string{"all"}
		for _, group := range g {
			if known = append(known, group.Name); word == group.Name || word == "all" && !group.OptIn {
				all = append(all, group.Name)
			}
		}
		if !slices.Contains(known, word) {
			return nil, nil, fmt.Errorf("%s names a group %q that does not exist; use %s", what, word, strings.Join(known, ", "))
		}
		if word != "all" {
			named = append(named, word)
		}
	}
	return all, named, nil
}

// obstacle says what keeps a client from calling a tool, or is empty.
func (s Surface) obstacle(tool Tool) string {
	switch {
	case !slices.Contains(s.enabled, tool.group):
		return "its group is off; it needs caps=" + strings.Join(slices.Sorted(slices.Values(append([]string{tool.group}, s.enabled...))), ",")
	case tool.effect > s.mode:
		return fmt.Sprintf("the mode is %s, by choice or because the token may only read; it needs mode=%s", modeNames[s.mode], modeNames[tool.effect])
	default:
		return ""
	}
}
