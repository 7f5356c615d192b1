package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"

	"github.com/kango/kango/server/api"
	"github.com/kango/kango/server/store"
	"github.com/kango/kango/server/store/global"
)

const (
	addressKey = "listen"
	anyPort    = "127.0.0.1:0"
)

// listen opens the TCP port and remembers it, because running agents hold its address.
func listen(ctx context.Context, database *store.Global, address string) (net.Listener, error) {
	if address != "" {
		if host, _, err := net.SplitHostPort(address); err != nil || !api.IsLoopback(host) {
			return nil, fmt.Errorf("cannot listen on %q; give a loopback address and a port, as in 127.0.0.1:7300", address)
		}
	}
	last, err := database.Read.GetConfig(ctx, addressKey)
	if err != nil && !store.Missing(err) {
		return nil, fmt.Errorf("read the last address: %w", err)
	}
	var config net.ListenConfig
	listener, err := config.Listen(ctx, "tcp", cmp.Or(address, last, anyPort))
	if err != nil && address == "" {
		slog.Warn("the usual port is taken; agents that already run lose the board's tools until they are resumed", "error", err)
		listener, err = config.Listen(ctx, "tcp", anyPort)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port with --listen", err)
	}
	if listener.Addr().String() == last {
		return listener, nil
	}
	err = database.Write(ctx, func(q *global.Queries) error {
		return q.SetConfig(ctx, global.SetConfigParams{Key: addressKey, Value: listener.Addr().String()})
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("remember the address: %w", err), listener.Close())
	}
	return listener, nil
}
