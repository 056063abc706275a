package session

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/pgwire/internal/settings"
	"github.com/pgweir/pgweir/pgwire/internal/views"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
)

var _ system.Server = (*env)(nil)

const (
	stateActive = "active"
	// maxShownQuery is where PostgreSQL cuts the query of pg_stat_activity, in bytes.
	maxShownQuery = 1023
)

var idleStates = map[byte]string{'I': "idle", 'T': "idle in transaction", 'E': "idle in transaction (aborted)"}

func (s *Session) showActive(statement parsed) {
	query := statement.shown
	if len(query) > maxShownQuery {
		query = strings.Clone(strings.ToValidUTF8(query[:maxShownQuery], "")) // so that an idle session does not keep the rest
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	a := &s.activity
	a.State, a.Query, a.QueryStart, a.StateChanged, a.TransactionStart = stateActive, query, s.received, s.received, s.tx.start
}

// withholdQuery takes back the text of a statement that has turned out to hold a secret.
func (s *Session) withholdQuery() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.activity.Query = ""
}

func (s *Session) showIdle() {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := &s.activity
	if a.State, a.StateChanged = idleStates[s.status()], time.Now(); s.tx == nil || s.tx.failed {
		a.TransactionStart = time.Time{}
	}
}

// backend describes the session to another.
func (s *Session) backend() views.Backend {
	s.mu.Lock()
	b := s.activity
	s.mu.Unlock()
	b.PID, b.User = int32(s.id), s.user
	b.Catalog, b.Application = s.settings.Text(settings.CurrentCatalog), s.settings.Text(settings.ApplicationName)
	if b.State != stateActive {
		b.WaitEventType, b.WaitEvent = "Client", "ClientRead"
	} else if s.locks.Waiting() {
		b.WaitEventType, b.WaitEvent = "Lock", "advisory"
	}
	return b
}

// CountByState counts the sessions in each state, also where there are none.
func (b *Backends) CountByState() map[string]int {
	counts := map[string]int{stateActive: 0}
	for _, state := range idleStates {
		counts[state] = 0
	}
	for _, s := range b.all() {
		s.mu.Lock()
		counts[cmp.Or(s.activity.State, idleStates['I'])]++
		s.mu.Unlock()
	}
	return counts
}

func (e *env) SessionRows(view string) []map[string]any { return views.Rows(e, view) }

func (e *env) Settings() []views.Setting { return e.session.settings.Describe() }

func (e *env) Backends() (backends []views.Backend) {
	roles, user := e.session.roles(), e.User()
	for _, s := range e.session.shared.Backends.all() {
		b := s.backend()
		if !roles.ActsFor(user, b.User) {
			b = views.Backend{PID: b.PID, Catalog: b.Catalog, User: b.User, Application: b.Application, Hidden: true}
		}
		backends = append(backends, b)
	}
	return backends
}

func (e *env) Locks() (locks []views.Lock) {
	for _, s := range e.session.shared.Backends.all() {
		for _, l := range s.locks.Locks() {
			lock := function.AdvisoryLock{Key: l.Number, Pair: l.Pair, Shared: l.Shared}
			locks = append(locks, views.Lock{AdvisoryLock: lock, Catalog: l.Catalog, PID: int32(s.id), Granted: l.Granted})
		}
	}
	return locks
}

func (e *env) PreparedStatements() (list []views.PreparedStatement) {
	s := e.session
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(s.statements)) {
		if name == "" {
			continue
		}
		p := s.statements[name]
		described := views.PreparedStatement{
			Name: name, Statement: p.shown, Prepared: p.created, ParameterTypes: oidsOf(p.params), FromSQL: p.fromSQL, Plans: p.runs.Load(),
		}
		if p.returnsRows {
			described.ResultTypes = make([]types.OID, len(p.columns))
		}
		for i, column := range p.columns {
			described.ResultTypes[i] = column.Type.OID
		}
		list = append(list, described)
	}
	return list
}

func (e *env) Cursors() (list []views.Cursor) {
	s := e.session
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(s.portals)) {
		p := s.portals[name]
		described := views.Cursor{Name: name, Statement: p.shown, Created: p.opened}
		if d := p.declared; d != nil {
			described.Holdable, described.Binary, described.Scrollable = d.Hold, d.Binary, !d.NoScroll
		}
		list = append(list, described)
	}
	return list
}
