package harness

import (
	"errors"
	"net"
	"sync"
	"testing"
)

// Proxy stands on loopback between the gateway and a source of the test's own, and makes that seem to fail.
type Proxy struct {
	Address string
	target  string

	mu      sync.Mutex
	changed *sync.Cond
	open    map[*link]bool
	// frozen is for all connections, also later ones.
	frozen bool
	// allowance counts the bytes that the source may still send before trip is called.
	allowance int
	trip      func()
}

type link struct {
	client, server net.Conn
	frozen         bool
}

// StartProxy forwards to an address until the test ends.
func StartProxy(tb testing.TB, target string) *Proxy {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(tb, err)
	p := &Proxy{Address: listener.Addr().String(), target: target, open: map[*link]bool{}}
	p.changed = sync.NewCond(&p.mu)
	tb.Cleanup(func() {
		_ = listener.Close()
		p.Cut()
		p.Thaw()
	})
	go func() {
		for {
			client, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err == nil {
				go p.serve(client)
			}
		}
	}()
	return p
}

func (p *Proxy) serve(client net.Conn) {
	server, err := net.Dial("tcp", p.target)
	if err != nil {
		_ = client.Close()
		return
	}
	l := &link{client: client, server: server}
	p.change(func() { p.open[l] = true })
	go p.forward(l, client, server)
	p.forward(l, server, client)
}

func (p *Proxy) forward(l *link, from, to net.Conn) {
	defer p.change(func() { p.drop(l) })
	buffer := make([]byte, 16<<10)
	for {
		n, err := from.Read(buffer)
		if from == l.server {
			p.count(n)
		}
		p.mu.Lock()
		for p.open[l] && (p.frozen || l.frozen) {
			p.changed.Wait()
		}
		p.mu.Unlock()
		if _, failure := to.Write(buffer[:n]); err != nil || failure != nil {
			return
		}
	}
}

func (p *Proxy) count(bytes int) {
	var trip func()
	p.change(func() {
		if p.allowance -= bytes; p.allowance < 0 {
			trip, p.trip = p.trip, nil
		}
	})
	if trip != nil {
		trip()
	}
}

func (p *Proxy) change(apply func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	apply()
	p.changed.Broadcast()
}

func (p *Proxy) drop(l *link) {
	_, _ = l.client.Close(), l.server.Close()
	delete(p.open, l)
}

// After calls fault once the source has sent about so many more bytes, and before the last of them are passed on.
func (p *Proxy) After(bytes int, fault func()) {
	p.change(func() { p.allowance, p.trip = bytes, fault })
}

// Cut closes every open connection.
func (p *Proxy) Cut() {
	p.change(func() {
		for l := range p.open {
			p.drop(l)
		}
	})
}

// Freeze passes nothing on until Thaw, though it still accepts connections.
func (p *Proxy) Freeze() { p.change(func() { p.frozen = true }) }

// Thaw ends Freeze.
func (p *Proxy) Thaw() { p.change(func() { p.frozen = false }) }

// FreezeOpen passes nothing more on over the open connections. Later ones work.
func (p *Proxy) FreezeOpen() {
	p.change(func() {
		for l := range p.open {
			l.frozen = true
		}
	})
}
