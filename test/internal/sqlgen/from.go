package sqlgen

import "slices"

// item is something that stands in FROM.
type item struct {
	sql    *node
	values []*node
	// key, if known, tells all rows apart.
	key []*node
	// table says that it has the columns of tableColumns.
	table bool
}

// source returns a FROM clause, and the scope of its rows.
func (g *generator) source(outer []*node) (item, scope) {
	from := g.item(outer)
	for range pick(g, 0, 0, 0, 1, 1, 2) {
		if g.names < maxNames {
			from = g.join(from, outer)
		}
	}
	return from, scope{values: from.values, outer: outer}
}

// maxNames ends the growth of joins, whose rows multiply.
const maxNames = 5

func (g *generator) item(outer []*node) item {
	switch {
	case len(g.ctes) > 0 && g.chance(50):
		cte := pick(g, g.ctes...)
		return g.aliased(cte.sql, cte)
	case g.nested > 0 && g.chance(22):
		r := g.query(outer, g.someTypes())
		return g.aliased(seq("(", r.sql, ")"), r)
	}
	alias := g.name("t")
	table := item{sql: seq(pick(g, g.tables...), " ", alias), key: []*node{seq(alias, ".id")}, table: true}
	table.values = []*node{typed(integer, alias, ".id::int4")}
	for _, c := range tableColumns {
		table.values = append(table.values, typed(c.typ, alias, ".", c.name))
	}
	return table
}

// aliased names a relation, and gives its columns in the form in which they are determined.
func (g *generator) aliased(sql *node, r relation) item {
	alias := g.name("q")
	return item{sql: seq(sql, " ", alias), values: r.columns(alias)}
}

func (g *generator) join(left item, outer []*node) item {
	kind := pick(g, "JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN")
	var right item
	lateral := kind != "RIGHT JOIN" && kind != "FULL JOIN" && g.chance(30)
	switch {
	case lateral && g.nested > 0 && g.chance(65):
		r := g.query(slices.Concat(left.values, outer), g.someTypes())
		right = g.aliased(seq("LATERAL (", r.sql, ")"), r)
	case lateral:
		alias, call := g.name("f"), g.setCall(scope{values: left.values, outer: outer})
		right = item{
			sql:    seq(seq(call.parts...), " WITH ORDINALITY ", alias, " (c1, c2)"),
			values: []*node{typed(call.typ, alias, ".c1"), typed(bigint, alias, ".c2")}, key: []*node{seq(alias, ".c2")},
		}
	case g.chance(10):
		right = g.join(g.item(outer), outer)
		right.sql = seq("(", right.sql, ")")
	default:
		right = g.item(outer)
	}
	joined := item{values: slices.Concat(left.values, right.values)}
	if left.key != nil && right.key != nil {
		joined.key = slices.Concat(left.key, right.key)
	}
	both := scope{values: joined.values, outer: outer, flat: g.chance(70)}
	operator := "="
	if kind == "FULL JOIN" && g.chance(80) { // the gateway refuses a correlated one
		both.outer = nil
	} else if kind != "FULL JOIN" { // PostgreSQL needs an equality there
		operator = pick(g, "=", "=", "=", "=", "=", "<", "IS NOT DISTINCT FROM")
	}
	on := g.link(left.values, right.values, operator)
	switch {
	case on == nil && kind == "FULL JOIN" || lateral && g.chance(70):
		on = seq("true")
	case on == nil || kind != "FULL JOIN" && g.chance(10):
		on = g.condition(both)
	case g.chance(25):
		on = seq(on, optional(" AND ", g.condition(both)))
	}
	joined.sql = seq(left.sql, " ", kind, " ", right.sql, " ON ", on)
	if left.table && right.table && g.chance(15) {
		column, alias := pick(g, tableColumns[:len(tableColumns)-1]...), g.name("j")
		joined.sql = seq(left.sql, " ", kind, " ", right.sql, " USING (", column.name, ") AS ", alias)
		// The merged column is listed often, so that it gets used.
		joined.values = append(joined.values, slices.Repeat([]*node{typed(column.typ, alias, ".", column.name)}, 4)...)
	}
	joined.sql.simpler = []*node{left.sql, right.sql}
	return joined
}

func (g *generator) setCall(s scope) *node {
	s.flat = true
	return g.from("set", s, pick(g, integer, integer, text, "jsonb"), 0)
}
