package plan

import (
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
)

// Expr is a typed scalar expression. Like a node it is a pointer, and never changes once made.
type Expr interface {
	expr()
	Type() types.Type
	Operands() []Expr
	// WithOperands returns a copy with other operands.
	WithOperands(operands []Expr) Expr
}

// ColumnRef reads a column of the node's input, or of an enclosing query.
type ColumnRef struct {
	ID ColumnID
	T  types.Type
	// Position is where the statement names the column, or 0.
	Position int
}

// Const is a known value.
type Const struct {
	Value types.Datum
	T     types.Type
	// Position is where the statement has the literal, or 0.
	Position int
}

// Param is $Number.
type Param struct {
	Number int
	T      types.Type
}

// Call applies a function, an operator or a cast to arguments of the right types.
type Call struct {
	Func *function.Function
	Args []Expr
	T    types.Type
	// Spread says that the last argument was written VARIADIC.
	Spread bool
}

// Logic is AND or OR, in three-valued logic.
type Logic struct {
	Or   bool
	Args []Expr
}

// Not is NOT.
type Not struct{ Arg Expr }

// IsNull tests a value as a whole: a record of NULLs is not NULL here.
type IsNull struct{ Arg Expr }

// Case is CASE. Args holds each condition followed by its result, and the ELSE result last.
type Case struct {
	Args []Expr
	T    types.Type
}

// Coalesce is COALESCE.
type Coalesce struct {
	Args []Expr
	T    types.Type
}

// Quantified is Left op ANY (Array), or ALL. An IN list is one too.
type Quantified struct {
	Op          *function.Function
	Left, Array Expr
	All         bool
}

// Let computes Value once, for Body to read as column ID any number of times.
type Let struct {
	ID          ColumnID
	Value, Body Expr
}

// SubqueryKind is how a subquery's rows become one value.
type SubqueryKind uint8

// The kinds of subquery.
const (
	ScalarSubquery SubqueryKind = iota // the first column of at most one row
	ExistsSubquery
	AnySubquery // the OR of Test over all rows
)

// Subquery is a query inside an expression. Its plan may read the enclosing columns.
type Subquery struct {
	Kind SubqueryKind
	Plan Node
	// Test belongs to an AnySubquery, and reads Plan's columns as well as the enclosing ones.
	Test Expr
}

// Ref returns a reference to the column.
func (c Column) Ref() *ColumnRef { return &ColumnRef{ID: c.ID, T: c.Type} }

// Null returns the NULL of a type.
func Null(t types.Type) *Const { return &Const{T: t} }

// Bool returns TRUE or FALSE.
func Bool(value bool) *Const { return &Const{Value: value, T: boolType()} }

// Int returns a bigint.
func Int(value int64) *Const { return &Const{Value: value, T: types.Of(types.Int8)} }

func boolType() types.Type { return types.Of(types.Bool) }

func (e *ColumnRef) Type() types.Type         { return e.T }
func (e *ColumnRef) Operands() []Expr         { return nil }
func (e *ColumnRef) WithOperands([]Expr) Expr { return e }

func (e *Const) Type() types.Type         { return e.T }
func (e *Const) Operands() []Expr         { return nil }
func (e *Const) WithOperands([]Expr) Expr { return e }

func (e *Param) Type() types.Type         { return e.T }
func (e *Param) Operands() []Expr         { return nil }
func (e *Param) WithOperands([]Expr) Expr { return e }

func (e *Call) Type() types.Type { return e.T }
func (e *Call) Operands() []Expr { return e.Args }
func (e *Call) WithOperands(o []Expr) Expr {
	return &Call{Func: e.Func, Args: o, T: e.T, Spread: e.Spread}
}

func (e *Logic) Type() types.Type           { return boolType() }
func (e *Logic) Operands() []Expr           { return e.Args }
func (e *Logic) WithOperands(o []Expr) Expr { return &Logic{Or: e.Or, Args: o} }

func (e *Not) Type() types.Type           { return boolType() }
func (e *Not) Operands() []Expr           { return []Expr{e.Arg} }
func (e *Not) WithOperands(o []Expr) Expr { return &Not{Arg: o[0]} }

func (e *IsNull) Type() types.Type           { return boolType() }
func (e *IsNull) Operands() []Expr           { return []Expr{e.Arg} }
func (e *IsNull) WithOperands(o []Expr) Expr { return &IsNull{Arg: o[0]} }

func (e *Case) Type() types.Type           { return e.T }
func (e *Case) Operands() []Expr           { return e.Args }
func (e *Case) WithOperands(o []Expr) Expr { return &Case{Args: o, T: e.T} }

func (e *Coalesce) Type() types.Type           { return e.T }
func (e *Coalesce) Operands() []Expr           { return e.Args }
func (e *Coalesce) WithOperands(o []Expr) Expr { return &Coalesce{Args: o, T: e.T} }

func (e *Quantified) Type() types.Type { return boolType() }
func (e *Quantified) Operands() []Expr { return []Expr{e.Left, e.Array} }
func (e *Quantified) WithOperands(o []Expr) Expr {
	return &Quantified{Op: e.Op, Left: o[0], Array: o[1], All: e.All}
}

func (e *Let) Type() types.Type           { return e.Body.Type() }
func (e *Let) Operands() []Expr           { return []Expr{e.Value, e.Body} }
func (e *Let) WithOperands(o []Expr) Expr { return &Let{ID: e.ID, Value: o[0], Body: o[1]} }

func (e *Subquery) Type() types.Type {
	if e.Kind == ScalarSubquery {
		return e.Plan.Columns()[0].Type
	}
	return boolType()
}

func (e *Subquery) Operands() []Expr {
	if e.Test == nil {
		return nil
	}
	return []Expr{e.Test}
}

func (e *Subquery) WithOperands(o []Expr) Expr {
	if len(o) == 0 {
		return e
	}
	return &Subquery{Kind: e.Kind, Plan: e.Plan, Test: o[0]}
}

// WithPlan returns e over another plan.
func (e *Subquery) WithPlan(n Node) *Subquery {
	if n == e.Plan {
		return e
	}
	return &Subquery{Kind: e.Kind, Plan: n, Test: e.Test}
}

// These are all the expressions. A later release may add more.

func (*ColumnRef) expr()     {}
func (*Const) expr()         {}
func (*Param) expr()         {}
func (*Call) expr()          {}
func (*Logic) expr()         {}
func (*Not) expr()           {}
func (*IsNull) expr()        {}
func (*Case) expr()          {}
func (*Coalesce) expr()      {}
func (*Quantified) expr()    {}
func (*Let) expr()           {}
func (*Subquery) expr()      {}
func (*AggregateCall) expr() {}
func (*Grouping) expr()      {}
func (*Default) expr()       {}
