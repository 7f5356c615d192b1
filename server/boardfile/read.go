package boardfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/kango/kango/internal/jsonfile"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/definition"
)

const maxFileBytes = 4 << 20

// Contents is the bytes of the two files. A file that is missing has none.
type Contents struct{ Shared, Local string }

// HasShared reports whether there is a shared file that is not blank.
func (c Contents) HasShared() bool { return strings.TrimSpace(c.Shared) != "" }

// Read returns what a repository's board files hold now.
func Read(dir string) (contents Contents, err error) {
	// A repository can hold a link to any file of the user's. The root follows none that leaves it.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return contents, fmt.Errorf("the project's folder cannot be opened; if it has moved, run `kango project relocate PATH`: %w", err)
	}
	defer root.Close()
	if contents.Shared, err = readFile(root, SharedName); err == nil {
		contents.Local, err = readFile(root, LocalName)
	}
	return contents, err
}

func readFile(root *os.Root, name string) (string, error) {
	info, err := root.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return "", fmt.Errorf("%s must be a file of at most %d MB", name, maxFileBytes>>20)
	}
	data, err := root.ReadFile(name)
	return string(data), err
}

// Files is the two files, parsed and brought to today's form.
type Files struct {
	shared, local document
	// complete says that the shared file lists the whole board, by id.
	complete bool
	warnings []string
}

// document is one file.
type document struct {
	name, text string
	// root is nil if the file is missing or blank.
	root *jsonfile.Object
}

func (d document) list(key string) []jsonfile.Object {
	if d.root == nil {
		return nil
	}
	return objects(d.root.Get(key))
}

func (d document) setList(key string, list []jsonfile.Object) {
	if d.root != nil && (len(list) > 0 || d.root.Get(key) != nil) {
		d.root.Set(key, jsonfile.Encode(append([]jsonfile.Object{}, list...)))
	}
}

func objects(list json.RawMessage) []jsonfile.Object { return jsonfile.Decode[[]jsonfile.Object](list) }

// Parse reads the files. It takes the ids that they leave out from the board as it is now.
func Parse(contents Contents, current *pb.Definition) (*Files, error) {
	f := &Files{shared: document{name: SharedName, text: contents.Shared}, local: document{name: LocalName, text: contents.Local}}
	known := describe(current)
	for _, d := range []*document{&f.shared, &f.local} {
		var typed file
		if err := jsonfile.Parse(d.name, []byte(d.text), &typed); err != nil {
			return nil, err
		}
		if err := jsonfile.Parse(d.name, []byte(d.text), &d.root); err != nil {
			return nil, err
		}
		if typed.Version > formatVersion {
			return nil, fmt.Errorf("%s has version %d, and this Kango reads version %d; upgrade Kango", d.name, typed.Version, formatVersion)
		}
		if len(typed.Columns) > definition.MaxColumns {
			return nil, fmt.Errorf("%s has %d columns; a board can have %d", d.name, len(typed.Columns), definition.MaxColumns)
		}
		if d == &f.shared {
			f.complete = slices.ContainsFunc(typed.Columns, func(c column) bool { return c.ID != "" })
		}
		f.modernise(*d, typed)
		for key, nameKey := range map[string]string{"columns": "name", "profiles": "name", "shortcuts": "label"} {
			d.setList(key, giveIDs(d.list(key), nameKey, slices.Concat(f.shared.list(key), objects(known.Get(key)))))
		}
	}
	return f, nil
}

// giveIDs gives each item an id of its own: that of a known item with its name or role, or a new one.
func giveIDs(items []jsonfile.Object, nameKey string, known []jsonfile.Object) []jsonfile.Object {
	taken, seen := map[string]bool{"": true}, map[string]bool{"": true}
	for _, item := range items {
		taken[item.Text("id")] = true
	}
	for i, item := range items {
		id := item.Text("id")
		if seen[id] {
			id = uuid.NewString()
			for _, other := range known {
				sameRole := item.Text("role") != "" && strings.EqualFold(item.Text("role"), other.Text("role"))
				if !taken[other.Text("id")] && (sameRole || check.SameName(item.Text(nameKey), other.Text(nameKey))) {
					id = other.Text("id")
					break
				}
			}
			item.Set("id", nil)
			items[i] = slices.Insert(item, 0, jsonfile.Member{Key: "id", Value: jsonfile.Encode(id)})
		}
		taken[id], seen[id] = true, true
	}
	return items
}

func (f *Files) warn(format string, args ...any) {
	f.warnings = append(f.warnings, fmt.Sprintf(format, args...))
}

func indexBy(items []jsonfile.Object, key, value string) int {
	return slices.IndexFunc(items, func(item jsonfile.Object) bool { return item.Text(key) == value })
}
