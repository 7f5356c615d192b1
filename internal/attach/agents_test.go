package attach_test

import (
	"io"
	"regexp"
	"sync"
	"testing"

	"github.com/creack/pty"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
	"github.com/kango/kango/internal/rig/mockmodel"
)

func TestShiftEnterStartsANewLineInRealAgents(t *testing.T) {
	for name, install := range map[string]func(*kangotest.Kango, *mockmodel.Server) []string{
		"claude": (*kangotest.Kango).InstallClaude,
		"codex":  (*kangotest.Kango).InstallCodex,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			k := kangotest.New(t)
			install(k, mockmodel.Start(t))
			k.Start()
			number := k.Launch(name, "Greet", "[[say Greeting written.]]")
			k.Await(number, "idle")

			cmd := k.Command(t.Context(), "kango", "attach", number)
			user, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 100, Rows: 30})
			rig.Must(t, err)
			press := func(keys string) {
				_, err := user.WriteString(keys)
				rig.Must(t, err)
			}
			_, err = user.Read(make([]byte, 1)) // It prints once the terminal is raw.
			rig.Must(t, err)
			var reading sync.WaitGroup
			reading.Go(func() { _, _ = io.Copy(io.Discard, user) })

			press("upper")
			k.AwaitScreen(number, "upper")
			press("\x1b[13;2u")
			press("lower")
			if shown := k.AwaitScreen(number, "lower"); !regexp.MustCompile(`upper\n +lower`).MatchString(shown) {
				t.Errorf("the draft is not two lines:\n%s", shown)
			}
			press("\x1d")
			rig.Must(t, cmd.Wait())
			reading.Wait()
			rig.Must(t, user.Close())
		})
	}
}
