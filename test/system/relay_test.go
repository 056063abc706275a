package system

import (
	"bytes"
	"io"
	"net"
	"sync"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// relay stands between the gateway and a source. It keeps what the source sends, and can hold that back.
type relay struct {
	harness.Server
	mu       sync.Mutex
	received []byte
	// frozen is locked while the source seems to hang.
	frozen sync.RWMutex
}

func startRelay(t *testing.T, source harness.Server) *relay {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	r := &relay{Server: harness.Server{Address: listener.Addr().String(), Password: source.Password}}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go r.serve(client, source.Address)
		}
	}()
	return r
}

func (r *relay) serve(client net.Conn, address string) {
	defer client.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(io.MultiWriter(r, client), server)
}

func (r *relay) Write(data []byte) (int, error) {
	r.frozen.RLock()
	defer r.frozen.RUnlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.received = append(r.received, data...)
	return len(data), nil
}

// count returns how often the source has sent a text since the last call.
func (r *relay) count(text string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	n := bytes.Count(r.received, []byte(text))
	r.received = nil
	return n
}

// freeze makes the source hang until thaw is called, or the test ends.
func (r *relay) freeze(t *testing.T) (thaw func()) {
	r.frozen.Lock()
	thaw = sync.OnceFunc(r.frozen.Unlock)
	t.Cleanup(thaw)
	return thaw
}
