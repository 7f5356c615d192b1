package journal

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"google.golang.org/protobuf/encoding/protodelim"

	pb "github.com/kango/kango/proto/kango/v1"
)

const (
	slackBytes = 1 << 20
	retryAfter = time.Second
)

// file is a list of length-prefixed records. It is never synced: it has to outlive a process,
// and the programs that it tells of do not outlive the machine.
type file struct {
	path     string
	open     *os.File // nil after a failure
	size     int
	failedAt time.Time
}

func (f *file) read() (records []*pb.HostEvent) {
	content, err := os.ReadFile(f.path)
	for reader := bytes.NewReader(content); err == nil; {
		record := new(pb.HostEvent)
		if err = protodelim.UnmarshalFrom(reader, record); err == nil {
			records = append(records, record)
		}
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("the event journal is cut short", "path", f.path, "records", len(records), "error", err)
	}
	return records
}

func (f *file) behind() bool { return f.open == nil }

// wantsRewrite reports whether the file is mostly dead records, or is due another try.
func (f *file) wantsRewrite(liveBytes int) bool {
	if f.behind() {
		return time.Since(f.failedAt) > retryAfter
	}
	return f.size > 2*liveBytes+slackBytes
}

func (f *file) append(record *pb.HostEvent) {
	if !f.behind() {
		f.check(f.write([]*pb.HostEvent{record}))
	}
}

func (f *file) replace(records []*pb.HostEvent) {
	f.close()
	next := f.path + ".new"
	var err error
	if f.open, err = os.OpenFile(next, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err == nil {
		f.size = 0
		err = f.write(records)
	}
	if err == nil {
		err = os.Rename(next, f.path)
	}
	if err != nil {
		_ = os.Remove(next)
	}
	f.check(err)
}

func (f *file) write(records []*pb.HostEvent) error {
	buffered := bufio.NewWriter(f.open)
	for _, record := range records {
		count, err := protodelim.MarshalTo(buffered, record)
		if f.size += count; err != nil {
			return err
		}
	}
	return buffered.Flush()
}

func (f *file) check(err error) {
	if err == nil {
		f.failedAt = time.Time{}
		return
	}
	if f.failedAt.IsZero() {
		slog.Warn("events are kept only in memory until the journal can be written", "error", err)
	}
	f.close()
	f.failedAt = time.Now()
}

func (f *file) close() {
	if f.open != nil {
		_ = f.open.Close()
		f.open = nil
	}
}
