package app

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/pgweir/pgweir/cmd/gateway/app/internal/audit"
	"github.com/pgweir/pgweir/cmd/gateway/app/internal/monitor"
	"github.com/pgweir/pgweir/extensions"
)

// observers are what the flags have asked to watch a gateway with.
type observers struct {
	*monitor.Monitor
	listeners []extensions.Listener
	closers   []func() error
}

// observe starts the observers, so that health checks are answered while the rest starts. Close them even if it fails.
func (p *program) observe(o *options) (*observers, error) {
	watching := &observers{Monitor: monitor.New(), listeners: []extensions.Listener{logStatements(p.log)}}
	if o.http != "" {
		listener, err := net.Listen("tcp", o.http)
		if err != nil {
			return watching, fmt.Errorf("--http: %w", err)
		}
		p.log.Info("serving HTTP", "address", listener.Addr().String())
		watching.listeners = append(watching.listeners, watching.CountStatements())
		watching.closers = append(watching.closers, p.serveHTTP(listener, watching.Handler(p.log)))
	}
	if o.auditLog != "" {
		trail, err := audit.Open(o.auditLog, p.log)
		if err != nil {
			return watching, err
		}
		watching.WatchAudit(trail.Lost)
		watching.listeners = append(watching.listeners, trail.Record)
		watching.closers = append(watching.closers, p.reopenOnHangup(trail), trail.Close)
	}
	return watching, nil
}

func (o *observers) close() (err error) {
	for _, release := range o.closers {
		err = errors.Join(err, release())
	}
	return err
}

func (p *program) serveHTTP(listener net.Listener, handler http.Handler) (stop func() error) {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 16 << 10,
		ErrorLog: slog.NewLogLogger(p.log.Handler(), slog.LevelWarn),
	}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			p.log.Error("no longer serving HTTP", "address", listener.Addr().String(), "error", err)
		}
	}()
	return server.Close
}

func (p *program) reopenOnHangup(trail *audit.Log) (stop func() error) {
	hangups, done := make(chan os.Signal, 1), make(chan struct{})
	signal.Notify(hangups, syscall.SIGHUP)
	go func() {
		defer close(done)
		for range hangups {
			if err := trail.Reopen(); err != nil {
				p.log.Error("keeping the old audit log", "error", err)
			}
		}
	}()
	return func() error {
		signal.Stop(hangups)
		close(hangups)
		<-done
		return nil
	}
}
