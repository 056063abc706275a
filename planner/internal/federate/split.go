package federate

import (
	"slices"

	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/plan"
)

// A scan is split if it fetches so many rows from so many blocks. Below that a further connection costs more than it brings.
const (
	minSplitRows   = 200_000
	minSplitBlocks = 1024
)

// markSplits notes the Remotes that several connections should read. Their rows then come in any order,
// which is legal where a Remote only filters and computes the rows of one table.
func (p *planner) markSplits(root plan.Node) plan.Node {
	return plan.Transform(root, func(n plan.Node) plan.Node {
		remote, ok := n.(*Remote)
		if !ok || !p.Pushdown || p.Connections < 2 || len(remote.Keys) > 0 || p.Of(remote).Rows < minSplitRows || optimizer.IsVolatile(remote.Plan) {
			return n
		}
		if scan := onlyScan(remote.Plan); scan == nil || scan.Table.Schema().Blocks < minSplitBlocks {
			return n
		}
		split := *remote
		split.Connections = p.Connections
		return &split
	})
}

// onlyScan returns the scan of a plan that takes each of its rows by itself, or nil.
func onlyScan(n plan.Node) *plan.Scan {
	switch n := n.(type) {
	case *plan.Scan:
		return n
	case *plan.Filter, *plan.Project:
		if !slices.ContainsFunc(plan.Exprs(n), plan.HasSubquery) {
			return onlyScan(n.Children()[0])
		}
	}
	return nil
}

// ReadsByKey reports whether a Remote reads one row by its primary key, for which one plan suits all values.
func (r *Remote) ReadsByKey() bool {
	scan, fixed := onlyScan(r.Plan), map[int]bool{}
	if scan == nil {
		return false
	}
	plan.Walk(r.Plan, func(n plan.Node) {
		if filter, ok := n.(*plan.Filter); ok {
			for _, cond := range plan.Conjuncts(filter.Cond) {
				if left, right, ok := plan.Equality(cond); ok && columnOf(left) != nil && len(plan.Reads(right)) == 0 {
					if i := slices.IndexFunc(scan.Cols, func(c plan.Column) bool { return c.ID == columnOf(left).ID }); i >= 0 {
						fixed[scan.Ordinals[i]] = true
					}
				}
			}
		}
	})
	key := scan.Table.Schema().PrimaryKey
	return len(key) > 0 && !slices.ContainsFunc(key, func(ordinal int) bool { return !fixed[ordinal] })
}

// Parts returns the table of a split Remote, and queries that together give its rows.
// They are more than the connections, so that none of those is left with much to do at the end.
func (r *Remote) Parts() (_ plan.TableName, queries []dialect.Query, _ error) {
	const partsEach = 4
	scan := onlyScan(r.Plan)
	parts, blocks := int64(partsEach*r.Connections), scan.Table.Schema().Blocks
	for i := range parts {
		part, piece := *r, *scan
		// The table may have grown since it was measured, so the last part has no end.
		piece.Table = &dialect.Blocks{Table: scan.Table, From: blocks * i / parts, To: blocks * ((i + 1) % parts) / parts}
		part.Plan = plan.Transform(r.Plan, func(n plan.Node) plan.Node {
			if n == plan.Node(scan) {
				return &piece
			}
			return n
		})
		query, err := part.Query()
		if err != nil {
			return plan.TableName{}, nil, err
		}
		queries = append(queries, query)
	}
	return scan.Table.Name(), queries, nil
}
