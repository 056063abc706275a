// Package monitor answers health checks and Prometheus over HTTP.
package monitor

import (
	"fmt"
	"log/slog"
	"net/http"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Phase is where the gateway is in its life.
type Phase string

// The phases. Only in Ready does it take new clients.
const (
	Starting Phase = "starting"
	Ready    Phase = "ready"
	Draining Phase = "draining"
)

// Monitor is safe for concurrent use.
type Monitor struct {
	registry *prometheus.Registry
	phase    atomic.Value
}

// New returns a monitor in the phase Starting, which knows the figures of the process.
func New() *Monitor {
	m := &Monitor{registry: prometheus.NewRegistry()}
	m.Enter(Starting)
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// Enter changes the phase.
func (m *Monitor) Enter(phase Phase) { m.phase.Store(phase) }

// Handler serves /healthz, /readyz and /metrics.
func (m *Monitor) Handler(log *slog.Logger) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		phase := m.phase.Load()
		if phase != Ready {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprintln(w, phase)
	})
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), ErrorHandling: promhttp.ContinueOnError,
	}))
	return mux
}
