package session

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/pgwire/internal/settings"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	// maxRecent is how many statements are remembered after their end, and maxKeptText how many bytes of each text.
	maxRecent   = 1000
	maxKeptText = 4096
)

// History has the statements that are running and the last that ended, for gateway.queries. The zero value is ready.
type History struct {
	mu      sync.Mutex
	lastID  int64
	running []*tracked
	// recent is a ring, of which ended entries have been written.
	recent [maxRecent]record
	ended  int
}

type record struct {
	system.Query
	// role is the oid of the user, whose name a later role may have.
	role uint32
}

// tracked is a statement that has not ended. Only rows changes without History.mu.
type tracked struct {
	record
	scope *catalog.Scope
	rows  atomic.Int64
	// place is its index in History.running. listed says that it is there, and is for its own session alone.
	place  int
	listed bool
}

// kept returns the start of a text, in memory of its own if the text is part of a long one.
func kept(text string, whole int) string {
	if whole <= maxKeptText {
		return text
	}
	return strings.Clone(text[:min(len(text), maxKeptText)])
}

// track lists a statement as running. It has no scope if it failed before it could start.
func (s *Session) track(r *tracked, p parsed, start time.Time, scope *catalog.Scope) {
	r.scope, r.record = scope, record{role: s.account.OID, Query: system.Query{
		PID: int32(s.id), User: s.user, Catalog: s.settings.Text(settings.CurrentCatalog), Application: s.settings.Text(settings.ApplicationName),
		Text: kept(p.recordable(), len(p.message)), Start: start,
	}}
	h := &s.shared.History
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastID++
	h.running = append(h.running, r)
	r.ID, r.place, r.listed = h.lastID, len(h.running)-1, true
}

// untrack ends a statement, unless it has ended. One that was only prepared or described is not worth remembering.
func (h *History) untrack(r *tracked, remember bool, err error) {
	if !r.listed {
		return
	}
	ended := r.now()
	if ended.End = time.Now(); err != nil {
		failure := sqlerr.From(err)
		ended.Code, ended.Message = failure.Code, kept(failure.Message, len(failure.Message))
		if mayHoldSecret(ended.Text, err) {
			ended.Text = ""
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	last := h.running[len(h.running)-1]
	h.running[r.place], last.place = last, r.place
	h.running, r.listed, r.scope = slices.Delete(h.running, len(h.running)-1, len(h.running)), false, nil
	if remember {
		h.recent[h.ended%maxRecent] = ended
		h.ended++
	}
}

func (r *tracked) now() record {
	current := r.record
	if current.Rows = r.rows.Load(); r.scope != nil {
		current.Sources = r.scope.Meters()
	}
	return current
}

func (h *History) all() []record {
	h.mu.Lock()
	records := slices.Clone(h.recent[:min(h.ended, maxRecent)])
	running := make([]*tracked, len(h.running))
	for i, r := range h.running {
		running[i] = &tracked{record: r.record, scope: r.scope}
		running[i].rows.Store(r.rows.Load())
	}
	h.mu.Unlock()
	for _, r := range running { // a busy scope must not hold up every session
		records = append(records, r.now())
	}
	slices.SortFunc(records, func(a, b record) int { return cmp.Compare(a.ID, b.ID) })
	return records
}

func (e *env) Queries() (queries []system.Query) {
	roles, user := e.session.roles(), e.User()
	superuser, visible := e.session.IsSuperuser(user), map[uint32]bool{}
	for _, r := range e.session.shared.History.all() {
		if _, known := visible[r.role]; !known {
			account := roles.Account(r.User)
			visible[r.role] = superuser || account != nil && account.OID == r.role && roles.ActsFor(user, r.User)
		}
		if !visible[r.role] {
			r.Query = system.Query{ID: r.ID, PID: r.PID, User: r.User, Catalog: r.Catalog, Application: r.Application, Hidden: true}
		}
		queries = append(queries, r.Query)
	}
	return queries
}
