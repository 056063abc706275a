// Package function describes functions, operators, casts and aggregates: how each is called,
// how Go computes it, and how each SQL dialect spells it exactly.
//
// An extension fills in a [Function], often with an adapter such as [Pure1], and hands it to its hooks. The [Registry] is the gateway's.
package function

import (
	"context"
	"iter"
	"strings"

	"github.com/pgweir/pgweir/sql/seal"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// Kind is how a function is called.
type Kind uint8

// The kinds of function.
const (
	Scalar Kind = iota
	Operator
	Cast
	SetReturning
	Aggregate
	OrderedSet   // percentile_cont(f) WITHIN GROUP (…)
	Hypothetical // rank(x) WITHIN GROUP (…)
	Window
)

// Volatility says when a call may be computed ahead of time.
type Volatility uint8

// The volatilities, as in PostgreSQL.
const (
	Immutable Volatility = iota
	Stable               // constant within a statement
	Volatile
)

// CastContext says where a cast applies without being written.
type CastContext uint8

// The cast contexts, from the most to the least permissive cast.
const (
	Implicit CastContext = iota
	Assignment
	Explicit
)

// Role tells the planner what a function means, so that no rule has to match a name.
type Role uint8

// The roles. A comparison role promises the order of types.Compare when both sides have one type.
const (
	NoRole Role = iota
	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	Add
	Subtract
	Multiply
	Negate
	Same  // IS NOT DISTINCT FROM
	Match // LIKE, ILIKE and regular expression tests
	Widen // a cast that keeps every value, its order and its distinctness, and cannot fail
	Count
	Sum
	Avg
	Min
	Max
	NextValue // nextval; a constant argument is an oid of the built-in catalog, or else catalog.schema.name
)

// IsComparison reports whether the role is one of the six comparisons.
func (r Role) IsComparison() bool { return r >= Equal && r <= GreaterEqual }

// The names of the built-in dialects, as keys of Function.Spellings.
const (
	Postgres = "postgres"
	SQLite   = "sqlite"
	MySQL    = "mysql"
	DuckDB   = "duckdb"
	Trino    = "trino"
)

// Function is one overload. It does not change once it is in a Registry.
type Function struct {
	Kind Kind
	// Name is the function's name, the operator's symbol, or a cast's target type.
	Name     string
	Args     []types.OID
	ArgNames []string
	// Defaults are the text values of the last arguments.
	Defaults []string
	// Variadic is the element type of a variadic last argument. The call packs those
	// arguments into one array, except that types.Any leaves them apart.
	Variadic types.OID
	Result   types.OID
	// Out are the output columns of a function that returns a record.
	Out []types.Field
	// DirectArgs counts the arguments of an ordered-set aggregate that precede WITHIN GROUP.
	DirectArgs int
	Context    CastContext
	Volatility Volatility
	// Strict functions give NULL, or no rows, for any NULL argument, and are not called.
	Strict bool
	Role   Role
	// IgnoresCollation says that no deterministic collation changes the result.
	IgnoresCollation bool

	// Whole, if set, reports whether a numeric result is a whole number of at most 12 digits wherever it is finite,
	// given the first argument. The engine then hopes to hold it as an integer.
	Whole func(first types.Datum) bool

	// Eval computes a scalar function, an operator or a cast. It must not keep args.
	Eval Eval
	// Rows computes a set-returning function: one value per output column in each row.
	Rows func(c *Call, args []types.Datum) iter.Seq2[[]types.Datum, error]
	// Fold computes an aggregate from the argument rows of one group, NULLs included, in the order
	// that the query asks for. There may be no rows. An ordered-set aggregate's rows are sorted and
	// start with its direct arguments; rows[0] is an extra one, with those and then NULLs, so that
	// an empty group has them too.
	Fold func(c *Call, rows [][]types.Datum) (types.Datum, error)
	// FromSums, if set, gives what Fold gives for integers or numerics, from the count, the sum and the sum of
	// squares of those that are not NULL. It spares the engine keeping each group's rows.
	FromSums func(count int64, sum, squares numeric.Value) (types.Datum, error)

	// Spellings maps a dialect to a template that gives exactly PostgreSQL's result there.
	// $1, $2… stand for the arguments, $* for all of them and $t for the result type. $s1 is an argument as text, and $p2
	// a constant pattern of LIKE, where the dialect can spell those. An aggregate or window function is spelled by its
	// name, which a space and a template of its first argument may follow. A dialect without an entry is never sent the function.
	Spellings map[string]string
}

// Eval computes one value.
type Eval func(c *Call, args []types.Datum) (types.Datum, error)

// Implemented reports whether the function can run. The rest exist so that overloads resolve as in PostgreSQL.
func (f *Function) Implemented() bool {
	return f.Eval != nil || f.Rows != nil || f.Fold != nil || f.Kind == Window && f.Spellings[DuckDB] != ""
}

// Signature returns, for example, "lpad(text, integer, text)".
func (f *Function) Signature() string {
	names := make([]string, len(f.Args))
	for i, arg := range f.Args {
		names[i] = arg.String()
	}
	return f.Name + "(" + strings.Join(names, ", ") + ")"
}

// Call is one call site in one running statement. Only one goroutine uses it at a time.
type Call struct {
	Context context.Context
	Env     Env
	// Args and Result are the actual types, with polymorphism resolved.
	Args   []types.Type
	Result types.Type
	// Spread says that the last argument was written VARIADIC, for a function that takes types.Any.
	Spread bool
	// Order is the WITHIN GROUP order of an ordered-set aggregate.
	Order []Direction
	// Cache is the function's own, for example for a compiled pattern.
	Cache any
}

// Direction is how one key sorts.
type Direction struct{ Descending, NullsFirst bool }

// Env is what a function can ask of the session. It is safe for concurrent use while a statement runs.
type Env interface {
	seal.Interface
	// Format returns the statement's settings for values. Its Now is the start of the transaction.
	Format() *types.Format
	// Setting returns a run-time parameter as SHOW prints it.
	Setting(name string) (string, bool)
	// SetSetting is set_config. A nil value resets the parameter.
	SetSetting(name string, value *string, local bool) error
	User() string
	CurrentCatalog() string
	// SearchPath returns the schemas of the current catalog in which unqualified names are sought.
	SearchPath() []string
}
