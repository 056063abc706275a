package federate

import (
	"slices"

	"github.com/pgweir/pgweir/planner/internal/estimate"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/planner/internal/rowtest"
	"github.com/pgweir/pgweir/sql/plan"
)

// The costs of keys in a scan of files, in rows fetched from a source.
const (
	costPerFileRow   = 0.04
	costPerSiftedKey = 0.02
	costPerLookup    = 500
)

// Lookup is a scan of files that is given the keys of stages. A few are listed, and rule out files by their bounds
// and by an index. Any number of integers also sift its rows.
type Lookup struct {
	Scan *plan.Scan
	Keys []KeyFilter
}

func (l *Lookup) Columns() []plan.Column { return l.Scan.Cols }
func (l *Lookup) Children() []plan.Node  { return []plan.Node{l.Scan} }
func (l *Lookup) WithChildren(children []plan.Node) plan.Node {
	return &Lookup{Scan: children[0].(*plan.Scan), Keys: l.Keys}
}

// Narrow leaves it to the scan to read fewer columns. The joins above read those that are probed.
func (l *Lookup) Narrow(plan.ColumnSet) plan.Node { return l }

// Column returns the place among the scan's columns of the one that a filter probes.
func (l *Lookup) Column(filter KeyFilter) int {
	return slices.IndexFunc(l.Scan.Cols, func(c plan.Column) bool { return c.ID == columnOf(filter.Probe).ID })
}

// Indexed reports whether an index finds the files that have a filter's keys.
func (l *Lookup) Indexed(filter KeyFilter) bool {
	index := l.Scan.Files.Index
	return index != nil && index.Covers(l.Scan.Ordinals[l.Column(filter)], filter.Probe.Type())
}

// Sifts reports whether the filter's keys test each row of a Lookup, however many they are.
func (f KeyFilter) Sifts() bool {
	return rowtest.AsHeld(f.Probe, f.Key.Type()) && rowtest.IsNumber(f.Key.Type()) &&
		(optimizer.IsInteger(f.Key.Type()) || columnOf(f.Key) == f.Key && f.Key.Type().Equal(f.Probe.Type()))
}

// Estimate counts on the keys that sift. Files that others let through have further rows too.
func (l *Lookup) Estimate(e *estimate.Estimator) estimate.Estimate {
	rows := e.Of(l.Scan)
	for _, filter := range l.Keys {
		if filter.Sifts() {
			rows = rows.Keeping(filter.Probe, filter.Key, filter.Expected)
		}
	}
	return rows
}

// intoLookup returns l with the shipment's keys, or unchanged if they would not pay.
func (s *shipment) intoLookup(l *Lookup, probe plan.Expr, unchanged plan.Node) plan.Node {
	if l.Scan.Files == nil || s.repeats(l.Keys, probe) {
		return unchanged
	}
	filter, rows := s.filter, s.Of(l)
	filter.Probe, filter.Limit = probe, min(s.MaxKeys, alwaysShipped)
	filter.Equal = optimizer.Comparison(s.Functions, "=", probe.Type().OID, probe.Type().OID)
	dropped := rows.Rows - rows.Keeping(probe, filter.Key, filter.Expected).Rows
	saved := costPerFileRow*dropped*min(1, s.joined/rows.Rows) - costPerSiftedKey*filter.Expected - costPerLookup
	switch {
	case filter.Equal == nil || s.MaxKeys == 0:
		return unchanged
	case l.Indexed(filter) && filter.Expected <= float64(s.MaxKeys):
		// Whole files stay unread. A table of files may have no count of distinct values.
		if filter.Limit, saved = s.MaxKeys, dropped; filter.Expected <= alwaysShipped {
			saved = rows.Rows
		}
	case saved <= 0 || !filter.Sifts() && filter.Expected > float64(filter.Limit):
		return unchanged
	}
	s.saved += saved
	return &Lookup{Scan: l.Scan, Keys: append(slices.Clip(l.Keys), filter)}
}
