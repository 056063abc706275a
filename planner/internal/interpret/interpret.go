// Package interpret runs the parts of a plan that read only system relations, row by row in Go.
//
// Those queries are small, and what they cost is the metadata that they make the sources read. So a join hands the
// keys that it has found to its next table, and a correlated subquery looks up just what its outer row asks for.
// The local engine could do neither, and takes longer to start than most of them take to run.
package interpret

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Table stands for a part of a plan. It is a catalog.ScanTable.
type Table struct {
	// Plan is the part, whose columns are the table's.
	Plan   plan.Node
	scope  eval.Scope
	name   plan.TableName
	schema *plan.Schema
}

// Carve replaces each largest part of a plan that this package can run, and that reads a system relation, by a scan of a Table.
func Carve(n plan.Node, scope eval.Scope) plan.Node {
	var name *plan.TableName
	runnable, defined := true, map[plan.CTEID]bool{}
	var read []plan.CTEID
	plan.Walk(n, func(n plan.Node) {
		switch n := n.(type) {
		case *plan.Scan:
			if _, ok := n.Table.(*system.Table); ok {
				name = new(n.Table.Name())
			}
		case *plan.With:
			defined[n.ID] = true
		case *plan.Recursive:
			defined[n.ID] = true
		case *plan.CTERef:
			read = append(read, n.ID)
		}
		runnable = runnable && canRun(n)
	})
	if name == nil {
		return n
	}
	if !runnable || len(plan.Outer(n)) > 0 || slices.ContainsFunc(read, func(id plan.CTEID) bool { return !defined[id] }) {
		return plan.MapInputs(n, func(input plan.Node) plan.Node { return Carve(input, scope) })
	}
	scan, schema := &plan.Scan{Cols: n.Columns()}, &plan.Schema{Rows: max(cost(n, nil), 1)}
	for i, c := range scan.Cols {
		scan.Ordinals, schema.Columns = append(scan.Ordinals, i), append(schema.Columns, plan.TableColumn{Name: c.Name, Type: c.Type})
	}
	scan.Table = &Table{Plan: n, scope: scope, name: *name, schema: schema}
	return scan
}

func canRun(n plan.Node) bool {
	all := func(outputs []plan.Output, test func(*plan.AggregateCall) bool) bool {
		return !slices.ContainsFunc(outputs, func(o plan.Output) bool {
			call, ok := o.Expr.(*plan.AggregateCall)
			return !ok || !test(call)
		})
	}
	switch n := n.(type) {
	case *plan.Scan:
		_, ok := n.Table.(*system.Table)
		return ok
	case *plan.Join:
		return n.Kind == plan.InnerJoin || n.Kind == plan.LeftJoin
	case *plan.Aggregate:
		return n.Sets == nil && all(n.Outputs, func(call *plan.AggregateCall) bool {
			return call.Func.Kind == function.Aggregate && call.Func.Fold != nil
		})
	case *plan.Window:
		return all(n.Outputs, func(call *plan.AggregateCall) bool { return rankings[call.Func.Spellings[function.DuckDB]] != nil })
	case *plan.Values, *plan.Filter, *plan.Project, *plan.Expand, *plan.Sort, *plan.Limit, *plan.SetOp, *plan.With, *plan.Recursive, *plan.CTERef:
		return true
	}
	return false
}

func (t *Table) Name() plan.TableName { return t.name }
func (t *Table) Schema() *plan.Schema { return t.schema }

// Rows runs the part, and returns some of its columns.
func (t *Table) Rows(ctx context.Context, ordinals []int) (rows [][]types.Datum, err error) {
	defer sqlerr.Recover(&err, "reading the system catalogs")
	defer func() {
		r := recover()
		if f, ok := r.(failure); ok {
			err = f.err
		} else if r != nil {
			panic(r)
		}
	}()
	m := &machine{Scope: t.scope, registers: make([]types.Datum, plan.NamerAfter(t.Plan).Column("", types.Type{}).ID), ctes: map[plan.CTEID]*cte{}}
	m.Context, m.Special = ctx, m.special
	all, columns := t.Plan.Columns(), make([]plan.Column, len(ordinals))
	for i, ordinal := range ordinals {
		columns[i] = all[ordinal]
	}
	return m.collect(m.node(t.Plan), nil, columns), nil
}

func (t *Table) Scan(ctx context.Context, request catalog.ScanRequest) (batch.Reader, error) {
	rows, err := t.Rows(ctx, request.Columns)
	columns := make([]types.Type, len(request.Columns))
	for i, ordinal := range request.Columns {
		columns[i] = t.schema.Columns[ordinal].Type
	}
	return &reader{rows, batch.NewBuilder(columns)}, err
}

type reader struct {
	rows    [][]types.Datum
	builder *batch.Builder
}

func (r *reader) Next() (_ arrow.RecordBatch, err error) {
	if len(r.rows) == 0 {
		return nil, io.EOF
	}
	for ; len(r.rows) > 0 && !r.builder.Full(); r.rows = r.rows[1:] {
		err = errors.Join(err, r.builder.Append(r.rows[0]))
	}
	if err != nil {
		return nil, err
	}
	return r.builder.Finish(), nil
}

func (r *reader) Close() {}
