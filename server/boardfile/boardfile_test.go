package boardfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"github.com/kango/kango/internal/rig"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/definition"
)

func apply(t testing.TB, current *pb.Definition, contents Contents) (*pb.Definition, string) {
	t.Helper()
	files, err := Parse(contents, current)
	rig.Must(t, err)
	d, warnings := files.Apply(current, func(string) bool { return false })
	return d, strings.Join(warnings, "\n")
}

// outline gives a board's columns, each with its automations.
func outline(d *pb.Definition) string {
	var parts []string
	for _, column := range d.GetColumns() {
		text := column.GetName()
		for _, a := range column.GetAutomations() {
			text += fmt.Sprintf(" <%s %s %s: %s>", a.GetTrigger(), a.GetType(), a.GetName(), a.GetMessage()+a.GetScript()+a.GetPromptTemplate()+a.GetCondition()+a.GetFinalLine())
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, ", ")
}

func TestFilesGiveBoards(t *testing.T) {
	const usual = "To Do, Planning, Executing, Code Review, Testing, Merge, Done"
	for name, test := range map[string]struct{ shared, local, want, warning string }{
		"blank":       {shared: "\ufeff \r\n", want: usual},
		"no columns":  {shared: `{"version":1,"columns":[]}`, want: usual},
		"no ids":      {shared: `{"columns":[{"name":"merge"},{"name":"Docs"}]}`, want: "To Do, Planning, Executing, Code Review, Testing, merge, Docs, Done"},
		"no roles":    {shared: `{"columns":[{"id":"a","name":"Work"}]}`, want: "To Do, Work, Done"},
		"local extra": {shared: `{"columns":[{"id":"a","name":"Work"}]}`, local: `{"columns":[{"id":"x","name":"Mine"}]}`, want: "To Do, Work, Mine, Done"},
		"local alone": {local: `{"columns":[{"name":"Testing","modelOverride":"m"}]}`, want: usual},
		"twice": {
			shared: `{"columns":[{"id":"a","name":"A","role":"todo"},{"id":"a","name":"a","role":"todo"}]}`, want: "A, a 2, Done", warning: `the role "todo" is ignored`,
		},
		"bad values": {shared: `{"columns":[{"id":"a","name":"A","color":"red","permissionMode":"yolo"}]}`, want: "To Do, A, Done", warning: "not a permission mode"},
		"bad rows": {
			shared: `{"columns":[{"id":"a","name":"A","automations":{"onEnter":[{"type":"notify"},{"name":"M","type":"move_to_column"},
				{"name":"S","type":"send_command","command":"hi"}],"onTurnEnd":[{"name":"s","type":"notify","condition":"c","finalLine":"f"}]}}]}`,
			want: "To Do, A <enter send_message S: hi> <turn_end notify s 2: f>, Done", warning: "only at a turn's end",
		},
		"local automations replace": {
			shared: `{"columns":[{"id":"a","name":"A","autoCommand":"shared"}]}`,
			local:  `{"columns":[{"id":"a","automations":{"onExit":[{"name":"N","type":"notify"}]}}]}`, want: "To Do, A <exit notify N: >, Done",
		},
		"legacy": {
			shared: `{"columns":[{"id":"a","name":"A","autoCommand":"/review"}],
				"actions":[{"name":"Kill","type":"kill_session","config":{}},{"name":"Start","type":"spawn_agent","config":{"prompt":"p"}},
				{"name":"Lint","type":"run_script","config":{"script":"lint"}}],
				"transitions":[{"from":"*","to":"A","actions":["Kill","Start","Gone"]},{"from":"A","to":"*","actions":["Lint"]}]}`,
			want: "To Do, A <enter spawn_agent Start: p> <enter send_message Send message: /review> <exit run_script Lint: lint>, Done", warning: `"Gone"`,
		},
		"legacy, repeated and dead": {
			shared: `{"columns":[{"id":"a","name":"A"}],"actions":[{"name":"Lint","type":"run_script","config":{"script":"lint"}}],
				"transitions":[{"from":"*","to":"A","actions":["Lint","Lint"]},{"from":"*","to":"*","actions":["Lint"]}]}`,
			want: "To Do, A <enter run_script Lint: lint>, Done", warning: "from * to * is skipped",
		},
		"a local autoCommand": {
			shared: `{"columns":[{"id":"a","name":"A","automations":{"onEnter":[
				{"name":"Say","type":"send_message","message":"theirs"},{"name":"Lint","type":"run_script","script":"lint"}]}}]}`,
			local: `{"columns":[{"id":"a","autoCommand":"mine"}]}`,
			want:  "To Do, A <enter send_message Send message: mine> <enter run_script Lint: lint>, Done",
		},
		"a mistyped row": {
			shared: `{"columns":[{"id":"a","name":"A","automations":{"onEnter":[
				{"name":"Odd","type":"run_script","maxRuns":"3"},{"name":"Lint","type":"run_script","script":"lint"}]}}]}`,
			want: "To Do, A <enter run_script Lint: lint>, Done", warning: "maxRuns must be a whole number",
		},
	} {
		t.Run(name, func(t *testing.T) {
			contents := Contents{test.shared, test.local}
			d, warnings := apply(t, definition.Default(), contents)
			rig.Equal(t, "the board", outline(d), test.want)
			rig.Equal(t, "there are warnings: "+warnings, warnings != "", test.warning != "")
			rig.Contains(t, warnings, test.warning)
			again, _ := apply(t, d, contents)
			rig.Equal(t, "the board when read again", outline(again), test.want)
		})
	}
}

func TestALinkOutOfTheRepositoryIsNotFollowed(t *testing.T) {
	dir, outside := t.TempDir(), filepath.Join(t.TempDir(), "settings.json")
	rig.WriteFile(t, outside, "{}")
	rig.Must(t, os.Symlink(outside, filepath.Join(dir, SharedName)))
	_, err := Read(dir)
	rig.Fails(t, err, "escapes")
}

func randomEdit(t *rapid.T, d *pb.Definition) error {
	text := func(label string, choices ...string) *string {
		return rapid.Ptr(rapid.SampledFrom(choices), true).Draw(t, label)
	}
	column := rapid.SampledFrom(d.GetColumns()).Draw(t, "column")
	strategy := &pb.Strategy{
		Model: text("model", "", "m1", "m2"), SessionTarget: text("target", "main", "isolated"), SessionSpawnStrategy: text("spawn", "create_or_resume", "always_spawn_new"),
		AutoSpawn: rapid.Ptr(rapid.Bool(), true).Draw(t, "autoSpawn"), PlanExitTarget: text("exit", "", "Done", "B"),
	}
	change := &pb.ColumnChange{Name: text("name", "A", "B", "C <&>"), Color: text("color", "#111", "#222"), AutoCommand: text("message", "", "one", "two"), Strategy: strategy}
	switch rapid.IntRange(0, 5).Draw(t, "edit") {
	case 0:
		_, err := definition.AddColumn(d, change)
		return err
	case 1:
		return definition.DeleteColumn(d, column, 0)
	case 2:
		return definition.ChangeColumn(d, column, &pb.ColumnChange{Position: new(rapid.Int32Range(0, 8).Draw(t, "position"))})
	case 3:
		if len(d.GetProfiles()) == 0 {
			_, err := definition.AddProfile(d, &pb.CreateProfileRequest{Name: "P"})
			return err
		}
		request := &pb.UpdateProfileRequest{Columns: map[string]*pb.Strategy{column.GetId(): strategy}, ReplaceColumns: rapid.Bool().Draw(t, "replace")}
		return definition.ChangeProfile(d, d.GetProfiles()[0], request)
	case 4:
		return definition.SaveShortcut(d, &pb.Shortcut{Label: rapid.SampledFrom([]string{"S", "T"}).Draw(t, "label"), Command: column.GetName()})
	default:
		return definition.ChangeColumn(d, column, change)
	}
}

func TestWhatIsWrittenReadsBackAsTheSameBoard(t *testing.T) {
	rig.Check(t, func(r *rapid.T) {
		contents := Contents{
			Shared: `{"unknown":"kept","columns":[{"id":"t","name":"To Do","role":"todo"},{"id":"a","name":"A","autoCommand":"old","sessionTarget":"isolated"},
				{"id":"b","name":"B","modelOverride":"team"},{"id":"d","name":"Done","role":"done"}]}`,
			Local: `{"columns":[{"id":"b","modelOverride":"personal"},{"id":"l","name":"Local"}]}`,
		}
		board, _ := apply(t, definition.Default(), contents)
		for range 12 {
			edited := proto.CloneOf(board)
			if randomEdit(r, edited) != nil {
				continue
			}
			files, err := Parse(contents, board)
			rig.Must(t, err)
			contents = files.Update(board, edited)
			reread, warnings := apply(t, edited, contents)
			if !proto.Equal(reread, edited) || warnings != "" {
				r.Fatalf("%s\nedited: %s\nreread: %s\n%s\n%s", warnings, describe(edited).Format(nil), describe(reread).Format(nil), contents.Shared, contents.Local)
			}
			if !strings.Contains(contents.Shared, `"kept"`) || strings.Contains(contents.Shared, "personal") {
				r.Fatalf("the shared file lost a key or gained an override:\n%s", contents.Shared)
			}
			board = edited
		}
	})
}
