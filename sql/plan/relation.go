package plan

import "slices"

// Computing is a Node that holds expressions.
type Computing interface {
	Node
	Exprs() []Expr
	// WithExprs returns a copy with other expressions.
	WithExprs(exprs []Expr) Node
}

// Output is a column and the expression that gives it. A column passes through as a reference to itself.
type Output struct {
	Column
	Expr Expr
}

// Scan reads a table. Ordinals holds each column's index in the table's schema.
type Scan struct {
	Table    Table
	Cols     []Column
	Ordinals []int
	// Only leaves out the rows of tables that inherit from this one.
	Only bool
	// Files is set by the optimizer, for a table of files.
	Files *FileList
}

// Values is a list of rows. One row of no columns is what a SELECT without FROM reads.
type Values struct {
	Cols []Column
	Rows [][]Expr
}

// Filter keeps the rows for which Cond is true.
type Filter struct {
	Input Node
	Cond  Expr
}

// Project computes one row from each row. Whatever reads columns by position has one below it.
type Project struct {
	Input   Node
	Outputs []Output
	// View is set, in an analyzed plan, if Input is the query of that view, and so runs with its owner's rights.
	View Table
}

// JoinKind is the kind of a join. A right join is a left join with its sides exchanged.
type JoinKind uint8

// The kinds of join. SemiJoin and AntiJoin return the left columns alone.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	FullJoin
	SemiJoin
	AntiJoin
)

func (k JoinKind) String() string { return [...]string{"Inner", "Left", "Full", "Semi", "Anti"}[k] }

// Join joins two inputs. It is lateral if Right reads columns of Left.
type Join struct {
	Kind        JoinKind
	Left, Right Node
	Cond        Expr
}

// Aggregate groups rows by Keys, and returns the keys and then Outputs. Without keys it returns one row.
type Aggregate struct {
	Input         Node
	Keys, Outputs []Output
	// Sets are the grouping sets, or nil for the one set of all keys.
	Sets [][]ColumnID
}

// Window adds columns that window functions compute.
type Window struct {
	Input   Node
	Outputs []Output
}

// Expand repeats each input row with the rows of set-returning calls, which advance together.
type Expand struct {
	Input Node
	Calls []SetCall
	// Ordinality holds the column that numbers each input row's repeats, if there is one.
	Ordinality []Column
}

// SetCall is an expression that yields rows: a call of a set-returning function, or any other value as one row.
// A record is spread over Cols, unless that is one column of the expression's own type.
type SetCall struct {
	Expr Expr
	Cols []Column
}

// Sort orders rows.
type Sort struct {
	Input Node
	Keys  []SortKey
}

// Limit skips Offset rows and keeps Count. Both are bigints, and NULL means none.
type Limit struct {
	Input         Node
	Count, Offset Expr
}

// SetOpKind is a set operation, as SQL spells it.
type SetOpKind string

// The set operations.
const (
	Union     SetOpKind = "UNION"
	Intersect SetOpKind = "INTERSECT"
	Except    SetOpKind = "EXCEPT"
)

// SetOp combines inputs whose columns match by position. Only a union has more than two.
type SetOp struct {
	Kind   SetOpKind
	All    bool
	Inputs []Node
	Cols   []Column
}

// CTEID identifies a common table expression within one statement.
type CTEID int32

// With computes Def once, for the CTERefs in Body.
type With struct {
	ID        CTEID
	Def, Body Node
}

// Recursive is a recursive union. A CTERef in Step reads the rows of the round before.
type Recursive struct {
	ID           CTEID
	All          bool
	Anchor, Step Node
	Cols         []Column
}

// CTERef reads a With or a Recursive. Its columns match the definition's by position.
type CTERef struct {
	ID   CTEID
	Cols []Column
}

// OneRow returns one row of no columns.
func OneRow() *Values { return &Values{Rows: [][]Expr{{}}} }

// PassThrough returns outputs that keep columns as they are.
func PassThrough(columns []Column) []Output {
	outputs := make([]Output, len(columns))
	for i, c := range columns {
		outputs[i] = Output{Column: c, Expr: c.Ref()}
	}
	return outputs
}

func columnsOf(outputs []Output) []Column {
	columns := make([]Column, len(outputs))
	for i, o := range outputs {
		columns[i] = o.Column
	}
	return columns
}

func exprsOf(outputs []Output) []Expr {
	exprs := make([]Expr, len(outputs))
	for i, o := range outputs {
		exprs[i] = o.Expr
	}
	return exprs
}

func withExprs(outputs []Output, exprs []Expr) []Output {
	outputs = slices.Clone(outputs)
	for i := range outputs {
		outputs[i].Expr = exprs[i]
	}
	return outputs
}
