// Package diagnostics reads what Kango knows about itself: its logs, its processes and its databases.
package diagnostics

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kango/kango/internal/home"
	"github.com/kango/kango/internal/logbook"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/check"
	"github.com/kango/kango/server/fault"
)

// CallJournal is the name of the journal of API calls.
const CallJournal = "calls"

const (
	usualRecords, mostRecords = 200, 2000
	usualCrashes, mostCrashes = 10, 50
)

var levels = []string{"debug", "info", "warn", "error"}

// latest returns the newest records of some journals that a test accepts, oldest first.
func latest[R logbook.Record](dir home.Dir, names []string, period *pb.Period, usual, most int, blank func() R, accepts func(R) bool) ([]R, error) {
	limit := cmp.Or(int(period.GetLimit()), usual)
	if limit < 0 || limit > most {
		return nil, fault.Invalid("the limit is %d; use 1 to %d", limit, most)
	}
	if _, err := time.Parse(time.DateOnly, period.GetDate()); err != nil && period.GetDate() != "" {
		return nil, fault.Invalid("the date is %q; write it as in 2030-01-31", period.GetDate())
	}
	var records []R
	for _, name := range names {
		enough := len(records) + limit
		for record := range logbook.Newest(logbook.NewJournal(dir, name), period.GetDate(), period.GetSince().AsTime(), blank) {
			if accepts(record) {
				records = append(records, record)
			}
			if len(records) == enough {
				break
			}
		}
	}
	slices.SortFunc(records, func(a, b R) int { return a.GetTime().AsTime().Compare(b.GetTime().AsTime()) })
	return records[max(len(records)-limit, 0):], nil
}

// TailLog merges the logs of Kango's processes.
func TailLog(dir home.Dir, request *pb.TailLogRequest) ([]*pb.LogEntry, error) {
	least, err := check.OneOf("the level", request.GetLevel(), levels...)
	if err != nil {
		return nil, err
	}
	processes := logbook.Processes
	if len(request.GetProcesses()) > 0 {
		processes = slices.DeleteFunc(slices.Clone(processes), func(name string) bool { return !slices.Contains(request.GetProcesses(), name) })
	}
	return latest(dir, processes, request.GetPeriod(), usualRecords, mostRecords, func() *pb.LogEntry { return new(pb.LogEntry) },
		func(entry *pb.LogEntry) bool {
			return slices.Index(levels, entry.GetLevel()) >= slices.Index(levels, least)
		})
}

// Crashes lists crashes, newest first.
func Crashes(dir home.Dir, request *pb.ListCrashesRequest) ([]*pb.Crash, error) {
	period := &pb.Period{Since: request.GetSince(), Limit: request.GetLimit()}
	crashes, err := latest(dir, []string{logbook.CrashJournal}, period, usualCrashes, mostCrashes,
		func() *pb.Crash { return new(pb.Crash) }, func(*pb.Crash) bool { return true })
	slices.Reverse(crashes)
	return crashes, err
}

// Calls lists recorded API calls.
func Calls(dir home.Dir, request *pb.ListCallsRequest) ([]*pb.Call, error) {
	part := strings.ToLower(request.GetMethod())
	return latest(dir, []string{CallJournal}, request.GetPeriod(), usualRecords, mostRecords, func() *pb.Call { return new(pb.Call) },
		func(call *pb.Call) bool { return strings.Contains(strings.ToLower(call.GetMethod()), part) })
}
