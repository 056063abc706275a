// Package lower rewrites a plan into one that DuckDB computes exactly as PostgreSQL would.
//
// In a lowered plan a type also says how values are held (see package batch): a numeric whose digits are
// known to fit is given that precision and scale, and so becomes a native decimal. Values that compare
// differently from their bytes are compared, grouped and sorted by a key. Whatever DuckDB has no exact
// spelling for becomes a call of a Go kernel.
package lower

import (
	"context"
	"fmt"
	"strings"

	"github.com/pgweir/pgweir/planner/internal/engine/kernel"
	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Program is a query for DuckDB, with the Go code that it calls by index.
type Program struct {
	SQL string
	// Columns are the plan's, with the types in which they are held.
	Columns []plan.Column
	Kernels []Kernel
	Feeds   []*Feed
	// InOrder says that the answer depends on the order in which rows arrive, so one thread must run it.
	InOrder bool
}

// Kernel is Go code behind a DuckDB function. Kernels of one result type and volatility share that function,
// whose first argument is the kernel's index.
type Kernel struct {
	Run              kernel.Kernel
	Function, Result string
	Volatile         bool
}

// Feed is a leaf whose rows come from Go.
type Feed struct {
	Cols []plan.Column
	// Rows is an estimate.
	Rows float64
	// Read passes each batch to emit, until that or ctx stops it. It runs on a goroutine of its own.
	Read func(ctx context.Context, emit batch.Emit) error
	// Repeatable says that several scans may be open, and give the same rows.
	Repeatable bool
	// Share, unless nil, stands for Read. It starts a scan that the engine's threads run themselves,
	// each with a cursor from join. Work is the number of rows that they will look at.
	Share func(ctx context.Context) (join func() Cursor)
	Work  float64
}

// Cursor is one thread's share of a feed's rows.
type Cursor interface {
	// Next returns columns and which of their rows count, in order and valid until the next call, or io.EOF.
	Next() (columns []batch.Coded, rows []int32, err error)
	Close()
}

// Table is a leaf that the engine holds.
type Table struct {
	Name string
	Cols []plan.Column
	Rows int64
}

func (f *Feed) Columns() []plan.Column             { return f.Cols }
func (f *Feed) Children() []plan.Node              { return nil }
func (f *Feed) WithChildren([]plan.Node) plan.Node { return f }

func (t *Table) Columns() []plan.Column             { return t.Cols }
func (t *Table) Children() []plan.Node              { return nil }
func (t *Table) WithChildren([]plan.Node) plan.Node { return t }

// Relation returns the table's name.
func (t *Table) Relation() string { return t.Name }

// FeedFunction is the table function that reads a feed by its index.
const FeedFunction = "feed"

type lowerer struct {
	Program
	scope   eval.Scope
	dialect *dialect.Dialect
	names   *plan.Namer
	// held is the type in which each column is held.
	held map[plan.ColumnID]types.Type
	ctes map[plan.CTEID][]plan.Column
	// correlatedCTEs are the WITH queries that read an enclosing query.
	correlatedCTEs map[plan.CTEID]bool
	hope           Hope
	// summing says that an aggregate's arguments are being lowered.
	summing bool
	// grouping says that the rows being lowered are all computed before an aggregate above gives its first.
	grouping bool
	// orderSeen says that an aggregate above shows the order of the rows being lowered.
	orderSeen bool
}

type refusal struct{ err error }

func refuse(format string, args ...any) { panic(refusal{sqlerr.Unsupported(format, args...)}) }

// stopIfCancelled is for plans with thousands of aggregates, which take seconds to lower.
func (l *lowerer) stopIfCancelled() {
	if l.scope.Context.Err() != nil {
		panic(refusal{context.Cause(l.scope.Context)})
	}
}

// Hope is how small sums and their arguments are taken to be, where their types allow more digits.
// A query that hopes may end with kernel.ErrOverflow.
type Hope int

// HopeWide takes them to fit native decimals, and HopeNarrow takes the arguments to fit those of 64 bits,
// and the whole numbers that an aggregate reads to be finite.
const (
	NoHope Hope = iota
	HopeWide
	HopeNarrow
)

// Compile lowers a plan whose leaves are Feeds and Tables.
func Compile(root plan.Node, scope eval.Scope, hope Hope) (_ *Program, err error) {
	defer func() {
		r := recover()
		if refused, ok := r.(refusal); ok {
			err = refused.err
		} else if r != nil {
			panic(r)
		}
	}()
	l := &lowerer{
		scope: scope, dialect: dialect.DuckDB(), names: plan.NamerAfter(root), hope: hope,
		held: map[plan.ColumnID]types.Type{}, ctes: map[plan.CTEID][]plan.Column{}, correlatedCTEs: map[plan.CTEID]bool{},
	}
	result := &plan.Project{Input: l.node(root)}
	for _, c := range root.Columns() {
		c.Type = l.held[c.ID]
		// Go reads the result's memory as this type, so nothing is left to DuckDB's choice.
		result.Outputs = append(result.Outputs, plan.Output{Column: c, Expr: cast(c.Ref(), c.Type)})
	}
	query, err := l.dialect.Write(result)
	l.SQL, l.Columns = query.SQL, result.Columns()
	return &l.Program, err
}

// native is an expression that DuckDB computes as the template says.
func native(template string, t types.Type, args ...plan.Expr) *plan.Call {
	f := &function.Function{Name: template, Spellings: map[string]string{function.DuckDB: template}}
	return &plan.Call{Func: f, Args: args, T: t}
}

func cast(e plan.Expr, t types.Type) plan.Expr { return native("CAST($1 AS $t)", t, e) }

func boolean() types.Type { return types.Of(types.Bool) }

func bigint() types.Type { return types.Of(types.Int8) }

// opaque is the type of what only DuckDB and kernels handle: a list of records, or a window's sort key.
func opaque() types.Type { return types.Of(types.Unknown) }

// invoke calls a kernel on lowered arguments.
func (l *lowerer) invoke(run kernel.Kernel, t types.Type, volatile bool, args ...plan.Expr) plan.Expr {
	k := Kernel{Run: run, Result: l.dialect.TypeName(t), Volatile: volatile}
	if t.OID == opaque().OID {
		k.Result = "BLOB[]"
	}
	k.Function = fmt.Sprintf("kernel_%s_%t", strings.NewReplacer("(", "_", ",", "_", ")", "", "[]", "s").Replace(k.Result), volatile)
	template := fmt.Sprintf("%s(CAST(%d AS BIGINT)", k.Function, len(l.Kernels))
	for i, arg := range args {
		if arg.Type().OID == opaque().OID {
			template += fmt.Sprintf(", $%d", i+1)
		} else {
			template += fmt.Sprintf(", CAST($%d AS %s)", i+1, l.dialect.TypeName(arg.Type()))
		}
	}
	l.Kernels = append(l.Kernels, k)
	call := native(template+")", t, args...)
	if volatile {
		call.Func.Volatility = function.Volatile
	}
	return call
}

// apply calls a Go function on the values of lowered arguments, NULLs too.
func (l *lowerer) apply(t types.Type, f eval.Func, args ...plan.Expr) plan.Expr {
	return l.invoke(kernel.Scalar(l.scope.Context, typesOf(args), t, func() eval.Func { return f }), t, false, args...)
}

// mapValue calls a Go function on a lowered value, unless that is NULL. A constant is mapped at once.
func (l *lowerer) mapValue(e plan.Expr, t types.Type, f func(types.Datum) (types.Datum, error)) plan.Expr {
	strict := func(row []types.Datum) (types.Datum, error) {
		if row[0] == nil {
			return nil, nil
		}
		return f(row[0])
	}
	if constant, ok := e.(*plan.Const); ok {
		if value, err := strict([]types.Datum{constant.Value}); err == nil {
			return &plan.Const{Value: value, T: t}
		}
	}
	return l.apply(t, strict, e)
}

func typesOf(exprs []plan.Expr) []types.Type {
	all := make([]types.Type, len(exprs))
	for i, e := range exprs {
		all[i] = e.Type()
	}
	return all
}
