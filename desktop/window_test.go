package desktop

import (
	"image"
	"image/color"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2/theme"

	"github.com/kango/kango/internal/boards"
	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/display"
	"github.com/kango/kango/internal/rig/kangotest"
	"github.com/kango/kango/internal/rig/mockmodel"
	"github.com/kango/kango/internal/screen"
	"github.com/kango/kango/internal/ui/look"
	pb "github.com/kango/kango/proto/kango/v1"
)

// realWindow is the kango-desktop program on Xvfb. Its parts are found by their colours.
type realWindow struct {
	*display.Display
	pid int
}

var (
	screenArea = image.Rect(0, 0, int(firstSize.Width), int(firstSize.Height))
	// headings is the strip that holds the dots of the columns.
	headings = image.Rect(sidebarWidth, headerHeight, screenArea.Max.X, headerHeight+40)
)

func dark(token look.Color) color.Color { return token.In(theme.VariantDark) }

// setTheme writes the settings that all Fyne apps share, which they follow as they do the system's.
func setTheme(t testing.TB, k *kangotest.Kango, name string) {
	rig.WriteFile(t, filepath.Join(k.UserHome, ".config", "fyne", "settings.json"), `{"theme":"`+name+`"}`)
}

func openWindow(t testing.TB, k *kangotest.Kango) realWindow {
	xvfb := display.Start(t, screenArea.Dx(), screenArea.Dy())
	cmd := exec.Command(rig.Build(t, "./cmd/kango-desktop"), "--project", k.Project.GetId()) //nolint:noctx // The display ends it.
	cmd.Env = append(slices.Clip(k.Env), "FYNE_SCALE=1", "LANG=en_US.UTF-8")
	setTheme(t, k, "dark")
	xvfb.Open(cmd)
	w := realWindow{xvfb, cmd.Process.Pid}
	w.column(k.Project.GetColumns()[0])
	return w
}

// column returns the left part of the place for a column's cards.
func (w realWindow) column(column *pb.Column) image.Rectangle {
	dot := w.Await("the column "+column.GetName(), headings, dark(look.Parse(column.GetColor())), image.Pt(3, 3))
	return image.Rect(dot.Min.X, dot.Max.Y+10, dot.Min.X+150, screenArea.Max.Y/2)
}

// firstCard returns a point at the top of a column's first card.
func (w realWindow) firstCard(column *pb.Column) image.Point {
	card := w.Await("a card in "+column.GetName(), w.column(column), dark(look.Card), image.Pt(100, 4))
	return card.Min.Add(image.Pt(60, 14))
}

func TestADragStartsAnAgentWhoseTerminalShowsAndTakesKeys(t *testing.T) {
	k := kangotest.Start(t)
	k.Run("stop")
	w := openWindow(t, k) // It starts the server.
	toDo, executing := k.Project.GetColumns()[0], k.Project.GetColumns()[2]

	// The form. The agent will print words on a colour that nothing else has.
	swatch := color.RGBA{R: 1, G: 99, B: 2, A: 0xff}
	w.Tap(display.Middle(w.Await("New task", image.Rect(0, 0, screenArea.Max.X, headerHeight), dark(look.Accent), image.Pt(40, 4))))
	w.Await("the form", screenArea, dark(look.Card), image.Pt(400, 10))
	w.Type(`-Say "$(hi)"`)
	w.Press("Tab")
	w.Type(`[[run printf '\033[48;2;1;99;2m  from the agent  \033[m\n']] [[run exec </dev/tty; stty -icanon -isig -echo; echo keys; head -c 5 | cat -v; stty sane]]`)
	w.Press("ctrl+Return")
	card := w.firstCard(toDo)
	rig.Equal(t, "the title", k.Task("1").GetTitle(), `-Say "$(hi)"`)

	// The drag.
	w.Hold(card, display.Middle(w.column(executing)))
	w.Await("the lifted card", w.column(executing), dark(look.Card), image.Pt(40, 4))
	rig.Equal(t, "the column before the drop", k.Task("1").GetColumnId(), toDo.GetId())
	w.Release()
	k.AwaitScreen("1", "\nkeys")
	rig.Equal(t, "the column", k.Task("1").GetColumnId(), executing.GetId())

	// Its output, read from the pixels and then through a selection.
	words := w.Await("the agent's output", screenArea, swatch, image.Pt(18*8, 1))
	w.Drag(words.Min.Add(image.Pt(2*8+4, 8)), image.Pt(words.Max.X-4, words.Min.Y+8))
	w.Press("ctrl+shift+c")
	rig.Eventually(t, "the copy", func() bool {
		time.Sleep(20 * time.Millisecond)
		return w.Clipboard() == "from the agent"
	})

	// Keys, with those that Fyne would take for itself.
	w.Press("Tab", "ctrl+c", "alt+b", "x")
	k.AwaitScreen("1", "^C^[bx")
	k.Await("1", "idle")
	w.Type("typed, ")
	w.SetClipboard("and pasted 日本")
	w.Press("ctrl+shift+v", "Return")
	k.AwaitScreen("1", "heard: typed, and pasted 日本")

	// Typing gave the terminal the panel's size, which is wider than the 120 columns that it began with.
	w.Type(strings.Repeat("w", 130))
	k.AwaitScreen("1", strings.Repeat("w", 130))

	setTheme(t, k, "light")
	w.Await("a card in the light theme", w.column(executing), look.Card.In(theme.VariantLight), image.Pt(100, 4))
}

func TestShiftEnterStartsANewLineInRealAgents(t *testing.T) {
	for name, install := range map[string]func(*kangotest.Kango, *mockmodel.Server) []string{
		"claude": (*kangotest.Kango).InstallClaude,
		"codex":  (*kangotest.Kango).InstallCodex,
	} {
		t.Run(name, func(t *testing.T) {
			k := kangotest.New(t)
			install(k, mockmodel.Start(t))
			k.Start()
			number := k.Launch(name, "Greet", "[[say Greeting written.]]")
			w := openWindow(t, k)
			k.Await(number, "idle")
			w.Tap(w.firstCard(boards.Column(k.Project, k.Task(number).GetColumnId())))
			ground := dark(look.Fixed(screen.DefaultPalette()[screen.BackgroundSlot]))
			w.Await("the terminal", screenArea, ground, image.Pt(400, 4))
			w.Press("Return")
			w.Type("upper")
			k.AwaitScreen(number, "upper")
			w.Press("shift+Return")
			w.Type("lower")
			if shown := k.AwaitScreen(number, "lower"); !regexp.MustCompile(`upper\n +lower`).MatchString(shown) {
				t.Errorf("the draft is not two lines:\n%s", shown)
			}
		})
	}
}
