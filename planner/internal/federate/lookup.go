package federate

import (
	"slices"

	"github.com/pgweir/pgweir/planner/internal/estimate"
	"github.com/pgweir/pgweir/sql/plan"
)

// Lookup is a scan whose plan.FileIndex is given the keys of stages, and narrows its files.
type Lookup struct {
	Scan *plan.Scan
	Keys []KeyFilter
	// Ordinals has the column of the table that each of Keys probes.
	Ordinals []int
}

func (l *Lookup) Columns() []plan.Column { return l.Scan.Cols }
func (l *Lookup) Children() []plan.Node  { return []plan.Node{l.Scan} }
func (l *Lookup) WithChildren(children []plan.Node) plan.Node {
	return &Lookup{Scan: children[0].(*plan.Scan), Keys: l.Keys, Ordinals: l.Ordinals}
}

// Narrow leaves it to the scan to read fewer columns.
func (l *Lookup) Narrow(plan.ColumnSet) plan.Node { return l }

// Estimate is that of the scan, since the files that are read have other rows too.
func (l *Lookup) Estimate(e *estimate.Estimator) estimate.Estimate { return e.Of(l.Scan) }

// intoLookup returns l with the shipment's keys, or unchanged if no index makes use of them.
func (s *shipment) intoLookup(l *Lookup, probe plan.Expr, unchanged plan.Node) plan.Node {
	scan, filter := l.Scan, s.filter
	ordinal := scan.Ordinals[slices.IndexFunc(scan.Cols, func(c plan.Column) bool { return c.ID == columnOf(probe).ID })]
	if scan.Files == nil || scan.Files.Index == nil || !scan.Files.Index.Covers(ordinal, probe.Type()) {
		return unchanged
	}
	rows := s.Of(scan)
	saved := rows.Rows - rows.Keeping(probe, filter.Expected).Rows
	if filter.Expected <= alwaysShipped { // a table of files may have no count of distinct values
		saved = rows.Rows
	}
	s.saved += saved
	filter.Probe, filter.Limit = probe, s.MaxKeys
	return &Lookup{Scan: scan, Keys: append(slices.Clip(l.Keys), filter), Ordinals: append(slices.Clip(l.Ordinals), ordinal)}
}
