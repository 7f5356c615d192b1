package boardfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kango/kango/internal/jsonfile"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/definition"
)

// action and transition are what boards had before automations.
type action struct {
	Name   string          `json:"name"`
	Type   string          `json:"type"`
	Config jsonfile.Object `json:"config"`
}

type transition struct {
	From    string   `json:"from"`
	To      string   `json:"to"`
	Actions []string `json:"actions"`
}

// builtIn are the old actions that every move now does by itself.
var builtIn = []string{"kill_session", "create_worktree", "cleanup_worktree"}

// modernise gives each column of a document its automations in today's form, with no name twice.
func (f *Files) modernise(d document, typed file) {
	columns := d.list("columns")
	for i, c := range typed.Columns {
		lists := jsonfile.Decode[jsonfile.Object](columns[i].Get("automations"))
		if c.Automations == nil {
			lists = f.legacyLists(typed, c, columns[i].Text("autoCommandMode"))
			if d.name == LocalName && len(typed.Transitions) == 0 && len(lists) > 0 {
				lists = f.overFirstMessage(c, objects(lists.Get("onEnter"))[0])
			}
			columns[i].Set("autoCommand", nil)
			columns[i].Set("autoCommandMode", nil)
		}
		names := map[string]bool{}
		for _, group := range groups {
			rows := objects(lists.Get(group.key))
			for j := range rows {
				moderniseRow(&rows[j], names)
			}
			if len(rows) > 0 {
				lists.Set(group.key, jsonfile.Encode(rows))
			}
		}
		if len(lists) > 0 {
			columns[i].Set("automations", jsonfile.Encode(lists))
		}
	}
	d.setList("columns", columns)
	for _, t := range typed.Transitions {
		named := cmp.Or(strings.Trim(t.To, "*"), t.From)
		known := slices.ContainsFunc(typed.Columns, func(c column) bool { return check.SameName(c.Name, named) })
		if !known && len(f.legacyRows(typed, t)) > 0 {
			f.warn("the transition from %s to %s is skipped, since it names no column of %s", t.From, t.To, d.name)
		}
	}
}

// overFirstMessage gives a column's shared automations with a local autoCommand in place of the first message on entry.
func (f *Files) overFirstMessage(c column, message jsonfile.Object) (lists jsonfile.Object) {
	for _, shared := range f.shared.list("columns") {
		if shared.Text("id") == c.ID || c.ID == "" && check.SameName(shared.Text("name"), c.Name) {
			lists = asObject(shared.Get("automations"))
		}
	}
	rows := objects(lists.Get("onEnter"))
	if at := indexBy(rows, "type", definition.SendMessage); at >= 0 {
		rows[at] = message
	} else {
		rows = append(rows, message)
	}
	lists.Set("onEnter", jsonfile.Encode(rows))
	return lists
}

func moderniseRow(r *jsonfile.Object, names map[string]bool) {
	rename := func(old, key string) {
		if r.Get(key) == nil && r.Get(old) != nil {
			r.Set(key, r.Get(old))
			r.Set(old, nil)
		}
	}
	if check.SameName(r.Text("type"), "send_command") {
		r.Set("type", jsonfile.Encode(definition.SendMessage))
	}
	if check.SameName(r.Text("type"), definition.SendMessage) {
		rename("command", "message")
	}
	if check.SameName(r.Text("type"), definition.SpawnAgent) {
		rename("prompt", "promptTemplate")
	}
	if name := strings.Join(strings.Fields(r.Text("name")), " "); name != "" {
		name = definition.FreeName(name, func(name string) bool { return names[strings.ToLower(name)] })
		names[strings.ToLower(name)] = true
		r.Set("name", jsonfile.Encode(name))
	}
}

// legacyLists turns the transitions into and out of a column, and its autoCommand, into automations.
func (f *Files) legacyLists(typed file, c column, mode string) (lists jsonfile.Object) {
	var enter, exit []jsonfile.Object
	for _, t := range typed.Transitions {
		fromAnywhere := t.From == "*" || t.From == ""
		switch {
		case check.SameName(t.To, c.Name):
			rows := f.legacyRows(typed, t)
			if len(rows) > 0 && !fromAnywhere {
				f.warn("column %s: the transition from %s now runs whichever column a task comes from", c.Name, t.From)
			}
			enter = append(enter, rows...)
		case t.To == "*" && check.SameName(t.From, c.Name):
			exit = append(exit, f.legacyRows(typed, t)...)
		}
	}
	enter, exit = distinct(enter), distinct(exit)
	if strings.TrimSpace(c.AutoCommand) != "" {
		message := row{Name: "Send message", Type: definition.SendMessage, Message: c.AutoCommand, Mode: mode}
		enter = append(enter, jsonfile.Decode[jsonfile.Object](jsonfile.Encode(message)))
	}
	if len(enter) > 0 {
		lists.Set("onEnter", jsonfile.Encode(enter))
	}
	if len(exit) > 0 {
		lists.Set("onExit", jsonfile.Encode(exit))
	}
	return lists
}

// distinct keeps an action that several transitions name once, so that it runs once.
func distinct(rows []jsonfile.Object) (kept []jsonfile.Object) {
	for _, r := range rows {
		if indexBy(kept, "name", r.Text("name")) < 0 {
			kept = append(kept, r)
		}
	}
	return kept
}

func (f *Files) legacyRows(typed file, t transition) (rows []jsonfile.Object) {
	for _, name := range t.Actions {
		at := slices.IndexFunc(typed.Actions, func(a action) bool { return strings.EqualFold(a.Name, name) })
		if at < 0 {
			f.warn("the transition to %s names an action %q that does not exist", t.To, name)
			continue
		}
		a := typed.Actions[at]
		plainSpawn := a.Type == definition.SpawnAgent && a.Config.Text("prompt") == "" && a.Config.Text("promptTemplate") == ""
		if !plainSpawn && !slices.Contains(builtIn, a.Type) {
			head := jsonfile.Object{{Key: "name", Value: jsonfile.Encode(a.Name)}, {Key: "type", Value: jsonfile.Encode(a.Type)}}
			rows = append(rows, append(head, a.Config...))
		}
	}
	return rows
}
