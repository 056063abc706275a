package stall

import (
	"context"
	"errors"
	"net"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/option"
)

// Probe asks a source over a new connection for the ids of the connections for which it has no work in hand: they are idle, or
// cannot send. Its error is that of connecting. A source that was reached and cannot tell gives no ids.
type Probe func(ctx context.Context) (ids []string, err error)

// Watchdog is for a database, which may rightly be silent for hours while it works. When a connection has been waited for
// during half of the timeout, a probe gets the other half. The connection is dropped if it is still silent then,
// and the source either has not answered or is not working for it.
type Watchdog struct {
	timeout time.Duration
	probe   Probe
	// open ends at Close.
	open  context.Context
	close context.CancelFunc

	mu    sync.Mutex
	lines map[*Line]*watched
	// patrolling says that there is a goroutine, which there is while there are lines.
	patrolling bool
}

type watched struct {
	id   string
	drop func()
	// last is where the line was at the last round, and still counts the rounds for which it has waited there.
	last  position
	still int
}

// NewWatchdog takes its timeout from a catalog's Option, and does nothing if that is 0.
func NewWatchdog(catalogName string, options catalog.Options, probe Probe) (*Watchdog, error) {
	seconds, err := option.Int(catalogName, options, Option, DefaultSeconds, 0)
	if err != nil {
		return nil, err
	}
	w := &Watchdog{timeout: time.Duration(seconds) * time.Second, probe: probe, lines: map[*Line]*watched{}}
	w.open, w.close = context.WithCancel(context.Background())
	return w, nil
}

// Close stops watching.
func (w *Watchdog) Close() { w.close() }

// Watch adds a connection until Forget. drop closes its socket.
func (w *Watchdog) Watch(line *Line, id string, drop func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lines[line] = &watched{id: id, drop: drop}
	if !w.patrolling && w.timeout > 0 {
		w.patrolling = true
		go w.patrol()
	}
}

// Forget removes a connection, if it is there.
func (w *Watchdog) Forget(line *Line) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.lines, line)
}

const roundsInHalf = 4

func (w *Watchdog) patrol() {
	for {
		select {
		case <-time.After(w.timeout / 2 / roundsInHalf):
		case <-w.open.Done():
			return
		}
		silent, more := w.round()
		if !more {
			return
		} else if len(silent) > 0 {
			w.judge(silent)
		}
	}
}

// round returns the lines that have been silent for long, and whether there are any lines.
func (w *Watchdog) round() (silent map[*Line]watched, more bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	silent = map[*Line]watched{}
	for line, state := range w.lines {
		now := line.position()
		if state.still++; now != state.last || !now.waiting() {
			state.last, state.still = now, 0
		} else if state.still >= roundsInHalf {
			silent[line], state.still = *state, 0
		}
	}
	w.patrolling = len(w.lines) > 0
	return silent, w.patrolling
}

func (w *Watchdog) judge(silent map[*Line]watched) {
	ctx, cancel := context.WithTimeout(w.open, w.timeout/2)
	defer cancel()
	unserved, err := w.probe(ctx)
	<-ctx.Done() // what the source had just sent may be on its way
	for line, state := range silent {
		if w.open.Err() == nil && line.position() == state.last && (isSilence(err) || slices.Contains(unserved, state.id)) {
			line.stalled.Store(true)
			state.drop()
		}
	}
}

// isSilence is false for a refusal, such as that of a server which has too many connections: it shows life.
func isSilence(err error) bool {
	failure, ok := errors.AsType[net.Error](err)
	return ok && failure.Timeout() || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, syscall.EHOSTUNREACH) || errors.Is(err, syscall.ENETUNREACH)
}
