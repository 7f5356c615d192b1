package diagnostics

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/kango/kango/internal/version"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/board"
)

var started = time.Now()

// Metrics measures the server, its host and the programs of its agents.
func Metrics(ctx context.Context, projects *board.Registry, hostPID int32) *pb.GetMetricsResponse {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	response := &pb.GetMetricsResponse{
		Version: version.String(), Uptime: durationpb.New(time.Since(started)), HeapBytes: memory.HeapAlloc, Goroutines: int32(runtime.NumGoroutine()),
	}
	measure := func(role string, pid int32) {
		p := process.Process{Pid: pid}
		use, err := p.MemoryInfoWithContext(ctx)
		if err != nil {
			return // It has just ended.
		}
		metrics := &pb.ProcessMetrics{Role: role, Pid: pid, ResidentBytes: use.RSS}
		if times, err := p.TimesWithContext(ctx); err == nil {
			metrics.CpuSeconds = times.User + times.System
		}
		response.Processes = append(response.Processes, metrics)
	}
	measure("server", int32(os.Getpid()))
	measure("host", hostPID)
	for _, project := range projects.All() {
		for _, card := range project.CardsWhere(func(card *pb.Task) bool { return card.GetSession().GetPid() != 0 }) {
			measure(fmt.Sprintf("%s on %s #%d", card.GetSession().GetAgent(), project.GetName(), card.GetNumber()), card.GetSession().GetPid())
		}
	}
	return response
}
