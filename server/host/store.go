package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"connectrpc.com/connect"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/server/host/family"
	"github.com/kango/kango/server/host/transcript"
	"github.com/kango/kango/server/host/vt"
	"github.com/kango/kango/server/host/zst"
)

const maxIDLength = 128

// store is the host's part of the data folder, which docs/terminals.md lists.
type store struct {
	home home.Dir
	root string
}

func newStore(dir home.Dir) store {
	s := store{home: dir, root: dir.Join("host")}
	warn("make the host's folder", "", os.MkdirAll(s.runningFolder(), 0o700))
	return s
}

// validID also makes an id safe as a file name.
func validID(id string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"
	return id != "" && len(id) <= maxIDLength && strings.Trim(id, allowed) == ""
}

func (s store) journal() string          { return filepath.Join(s.root, "events") }
func (s store) runningFolder() string    { return filepath.Join(s.root, "running") }
func (s store) running(id string) string { return filepath.Join(s.runningFolder(), id) }
func (s store) folder(id string) string  { return s.home.Terminal(id) }
func (s store) ended(id string) string   { return filepath.Join(s.folder(id), "process.json") }
func (s store) size(id string) string    { return filepath.Join(s.folder(id), "size.json") }
func (s store) screen(id string) string  { return filepath.Join(s.folder(id), "screen.zst") }

// begin lets the next host find a terminal's processes, should this one die.
func (s store) begin(id string, leader family.Process) error {
	return errors.Join(os.MkdirAll(s.folder(id), 0o700), writeJSON(s.running(id), leader))
}

// end notes that a terminal's exit has been reported.
func (s store) end(id string) error {
	if err := os.Rename(s.running(id), s.ended(id)); err != nil {
		return errors.Join(err, os.RemoveAll(s.running(id)))
	}
	return nil
}

// unended returns the terminals that have begun and not ended.
func (s store) unended() (ids []string, _ error) {
	entries, err := os.ReadDir(s.runningFolder())
	for _, entry := range entries {
		if validID(entry.Name()) {
			ids = append(ids, entry.Name())
		}
	}
	return ids, err
}

func (s store) forget(id string) error {
	if !validID(id) {
		return nil
	}
	return os.RemoveAll(s.folder(id))
}

func (s store) saveSize(id string, current size) error { return writeJSON(s.size(id), current) }

func (s store) saveScreen(id string, saved []byte) error {
	return os.WriteFile(s.screen(id), zst.Compress(saved), 0o600)
}

// loadScreen returns the last screen of a terminal that has ended. If that was not saved whole,
// as when its host was killed, it is rebuilt from the transcript.
func (s store) loadScreen(id string) (*vt.Terminal, error) {
	if _, err := os.Stat(s.folder(id)); !validID(id) || errors.Is(err, fs.ErrNotExist) {
		return nil, refuse(connect.CodeNotFound, "there is no terminal %q", id)
	}
	if emulator, err := readScreen(s.screen(id)); err == nil {
		return emulator, nil
	}
	output, err := transcript.Read(s.folder(id))
	if err != nil {
		return nil, fmt.Errorf("read transcript: %w", err)
	}
	last := size{defaultColumns, defaultRows}
	_ = readJSON(s.size(id), &last) // A terminal that was never resized has no such file.
	emulator := vt.New(last.Columns, last.Rows)
	_, _ = emulator.Write(output)
	return emulator, nil
}

func readScreen(path string) (*vt.Terminal, error) {
	compressed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	saved, err := zst.Decompress(nil, compressed)
	if err != nil {
		return nil, err
	}
	return vt.Load(saved)
}

func readLeader(path string) (leader family.Process, err error) {
	err = readJSON(path, &leader)
	return leader, err
}

func readJSON[Record size | family.Process](path string, record *Record) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(content, record)
}

func writeJSON[Record size | family.Process](path string, record Record) error {
	content, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}
