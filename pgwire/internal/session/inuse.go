package session

import (
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	// maxStreams is how many of a session's portals may each hold a connection to one source.
	maxStreams = 4
	// maxUnderWay is how many may have started and not ended. Each may hold an instance of the local engine, with its memory.
	maxUnderWay = 32
)

// sources returns the catalogs of the SQL sources that a query reads.
func (a analyzed) sources() (catalogs []string) {
	for _, table := range a.reads() {
		if _, remote := table.(catalog.SQLTable); remote && !slices.Contains(catalogs, table.Name().Catalog) {
			catalogs = append(catalogs, table.Name().Catalog)
		}
	}
	return catalogs
}

// streams returns the other portals that are not done with a source, newest first.
func (s *Session) streams(source string, asking *env) []*portal {
	return s.unfinished(asking, func(p *portal) bool { return slices.Contains(p.sources(), source) })
}

// unfinished returns the other portals that match and have rows to compute, newest first.
func (s *Session) unfinished(asking *env, match func(*portal) bool) (portals []*portal) {
	for _, p := range s.portals {
		if p.env != nil && p.env != asking && p.state == waiting && p.isQuery && match(p) {
			portals = append(portals, p)
		}
	}
	slices.SortFunc(portals, func(a, b *portal) int { return b.opened.Compare(a.opened) })
	return portals
}

// spool frees the sources of some portals, by keeping the rest of their rows.
func (s *Session) spool(portals []*portal) error {
	for _, p := range portals {
		if p.env == nil {
			continue // to make room for an earlier one
		}
		if err := s.workAhead(p, p.position.Drain); err != nil {
			return err
		}
	}
	return nil
}

// makeRoom keeps a session with many open cursors from taking all of a source's connections, or all memory.
func (s *Session) makeRoom(starting *portal) error {
	if len(s.portals) < maxStreams {
		return nil
	}
	for _, source := range starting.sources() {
		streams := slices.DeleteFunc(s.streams(source, starting.env), func(p *portal) bool { return !p.launched })
		if err := s.spool(streams[min(len(streams), maxStreams-1):]); err != nil {
			return err
		}
	}
	if !starting.isQuery {
		return nil
	}
	underWay := s.unfinished(starting.env, func(p *portal) bool { return p.launched })
	return s.spool(underWay[min(len(underWay), maxUnderWay-1):])
}

// refuseIfInUse refuses DDL that would pull a table from under one of the session's own portals.
func (s *Session) refuseIfInUse(e *env, definition ddl.Statement) error {
	var verb string
	switch d := definition.(type) {
	case *ddl.Drop:
		if d.Kind == ddl.Schema && !d.Cascade {
			return nil
		}
		verb = "DROP TABLE"
	case *ddl.Truncate:
		verb = "TRUNCATE"
	case *ddl.AlterTable, *ddl.CreateIndex, *ddl.Refresh:
		verb = d.Tag()
	default:
		return nil
	}
	for _, p := range s.portals {
		if !p.isQuery || p.depth == held || p.state == closed {
			continue
		}
		for _, table := range p.reads() {
			if table.Schema().Kind != "view" && slices.ContainsFunc(definition.Objects(), func(name plan.TableName) bool { return e.covers(name, table) }) {
				return sqlerr.New(sqlerr.ObjectInUse, `cannot %s "%s" because it is being used by active queries in this session`, verb, table.Name().Table)
			}
		}
	}
	return nil
}

// covers reports whether a name is that of a table or of its schema. The table may have been renamed since it was found.
func (e *env) covers(name plan.TableName, table plan.Table) bool {
	known := table.Name()
	if name.Table == "" {
		return name.Catalog == known.Catalog && name.Namespace == known.Namespace
	}
	stored, hasOID := table.(catalog.Stored)
	if !hasOID || name.Catalog != known.Catalog {
		return name == known
	}
	named, _ := e.Table(e.ctx, []string{name.Catalog, name.Namespace, name.Table}) // the statement itself reports a missing one
	current, found := named.(catalog.Stored)
	return found && current.OID() == stored.OID()
}
