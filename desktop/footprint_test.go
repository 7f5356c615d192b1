package desktop

import (
	"fmt"
	"image"
	"image/color"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/kango/kango/internal/rig"
	"github.com/kango/kango/internal/rig/kangotest"
	pb "github.com/kango/kango/proto/kango/v1"
)

var pssLine = regexp.MustCompile(`(?m)^Pss:\s+(\d+) kB`)

// BenchmarkIdleWindow reports the real window's memory and processor time, with a board and a live terminal.
func BenchmarkIdleWindow(b *testing.B) {
	const rest = 10 * time.Second
	for _, cards := range []int{1000, 10_000} {
		b.Run(fmt.Sprint("cards=", cards), func(b *testing.B) {
			k := kangotest.Start(b)
			for n := range cards {
				_, err := k.Tasks.CreateTask(b.Context(), &pb.CreateTaskRequest{
					Project: k.Project.GetId(), Title: fmt.Sprint("Look into report ", n, " from the support desk"), Labels: []string{"support"},
				})
				rig.Must(b, err)
			}
			k.Await(k.Launch("fake", "Print", `[[run seq -f 'line %g of the output' 5000; printf '\033[48;2;1;99;2m    \033[m']]`), "idle")
			w := openWindow(b, k)
			w.Tap(w.firstCard(k.Project.GetColumns()[2]))
			w.Await("the terminal", screenArea, color.RGBA{R: 1, G: 99, B: 2, A: 0xff}, image.Pt(8, 8))

			window := process.Process{Pid: int32(w.pid)}
			for b.Loop() {
				percent, err := window.Percent(rest)
				rig.Must(b, err)
				b.ReportMetric(percent, "%CPU")
			}
			kilobytes, err := strconv.Atoi(pssLine.FindStringSubmatch(rig.ReadFile(b, "/proc", strconv.Itoa(w.pid), "smaps_rollup"))[1])
			rig.Must(b, err)
			b.ReportMetric(float64(kilobytes)/1024, "MB-PSS")
			b.ReportMetric(0, "ns/op")
		})
	}
}
