package transcript_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/kango/kango/server/host/transcript"
)

// printer prints numbered lines, so that a gap shows.
type printer struct {
	*transcript.Writer
	dir     string
	printed []byte
}

func newPrinter(t *testing.T) *printer {
	dir := t.TempDir()
	return &printer{Writer: transcript.NewWriter(dir), dir: dir}
}

func (p *printer) print(size int) error {
	start := len(p.printed)
	for len(p.printed) < start+size {
		p.printed = fmt.Appendf(p.printed, "this line starts at byte %d of the output\r\n", len(p.printed))
	}
	p.Append(p.printed[start:])
	return p.Flush()
}

func (p *printer) expectEnd(t *testing.T, atLeast int) {
	t.Helper()
	kept, err := transcript.Read(p.dir)
	if err != nil || !bytes.HasSuffix(p.printed, kept) || len(kept) < atLeast || len(kept) > 5*transcript.Kept {
		t.Fatalf("kept %d bytes of %d, want the last %d or somewhat more: %v", len(kept), len(p.printed), atLeast, err)
	}
}

func TestKeepsAnUnbrokenEndOfTheOutput(t *testing.T) {
	p := newPrinter(t)
	for _, size := range []int{1, 70_000, 1 << 20, 3 << 19, 100, 1 << 20, 2 << 20, 1, 7 << 20, 1, 2 << 20, 2 << 20} {
		if err := p.print(size); err != nil {
			t.Fatal(err)
		}
		p.expectEnd(t, min(len(p.printed), transcript.Kept))
	}
}

func TestStartsAnewAfterAFailedWrite(t *testing.T) {
	p := newPrinter(t)
	hidden := filepath.Join(t.TempDir(), "hidden")
	if p.print(100) != nil || os.Rename(p.dir, hidden) != nil || p.print(100) == nil ||
		os.Rename(hidden, p.dir) != nil || p.print(100) != nil {
		t.Fatal("only the write into a missing folder should fail")
	}
	p.expectEnd(t, 100)
}

func TestReadsUpToATornFrame(t *testing.T) {
	p := newPrinter(t)
	if err := p.print(1000); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(p.dir, "transcript.zst")
	frame, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, append(frame, frame[:len(frame)/2]...), 0o600); err != nil {
		t.Fatal(err)
	}
	p.expectEnd(t, 1000)
}
