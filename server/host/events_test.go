package host_test

import (
	"os"
	"testing"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/protobuf/types/known/durationpb"
)

func TestEventsRepeatUntilAcknowledged(t *testing.T) {
	f := newFixture(t)
	f.spawn("a", `printf '\033]7501;state=blocked:kind=permission:msg=aGk=\007'; exec sleep 600`)
	events := f.listen().expectTerminals("a")
	status := events.expect("a status blocked")
	if status.GetStatus().GetKind() != "permission" || status.GetStatus().GetMessage() != "hi" || int(events.greeting.GetPid()) != os.Getpid() {
		t.Errorf("got %v after %v", status, events.greeting)
	}
	f.check(f.hook("a", "Stop", []byte("payload")))
	events.expect("a hook Stop")
	events.acknowledge(status)
	f.terminate("a")

	events = f.listen().expectTerminals("a")
	if hook := events.expect("a hook Stop").GetHook(); string(hook.GetPayload()) != "payload" {
		t.Errorf("got %v", hook)
	}
	exit := events.expect("a terminated 143")
	events.acknowledge(exit)
	f.stop()

	f.start()
	events = f.listen().expectTerminals()
	f.spawn("b", "true")
	if later := events.expect("b exit 0"); later.GetSequence() <= exit.GetSequence() {
		t.Errorf("sequence %d follows %d", later.GetSequence(), exit.GetSequence())
	}
}

func TestHookRefusals(t *testing.T) {
	f := newFixture(t)
	f.spawn("a", "exec sleep 600")
	tokenless := f.shell("b", "exec sleep 600")
	tokenless.Token = ""
	_, err := f.Control.Spawn(t.Context(), tokenless)
	f.check(err)

	f.refused(f.hook("other", "Stop", nil), connect.CodeUnauthenticated, "token")
	f.refused(f.hook("", "Stop", nil), connect.CodeUnauthenticated, "token")
	f.refused(f.hook("a", "Stop", make([]byte, 1<<20+1)), connect.CodeInvalidArgument, "1 MiB")
	f.check(f.hook("a", "Large", make([]byte, 1<<20)))
	f.terminate("a")
	f.refused(f.hook("a", "Stop", nil), connect.CodeUnauthenticated, "token")
	f.listen().expect("a hook Large", "a terminated 143")
}

func TestSilencesAreReported(t *testing.T) {
	f := newFixture(t)
	request := f.shell("a", "stty -echo; mkfifo cue; echo > ready; cat cue; exec sleep 600")
	request.QuietAfter = durationpb.New(50 * time.Millisecond)
	_, err := f.Control.Spawn(t.Context(), request)
	f.check(err)
	events := f.listen()
	events.expect("a quiet true")
	f.awaitFile("ready", "\n")
	f.write("cue", "output")
	events.expect("a quiet false", "a quiet true")
	f.check(f.submit("a", "1", "not echoed", 0))
	events.expect("a quiet false", "a quiet true")
}
