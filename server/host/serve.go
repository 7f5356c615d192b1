package host

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"connectrpc.com/connect"

	"github.com/kango/kango/internal/socket"
	rpc "github.com/kango/kango/proto/kango/v1/kangov1connect"
)

const (
	maxRequestBytes = 16 << 20
	// farewellTime is how long the last answers and screens get to leave.
	farewellTime = 500 * time.Millisecond
	// noticeTime is how far the notice of a shutdown goes ahead of the last answers.
	noticeTime = 5 * time.Millisecond
)

func (h *host) serve(ctx context.Context, path string) error {
	listener, err := socket.Listen(context.WithoutCancel(ctx), path)
	if err != nil {
		return fmt.Errorf("listen: %w", err)
	}
	mux, limit := http.NewServeMux(), connect.WithReadMaxBytes(maxRequestBytes)
	mux.Handle(rpc.NewHostServiceHandler(h, limit))
	mux.Handle(rpc.NewTerminalServiceHandler(h, limit))
	server, idle := socket.NewServer(mux), idleConnections{set: map[net.Conn]bool{}}
	server.ConnState = idle.track

	var serving sync.WaitGroup
	defer serving.Wait()
	failed := make(chan error, 1)
	serving.Go(func() { failed <- server.Serve(listener) })
	select {
	case <-ctx.Done():
	case err = <-failed:
	}
	h.interruptAll() // Hooks are still served, since programs call them as they end.

	// An HTTP/2 client hangs up only at the end of a call that follows the notice. So that
	// the host need not sit out the farewell, it answers after the notice and drops the idle.
	_ = listener.Close()
	serving.Go(func() {
		time.Sleep(noticeTime)
		idle.closeAll()
		close(h.stopped)
	})
	farewell, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewellTime)
	defer cancel()
	if server.Shutdown(farewell) != nil {
		_ = server.Close()
	}
	return err
}

type idleConnections struct {
	mu  sync.Mutex // guards set
	set map[net.Conn]bool
}

func (c *idleConnections) track(conn net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if state == http.StateIdle {
		c.set[conn] = true
	} else {
		delete(c.set, conn)
	}
}

func (c *idleConnections) closeAll() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for conn := range c.set {
		_ = conn.Close()
	}
}
