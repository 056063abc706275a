package analyzer

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/analyzer/deparse"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// PrintStored prints the SQL of a ddl.Expression as PostgreSQL would, and returns its type.
// Unless t is the zero Type, the value is assigned to a column of that type.
func (b *Binder) PrintStored(sql string, columns []plan.TableColumn, t types.Type) (text catalog.Expression, result types.Type, err error) {
	err = b.binding(sql, func(root *scope) {
		node, row := parseExpression(sql), make([]plan.Column, len(columns))
		if node == nil {
			fail(nil, sqlerr.DataCorrupted, "the stored expression %q is not valid", sql)
		}
		b.transcript = deparse.New(b.Env.Format())
		for i, c := range columns {
			row[i] = b.names.Column(c.Name, c.Type)
			b.transcript.Columns[row[i].ID] = deparse.Column{Name: c.Name}
		}
		s := root.rowScope("", row)
		if e := s.expr(node); t.OID == 0 {
			result = s.known(e).Type()
		} else {
			result = s.assignTo(e, plan.Column{Type: t}, "expression", nil).Type()
		}
		text = catalog.Expression{SQL: must(b.transcript.Expression(node, false)), Pretty: must(b.transcript.Expression(node, true))}
	})
	return text, result, err
}

// PrintView prints a view's query as PostgreSQL would, with the names that its tables and their columns have now.
func (b *Binder) PrintView(view catalog.StoredView) (text catalog.Expression, err error) {
	err = b.binding(view.Query().SQL, func(root *scope) {
		query := must(pg.Parse(view.Query().SQL)).Stmts[0].Stmt
		b.transcript, b.expanding = deparse.New(b.Env.Format()), view.Query()
		root.subquery(query)
		var names []string
		for _, c := range view.Schema().Columns {
			names = append(names, c.Name)
		}
		text = catalog.Expression{SQL: must(b.transcript.View(query, names, false)), Pretty: must(b.transcript.View(query, names, true))}
	})
	return text, err
}

// transcribeEntry notes the columns of an entry of FROM that is no join.
func (b *Binder) transcribeEntry(entry *pg.Node, r relation) relation {
	if b.transcript == nil {
		return r
	}
	now := map[plan.ColumnID]string{}
	for _, c := range r.node.Columns() {
		now[c.ID] = c.Name
	}
	described := deparse.Entry{Name: r.own().name}
	for i, f := range r.own().fields {
		ref, ok := f.expr.(*plan.ColumnRef)
		if !ok || f.unlisted {
			continue
		}
		if origin, v := b.origins[ref.ID], entry.GetRangeVar(); origin.Table != nil && v != nil {
			if i >= len(v.Alias.GetColnames()) {
				f.name = now[ref.ID]
			}
			if v.Alias == nil {
				described.Name = origin.Table.Name().Table
			}
		}
		b.transcript.Columns[ref.ID], described.Columns = deparse.Column{Entry: entry, Name: f.name}, append(described.Columns, f.name)
	}
	b.transcript.Entries[entry] = described
	return r
}

// transcribeUsing notes a column that a join merges from two, which keep its name even if they have been renamed since.
func (b *Binder) transcribeUsing(j *pg.JoinExpr, merged field, sides ...plan.Expr) {
	t := b.transcript
	if t == nil {
		return
	}
	t.Using[j] = append(t.Using[j], merged.name)
	t.Merged = append(t.Merged, plan.Output{Column: plan.Column{Name: merged.name}, Expr: merged.expr})
	for _, side := range sides {
		if ref, ok := side.(*plan.ColumnRef); ok && t.Columns[ref.ID].Name != merged.name {
			c := t.Columns[ref.ID]
			entry := t.Entries[c.Entry]
			if i := slices.Index(entry.Columns, c.Name); i >= 0 {
				entry.Columns[i], entry.Renamed, c.Name = merged.name, true, merged.name
				t.Entries[c.Entry], t.Columns[ref.ID] = entry, c
			}
		}
	}
}

// transcribeTable notes the name by which the session would find a table.
func (b *Binder) transcribeTable(v *pg.RangeVar, table plan.Table) {
	if b.transcript == nil {
		return
	}
	name := table.Name()
	written := []string{name.Catalog, name.Namespace, name.Table}
	if name.Catalog == b.Env.CurrentCatalog() || catalog.IsTemporary(name) {
		written = written[1:]
	}
	if found, err := b.Tables.Table(b.Context, []string{name.Table}); err == nil && found.Name() == name {
		written = []string{name.Table}
	}
	if b.transcript.Tables[v] = written; b.expanding != nil {
		b.transcript.AsOf[v] = b.expanding.Relations[v.Location].AsOf
	}
}

// transcribeTargets notes the values that an entry of a select list stands for.
func (b *Binder) transcribeTargets(entry *pg.Node, fields []field) {
	if b.transcript == nil {
		return
	}
	targets := make([]plan.Output, len(fields))
	for i, f := range fields {
		targets[i].Name, targets[i].Expr = f.name, f.expr
	}
	b.transcript.Targets[entry] = targets
}
