package attach

import (
	"strings"
	"testing"

	"github.com/kango/kango/internal/screen"
	pb "github.com/kango/kango/proto/kango/v1"
)

func paintOnce(t *testing.T, columns, rows int, update *pb.ScreenUpdate) string {
	var mirror screen.Mirror
	change, err := mirror.Apply(update)
	if err != nil {
		t.Fatal(err)
	}
	return string(newPainter(columns, rows).paint(&mirror, change, ""))
}

func TestProgramTextCannotEscape(t *testing.T) {
	const hostile = "a\a\x1b[6n\u009c\u009b6n\x9b6n\x18"
	frame := paintOnce(t, 20, 2, &pb.ScreenUpdate{
		Columns: 20, Rows: 2, Title: new(hostile), Clipboard: hostile,
		Notifications: []*pb.ScreenNotification{{Title: hostile, Body: hostile}},
		Lines:         []*pb.Line{{Cells: append(screen.AppendLink(nil, hostile), 'x')}, {Row: 1, Cells: []byte(hostile)}},
	})
	for _, escape := range []string{"\x1b[6n", "\x9b", "\x9c", "\x18"} {
		if strings.Contains(frame, escape) {
			t.Errorf("%q is in %q", escape, frame)
		}
	}
}

func TestALargerScreenIsCutAroundItsCursor(t *testing.T) {
	frame := paintOnce(t, 3, 1, &pb.ScreenUpdate{
		Columns: 10, Rows: 2, Cursor: &pb.ScreenCursor{Row: 1},
		Lines: []*pb.Line{{Cells: []byte("top")}, {Row: 1, Cells: append([]byte("ok日"), screen.PackedWide)}},
	})
	if !strings.Contains(frame, "ok") || strings.Contains(frame, "top") || strings.Contains(frame, "日") {
		t.Errorf("got %q", frame)
	}
}
