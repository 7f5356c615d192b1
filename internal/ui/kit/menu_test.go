package kit_test

import (
	"fmt"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/ui/kit"
	"github.com/kango/kango/internal/ui/uitest"
)

func TestEveryItemOfALongMenuCanBeReached(t *testing.T) {
	w := uitest.NewWindow(t)
	w.Resize(fyne.NewSize(400, 300))
	chosen, items := -1, make([]kit.MenuItem, 100)
	for i := range items {
		items[i] = kit.MenuItem{Label: fmt.Sprintf("<%d>", i), Apart: i == 99, Action: func() { chosen = i }}
	}
	kit.ShowMenu(w.Canvas(), kit.Spot(fyne.NewPos(50, 50)), items)
	menu := w.Canvas().Overlays().Top().(*kit.Menu)
	for _, item := range append(items, items[0]) {
		menu.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
		if !w.Shows(item.Label) || w.Find(item.Label).Y > 300 {
			t.Fatalf("%s is out of view", item.Label)
		}
	}
	menu.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -5000)})
	w.Tap("<99>")
	rig.Equal(t, "the choice", chosen, 99)
}
