package host

import (
	"slices"
	"sync"
	"syscall"

	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/host/family"
)

// orphanCode stands for an exit code that nobody saw. The death of a host hangs up its terminals.
const orphanCode = signalBase + int32(syscall.SIGHUP)

// buryOrphans ends the terminals of a host that died. The server resumes an interrupted agent,
// so the old process must be gone before its exit is reported.
func (h *host) buryOrphans() {
	ids, err := h.store.unended()
	warn("list the last host's terminals", "", err)
	var ending sync.WaitGroup
	for _, id := range ids {
		ending.Go(func() {
			leader, err := readLeader(h.store.running(id))
			if err == nil {
				err = family.EndSurvivors(leader)
			}
			warn("end the last host's processes", id, err)
		})
	}
	ending.Wait()

	reported := h.journal.Exited()
	for _, id := range ids {
		text, err := h.keepLastScreen(id)
		warn("rebuild a screen", id, err)
		if !slices.Contains(reported, id) {
			newReporter(id, h.journal, 0).exit(orphanCode, pb.ExitCause_EXIT_CAUSE_INTERRUPTED, text)
		}
		warn("store a terminal", id, h.store.end(id))
	}
}

func (h *host) keepLastScreen(id string) (text string, _ error) {
	emulator, err := h.store.loadScreen(id)
	if err != nil {
		return "", err
	}
	saved, err := emulator.Save()
	if err == nil {
		err = h.store.saveScreen(id, saved)
	}
	return emulator.Text(), err
}
