package sqlgen

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// Generate returns the query of a given number in a seed's series. It reads the given tables,
// each as often as it is listed, which must all have a unique integer id and the columns of tableColumns.
func Generate(seed, number uint64, tables []string) Query {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, number)), tables: tables}
	g.nested = pick(g, 1, 2, 2, 3, 3, 4)
	r := g.query(nil, g.someTypes())
	root := seq(r.shown())
	if g.chance(25) {
		r.open = true // equal values tie
		root = seq("SELECT ", commas(r.columns("r")), " FROM (", r.sql, ") r", optional(g.orderByAll("r.c", len(r.types))))
	}
	for _, inner := range g.inner {
		root.simpler = append(root.simpler, inner.shown())
	}
	return Query{root}
}

// relation is a query whose columns are named c1, c2…. Its text may be followed by ORDER BY.
type relation struct {
	sql   *node
	types []sqlType
	// open says that it may show any of several equal values.
	open bool
}

func (r relation) columns(alias string) []*node {
	columns := make([]*node, len(r.types))
	for i, t := range r.types {
		if columns[i] = typed(t, alias, ".c", i+1); r.open {
			columns[i] = canonical(columns[i])
		}
	}
	return columns
}

// shown returns the relation as a whole query.
func (r relation) shown() *node {
	if r.open && slices.ContainsFunc(r.types, sqlType.ambiguous) {
		return seq("SELECT ", commas(r.columns("r")), " FROM (", r.sql, ") r")
	}
	return r.sql
}

func (g *generator) someTypes() []sqlType {
	types := make([]sqlType, 1+g.IntN(4))
	for i := range types {
		types[i] = pick(g, sortable...)
	}
	return types
}

// query returns a query with columns of the given types, which may read the outer values.
func (g *generator) query(outer []*node, types []sqlType) (r relation) {
	g.nested--
	switch n := g.IntN(100); {
	case n < 14 && g.nested > 0:
		r = g.setOperation(outer, types)
	case n < 24 && g.nested > 0:
		r = g.with(outer, types)
	case n < 27:
		r = g.values(outer, types)
	default:
		r = g.selection(outer, types)
	}
	g.inner = append(g.inner, r)
	return r
}

func (g *generator) setOperation(outer []*node, types []sqlType) relation {
	left, right := g.query(outer, types), g.query(outer, types)
	operator := pick(g, "UNION ALL", "UNION ALL", "UNION", "UNION", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL")
	sql := seq("(", left.sql, ") ", operator, " (", right.sql, ")")
	sql.simpler = []*node{left.sql, right.sql}
	return g.limited(relation{sql, types, left.open || right.open || operator != "UNION ALL"})
}

func (g *generator) with(outer []*node, types []sqlType) relation {
	name, def := g.name("w"), g.query(outer, g.someTypes())
	head := seq("WITH ", name, " AS ", optional(pick(g, "", "", "MATERIALIZED ")), "(", def.sql, ") ")
	if g.chance(20) {
		// The first column counts the steps, and so ends them.
		def = relation{types: []sqlType{integer, pick(g, integer, text, decimal, "date")}}
		table, previous := g.item(nil), scope{values: def.columns(name), flat: true}
		head = seq("WITH RECURSIVE ", name, " (c1, c2) AS (SELECT 1, ", g.expr(scope{values: table.values}, def.types[1], 0), "::", def.types[1],
			" FROM ", table.sql, " UNION ", pick(g, "ALL", map[bool]string{true: "ALL"}[def.types[1].ambiguous()]),
			" SELECT c1 + 1, ", g.expr(previous, def.types[1], 1), "::", def.types[1], " FROM ", name, " WHERE c1 < 3) ")
	}
	g.ctes = append(g.ctes, relation{seq(name), def.types, def.open})
	body := g.selection(outer, types)
	g.ctes = g.ctes[:len(g.ctes)-1]
	return relation{seq(optional(head), body.sql), types, body.open}
}

func (g *generator) values(outer []*node, types []sqlType) relation {
	rows, names := make([]*node, 1+g.IntN(3)), make([]*node, len(types))
	for i := range rows {
		cells := make([]*node, len(types))
		for j, t := range types {
			cells[j], names[j] = g.expr(scope{outer: outer, flat: true}, t, g.IntN(2)), seq("c", j+1)
		}
		rows[i] = seq("(", commas(cells), ")")
	}
	return relation{sql: seq("SELECT * FROM (VALUES ", commas(rows), ") ", g.name("v"), " (", commas(names), ")"), types: types}
}

func (g *generator) selection(outer []*node, types []sqlType) relation {
	from, rows := g.source(outer)
	keyed := from.key != nil
	tail, s, depth := seq(" FROM ", from.sql, g.where(rows)), rows, pick(g, 0, 1, 2, 2, 3)
	switch n := g.IntN(100); {
	case n < 28:
		var clause *node
		clause, s = g.group(rows)
		if groups := s; g.chance(12) {
			s.computed = func(t sqlType) *node { return g.window(groups, nil, t) }
		}
		tail, depth, keyed = seq(tail, clause), g.IntN(2), false
	case n < 46:
		s.plainKeys = rows.values
		s.computed, depth = func(t sqlType) *node { return g.window(rows, from.key, t) }, g.IntN(2)
	}
	list := make([]*node, len(types))
	for i, t := range types {
		e := g.expr(s, t, depth)
		if (t == integer || t == text) && s.computed == nil && g.chance(4) {
			e, keyed = seq(g.from("set", scope{values: s.values, flat: true}, t, 0).parts...), false
		}
		list[i] = seq(e, " AS c", i+1)
	}
	switch n := g.IntN(100); {
	case n < 8:
		return g.limited(relation{seq("SELECT ", optional("DISTINCT "), commas(list), tail), types, true})
	case n < 16 && keyed:
		first := seq("(SELECT ", commas(list), tail, g.totalOrder(rows, from.key), " LIMIT ", 1+g.IntN(5), ")")
		return relation{sql: first.enclosed(g), types: types}
	case n >= 95:
		return relation{seq("(SELECT DISTINCT ON (c1) ", commas(list), tail, g.orderByAll("c", len(types)), ")").enclosed(g), types, true}
	}
	return g.limited(relation{sql: seq("SELECT ", commas(list), tail), types: types})
}

// enclosed selects everything from a query in parentheses, after which an ORDER BY may follow again.
func (n *node) enclosed(g *generator) *node { return seq("SELECT * FROM ", n, " ", g.name("q")) }

// limited sometimes keeps only the first rows of a relation.
func (g *generator) limited(r relation) relation {
	if g.chance(85) {
		return r
	}
	limit := seq(g.orderByAll("c", len(r.types)), " LIMIT ", pick(g, 0, 1, 1, 2, 3, 5, 5), optional(pick(g, "", "", " OFFSET 1", " OFFSET 3")))
	if g.chance(15) {
		limit = seq(" ORDER BY c1", g.direction(), " FETCH FIRST 2 ROWS WITH TIES")
	}
	sql := seq("(", r.sql, limit, ")").enclosed(g)
	sql.simpler = []*node{r.sql}
	return relation{sql, r.types, true}
}

// orderByAll leaves ties only among equal rows.
func (g *generator) orderByAll(prefix string, columns int) *node {
	keys := make([]*node, columns)
	for i := range keys {
		keys[i] = seq(fmt.Sprint(prefix, i+1), g.direction())
	}
	return seq(" ORDER BY ", commas(keys))
}
