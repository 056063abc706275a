package analyzer

import (
	"github.com/pgweir/pgweir/sql/plan"
)

// Origin is a column of a table or a view.
type Origin struct {
	Table   plan.Table
	Ordinal int
}

func (b *Binder) noteOrigins(table plan.Table, columns []plan.Column) {
	if b.origins == nil {
		b.origins = map[plan.ColumnID]Origin{}
	}
	for i, c := range columns {
		b.origins[c.ID] = Origin{table, i}
	}
}

// Origins returns, for each column of a bound statement, the one that it shows unchanged, or the zero Origin.
// As in PostgreSQL, that looks through subqueries and WITH, but neither into views nor through set operations.
func (b *Binder) Origins(root plan.Node) []Origin {
	columns := root.Columns()
	origins, copies := make([]Origin, len(columns)), map[plan.ColumnID]plan.ColumnID{}
	if len(columns) == 0 || b.origins == nil {
		return origins
	}
	passOn := func(outputs []plan.Output) {
		for _, o := range outputs {
			if ref, ok := o.Expr.(*plan.ColumnRef); ok && ref.ID != o.ID {
				copies[o.ID] = ref.ID
			}
		}
	}
	definitions := map[plan.CTEID]plan.Node{}
	var visit func(n plan.Node)
	visit = func(n plan.Node) {
		switch n := n.(type) {
		case *plan.Project:
			passOn(n.Outputs)
		case *plan.Aggregate:
			passOn(n.Keys)
		case *plan.Modify:
			passOn(n.Returning)
		case *plan.With:
			definitions[n.ID] = n.Def
		case *plan.CTERef:
			if definition := definitions[n.ID]; definition != nil {
				for i, c := range definition.Columns()[:len(n.Cols)] {
					copies[n.Cols[i].ID] = c.ID
				}
			}
		}
		for _, child := range n.Children() {
			visit(child)
		}
	}
	visit(root)
	for i, c := range columns {
		for id := c.ID; id != 0 && origins[i].Table == nil; id = copies[id] {
			origins[i] = b.origins[id]
		}
	}
	return origins
}
