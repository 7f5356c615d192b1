package logbook

import (
	"bytes"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/kango/kango/internal/home"
)

const (
	// maxDayBytes bounds one day's file. A full one replaces the day's earlier part.
	maxDayBytes = 10 << 20
	keepFor     = 14 * 24 * time.Hour
)

// Record is a line of a journal.
type Record interface {
	proto.Message
	GetTime() *timestamppb.Timestamp
}

// Journal keeps records in one file for each day.
type Journal struct {
	dir, name string
	mu        sync.Mutex // guards the files and pruned
	pruned    string
}

// NewJournal returns the journal with a name in a data folder.
func NewJournal(dir home.Dir, name string) *Journal {
	return &Journal{dir: dir.Join("logs"), name: name}
}

// Append adds a record. A record that cannot be written is dropped, since there is nowhere to say so.
func (j *Journal) Append(record Record) {
	line, _ := protojson.Marshal(record)
	day := record.GetTime().AsTime().Format(time.DateOnly)
	path := filepath.Join(j.dir, j.name+"-"+day+".jsonl")
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.pruned != day {
		j.pruned = day
		_ = os.MkdirAll(j.dir, 0o700)
		for _, old := range j.files("") {
			if info, err := os.Stat(old); err == nil && time.Since(info.ModTime()) > keepFor {
				_ = os.Remove(old)
			}
		}
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxDayBytes {
		_ = os.Rename(path, strings.TrimSuffix(path, ".jsonl")+".earlier.jsonl")
	}
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		_, _ = file.Write(append(line, '\n'))
		_ = file.Close()
	}
}

// files returns the files of one day, or of all, oldest first.
func (j *Journal) files(day string) (paths []string) {
	entries, _ := os.ReadDir(j.dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), j.name+"-"+day) {
			paths = append(paths, filepath.Join(j.dir, entry.Name()))
		}
	}
	return paths
}

// Newest gives a journal's records of one day, or of any, from the newest back to a time.
func Newest[R Record](j *Journal, day string, since time.Time, blank func() R) iter.Seq[R] {
	return func(yield func(R) bool) {
		for _, path := range slices.Backward(j.files(day)) {
			data, _ := os.ReadFile(path) // It may have been pruned meanwhile.
			for _, line := range slices.Backward(bytes.Split(data, []byte("\n"))) {
				record := blank()
				if protojson.Unmarshal(line, record) != nil {
					continue
				}
				if record.GetTime().AsTime().Before(since) || !yield(record) {
					return
				}
			}
		}
	}
}
