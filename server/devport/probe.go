package devport

import (
	"context"
	"errors"
	"fmt"
	"net"
	"runtime"
	"sync"
	"syscall"
)

// probing keeps one probe from taking another for a dev server.
var probing sync.Mutex

// inUse tries to bind a port on loopback. It connects to nothing, so no server notices.
func inUse(ctx context.Context, port int32) bool {
	probing.Lock()
	defer probing.Unlock()
	// A machine may have no IPv6 at all.
	return bind(ctx, "127.0.0.1", port) != nil || errors.Is(bind(ctx, "[::1]", port), syscall.EADDRINUSE)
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
