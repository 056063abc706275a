package catalog

import "sync/atomic"

// Traffic is what has been read from a catalog. Bytes measures values as the gateway holds them.
type Traffic struct{ Rows, Bytes int64 }

// Meter counts what is read from one catalog. It is safe for concurrent use.
type Meter struct {
	catalog     string
	rows, bytes atomic.Int64
}

// Catalog returns the catalog's name.
func (m *Meter) Catalog() string { return m.catalog }

// Add counts some more.
func (m *Meter) Add(t Traffic) {
	m.rows.Add(t.Rows)
	m.bytes.Add(t.Bytes)
}

// Traffic returns the counts so far.
func (m *Meter) Traffic() Traffic { return Traffic{m.rows.Load(), m.bytes.Load()} }

// Meter returns the statement's meter for the catalog with this exact name.
func (s *Scope) Meter(catalogName string) *Meter {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.meters {
		if m.catalog == catalogName {
			return m
		}
	}
	m := &Meter{catalog: catalogName}
	s.meters = append(s.meters, m)
	return m
}

// Meters returns the statement's meters, also after Release. The list is shared, so never change it.
func (s *Scope) Meters() []*Meter {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.meters
}

// settleMeters adds the statement's counts to those of its catalogs.
func (s *Scope) settleMeters() {
	for _, m := range s.meters {
		if mounted := s.pinned[m.catalog]; mounted != nil {
			mounted.read.Add(m.Traffic())
		}
	}
}
