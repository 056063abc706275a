package plan

import (
	"maps"

	"github.com/pgweir/pgweir/sql/types"
)

// ColumnSet is a set of columns.
type ColumnSet map[ColumnID]bool

// SetOf returns the set of these columns.
func SetOf(columns []Column) ColumnSet {
	set := make(ColumnSet, len(columns))
	for _, c := range columns {
		set[c.ID] = true
	}
	return set
}

// Overlaps reports whether the sets share a column.
func (s ColumnSet) Overlaps(other ColumnSet) bool {
	for id := range s {
		if other[id] {
			return true
		}
	}
	return false
}

// Within reports whether other has every column of s.
func (s ColumnSet) Within(other ColumnSet) bool {
	for id := range s {
		if !other[id] {
			return false
		}
	}
	return true
}

// Reads returns the columns that expressions need from outside themselves.
func Reads(exprs ...Expr) ColumnSet {
	set := ColumnSet{}
	for _, e := range exprs {
		set.addReads(e)
	}
	return set
}

func (s ColumnSet) addReads(e Expr) {
	for _, operand := range e.Operands() {
		s.addReads(operand)
	}
	switch e := e.(type) {
	case *ColumnRef:
		s[e.ID] = true
	case *Let:
		delete(s, e.ID)
	case *Subquery:
		for _, c := range e.Plan.Columns() {
			delete(s, c.ID)
		}
		maps.Copy(s, Outer(e.Plan))
	}
}

// Outer returns the columns that a plan reads from enclosing queries.
func Outer(n Node) ColumnSet {
	set := Reads(Exprs(n)...)
	for _, child := range n.Children() {
		maps.Copy(set, Outer(child))
	}
	if len(set) > 0 {
		for _, child := range n.Children() {
			for _, c := range child.Columns() {
				delete(set, c.ID)
			}
		}
	}
	return set
}

// IsLateral reports whether the right side reads columns of the left.
func (n *Join) IsLateral() bool {
	outer := Outer(n.Right)
	return len(outer) > 0 && outer.Overlaps(SetOf(n.Left.Columns()))
}

// Namer hands out the column ids of one statement.
type Namer struct{ last ColumnID }

// NamerAfter returns a Namer whose ids are not used in a plan.
func NamerAfter(n Node) *Namer {
	namer := &Namer{}
	TransformExprs(n, func(e Expr) Expr {
		if let, ok := e.(*Let); ok {
			namer.last = max(namer.last, let.ID)
		}
		return e
	})
	Walk(n, func(n Node) {
		for _, c := range n.Columns() {
			namer.last = max(namer.last, c.ID)
		}
	})
	return namer
}

// Column returns a new column.
func (n *Namer) Column(name string, t types.Type) Column {
	n.last++
	return Column{ID: n.last, Name: name, Type: t}
}

// Output returns a new column that e computes.
func (n *Namer) Output(name string, e Expr) Output {
	return Output{Column: n.Column(name, e.Type()), Expr: e}
}

// Definitions maps each output to its expression, for Substitute.
func Definitions(outputs []Output) map[ColumnID]Expr {
	definitions := make(map[ColumnID]Expr, len(outputs))
	for _, o := range outputs {
		definitions[o.ID] = o.Expr
	}
	return definitions
}
