package extensions

import (
	"net/netip"
	"time"

	"github.com/pgweir/pgweir/sql/plan"
)

// Event tells of a statement that has ended.
type Event struct {
	SessionID uint32
	// User logged in, and Role is the one whose rights count, which SET ROLE changes.
	User, Role           string
	Catalog, Application string
	Client               netip.AddrPort
	// Text is the statement. It is empty if that did not parse, and redacted if its node is Confidential.
	Text     string
	Start    time.Time
	Duration time.Duration
	// Tag is the command tag. It is empty if the statement failed, or the client did not take all its rows.
	Tag  string
	Rows int64
	Err  error
}

// Confidential is a node whose statement may hold secrets.
type Confidential interface {
	plan.Node
	// Redacted returns text that is safe to record.
	Redacted() string
}

// Listener hears of each statement that ends. The session waits for it.
type Listener func(Event)

// StatementListener adds a listener.
func (h *Hooks) StatementListener(listener Listener) {
	h.note("statement listener")
	h.set.Listeners = append(h.set.Listeners, listener)
}
