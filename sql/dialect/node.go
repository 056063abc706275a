package dialect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

func (w *writer) node(n plan.Node) *block {
	switch n := n.(type) {
	case engineRelation:
		return w.source(n.Relation(), n.Columns())
	case *plan.Scan:
		return w.scan(n)
	case *plan.Values:
		return w.valuesList(n)
	case *plan.Filter:
		w.need(filters)
		b := w.open(w.node(n.Input))
		b.where = append(b.where, w.conjuncts(n.Cond)...)
		return b
	case *plan.Project:
		return w.project(w.node(n.Input), n.Outputs)
	case *plan.Join:
		return w.join(n)
	case *plan.Aggregate:
		return w.aggregate(n)
	case *plan.Window:
		w.need(windows)
		b := w.open(w.node(n.Input))
		w.keepOrder(n.Input, b)
		w.define(n.Outputs)
		b.columns, b.computed = n.Columns(), true
		return b
	case *plan.Sort:
		w.need(sorting)
		b := w.open(w.node(n.Input))
		b.orderBy = w.sortKeys(n.Keys)
		return b
	case *plan.Limit:
		return w.limit(n)
	case *plan.SetOp:
		return w.setOperation(n)
	case *plan.With:
		def := w.withQuery(n)
		b := w.node(n.Body)
		b.with = append([]string{def}, b.with...)
		return b
	case *plan.Recursive:
		w.need(ctes)
		name := w.alias("w")
		w.cteNames[n.ID] = name
		def := w.combine("UNION", n.All, n.Children())
		return w.source(fmt.Sprintf("(WITH RECURSIVE %s AS (%s) SELECT * FROM %[1]s)", name, def), n.Cols)
	case *plan.CTERef:
		if w.cteNames[n.ID] == "" {
			w.refuse("it reads a WITH query that runs locally")
		}
		w.mergeInputs(n.Cols, w.cteColumns[n.ID])
		return w.source(w.cteNames[n.ID], n.Cols)
	case *plan.Expand:
		w.refuse("set-returning functions run locally")
	}
	w.refuse("a %T has no SQL", n)
	return nil
}

func (w *writer) withQuery(n *plan.With) string {
	if w.distributed {
		return w.inlinedWith(n)
	}
	w.need(ctes)
	w.cteNames[n.ID] = w.alias("w")
	return w.cteNames[n.ID] + " AS MATERIALIZED (" + w.detached(n.Def) + ")"
}

func (w *writer) scan(n *plan.Scan) *block {
	alias := w.alias("t")
	return &block{from: w.table(n, alias) + " AS " + alias, columns: n.Cols, where: blockRange(n.Table, alias)}
}

// table spells a scan's table, and has its columns follow a qualifier.
func (w *writer) table(n *plan.Scan, qualifier string) string {
	name := n.Table.Name()
	for i, c := range n.Cols {
		w.values[c.ID] = w.tableColumn(qualifier, n.Table, n.Ordinals[i])
	}
	if located, ok := n.Table.(Located); ok {
		w.located = append(w.located, located)
		return located.Location()
	}
	return word(n.Only && w.inherits, "ONLY ") + w.quote(name.Namespace) + "." + w.quote(name.Table)
}

func (w *writer) valuesList(n *plan.Values) *block {
	w.need(valueLists)
	if len(n.Rows) <= 1 {
		b := &block{columns: n.Cols, computed: true}
		for i, c := range n.Cols {
			if len(n.Rows) == 1 {
				w.values[c.ID] = w.expr(n.Rows[0][i])
			} else {
				w.values[c.ID] = w.expr(plan.Null(c.Type))
			}
			w.needPadding(c.Type)
		}
		if len(n.Rows) == 0 {
			b.where = []string{w.truth(false)}
		}
		return b
	}
	rows, names := make([]string, len(n.Rows)), []string{"c1"}
	written := make([][]value, len(n.Rows))
	for i, row := range n.Rows {
		if len(row) == 0 {
			row = []plan.Expr{plan.Int(1)}
		}
		cells := w.exprs(row)
		for j, cell := range cells {
			if cell.collation != "" && w.text != alwaysBytes {
				cells[j].sql = "(" + cell.sql + ` COLLATE "default")`
			}
		}
		rows[i], written[i] = "("+joinValues(cells)+")", cells
	}
	w.merge(n.Cols, n.Rows, written)
	for len(names) < len(n.Cols) {
		names = append(names, fmt.Sprint("c", len(names)+1))
	}
	b := w.source("(VALUES "+strings.Join(rows, ", ")+")", n.Cols)
	b.from += " (" + strings.Join(names, ", ") + ")"
	return b
}

// define spells outputs. None is visible to another, since an output may keep the id of the column that it converts.
func (w *writer) define(outputs []plan.Output) {
	values := make([]value, len(outputs))
	for i, o := range outputs {
		if ref, ok := o.Expr.(*plan.ColumnRef); ok {
			values[i] = w.column(ref)
		} else {
			values[i] = w.expr(o.Expr)
			w.needPadding(o.Expr.Type())
		}
	}
	for i, o := range outputs {
		w.values[o.ID] = values[i]
	}
}

// needPadding refuses a computed value whose trailing spaces nothing could bring back.
func (w *writer) needPadding(t types.Type) {
	if w.unpadded && t.OID == types.Bpchar && t.Mod == types.NoMod {
		w.refuse("a %s source does not keep the padding of a value of type character", w.name)
	}
}

func (w *writer) project(b *block, outputs []plan.Output) *block {
	unused, renames, repeats, volatile := plan.SetOf(b.columns), true, false, false
	for _, o := range outputs {
		ref, ok := o.Expr.(*plan.ColumnRef)
		if ok {
			fresh, own := unused[ref.ID]
			unused[ref.ID], repeats, ok = false, repeats || !fresh, own
		}
		renames, volatile = renames && ok, volatile || plan.IsVolatile(o.Expr)
	}
	if !renames {
		w.need(projections)
	}
	keepsAll := renames && !repeats && len(outputs) == len(b.columns)
	if b.sealed && !keepsAll || b.computed && (!renames || repeats) || !renames && b.limit != "" || volatile && b.orderBy != "" {
		b = w.wrap(b)
	}
	w.define(outputs)
	b.columns = (&plan.Project{Outputs: outputs}).Columns()
	b.computed, b.sealed = b.computed || !renames, b.sealed || volatile
	return b
}

func (w *writer) limit(n *plan.Limit) *block {
	w.need(limits)
	b := w.node(n.Input)
	if b.limit != "" {
		b = w.wrap(b)
	}
	w.keepOrder(n.Input, b)
	var clauses []string
	for i, e := range n.Exprs() {
		keyword := []string{"LIMIT ", "OFFSET "}[i]
		constant, fixed := e.(*plan.Const)
		switch {
		case !fixed:
			w.need(openLimits)
			clauses = append(clauses, keyword+w.expr(e).sql)
		case constant.Value != nil:
			if count, _ := constant.Value.(int64); count < 0 || w.distributed && count >= 1<<30 {
				w.need(openLimits)
			}
			clauses = append(clauses, fmt.Sprint(keyword, constant.Value))
		case e == n.Count:
			w.need(openLimits)
		}
	}
	if w.distributed { // which has the standard's order
		slices.Reverse(clauses)
	}
	b.limit = strings.Join(clauses, " ")
	return b
}
