package catalog

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	// checkLifetime is how long the outcome of a check spares the source the next one.
	checkLifetime = time.Second
	checkTimeout  = 5 * time.Second
	// checkWait is how long Statuses waits for the checks that it starts.
	checkWait = 200 * time.Millisecond
)

// Status is a catalog, with its secrets masked, and how it is doing.
type Status struct {
	Definition
	Health
	// Read counts the statements that have ended since the catalog was mounted or altered.
	Read Traffic
}

// Health is the outcome of the last check of a catalog's source.
type Health struct {
	// Checked is when that ended. It is zero until the first has.
	Checked time.Time
	Took    time.Duration
	// Err is nil if the source answered.
	Err error
}

// Statuses returns every catalog in name order, and has those checked that have not just been. A check runs
// in the background, and is waited for briefly unless the last one was slow. So its outcome may show only next time.
func (m *Manager) Statuses(ctx context.Context) []Status {
	var mounts []*mount
	var awaited []<-chan struct{}
	m.mu.Lock()
	for _, mounted := range m.mounts {
		if mounts = append(mounts, mounted); !mounted.checking && time.Since(mounted.health.Checked) > checkLifetime {
			done := make(chan struct{})
			if mounted.health.Took < checkWait {
				awaited = append(awaited, done)
			}
			mounted.checking = true
			mounted.users++
			go m.check(mounted, done)
		}
	}
	m.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, checkWait)
	defer cancel()
	for _, done := range awaited {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	statuses := make([]Status, len(mounts))
	for i, mounted := range mounts {
		d, _ := m.masked(mounted.definition)
		statuses[i] = Status{d, mounted.health, mounted.read.Traffic()}
	}
	slices.SortFunc(statuses, func(a, b Status) int { return strings.Compare(a.Name, b.Name) })
	return statuses
}

// check records the health of an acquired catalog, and releases it.
func (m *Manager) check(mounted *mount, done chan<- struct{}) {
	defer close(done)
	defer m.release(mounted)
	started := time.Now()
	health := Health{Err: m.redact(mounted.definition, m.ping(mounted))}
	health.Checked, health.Took = time.Now(), time.Since(started)

	m.mu.Lock()
	before := mounted.health
	mounted.health, mounted.checking = health, false
	m.mu.Unlock()
	switch name := mounted.definition.Name; {
	case m.running.Err() != nil:
	case health.Err != nil && before.Err == nil:
		m.log.Warn("a catalog is down", "catalog", name, "error", health.Err)
	case health.Err == nil && before.Err != nil:
		m.log.Info("a catalog is up again", "catalog", name)
	}
}

func (m *Manager) ping(mounted *mount) (err error) {
	name := mounted.definition.Name
	defer sqlerr.Recover(&err, "reaching the catalog "+name)
	ctx, cancel := context.WithTimeoutCause(m.running, checkTimeout,
		sqlerr.New(sqlerr.ConnectionFailure, `catalog "%s" gave no answer within %v`, name, checkTimeout))
	defer cancel()
	plugin, err := m.pluginOf(mounted)
	if pinger, ok := plugin.(Pinger); ok && err == nil {
		if err = pinger.Ping(ctx); err != nil && ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	return err
}
