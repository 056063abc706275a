package monitor

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/pgwire"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// CountStatements returns the listener that feeds the metrics of statements.
func (m *Monitor) CountStatements() extensions.Listener {
	durations := prometheus.NewHistogram(prometheus.HistogramOpts{
		Name: "pgweir_statement_duration_seconds", Help: "Statements that have ended, by how long they took.",
		Buckets: []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300},
	})
	rows := prometheus.NewCounter(prometheus.CounterOpts{Name: "pgweir_rows_sent_total", Help: "Rows that those statements sent to clients."})
	// A source chooses its own SQLSTATEs, so only their classes are few enough for a label.
	failures := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "pgweir_statement_errors_total", Help: "Statements that failed, by the first two characters of their SQLSTATE.",
	}, []string{"class"})
	m.registry.MustRegister(durations, rows, failures)
	return func(e extensions.Event) {
		durations.Observe(e.Duration.Seconds())
		rows.Add(float64(e.Rows))
		if e.Err != nil {
			failures.WithLabelValues(sqlerr.From(e.Err).Code.Class()).Inc()
		}
	}
}

// WatchAudit reports how many statements the audit log has lost.
func (m *Monitor) WatchAudit(lost func() int64) {
	m.registry.MustRegister(prometheus.NewCounterFunc(prometheus.CounterOpts{
		Name: "pgweir_audit_lost_total", Help: "Statements that could not be written to the audit log.",
	}, func() float64 { return float64(lost()) }))
}

// WatchServer reports the sessions and the catalogs, as they are at each scrape.
func (m *Monitor) WatchServer(server *pgwire.Server, catalogs *catalog.Manager) {
	perCatalog := func(name, help string) *prometheus.Desc {
		return prometheus.NewDesc(name, help, []string{"catalog", "type"}, nil)
	}
	m.registry.MustRegister(&serverCollector{
		server: server, catalogs: catalogs,
		sessions: prometheus.NewDesc("pgweir_sessions", "Sessions, by their state in pg_stat_activity.", []string{"state"}, nil),
		up:       perCatalog("pgweir_catalog_up", "Whether the source answered its last check."),
		rows:     perCatalog("pgweir_catalog_rows_read_total", "Rows read by statements that have ended."),
		bytes:    perCatalog("pgweir_catalog_bytes_read_total", "Bytes read by statements that have ended."),
	})
}

type serverCollector struct {
	server                    *pgwire.Server
	catalogs                  *catalog.Manager
	sessions, up, rows, bytes *prometheus.Desc
}

func (c *serverCollector) Describe(to chan<- *prometheus.Desc) {
	for _, d := range []*prometheus.Desc{c.sessions, c.up, c.rows, c.bytes} {
		to <- d
	}
}

func (c *serverCollector) Collect(to chan<- prometheus.Metric) {
	for state, count := range c.server.Sessions() {
		to <- prometheus.MustNewConstMetric(c.sessions, prometheus.GaugeValue, float64(count), state)
	}
	for _, s := range c.catalogs.Statuses(context.Background()) {
		to <- prometheus.MustNewConstMetric(c.rows, prometheus.CounterValue, float64(s.Read.Rows), s.Name, s.Type)
		to <- prometheus.MustNewConstMetric(c.bytes, prometheus.CounterValue, float64(s.Read.Bytes), s.Name, s.Type)
		if s.Err != nil {
			to <- prometheus.MustNewConstMetric(c.up, prometheus.GaugeValue, 0, s.Name, s.Type)
		} else if !s.Checked.IsZero() {
			to <- prometheus.MustNewConstMetric(c.up, prometheus.GaugeValue, 1, s.Name, s.Type)
		}
	}
}
