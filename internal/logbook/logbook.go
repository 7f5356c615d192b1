// Package logbook keeps the logs and crash reports of Kango's processes, without secrets.
package logbook

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/redact"
	"github.com/kango/kango/internal/version"
	pb "github.com/kango/kango/proto/kango/v1"
)

// CrashJournal is the name of the journal of crashes.
const CrashJournal = "crashes"

const maxReportBytes = 16 << 10

// Processes are the names that logs are kept under.
var Processes = []string{"server", "host", "desktop"}

// Open sends slog's output to stderr and to the process's journal. Only warnings and errors
// are kept there, unless verbose says otherwise.
func Open(dir home.Dir, process string, verbose func() bool) {
	slog.SetDefault(slog.New(handler{NewJournal(dir, process), process, verbose, ""}))
}

type handler struct {
	journal *Journal
	process string
	verbose func() bool
	attrs   string
}

func (h handler) Enabled(_ context.Context, level slog.Level) bool {
	return level >= slog.LevelInfo || h.verbose()
}

func (h handler) Handle(_ context.Context, record slog.Record) error {
	message := record.Message + h.attrs
	record.Attrs(func(attr slog.Attr) bool {
		message += " " + attr.String()
		return true
	})
	entry := &pb.LogEntry{
		Time: timestamppb.New(record.Time), Level: strings.ToLower(record.Level.String()), Process: h.process,
		Message: redact.Text(strings.ToValidUTF8(message, "?")),
	}
	if record.Level >= slog.LevelWarn || h.verbose() {
		h.journal.Append(entry)
	}
	if record.Level >= slog.LevelInfo {
		fmt.Fprintln(os.Stderr, record.Time.Format(time.DateTime), entry.GetLevel(), strings.Trim(strconv.QuoteToGraphic(entry.GetMessage()), `"`))
	}
	return nil
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	for _, attr := range attrs {
		h.attrs += " " + attr.String()
	}
	return h
}

func (h handler) WithGroup(string) slog.Handler { return h }

// WatchForCrash records how the last process of a kind ended, if it crashed, and arranges the same
// for this one. The caller holds that process's lock, and calls clean when it ends normally.
func WatchForCrash(dir home.Dir, process string) (clean func(), err error) {
	path := dir.Join("logs", process+".running")
	if left, err := os.ReadFile(path); err == nil {
		itsVersion, report, _ := strings.Cut(string(left), "\n")
		recordCrash(dir, process, itsVersion, cmp.Or(report, "The process ended without a report: it was killed, or the machine stopped. The time is when that was noticed."))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	_, _ = fmt.Fprintln(file, version.String()) // A full disk must not keep the process from starting.
	return func() {
		// A deferred call also runs on the way to a crash.
		if cause := recover(); cause != nil {
			panic(cause)
		}
		_ = os.Remove(path)
	}, debug.SetCrashOutput(file, debug.CrashOptions{})
}

// RecordPanic records a panic that the process has survived. It must be called while recovering.
func RecordPanic(dir home.Dir, process, cause string) {
	recordCrash(dir, process, version.String(), "panic: "+cause+"\n\n"+string(debug.Stack()))
}

func recordCrash(dir home.Dir, process, itsVersion, report string) {
	report = redact.Text(strings.ToValidUTF8(report[:min(len(report), maxReportBytes)], "?"))
	NewJournal(dir, CrashJournal).Append(&pb.Crash{Time: timestamppb.Now(), Process: process, Version: itsVersion, Report: report})
	slog.Error("the "+process+" crashed", "cause", strings.SplitN(report, "\n", 2)[0])
}
