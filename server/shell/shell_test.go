package shell

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/server/machine"
)

func TestAValueIsOneWordInAnyQuotes(t *testing.T) {
	dir := t.TempDir()
	rig.Check(t, func(r *rapid.T) {
		pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"$(touch x)", "`touch x`", ";", "'", `"`, `\`, " ", "\n", "*", "{{v}}", "$HOME", "é"}), 0, 6)
		value := strings.Join(pieces.Draw(r, "value"), "")
		script := `printf '<%s>' {{v}} "a\"{{ v }}" 'b{{v}}c' {{other}}`
		output, err := machine.Local{}.Run(t.Context(), Command(script, dir, map[string]string{"v": value}))
		if want := fmt.Sprintf(`<%s><a"%[1]s><b%[1]sc><{{other}}>`, value); err != nil || string(output) != want || rig.Exists(dir, "x") {
			r.Fatalf("got %q (%v), want %q", output, err, want)
		}
	})
}
