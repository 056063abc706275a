package dialect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Write returns a plan as one statement whose columns are the plan's, or a *Refusal.
func (d *Dialect) Write(n plan.Node) (q Query, err error) {
	defer recoverRefusal(&err)
	w := d.newWriter()
	modifies := plan.ModifyOf(n) != nil
	if modifies {
		w.catalog = plan.ModifyOf(n).Target.Table.Name().Catalog
		q.SQL = w.statement(n, nil)
	} else {
		b := w.node(n)
		if b.groupBy == "" {
			w.fetch(b.columns)
		}
		w.keepOrder(n, b)
		w.leave(b.columns)
		if q.SQL = w.render(b); w.distributed && len(q.SQL) > longestStatement {
			w.refuse("the statement would be too long for a %s source", w.name)
		}
	}
	q.Params, q.Located = w.params, w.located
	for _, c := range n.Columns() {
		q.Columns, q.Origins = append(q.Columns, c.Type), append(q.Origins, w.values[c.ID].origin)
	}
	if len(q.Columns) == 0 && !modifies {
		q.Columns, q.Origins = []types.Type{types.Of(types.Int8)}, []string{""}
	}
	return q, nil
}

func recoverRefusal(err *error) {
	if r := recover(); r != nil {
		refusal, ok := r.(*Refusal)
		if !ok {
			panic(r)
		}
		*err = refusal
	}
}

func (d *Dialect) newWriter() *writer {
	return &writer{Dialect: d, values: map[plan.ColumnID]value{}, cteNames: map[plan.CTEID]string{}, cteColumns: map[plan.CTEID][]plan.Column{}}
}

// writer writes one statement. A refusal unwinds as a panic.
type writer struct {
	*Dialect
	// values says how each column is spelled in the block where it now stands.
	values   map[plan.ColumnID]value
	cteNames map[plan.CTEID]string
	// cteColumns has the columns of each WITH query whose digits its readers need.
	cteColumns map[plan.CTEID][]plan.Column
	params     []Param
	located    []Located
	// defining is set for DDL, which takes no parameters.
	defining bool
	// catalog is the one that the statement changes, if any.
	catalog string
	// target is the name of the changed table, where it has no alias.
	target  string
	aliases int
	// wraps counts the subqueries in FROM.
	wraps int
}

// value is a written expression.
type value struct {
	sql string
	// collation is the value's, if that is not the source's default.
	collation string
	// origin names the table's column that the value is, and stored is that column while its table is in reach.
	origin string
	stored *storedColumn
	// notNull says that the value is never NULL.
	notNull bool
	digits  digits
}

// block is one SELECT. Nodes add to it for as long as SQL's order of clauses lets them; then it is wrapped in another.
type block struct {
	columns []plan.Column
	with    []string
	from    string
	where   []string
	groupBy string
	orderBy string
	limit   string
	// joined says that from needs parentheses as the right side of a join.
	joined bool
	// computed says that the columns are more than names, and so may not be copied into other clauses.
	computed bool
	// sealed says that even dropping or repeating a column would change the rows.
	sealed bool
}

func (w *writer) refuse(format string, args ...any) {
	panic(&Refusal{Reason: fmt.Sprintf(format, args...)})
}

func (w *writer) has(f feature) bool { return slices.Contains(w.features, f) }

func (w *writer) need(f feature) {
	if !w.has(f) {
		w.refuse("%s is not sent to a %s source", f, w.name)
	}
}

func (w *writer) alias(prefix string) string {
	w.aliases++
	if alias := fmt.Sprint(prefix, w.aliases); !strings.EqualFold(alias, w.target) {
		return alias
	}
	return w.alias(prefix)
}

func (w *writer) render(b *block) string {
	var sql strings.Builder
	if len(b.with) > 0 {
		sql.WriteString("WITH " + strings.Join(b.with, ", ") + " ")
	}
	list := make([]string, len(b.columns))
	for i, c := range b.columns {
		list[i] = fmt.Sprintf("%s AS c%d", w.values[c.ID].sql, i+1)
	}
	if len(list) == 0 {
		list = []string{w.literal(types.Of(types.Int8), int64(1)) + " AS c1"}
	}
	sql.WriteString(clause("SELECT ", strings.Join(list, ", ")))
	sql.WriteString(clause(" FROM ", b.from))
	sql.WriteString(clause(" WHERE ", strings.Join(b.where, " AND ")))
	sql.WriteString(clause(" GROUP BY ", b.groupBy))
	sql.WriteString(clause(" ORDER BY ", b.orderBy))
	sql.WriteString(clause(" ", b.limit))
	return sql.String()
}

// source returns a block that reads a relation whose columns are named c1, c2….
func (w *writer) source(relation string, columns []plan.Column) *block {
	alias := w.alias("t")
	for i, c := range columns {
		inner := w.values[c.ID]
		w.values[c.ID] = value{sql: fmt.Sprintf("%s.c%d", alias, i+1), collation: inner.collation, origin: inner.origin, digits: inner.digits}
	}
	return &block{from: relation + " AS " + alias, columns: columns}
}

func (w *writer) wrap(b *block) *block {
	if w.wraps++; b.orderBy != "" && b.limit == "" {
		w.need(nestedOrder)
	}
	return w.source("("+w.render(b)+")", b.columns)
}

// open returns b, wrapped unless it has nothing but FROM and WHERE.
func (w *writer) open(b *block) *block {
	if b.computed || b.orderBy != "" || b.limit != "" || b.with != nil || b.from == "" {
		return w.wrap(b)
	}
	return b
}

// detached renders a query whose columns meet those of other queries, where two collations would clash.
func (w *writer) detached(n plan.Node) string {
	b := w.node(n)
	collated := func(c plan.Column) bool { return w.values[c.ID].collation != "" && w.text != alwaysBytes }
	if b.groupBy != "" && slices.ContainsFunc(b.columns, collated) {
		b = w.wrap(b)
	}
	for _, c := range b.columns {
		if collated(c) {
			w.values[c.ID] = value{sql: "(" + w.values[c.ID].sql + ` COLLATE "default")`}
		}
	}
	return w.render(b)
}
