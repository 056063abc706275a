package federate

import (
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/estimate"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Remote is a leaf: a part of the plan that one SQL source runs.
type Remote struct {
	Source  catalog.SQLSource
	Catalog string
	// Cols are those of Plan's columns that are fetched.
	Cols []plan.Column
	Plan plan.Node
	Keys []KeyFilter
	// Connections, unless 0, is the most over which its Parts are read.
	Connections int
}

// KeyFilter says that only rows whose Probe is among a stage's values of Key can matter.
// It is an optimisation alone: the join that it comes from still runs, so it may be left out.
type KeyFilter struct {
	Stage      StageID
	Key, Probe plan.Expr
	// Equal compares probes. AtLeast and AtMost compare a probe with a key, and are nil unless a range is of use.
	Equal, AtLeast, AtMost *function.Function
	// Expected is the estimated number of keys, and Limit the number above which they are not sent.
	Expected float64
	Limit    int
}

// StageID identifies a stage within one statement.
type StageID int

// Stage is a part of the plan that runs first, into a temporary table of the local engine.
type Stage struct {
	ID    StageID
	Cols  []plan.Column
	Input plan.Node
}

// Reread is a leaf that has the rows of a stage elsewhere in the plan, as columns of its own.
type Reread struct {
	Stage *Stage
	Cols  []plan.Column
}

func (r *Reread) Columns() []plan.Column             { return r.Cols }
func (r *Reread) Children() []plan.Node              { return nil }
func (r *Reread) WithChildren([]plan.Node) plan.Node { return r }

// Estimate has the stage's number of rows.
func (r *Reread) Estimate(e *estimate.Estimator) estimate.Estimate {
	return e.Of(optimizer.Relabel(r.Stage, r.Cols))
}

func (r *Remote) Columns() []plan.Column             { return r.Cols }
func (r *Remote) Children() []plan.Node              { return nil }
func (r *Remote) WithChildren([]plan.Node) plan.Node { return r }

// Narrow fetches only the needed columns.
func (r *Remote) Narrow(needed plan.ColumnSet) plan.Node {
	narrowed := *r
	narrowed.Cols = among(r.Cols, needed)
	return &narrowed
}

// Estimate assumes that every key filter applies.
func (r *Remote) Estimate(e *estimate.Estimator) estimate.Estimate {
	rows := e.Of(r.Plan)
	for _, filter := range r.Keys {
		rows = rows.Keeping(filter.Probe, filter.Key, filter.Expected)
	}
	return rows
}

// Query writes what the source is sent, with the conditions of its key filters.
func (r *Remote) Query(conds ...plan.Expr) (dialect.Query, error) {
	fetched := &plan.Project{Input: plan.Where(r.Plan, conds...), Outputs: plan.PassThrough(r.Cols)}
	return r.Source.Dialect().Write(optimizer.Prune(fetched))
}

// Condition is the test that the probe has one of some values.
func (f KeyFilter) Condition(values *types.Array) plan.Expr {
	if len(values.Elems) == 0 {
		return plan.Bool(false)
	}
	return &plan.Quantified{Op: f.Equal, Left: f.Probe, Array: &plan.Const{Value: values, T: f.Probe.Type().Unconstrained().Array()}}
}

// Between is the test that the probe lies in a range of keys.
func (f KeyFilter) Between(least, greatest types.Datum) plan.Expr {
	compare := func(op *function.Function, key types.Datum) plan.Expr {
		return &plan.Call{Func: op, Args: []plan.Expr{f.Probe, &plan.Const{Value: key, T: f.Key.Type().Unconstrained()}}, T: types.Of(types.Bool)}
	}
	return plan.And(compare(f.AtLeast, least), compare(f.AtMost, greatest))
}

func (s *Stage) Columns() []plan.Column { return s.Cols }
func (s *Stage) Children() []plan.Node  { return []plan.Node{s.Input} }
func (s *Stage) WithChildren(children []plan.Node) plan.Node {
	return &Stage{ID: s.ID, Cols: s.Cols, Input: children[0]}
}

// Narrow stores only the needed columns.
func (s *Stage) Narrow(needed plan.ColumnSet) plan.Node {
	return &Stage{ID: s.ID, Cols: among(s.Cols, needed), Input: s.Input}
}

// Estimate is that of the input.
func (s *Stage) Estimate(e *estimate.Estimator) estimate.Estimate { return e.Of(s.Input) }

func among(columns []plan.Column, set plan.ColumnSet) []plan.Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c plan.Column) bool { return !set[c.ID] })
}
