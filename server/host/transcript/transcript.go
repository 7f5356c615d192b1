// Package transcript keeps the end of a terminal's raw output on disk, as zstd files.
//
// Output waits in memory for a flush, and what the limit would soon remove is dropped there.
// So a flood costs a copy, and only its last part is ever compressed.
package transcript

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/kango/kango/server/host/zst"
)

const (
	// Kept is how much of the latest output a transcript holds at least. It holds at most about four times as much.
	Kept = 2 << 20

	chunkBytes = 64 << 10

	olderName   = "transcript.1.zst"
	currentName = "transcript.zst"
)

var chunks = sync.Pool{New: func() any { return new([chunkBytes]byte) }}

// Writer records the output of one terminal. Append never waits for the disk.
type Writer struct {
	dir string

	flushMu sync.Mutex // guards the files and the fields below; taken before mu
	written int        // output in the current file
	broken  bool       // the last flush failed, so what follows would not continue the files

	mu      sync.Mutex // guards the fields below
	pending [][]byte   // chunks, all full but the last
	dropped bool       // output between the files and pending is gone
}

// NewWriter returns a writer of a transcript in an existing folder.
func NewWriter(dir string) *Writer { return &Writer{dir: dir} }

// Append adds output for the next Flush.
func (w *Writer) Append(output []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(output) > 0 {
		if len(w.pending) == 0 || len(w.pending[len(w.pending)-1]) == chunkBytes {
			w.grow()
		}
		last := &w.pending[len(w.pending)-1]
		count := min(len(output), chunkBytes-len(*last))
		*last, output = append(*last, output[:count]...), output[count:]
	}
}

func (w *Writer) grow() {
	if len(w.pending) <= Kept/chunkBytes {
		w.pending = append(w.pending, chunks.Get().(*[chunkBytes]byte)[:0])
		return
	}
	w.pending, w.dropped = append(w.pending[1:], w.pending[0][:0]), true
}

// Flush writes what was appended. If it fails, that output is lost and the transcript starts anew.
func (w *Writer) Flush() error {
	w.flushMu.Lock()
	defer w.flushMu.Unlock()
	w.mu.Lock()
	pending, dropped := w.pending, w.dropped
	w.pending, w.dropped = nil, false
	w.mu.Unlock()
	if len(pending) == 0 {
		return nil
	}
	err := w.write(pending, dropped || w.broken)
	w.broken = err != nil
	for _, chunk := range pending {
		chunks.Put((*[chunkBytes]byte)(chunk[:chunkBytes]))
	}
	return err
}

func (w *Writer) write(pending [][]byte, anew bool) (err error) {
	older, current := filepath.Join(w.dir, olderName), filepath.Join(w.dir, currentName)
	if anew {
		w.written, err = 0, errors.Join(os.RemoveAll(older), os.RemoveAll(current))
	} else if w.written >= Kept {
		w.written, err = 0, os.Rename(current, older)
	}
	if err != nil {
		return err
	}
	file, err := os.OpenFile(current, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	for _, chunk := range pending {
		w.written += len(chunk)
	}
	_, err = file.Write(zst.Compress(pending...))
	return errors.Join(err, file.Close())
}

// Read returns the transcript in a folder, up to the point where a crash cut it short.
func Read(dir string) ([]byte, error) {
	var output []byte
	for _, name := range []string{olderName, currentName} {
		compressed, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		output, _ = zst.Decompress(output, compressed)
	}
	return output, nil
}
