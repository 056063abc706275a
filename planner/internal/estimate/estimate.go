// Package estimate guesses how many rows a plan returns, from its sources' statistics. No answer depends on it.
package estimate

import (
	"cmp"
	"maps"

	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
)

// What is assumed where nothing is known.
const (
	defaultRows     = 1000
	defaultDistinct = 200
	rowsPerSet      = 100
)

// Estimate describes a node's rows.
type Estimate struct {
	Rows    float64
	columns map[plan.ColumnID]column
}

type column struct {
	// distinct counts the values in these rows, and domain those in the table that they came from.
	distinct, domain float64
	tableRows        float64
	stats            *plan.ColumnStats
	// keyed has the share of the rows that the keys of another column left. The join with that column drops no more.
	keyed map[plan.ColumnID]float64
	// total says that an aggregate function computed the column.
	total bool
}

// Opaque is a node of a later stage, which knows its own estimate.
type Opaque interface {
	Estimate(*Estimator) Estimate
}

// Estimator estimates the nodes of one statement.
type Estimator struct {
	scope   eval.Scope
	samples *Samples
	known   map[plan.Node]Estimate
	// ctes holds each WITH query's definition, once its With node has been seen.
	ctes map[plan.CTEID]plan.Node
	// tested has the columns that conditions read. It is nil for a plan of one table, in which estimates matter little.
	tested plan.ColumnSet
}

// New returns an estimator for a plan and for what it is rewritten to.
func New(scope eval.Scope, samples *Samples, root plan.Node) *Estimator {
	e := &Estimator{scope: scope, samples: samples, known: map[plan.Node]Estimate{}, ctes: map[plan.CTEID]plan.Node{}}
	var conds []plan.Expr
	scans := 0
	plan.Walk(root, func(n plan.Node) {
		switch n := n.(type) {
		case *plan.With:
			e.ctes[n.ID] = n.Def
		case *plan.Filter, *plan.Join:
			conds = append(conds, plan.Exprs(n)...)
		case *plan.Scan:
			scans++
		}
	})
	if scans > 1 {
		e.tested = plan.Reads(conds...)
	}
	return e
}

// Of estimates a node.
func (e *Estimator) Of(n plan.Node) Estimate {
	estimate, ok := e.known[n]
	if !ok {
		estimate = e.compute(n)
		estimate.Rows = max(estimate.Rows, 1)
		e.known[n] = estimate
	}
	return estimate
}

// Try estimates the rows of a node that may be discarded, and so does not remember it.
func (e *Estimator) Try(n plan.Node) float64 { return max(e.compute(n).Rows, 1) }

func (e *Estimator) compute(n plan.Node) Estimate {
	switch n := n.(type) {
	case Opaque:
		return n.Estimate(e)
	case *plan.Scan:
		return e.scan(n)
	case *plan.Values:
		return Estimate{Rows: float64(len(n.Rows))}
	case *plan.Filter:
		return e.filter(e.Of(n.Input), plan.Conjuncts(n.Cond))
	case *plan.Project:
		return e.Of(n.Input).project(n.Outputs)
	case *plan.Join:
		return e.join(n)
	case *plan.Aggregate:
		input, groups := e.Of(n.Input), 1.0
		for _, key := range n.Keys {
			groups = min(groups*input.Distinct(key.Expr), input.Rows)
		}
		grouped := input.project(n.Keys).withRows(groups * max(1, float64(len(n.Sets))/2))
		for _, o := range n.Outputs {
			grouped.columns[o.ID] = column{distinct: groups, domain: groups, tableRows: groups, total: true}
		}
		return grouped
	case *plan.Limit:
		input := e.Of(n.Input)
		if count, ok := n.Count.(*plan.Const); ok && count.Value != nil {
			return input.withRows(min(input.Rows, float64(count.Value.(int64))))
		}
		return input
	case *plan.Expand:
		return e.Of(n.Input).withRows(e.Of(n.Input).Rows * rowsPerSet)
	case *plan.SetOp:
		first := e.relabel(n.Inputs[0], n.Cols)
		for _, input := range n.Inputs[1:] {
			if n.Kind == plan.Union {
				first.Rows += e.Of(input).Rows
			}
		}
		return first
	case *plan.CTERef:
		if def := e.ctes[n.ID]; def != nil {
			return e.relabel(def, n.Cols)
		}
	case *plan.With:
		return e.Of(n.Body)
	case *plan.Sort, *plan.Window:
		return e.Of(n.Children()[0])
	}
	return Estimate{Rows: defaultRows}
}

func (e *Estimator) scan(n *plan.Scan) Estimate {
	schema := n.Table.Schema()
	estimate := Estimate{Rows: schema.Rows, columns: map[plan.ColumnID]column{}}
	if n.Files != nil {
		estimate.Rows = fileRows(n)
	} else if estimate.Rows <= 0 {
		estimate.Rows = defaultRows
	}
	for i, c := range n.Cols {
		stats := &plan.ColumnStats{Distinct: estimate.Rows}
		if n.Ordinals[i] != plan.PositionOrdinal {
			stats = &schema.Columns[n.Ordinals[i]].Stats
		}
		distinct := stats.Distinct
		if n.Files != nil && n.Ordinals[i] != plan.PositionOrdinal {
			stats = cmp.Or(e.fileStats(n, i, estimate.Rows), stats)
			distinct = cmp.Or(distinct, stats.Distinct)
		}
		if len(schema.PrimaryKey) == 1 && schema.PrimaryKey[0] == n.Ordinals[i] {
			distinct = estimate.Rows
		} else if distinct <= 0 {
			distinct = min(estimate.Rows, max(defaultDistinct, estimate.Rows/10))
		}
		estimate.columns[c.ID] = column{distinct: distinct, domain: distinct, tableRows: estimate.Rows, stats: stats}
	}
	return estimate
}

func (e *Estimator) relabel(n plan.Node, columns []plan.Column) Estimate {
	outputs := plan.PassThrough(n.Columns())
	for i := range outputs {
		outputs[i].Column = columns[i]
	}
	return e.Of(n).project(outputs)
}

func (s Estimate) withRows(rows float64) Estimate { return Estimate{Rows: rows, columns: s.columns} }

func (s Estimate) project(outputs []plan.Output) Estimate {
	projected := Estimate{Rows: s.Rows, columns: map[plan.ColumnID]column{}}
	for _, o := range outputs {
		projected.columns[o.ID] = s.column(o.Expr)
	}
	return projected
}

// column describes an expression's values. One computed from a single column has at most as many.
func (s Estimate) column(e plan.Expr) column {
	c := column{distinct: s.Rows, domain: s.Rows, tableRows: s.Rows}
	reads := plan.Reads(e)
	if len(reads) == 0 {
		c.distinct, c.domain = 1, 1
	}
	for id := range reads {
		if known, ok := s.columns[id]; ok && len(reads) == 1 {
			c = known
		}
	}
	if _, plain := e.(*plan.ColumnRef); !plain {
		c.stats = nil
	}
	c.distinct = max(1, min(c.distinct, s.Rows))
	return c
}

// Distinct estimates how many values an expression takes in these rows.
func (s Estimate) Distinct(e plan.Expr) float64 { return s.column(e).distinct }

// Domain estimates how many values an expression takes in its whole table.
func (s Estimate) Domain(e plan.Expr) float64 { return max(1, s.column(e).domain) }

// IndexedRows returns the rows of the table in which an index finds e's values, or 0 if none does.
func (s Estimate) IndexedRows(e plan.Expr) float64 {
	if c := s.column(e); c.stats != nil && c.stats.Indexed {
		return c.tableRows
	}
	return 0
}

// Keeping returns the estimate of the rows in which probe has one of n values of key.
func (s Estimate) Keeping(probe, key plan.Expr, n float64) Estimate {
	share := min(1, n/s.Domain(probe))
	result := s.narrowed(plan.Reads(probe), share)
	for id := range plan.Reads(probe) {
		c := result.columns[id]
		keyed := map[plan.ColumnID]float64{}
		maps.Copy(keyed, c.keyed)
		for from := range plan.Reads(key) {
			keyed[from] = share
		}
		if c.keyed = keyed; c.domain > 0 {
			result.columns[id] = c
		}
	}
	return result
}

// keyedShare returns the share of the rows that keys of key have left by probe.
func (s Estimate) keyedShare(probe, key plan.Expr) float64 {
	for id := range plan.Reads(key) {
		if share := s.column(probe).keyed[id]; share > 0 {
			return share
		}
	}
	return 1
}

// narrowed returns the estimate of a share of the rows, which a test of these columns picked.
func (s Estimate) narrowed(tested plan.ColumnSet, share float64) Estimate {
	result := Estimate{Rows: s.Rows * share, columns: maps.Clone(s.columns)}
	for id := range tested {
		if c, ok := s.columns[id]; ok && len(tested) == 1 {
			c.distinct *= share
			result.columns[id] = c
		}
	}
	return result
}

func (e *Estimator) join(n *plan.Join) Estimate {
	left, right := e.Of(n.Left), e.Of(n.Right)
	leftColumns := plan.SetOf(n.Left.Columns())
	both := Estimate{columns: map[plan.ColumnID]column{}}
	maps.Copy(both.columns, left.columns)
	maps.Copy(both.columns, right.columns)
	// Several keys are rarely independent: together they take no more values than the smaller table has rows.
	combinations, widest, leftTable, rightTable, matched := 1.0, 1.0, 1.0, 1.0, 1.0
	var others []plan.Expr
	keyed := 1.0
	for _, cond := range plan.Conjuncts(n.Cond) {
		call, ok := cond.(*plan.Call)
		if !ok || call.Func.Role != function.Equal && call.Func.Role != function.Same {
			others = append(others, cond)
			continue
		}
		l, r := call.Args[0], call.Args[1]
		if !plan.Reads(l).Within(leftColumns) {
			l, r = r, l
		}
		domain := max(left.Domain(l), right.Domain(r))
		combinations, widest = combinations*domain, max(widest, domain)
		leftTable, rightTable = max(leftTable, left.column(l).tableRows), max(rightTable, right.column(r).tableRows)
		matched = min(matched, right.Distinct(r)/right.keyedShare(r, l)/left.Domain(l)/left.keyedShare(l, r))
		keyed *= left.keyedShare(l, r) * right.keyedShare(r, l)
	}
	both.Rows = left.Rows * right.Rows / keyed / max(widest, min(combinations, leftTable, rightTable))
	inner := e.filter(both, others)
	switch n.Kind {
	case plan.LeftJoin:
		return both.withRows(max(inner.Rows, left.Rows))
	case plan.FullJoin:
		return both.withRows(max(inner.Rows, left.Rows, right.Rows))
	case plan.SemiJoin:
		return left.withRows(left.Rows * matched)
	case plan.AntiJoin:
		return left.withRows(left.Rows * max(1-matched, unknownShare))
	}
	return inner
}
