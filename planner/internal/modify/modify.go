// Package modify runs INSERT, UPDATE, DELETE, MERGE and COPY on a table that is changed row by row.
// A query finds the rows and their new values; defaults and constraints are then seen to in Go.
package modify

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Host is what a statement needs from the planner.
type Host struct {
	Work      catalog.Work
	Scope     eval.Scope
	Functions *function.Registry
	// Produce runs a query, or takes the rows of a CopyIn.
	Produce func(query plan.Node, emit func(row []types.Datum) error) error
	// Bind resolves a stored expression over a table's columns.
	Bind func(sql string, columns []plan.Column) (plan.Expr, error)
}

// Result is what a statement has done.
type Result struct {
	Changed int64
	// Returned are the rows of RETURNING.
	Returned [][]types.Datum
}

// run is one statement under way.
type run struct {
	Host
	*lowered
	writer   catalog.RowWriter
	complete func(row []types.Datum) error
	// defaults holds each column's default once it has been needed.
	defaults []eval.Func
	row      []types.Datum
	// touched has the positions of the rows that have been updated or deleted.
	touched  *roaring64.Bitmap
	upserts  []upsert
	changed  int64
	returned *returning
}

// Run carries out the Modify that root is, or returns catalog.ErrStale.
func Run(host Host, root plan.Node) (Result, error) {
	node := plan.ModifyOf(root)
	if err := checkAssignable(node); err != nil {
		return Result{}, err
	}
	writer, err := node.Target.Table.(catalog.RowTable).Change(host.Scope.Context, host.Work, intentOf(node))
	if err != nil {
		return Result{}, err
	}
	defer writer.Close()
	keyed, _ := writer.(catalog.KeyedWriter)
	r := &run{Host: host, lowered: lower(root, host.Functions, keyed != nil && keyed.WantsDeleted()), writer: writer, touched: roaring64.New()}
	r.row, r.defaults = make([]types.Datum, len(r.columns)), make([]eval.Func, len(r.columns))
	if r.complete, err = Complete(host.Work, node.Target.Table); err != nil {
		return Result{}, err
	}
	r.returned = r.newReturning()
	if err := r.arbitrate(); err != nil {
		return Result{}, err
	}
	if err := host.Produce(r.query, r.apply); err != nil {
		return Result{}, err
	}
	if err := r.finishUpserts(); err != nil {
		return Result{}, err
	}
	returned, err := r.returnedRows()
	if err != nil {
		return Result{}, err
	}
	return Result{Changed: r.changed, Returned: returned}, writer.Finish()
}

// Query returns the query that finds a statement's rows.
func Query(root plan.Node, functions *function.Registry) plan.Node {
	return lower(root, functions, false).query
}

func actionsOf(node *plan.Modify) []plan.Action {
	if node.Conflict != nil {
		return append(slices.Clone(node.Actions), node.Conflict.Action)
	}
	return node.Actions
}

func intentOf(node *plan.Modify) catalog.Intent {
	intent := catalog.Intent{Verb: node.Verb}
	for _, action := range actionsOf(node) {
		switch action.Verb {
		case plan.Insert:
			intent.Inserts = true
		case plan.Delete:
			intent.Deletes = true
		case plan.Update:
			intent.Updates = true
			for _, a := range action.Set {
				intent.Assigned = append(intent.Assigned, a.Ordinal)
			}
		}
	}
	return intent
}

// apply acts on one row of the query.
func (r *run) apply(found []types.Datum) error {
	step := r.steps[0]
	if r.chosen >= 0 {
		if found[r.chosen] == nil {
			return nil
		}
		step = r.steps[found[r.chosen].(int64)]
	}
	switch step.verb {
	case plan.DoNothing:
		return nil
	case plan.Insert:
		return r.insert(step, found)
	}
	at := plan.Position(found[r.position].(int64))
	if !r.touched.CheckedAdd(uint64(at)) {
		if r.node.Verb == plan.Merge {
			return sqlerr.New(sqlerr.CardinalityViolation, "MERGE command cannot affect row a second time").
				WithHint("Ensure that not more than one source row matches any one target row.")
		}
		return nil // of several rows of FROM, one counts
	}
	old := found[r.old : r.old+r.oldWidth]
	if step.verb == plan.Delete {
		if err := r.writer.Delete(at, old); err != nil {
			return err
		}
		return r.count(old, found)
	}
	copy(r.row, old)
	if err := r.assign(step, found); err != nil {
		return err
	}
	if err := r.writer.Update(at, old, r.row); err != nil {
		return err
	}
	return r.count(r.row, found)
}

func (r *run) insert(step step, found []types.Datum) error {
	clear(r.row)
	if err := r.assign(step, found); err != nil {
		return err
	}
	if r.node.Conflict != nil {
		return r.upsert(found)
	}
	if err := r.writer.Insert(r.row); err != nil {
		return err
	}
	return r.count(r.row, found)
}

// assign gives r.row a step's values, and completes it.
func (r *run) assign(step step, found []types.Datum) (err error) {
	for _, a := range step.set {
		switch {
		case a.value < 0 || a.isDefault >= 0 && found[a.isDefault] == true:
			r.row[a.ordinal], err = r.defaultOf(a.ordinal)
		case a.constrained && found[a.value] != nil:
			r.row[a.ordinal], err = r.columns[a.ordinal].Type.Constrain(found[a.value], false)
		default:
			r.row[a.ordinal] = found[a.value]
		}
		if err != nil {
			return err
		}
	}
	return r.complete(r.row)
}

func (r *run) defaultOf(ordinal int) (_ types.Datum, err error) {
	c := &r.columns[ordinal]
	if c.Default == "" || c.Generated {
		return nil, nil
	}
	if r.defaults[ordinal] == nil {
		if r.defaults[ordinal], _, err = r.Work.Compile(c.Default, &plan.Schema{}, c.Type); err != nil {
			return nil, err
		}
	}
	return r.defaults[ordinal](nil)
}

// count notes a row that is changed.
func (r *run) count(row, found []types.Datum) error {
	if r.changed++; r.node.Returning == nil {
		return nil
	}
	entry, err := r.returned.entry(slices.Concat(row, found[len(found)-len(r.carried):]))
	r.returned.entries = append(r.returned.entries, entry)
	return err
}
