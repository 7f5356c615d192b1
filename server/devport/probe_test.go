package devport

import (
	"net"
	"syscall"
	"testing"

	"github.com/kango/kango/internal/rig"
)

func TestAPortThatOnlyRootMayBindIsInUseOnlyWithAListener(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	rig.Must(t, err)
	port := int32(listener.Addr().(*net.TCPAddr).Port)
	rig.Equal(t, "in use with a listener", inUse(t.Context(), port, syscall.EACCES), true)
	rig.Must(t, listener.Close())
	rig.Equal(t, "in use without one", inUse(t.Context(), port, syscall.EACCES), false)
}
