package definition

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/uuid"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/fault"
)

const (
	maxShortcuts = 100
	maxLabel     = 100
	maxCommand   = 8000
)

// namedShortcut lets a shortcut's label serve as its name.
type namedShortcut struct{ *pb.Shortcut }

func (s namedShortcut) GetName() string { return s.GetLabel() }

// Shortcut finds a shortcut by its id or label.
func Shortcut(d *pb.Definition, name string) (*pb.Shortcut, error) {
	var named []namedShortcut
	for _, shortcut := range d.GetShortcuts() {
		named = append(named, namedShortcut{shortcut})
	}
	found, err := check.Find("shortcut", named, name)
	return found.Shortcut, err
}

// CleanShortcut checks a shortcut and fills in its defaults.
func CleanShortcut(s *pb.Shortcut) (err error) {
	s.Icon = cmp.Or(strings.TrimSpace(s.GetIcon()), "zap")
	if s.Label, err = check.Line("shortcut's label", s.GetLabel(), maxLabel); err != nil {
		return err
	}
	if strings.TrimSpace(s.GetCommand()) == "" {
		return fault.Invalid("the shortcut %s has no command; give it one", s.GetLabel())
	}
	if s.Command, err = check.Text("command", s.GetCommand(), maxCommand); err != nil {
		return err
	}
	s.Display, err = check.OneOf("display", s.GetDisplay(), "both", "header", "menu")
	return err
}

// SaveShortcut adds a shortcut, or replaces the one with its id or label.
func SaveShortcut(d *pb.Definition, s *pb.Shortcut) error {
	if s == nil {
		return fault.Invalid("no shortcut was given")
	}
	if err := CleanShortcut(s); err != nil {
		return err
	}
	if old, err := Shortcut(d, cmp.Or(s.GetId(), s.GetLabel())); err == nil {
		s.Id = old.GetId()
		d.Shortcuts[slices.Index(d.Shortcuts, old)] = s
		return nil
	}
	if len(d.GetShortcuts()) >= maxShortcuts {
		return fault.Exhausted("the board has %d shortcuts, which is the limit; delete one first", maxShortcuts)
	}
	s.Id = uuid.NewString()
	d.Shortcuts = append(d.Shortcuts, s)
	return nil
}

// DeleteShortcut removes a shortcut.
func DeleteShortcut(d *pb.Definition, name string) error {
	shortcut, err := Shortcut(d, name)
	d.Shortcuts = slices.DeleteFunc(d.Shortcuts, func(other *pb.Shortcut) bool { return other == shortcut })
	return err
}
