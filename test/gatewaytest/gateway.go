// Package gatewaytest runs a gateway with chosen extensions inside a test's own process.
package gatewaytest

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/pgweir/pgweir/cmd/gateway/app"
	"github.com/pgweir/pgweir/extensions"
)

// Gateway listens on a free loopback port, asks for no passwords, and keeps its data in a temporary folder.
type Gateway struct {
	dir        string
	extensions []extensions.Extension
	log        logBuffer
	address    string
	stop       func() error
}

// Start starts a gateway until the test ends. config is the text of gateway.toml, and may be empty.
func Start(tb testing.TB, config string, available ...extensions.Extension) *Gateway {
	tb.Helper()
	g, err := Launch(config, available...)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := g.Close(); err != nil {
			tb.Error(err)
		}
		if tb.Failed() {
			tb.Log("The gateway's log:\n" + g.Log())
		}
	})
	return g
}

// Launch starts a gateway until Close, or returns what stopped the start.
func Launch(config string, available ...extensions.Extension) (*Gateway, error) {
	dir, err := os.MkdirTemp("", "gatewaytest")
	if err != nil {
		return nil, err
	}
	g := &Gateway{dir: dir, extensions: available, stop: func() error { return nil }}
	if err := g.Restart(config); err != nil {
		return nil, errors.Join(err, g.Close())
	}
	return g, nil
}

// Restart stops the gateway, and starts it on the same data with this configuration. Sessions have to connect again.
func (g *Gateway) Restart(config string) error {
	local := app.Local{
		DataDir: filepath.Join(g.dir, "data"), ConfigFile: filepath.Join(g.dir, "gateway.toml"),
		Extensions: g.extensions, Log: slog.New(slog.NewTextHandler(&g.log, nil)),
	}
	if err := errors.Join(g.stop(), os.WriteFile(local.ConfigFile, []byte(config), 0o600)); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	ready, ended := make(chan string, 1), make(chan error, 1)
	go func() { ended <- local.Serve(ctx, func(address string) { ready <- address }) }()
	select {
	case err := <-ended:
		cancel()
		return err
	case g.address = <-ready:
		g.stop = sync.OnceValue(func() error {
			cancel()
			return <-ended
		})
		return nil
	}
}

// Close stops the gateway, closes its extensions and removes its data.
func (g *Gateway) Close() error { return errors.Join(g.stop(), os.RemoveAll(g.dir)) }

// URL returns the address at which any PostgreSQL client logs in as a user, such as the superuser postgres.
func (g *Gateway) URL(user string) string {
	return (&url.URL{Scheme: "postgres", User: url.User(user), Host: g.address, Path: "/postgres", RawQuery: "sslmode=disable"}).String()
}

// Log returns what the gateway has logged so far.
func (g *Gateway) Log() string {
	g.log.mu.Lock()
	defer g.log.mu.Unlock()
	return g.log.text.String()
}

type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *logBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(data)
}
