package boardfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/kango/kango/internal/jsonfile"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/userfile"
)

// Create starts a shared file if there is none, so that Update writes the whole board to it.
func (f *Files) Create() {
	if f.shared.root == nil {
		f.shared.root = &jsonfile.Object{{Key: "version", Value: jsonfile.Encode(formatVersion)}}
	}
}

// Update returns the files' contents after an edit of the board. A file that
// the edit does not concern keeps its bytes.
func (f *Files) Update(before, after *pb.Definition) Contents {
	sharedWas, localWas := jsonfile.Encode(f.shared.root), jsonfile.Encode(f.local.root)
	old, now := describe(before), describe(after)
	for _, key := range []string{"columns", "shortcuts", "profiles"} {
		var local []jsonfile.Object
		if key != "profiles" {
			local = f.local.list(key)
		}
		shared, local := patchList("id", f.shared.list(key), local, objects(old.Get(key)), objects(now.Get(key)))
		f.shared.setList(key, shared)
		if key != "profiles" {
			f.local.setList(key, local)
		}
	}
	return Contents{Shared: f.shared.textAfter(sharedWas), Local: f.local.textAfter(localWas)}
}

func (d document) textAfter(was json.RawMessage) string {
	if bytes.Equal(jsonfile.Encode(d.root), was) {
		return d.text
	}
	return string(d.root.Format([]byte(d.text)))
}

// patchList carries the difference between two lists of items into the lists of the two files.
func patchList(idKey string, shared, local, before, after []jsonfile.Object) (newShared, newLocal []jsonfile.Object) {
	deleted := func(item jsonfile.Object) bool {
		return indexBy(before, idKey, item.Text(idKey)) >= 0 && indexBy(after, idKey, item.Text(idKey)) < 0
	}
	shared, local = slices.DeleteFunc(shared, deleted), slices.DeleteFunc(local, deleted)
	var ordered []jsonfile.Object
	for _, item := range after {
		id := item.Text(idKey)
		s, l, b := indexBy(shared, idKey, id), indexBy(local, idKey, id), indexBy(before, idKey, id)
		switch {
		case s < 0 && l < 0:
			ordered = append(ordered, item)
		case b < 0:
			// The file has an item of this name that Kango skips. It stays, and the new one joins it.
			ordered = append(ordered, item)
		case s < 0:
			patchItem(&local[l], nil, before[b], item)
		case l < 0:
			patchItem(&shared[s], nil, before[b], item)
			ordered = append(ordered, shared[s])
		default:
			patchItem(&shared[s], &local[l], before[b], item)
			ordered = append(ordered, shared[s])
		}
	}
	// The known items take their new order. The others keep their places among them.
	for _, item := range shared {
		id := item.Text(idKey)
		if indexBy(before, idKey, id) >= 0 && len(ordered) > 0 {
			item, ordered = ordered[0], ordered[1:]
		}
		newShared = append(newShared, item)
	}
	return append(newShared, ordered...), local
}

// patchItem writes each changed member to the override if that has it, and to the item otherwise.
func patchItem(item, override *jsonfile.Object, before, after jsonfile.Object) {
	// A file may leave the spawn strategy to follow from the target, so a new target has it written out.
	if !bytes.Equal(before.Get("sessionTarget"), after.Get("sessionTarget")) && after.Get("id") != nil {
		before.Set("sessionSpawnStrategy", jsonfile.Encode("implied"))
	}
	for _, member := range slices.Concat(after, before) {
		key := member.Key
		old, now := before.Get(key), after.Get(key)
		if bytes.Equal(old, now) {
			continue
		}
		before.Set(key, now)
		target := item
		if override != nil && override.Get(key) != nil {
			target = override
		}
		switch {
		case key == "automations":
			now = patchAutomations(target.Get(key), old, now)
		case key == "columns":
			now = patchEntries(target.Get(key), old, now)
		case now == nil && target == override:
			now = json.RawMessage("null") // Deleting it would bring the shared value back.
		}
		target.Set(key, now)
	}
}

// patchAutomations always gives an object, since with none the old transitions would apply again.
func patchAutomations(written, before, after json.RawMessage) json.RawMessage {
	lists, old, now := asObject(written), asObject(before), asObject(after)
	for _, group := range groups {
		rows, _ := patchList("name", objects(lists.Get(group.key)), nil, objects(old.Get(group.key)), objects(now.Get(group.key)))
		if len(rows) > 0 {
			lists.Set(group.key, jsonfile.Encode(rows))
		} else {
			lists.Set(group.key, nil)
		}
	}
	return jsonfile.Encode(lists)
}

// patchEntries updates what a profile says about each column.
func patchEntries(written, before, after json.RawMessage) json.RawMessage {
	entries, old, now := asObject(written), asObject(before), asObject(after)
	var patched jsonfile.Object
	for _, member := range now {
		entry := asObject(member.Value)
		if entries.Get(member.Key) != nil {
			entry = asObject(entries.Get(member.Key))
			patchItem(&entry, nil, asObject(old.Get(member.Key)), asObject(member.Value))
		}
		patched.Set(member.Key, jsonfile.Encode(entry))
	}
	return jsonfile.Encode(patched)
}

var asObject = jsonfile.Decode[jsonfile.Object]

// Write replaces those of a repository's files that differ from what they were.
func Write(dir string, was, now Contents) error {
	for _, file := range [][3]string{{SharedName, was.Shared, now.Shared}, {LocalName, was.Local, now.Local}} {
		if file[1] == file[2] {
			continue
		}
		path := filepath.Join(dir, file[0])
		if err := userfile.Replace(path, []byte(file[2]), 0o644); err != nil {
			return fmt.Errorf("write %s: %w", file[0], err)
		}
	}
	return nil
}
