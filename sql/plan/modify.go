package plan

import (
	"slices"

	"github.com/pgweir/pgweir/sql/types"
)

// Verb is a statement that changes rows, or what it does to one row, as SQL spells it.
type Verb string

// The verbs. Merge and Copy are only statements, and DoNothing is only an action.
const (
	Insert    Verb = "INSERT"
	Update    Verb = "UPDATE"
	Delete    Verb = "DELETE"
	Merge     Verb = "MERGE"
	Copy      Verb = "COPY"
	DoNothing Verb = "DO NOTHING"
)

// ChangesRows reports whether v is one of the statements above.
func (v Verb) ChangesRows() bool {
	return slices.Contains([]Verb{Insert, Update, Delete, Merge, Copy}, v)
}

// Modify changes a table's rows. Every such statement has MERGE's shape: the rows of Input are matched
// with those of Target by Cond, and the first action that applies is taken. For INSERT and COPY none matches.
type Modify struct {
	Verb   Verb
	Target *Scan
	Input  Node
	Cond   Expr
	// Actions has one entry, except for MERGE.
	Actions  []Action
	Conflict *Conflict
	// Returning reads Target's columns as they are afterwards, or as they were if the row is deleted.
	Returning []Output
}

// Action is what happens to a row for which Cond is true.
type Action struct {
	Verb    Verb
	Matched bool
	Cond    Expr
	Set     []Assignment
	// Overriding is SYSTEM or USER, as in OVERRIDING … VALUE, or empty.
	Overriding string
}

// Assignment gives a value to the target's column at an index of its schema.
// The value has the column's type, but is not yet checked against its modifier.
type Assignment struct {
	Ordinal int
	Value   Expr
}

// Conflict is ON CONFLICT.
type Conflict struct {
	// Constraint, or Ordinals and Expressions with Where, picks the unique index. With neither, any counts.
	Constraint  string
	Ordinals    []int
	Expressions []Expr
	Where       Expr
	// Excluded are the columns of the row that was to be inserted, which Action may read beside Target's.
	Excluded []Column
	Action   Action
}

// Default is DEFAULT: the whole value of an assignment, or a cell of an INSERT's VALUES.
type Default struct{ T types.Type }

func (e *Default) Type() types.Type         { return e.T }
func (e *Default) Operands() []Expr         { return nil }
func (e *Default) WithOperands([]Expr) Expr { return e }

func (n *Modify) Columns() []Column { return columnsOf(n.Returning) }
func (n *Modify) Children() []Node  { return []Node{n.Target, n.Input} }
func (n *Modify) WithChildren(c []Node) Node {
	return changed(n, func(n *Modify) { n.Target, n.Input = c[0].(*Scan), c[1] })
}

func (n *Modify) Exprs() []Expr {
	var exprs []Expr
	for _, slot := range n.slots() {
		exprs = append(exprs, *slot)
	}
	return exprs
}

func (n *Modify) WithExprs(exprs []Expr) Node {
	c := *n
	c.Actions, c.Returning = slices.Clone(n.Actions), slices.Clone(n.Returning)
	if n.Conflict != nil {
		c.Conflict = new(*n.Conflict)
		c.Conflict.Expressions = slices.Clone(n.Conflict.Expressions)
	}
	for _, action := range c.allActions() {
		action.Set = slices.Clone(action.Set)
	}
	for i, slot := range c.slots() {
		*slot = exprs[i]
	}
	return &c
}

func (n *Modify) allActions() (all []*Action) {
	for i := range n.Actions {
		all = append(all, &n.Actions[i])
	}
	if n.Conflict != nil {
		all = append(all, &n.Conflict.Action)
	}
	return all
}

// slots returns the places that hold an expression.
func (n *Modify) slots() []*Expr {
	slots := []*Expr{&n.Cond}
	if n.Conflict != nil {
		slots = append(slots, &n.Conflict.Where)
		for i := range n.Conflict.Expressions {
			slots = append(slots, &n.Conflict.Expressions[i])
		}
	}
	for _, action := range n.allActions() {
		slots = append(slots, &action.Cond)
		for i := range action.Set {
			slots = append(slots, &action.Set[i].Value)
		}
	}
	for i := range n.Returning {
		slots = append(slots, &n.Returning[i].Expr)
	}
	return slots
}

// ModifyOf returns the Modify that a statement is, below its WITH queries, or nil.
func ModifyOf(root Node) *Modify {
	if with, ok := root.(*With); ok {
		return ModifyOf(with.Body)
	}
	n, _ := root.(*Modify)
	return n
}
