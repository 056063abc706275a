package analyzer

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/planner/internal/construct"
	"github.com/pgweir/pgweir/planner/internal/overload"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// rowType returns the record type that a table's name stands for, if there is such a table.
func (s *scope) rowType(name []string, at int32) (types.Type, bool) {
	table, err := s.Tables.Table(s.Context, name)
	if err != nil {
		return types.Type{}, false
	}
	if s.recording != nil {
		refuse(at, "the row type of a table in stored SQL")
	}
	var fields []types.Field
	for _, column := range table.Schema().Columns {
		if column.Read != "" { // Its own type would check and print a value otherwise.
			refuse(at, "the row type of a table with a column such as %q", column.Name)
		}
		fields = append(fields, types.Field{Name: column.Name, Type: column.Type})
	}
	return types.RecordOf(fields...), true
}

// castToRow is a cast to a table's row type.
func (s *scope) castToRow(e plan.Expr, t types.Type, at place) plan.Expr {
	if literal, ok := e.(*plan.Const); ok && literal.Value == nil {
		return plan.Null(t)
	}
	args, isRow := construct.RowArgs(e)
	switch {
	case !isRow:
		refuse(at, "a cast to a table's row type of anything but NULL or ROW(…)")
	case len(args) != len(t.Fields):
		raise(at, sqlerr.New(sqlerr.CannotCoerce, "cannot cast type record to a row type of %d columns", len(t.Fields)).
			WithDetail("Input has %d columns.", len(args)))
	}
	fields := make([]field, len(args))
	for i, f := range t.Fields {
		fields[i] = field{name: f.Name, expr: s.explicit(args[i], f.Type, at)}
	}
	return rowOf(fields)
}

// selectable binds what stands before a field selection. In (t).c, unlike in the value t, column aliases count.
func (s *scope) selectable(node *pg.Node) plan.Expr {
	e := s.expr(node)
	ref := node.GetColumnRef()
	name := slices.DeleteFunc(words(ref.GetFields()), func(part string) bool { return part == "*" })
	if len(name) != 1 || len(ref.Fields) == 1 && s.bareColumn(name[0], ref.Location) != nil {
		return e
	}
	aliased := *s.item(name, ref.Location)
	aliased.row = nil
	return aliased.wholeRow(ref.Location)
}

// functionOfRow reads t.f as f(t), and returns nil if no function of that name takes the row.
func (s *scope) functionOfRow(it *item, ref *pg.ColumnRef) plan.Expr {
	last := len(ref.Fields) - 1
	candidates := overload.Candidates(s.Functions.Functions(words(ref.Fields)[last]), []string{""}, false)
	if len(s.rules.Best(candidates, []types.Type{it.wholeRow(ref.Location).Type()})) == 0 {
		return nil
	}
	row := pg.MakeColumnRefNode(append(slices.Clip(ref.Fields[:last]), pg.MakeAStarNode()), ref.Location)
	return s.expr(pg.MakeFuncCallNode(ref.Fields[last:], []*pg.Node{row}, ref.Location))
}
