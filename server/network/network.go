// Package network is the server's TCP port: always plain on loopback, and on other addresses as the settings say.
package network

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kango/kango/internal/home"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/fault"
	"github.com/kango/kango/server/settings"
	"github.com/kango/kango/server/store"
	"github.com/kango/kango/server/store/global"
)

const (
	addressKey = "listen"
	anyPort    = "127.0.0.1:0"
)

// Port is one net.Listener over sockets that change with the settings.
type Port struct {
	home     home.Dir
	settings *settings.Store
	// local is the loopback address, which running agents hold and so never changes.
	local netip.AddrPort
	// forced replaces mcpServer.bindAddress, if it is valid.
	forced netip.Addr

	accepted  chan net.Conn
	closed    chan struct{}
	accepting sync.WaitGroup
	exposure  atomic.Pointer[exposure]

	mu      sync.Mutex // guards sockets, and is held while the settings are applied
	sockets map[netip.Addr]net.Listener
}

// exposure is how the port meets other machines.
type exposure struct {
	// access is nil while only loopback is served, and tls is nil for plain HTTP.
	access       *pb.RemoteAccess
	tls          *tls.Config
	bind         netip.Addr
	callbackHost string
	problem      error
}

// Open listens on an address, or with none where the server did last time, and remembers the port.
func Open(ctx context.Context, dir home.Dir, database *store.Global, config *settings.Store, address string) (*Port, error) {
	p := &Port{home: dir, settings: config, accepted: make(chan net.Conn), closed: make(chan struct{}), sockets: map[netip.Addr]net.Listener{}}
	last, err := database.Read.GetConfig(ctx, addressKey)
	if err != nil && !store.Missing(err) {
		return nil, fmt.Errorf("read the last address: %w", err)
	}
	wanted, err := net.ResolveTCPAddr("tcp", cmp.Or(address, last, anyPort))
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q (%w); give a host and a port, as in 127.0.0.1:7200", address, err)
	}
	if !wanted.IP.IsLoopback() {
		p.forced, wanted.IP = cmp.Or(wanted.AddrPort().Addr().Unmap(), netip.IPv4Unspecified()), net.IPv4(127, 0, 0, 1)
	}
	listener, err := listen(ctx, wanted.String())
	if err != nil && address == "" {
		slog.Warn("the usual port is taken; agents that already run lose the board's tools until they are resumed", "error", err)
		listener, err = listen(ctx, anyPort)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port with --listen", err)
	}
	p.local = netip.MustParseAddrPort(listener.Addr().String())
	p.serve(p.local.Addr(), listener)
	if p.local.String() != last {
		err = database.Write(ctx, func(q *global.Queries) error {
			return q.SetConfig(ctx, global.SetConfigParams{Key: addressKey, Value: p.local.String()})
		})
	}
	if p.Apply(); p.forced.IsValid() {
		err = cmp.Or(err, p.Problem())
	}
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", address)
}

// Apply opens and closes sockets until they are as the settings say. Open connections stay.
func (p *Port) Apply() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sockets == nil {
		return
	}
	config := p.settings.Current().MCPServer
	bind, _ := netip.ParseAddr(config.BindAddress) // The settings have checked it.
	next := &exposure{bind: cmp.Or(p.forced, bind.Unmap()), callbackHost: config.CallbackHost}
	if !next.bind.IsLoopback() {
		next.problem = p.secure(next, config)
	}
	if next.problem == nil {
		next.problem = p.bind(next.bind)
	}
	if next.problem != nil {
		next = &exposure{problem: fmt.Errorf("only this machine can reach the server: %w; check the mcpServer settings", errors.Join(next.problem, p.bind(p.local.Addr())))}
		slog.Warn(next.problem.Error())
	}
	p.exposure.Store(next)
}

func (p *Port) bind(address netip.Addr) error {
	wanted := []netip.Addr{p.local.Addr(), address}
	if address.IsUnspecified() {
		wanted = wanted[1:] // It covers loopback, and cannot share the port with it.
	}
	for open, listener := range p.sockets {
		if !slices.Contains(wanted, open) {
			_ = listener.Close()
			delete(p.sockets, open)
		}
	}
	for _, address := range wanted {
		if p.sockets[address] == nil {
			listener, err := listen(context.Background(), netip.AddrPortFrom(address, p.local.Port()).String())
			if err != nil {
				return err
			}
			p.serve(address, listener)
		}
	}
	return nil
}

func (p *Port) serve(address netip.Addr, listener net.Listener) {
	p.sockets[address] = listener
	p.accepting.Go(func() {
		for {
			conn, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil {
				time.Sleep(50 * time.Millisecond) // Out of file descriptors, most likely.
				continue
			}
			select {
			case p.accepted <- conn:
			case <-p.closed:
				_ = conn.Close()
			}
		}
	})
}

// Accept implements net.Listener.
func (p *Port) Accept() (net.Conn, error) {
	select {
	case conn := <-p.accepted:
		if config := p.exposure.Load().tls; config != nil && !addressOf(conn.LocalAddr()).IsLoopback() {
			return tls.Server(conn, config), nil
		}
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func addressOf(address net.Addr) netip.Addr {
	tcp, _ := address.(*net.TCPAddr)
	return tcp.AddrPort().Addr().Unmap()
}

// Close implements net.Listener.
func (p *Port) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.sockets != nil {
		close(p.closed)
	}
	for _, listener := range p.sockets {
		_ = listener.Close()
	}
	p.sockets = nil
	p.accepting.Wait()
	return nil
}

// Addr implements net.Listener.
func (p *Port) Addr() net.Addr { return net.TCPAddrFromAddrPort(p.local) }

// URL is the address for programs on this machine.
func (p *Port) URL() string { return "http://" + p.local.String() }

// Remote is how other machines reach the server, or nil if they cannot.
func (p *Port) Remote() *pb.RemoteAccess { return p.exposure.Load().access }

// Problem says why the settings are not in force, if they are not.
func (p *Port) Problem() error { return p.exposure.Load().problem }

// Admit checks where a request arrived and its Host and Origin, because any web page can make
// a browser send one. It reports whether the request comes from another machine.
func (p *Port) Admit(r *http.Request) (remote bool, err error) {
	e := p.exposure.Load()
	local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	arrived, host := addressOf(local), (&url.URL{Host: r.Host}).Hostname()
	named, _ := netip.ParseAddr(host)
	own := strings.EqualFold(host, "localhost") || named.IsLoopback()
	scheme := "http://"
	if r.TLS != nil {
		scheme = "https://"
	}
	switch origin := r.Header.Get("Origin"); {
	// A connection can be older than the settings.
	case !arrived.IsLoopback() && (e.access == nil || e.tls != nil && r.TLS == nil || !e.bind.IsUnspecified() && e.bind != arrived):
		return true, fault.Denied("the server no longer takes requests this way; ask its owner for the address")
	case own && !arrived.IsLoopback(), !own && named != arrived && (e.callbackHost == "" || !strings.EqualFold(host, e.callbackHost)):
		return true, fault.Denied("this server does not answer to that Host; use the address from `kango status`, or set mcpServer.callbackHost")
	case origin != "" && origin != scheme+r.Host:
		return true, fault.Denied("requests from web pages of another Origin are refused")
	default:
		return !own, nil
	}
}
