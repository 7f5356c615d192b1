package devport

import (
	"context"
	"errors"
	"fmt"
	"net"
	"runtime"
	"slices"
	"sync"
	"syscall"

	sockets "github.com/shirou/gopsutil/v4/net"
)

// probing keeps one probe from taking another for a dev server.
var probing sync.Mutex

// probe tries to bind a port on loopback. It connects to nothing, so no server notices.
func probe(ctx context.Context, port int32) error {
	probing.Lock()
	defer probing.Unlock()
	// A machine may have no IPv6 at all.
	if err := bind(ctx, "[::1]", port); errors.Is(err, syscall.EADDRINUSE) {
		return err
	}
	return bind(ctx, "127.0.0.1", port)
}

// inUse reads the outcome of a probe. Only root may bind a port such as 80, so for that it asks the system.
func inUse(ctx context.Context, port int32, probed error) bool {
	if !errors.Is(probed, syscall.EACCES) {
		return probed != nil
	}
	connections, err := sockets.ConnectionsWithContext(ctx, "tcp")
	return err != nil || slices.ContainsFunc(connections, func(c sockets.ConnectionStat) bool {
		return c.Status == "LISTEN" && int32(c.Laddr.Port) == port
	})
}

func bind(ctx context.Context, host string, port int32) error {
	var config net.ListenConfig
	if runtime.GOOS == "darwin" {
		// There SO_REUSEADDR lets loopback be bound beside a server on all addresses.
		config.Control = func(_, _ string, conn syscall.RawConn) error {
			return conn.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 0) })
		}
	}
	listener, err := config.Listen(ctx, "tcp", fmt.Sprintf("%s:%d", host, port))
	if err != nil {
		return err
	}
	return listener.Close()
}
