package termload

import (
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/kango/kango/internal/rig"
)

const recordingSuffix = ".bin.gz"

// Recording is what a real agent wrote to its terminal.
type Recording struct {
	Name   string
	Output []byte
}

// RecordingsFolder returns where recordings are looked for. They are not part of Kango.
func RecordingsFolder() string {
	return filepath.Join(rig.Root(), "..", "shared", "data", "recordings")
}

// Recordings returns the recordings by name, or none if their folder is absent.
func Recordings() ([]Recording, error) {
	folder := os.DirFS(RecordingsFolder())
	names, err := fs.Glob(folder, "*"+recordingSuffix)
	if err != nil {
		return nil, err
	}
	recordings := make([]Recording, len(names))
	for i, name := range names {
		output, err := readCompressed(folder, name)
		if err != nil {
			return nil, fmt.Errorf("read recording %s: %w", name, err)
		}
		recordings[i] = Recording{strings.TrimSuffix(name, recordingSuffix), output}
	}
	return recordings, nil
}

func readCompressed(folder fs.FS, name string) ([]byte, error) {
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}
