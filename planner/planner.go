// Package planner takes a parsed statement to its rows: analysis, optimization, federation and execution.
// It is exported for the gateway's own wiring; an extension reaches it by the hooks of package extensions.
package planner

import (
	"io"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/planner/internal/engine"
	"github.com/pgweir/pgweir/planner/internal/estimate"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Config is what a Planner is built from.
type Config struct {
	Functions  *function.Registry
	Rules      Rules
	Strategies []Strategy
	System     *system.Catalogs
	// MemoryLimit is the local engine's budget in bytes, over all queries.
	MemoryLimit int64
	// SpillDir is where the local engine spills. The planner empties it at start.
	SpillDir string
}

// Session is one client's state, as one statement sees it. Only the gateway implements it, so later releases may add methods.
type Session interface {
	function.Env
	catalog.Resolver
	catalog.Access
	catalog.Guard
	// Notice sends the client a NOTICE.
	Notice(notice *sqlerr.Error)
	// LockTimeout is the longest wait for a lock, or 0 for no limit.
	LockTimeout() time.Duration
	// InTransactionBlock reports whether other statements share this one's transaction.
	InTransactionBlock() bool
	// ReceiveCopy asks the client for the data of a COPY, and returns it. Only the statement's own goroutine may read it.
	ReceiveCopy(binary bool, columns int) io.Reader
	// SendCopy gives the client the data of a COPY, a message for each call of send.
	SendCopy(binary bool, columns int, produce func(send func(data []byte) error) error) error
}

// Planner analyzes and runs statements. It is safe for concurrent use.
type Planner struct {
	config  Config
	engine  *engine.Engine
	samples *estimate.Samples
}

// New returns a planner.
func New(config Config) (*Planner, error) {
	local, err := engine.New(config.MemoryLimit, config.SpillDir)
	if err != nil {
		return nil, err
	}
	return &Planner{config: config, engine: local, samples: estimate.NewSamples()}, nil
}

// Close releases the local engine. Every cursor must have been closed.
func (p *Planner) Close() { p.engine.Close() }
