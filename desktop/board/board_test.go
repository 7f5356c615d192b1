package board

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/ui/model"
	"github.com/kango/kango/internal/ui/uitest"
	pb "github.com/kango/kango/proto/kango/v1"
)

type fixture struct {
	*uitest.Window
	board *Board
	moved string
}

// show makes a board of columns named a, b and so on, the last being Done. Their tasks are a0, a1 and so on.
func show(t testing.TB, width float32, counts ...int) *fixture {
	f := &fixture{Window: uitest.NewWindow(t)}
	f.board = New(f.Post)
	f.board.OnMoved = func(task *pb.Task, to model.Slot) {
		f.moved += fmt.Sprintf("%s to %s at %d", task.GetId(), to.ColumnID, to.Position)
	}
	var shown model.Board
	for i, count := range counts {
		id := string(rune('a' + i))
		column := model.Column{Column: &pb.Column{Id: id, Name: id}}
		for n := range count {
			name := fmt.Sprint(id, n)
			column.Tasks = append(column.Tasks, &pb.Task{Id: name, Title: name, Number: int64(n)})
		}
		shown.Columns = append(shown.Columns, column)
	}
	shown.Columns[len(counts)-1].Role = pb.ColumnRole_COLUMN_ROLE_DONE
	f.SetContent(f.board)
	f.Resize(fyne.NewSize(width, 600))
	f.board.Set(shown, model.Agents{}, "")
	return f
}

func TestADropIsReportedAsASlotAmongTheOtherCards(t *testing.T) {
	for _, c := range []struct {
		card, onto string
		below      float32
		want       string
	}{
		{"a0", "b0", 0, "a0 to b at 0"},
		{"a0", "b1", 0, "a0 to b at 1"},
		{"a0", "b1", 300, "a0 to b at 2"},
		{"a0", "a0", 10, "a0 to a at 0"},
		{"a0", "a1", 0, "a0 to a at 1"},
		{"a0", "a2", 0, "a0 to a at 2"},
		{"a2", "a1", 0, "a2 to a at 1"},
		{"a1", "c", 200, "a1 to c at 0"},
		{"a1", "Drop here", 300, "a1 to d at 0"},
		{"a1", "b1", 900, ""},
	} {
		f := show(t, 1000, 3, 2, 0, 5)
		f.Drag(f.Find(c.card), f.Find(c.onto).AddXY(0, c.below))
		rig.Equal(t, fmt.Sprint("the move for ", c), f.moved, c.want)
	}
}

func TestAHeldCardOpensAGapAndCanBePutBack(t *testing.T) {
	f := show(t, 1000, 1, 2, 0)
	home, first, second := f.Find("a0"), f.Find("b0"), f.Find("b1")
	held := f.Hold(home, first)
	rig.Equal(t, "the height of the held card", f.Find("a0").Y, first.Y)
	rig.Equal(t, "the height of the card that made way", f.Find("b0").Y, second.Y)
	rig.Equal(t, "there being a drag", f.board.CancelDrag(), true)
	held.DragEnd()
	rig.Equal(t, "the card's place", f.Find("a0"), home)
	rig.Equal(t, "the move", f.moved, "")
}

func TestDoneListsItsTasksToBeDraggedOut(t *testing.T) {
	f := show(t, 1000, 1, 2)
	rig.Equal(t, "Done's tasks showing", f.Shows("b0"), false)
	f.Tap("Show all")
	f.Drag(f.Find("b1"), f.Find("a0"))
	rig.Equal(t, "the move", f.moved, "b1 to a at 0")
}

func TestACardHeldAtAnEdgeScrolls(t *testing.T) {
	f := show(t, 600, 1, 0, 0, 12, 0)
	strip := f.board.strip.OnCanvas()
	held := f.Hold(f.Find("a0"), fyne.NewPos(strip.X+strip.W-20, strip.Y+strip.H-20))
	f.Await("d11")
	last := f.board.columns[3].list
	f.Until(t, "the end of the column", func() bool { return last.scroll == last.rows().End() })
	held.DragEnd()
	rig.Equal(t, "the move", f.moved, "a0 to d at 12")
}

func TestOnlyCardsInViewAreMade(t *testing.T) {
	f := show(t, 1000, 10_000, 0)
	f.board.Set(f.board.model, model.Agents{}, "a7000")
	if at := f.Find("a7000"); at.Y > 600 {
		t.Fatalf("the selected card is at %v", at)
	}
	if texts, measured := len(f.Texts()), len(f.board.columns[0].list.layouts); texts > 40 || measured > 40 {
		t.Fatalf("there are %d texts, and %d cards were measured", texts, measured)
	}
}

func TestOnlyColumnsInViewAreMade(t *testing.T) {
	f := show(t, 1000, slices.Repeat([]int{30}, 26)...)
	f.board.Set(f.board.model, model.Agents{}, "y25")
	if at, texts := f.Find("y25"), len(f.Texts()); at.X > 1000 || at.Y > 600 || texts > 200 {
		t.Fatalf("the selected card is at %v, among %d texts", at, texts)
	}
	f.Drag(f.Find("y25"), f.Find("x0"))
	rig.Equal(t, "the move", f.moved, "y25 to x at 0")
}

func TestNoTextLeavesItsColumn(t *testing.T) {
	f := show(t, 300, 1, 0)
	long := strings.Repeat("设置👩‍💻W", 50)
	shown := f.board.model
	shown.Columns[0].Name = long
	shown.Columns[0].Tasks = []*pb.Task{{Id: "x", Title: long, Error: long, Agent: long, Labels: strings.Fields(strings.Repeat(long+" ui ", 20))}}
	f.board.Set(shown, model.Agents{}, "")
	column := f.board.columns[0].OnCanvas()
	for _, text := range f.Texts() {
		if edge := column.X + column.W; text.Area.X < edge && (text.Area.X+text.Area.W > edge-columnGap || text.Area.Y > 300) {
			t.Errorf("%q is at %v", text.Words, text.Area)
		}
	}
}

// BenchmarkScroll is the UI thread's work for one notch of the wheel, without painting.
func BenchmarkScroll(b *testing.B) {
	for _, cards := range []int{100, 10_000} {
		b.Run(fmt.Sprint("cards=", cards), func(b *testing.B) {
			list := show(b, 1260, cards, 0).board.columns[0].list
			for b.Loop() {
				if list.scrollBy(50); list.scroll.Index > cards-12 {
					list.scrollTo(model.Scroll{})
				}
			}
		})
	}
}
