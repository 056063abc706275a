package sqlgen

import (
	"slices"
	"strings"
)

// aggregate returns an aggregate over the rows of a scope, or nil if none gives the type.
func (g *generator) aggregate(rows scope, t sqlType) *node {
	// One that read only outer columns would belong to the outer query.
	rows = scope{values: rows.values, flat: rows.flat || g.chance(70)}
	call := g.from(pick(g, "aggregate", "aggregate", "aggregate", "group aggregate"), rows, t, 1)
	if call == nil {
		return nil
	}
	return settled(typed(t, seq(call.parts...), g.filter(rows)))
}

// settled returns an aggregate in canonical form, unless it is a plain sum or mean, whose digits are determined.
func settled(call *node) *node {
	sql := call.String()
	if (strings.HasPrefix(sql, "sum(") || strings.HasPrefix(sql, "avg(")) && !strings.HasPrefix(sql[len("sum("):], "DISTINCT") {
		return call
	}
	return canonical(call)
}

func (g *generator) filter(rows scope) *node {
	if g.chance(80) || rows.computed != nil { // FILTER takes no aggregate, and no GROUPING
		return seq()
	}
	return optional(" FILTER (WHERE ", g.expr(rows, boolean, 1), ")")
}

// group returns a GROUP BY clause with its HAVING, and the scope of the groups.
func (g *generator) group(rows scope) (*node, scope) {
	groups := scope{outer: rows.outer, computed: func(t sqlType) *node { return g.aggregate(rows, t) }}
	var keys []*node
	for range pick(g, 0, 1, 1, 1, 2, 2, 3) {
		key := g.expr(scope{values: rows.values, flat: true}, g.someType(rows), pick(g, 0, 0, 1))
		if !slices.ContainsFunc(rows.values, func(v *node) bool { return strings.Contains(key.String(), v.String()) }) {
			continue // a constant would be taken for a position
		}
		shown := canonical(typed(key.typ, key))
		keys, groups.values = append(keys, key), append(groups.values, shown)
		if !strings.ContainsAny(key.String(), "(:[") {
			groups.plainKeys = append(groups.plainKeys, shown)
		}
	}
	var clause *node
	switch list := commas(keys); {
	case len(keys) == 0:
		clause = seq(" GROUP BY ()")
	case g.chance(75):
		clause = seq(" GROUP BY ", list)
	default:
		clause = pick(g, seq(" GROUP BY ROLLUP (", list, ")"), seq(" GROUP BY CUBE (", list, ")"),
			seq(" GROUP BY GROUPING SETS ((", list, "), (", keys[0], "), ", pick(g, seq("()"), keys[len(keys)-1]), ")"))
		clause.simpler = []*node{seq(" GROUP BY ", list)}
		groups.values = append(groups.values, typed(integer, "GROUPING(", list, ")"))
	}
	if g.chance(25) {
		clause = seq(clause, optional(" HAVING ", g.condition(groups)))
	}
	return clause, groups
}

// window returns a window function over the rows of a scope, or nil. The key, if there is one, tells all rows apart.
func (g *generator) window(rows scope, key []*node, t sqlType) *node {
	rows.flat = true
	section := pick(g, "aggregate", "aggregate", "ranking", "numbering")
	if section == "numbering" && key == nil {
		return nil
	}
	call := g.from(section, rows, t, pick(g, 0, 0, 1))
	if call == nil {
		return nil
	}
	partition := seq()
	if g.chance(55) {
		partition = optional("PARTITION BY ", g.expr(rows, g.someType(rows), pick(g, 0, 0, 1)))
	}
	by := g.expr(rows, g.someType(rows), pick(g, 0, 0, 1))
	order := seq(" ORDER BY ", by, g.direction())
	switch offset := func() *node { return seq(pick(g, "0", "1", "1", "2", "5")) }; {
	case section == "numbering" || key != nil && g.chance(35):
		order = seq(order, ", ", commas(key), g.frame(pick(g, "ROWS", "ROWS", "GROUPS"), offset))
	case g.chance(20):
		order = seq()
	case g.chance(50) && grammar()["offset"][by.typ] != nil:
		order = seq(order, g.frame("RANGE", func() *node { return seq(g.from("offset", rows, by.typ, 0).parts...) }))
	default:
		order = seq(order, g.frame("GROUPS", offset))
	}
	if section != "aggregate" {
		return typed(t, seq(call.parts...), " OVER (", partition, order, ")")
	}
	return settled(typed(t, seq(call.parts...), g.filter(rows), " OVER (", partition, order, ")"))
}

func (g *generator) frame(mode string, offset func() *node) *node {
	if g.chance(30) {
		return seq()
	}
	bounds := []func() *node{
		func() *node { return seq("UNBOUNDED PRECEDING") },
		func() *node { return seq(offset(), " PRECEDING") },
		func() *node { return seq("CURRENT ROW") },
		func() *node { return seq(offset(), " FOLLOWING") },
		func() *node { return seq("UNBOUNDED FOLLOWING") },
	}
	start := pick(g, 0, 1, 1, 2, 3)
	end := pick(g, bounds[max(start, 1):]...)
	exclude := optional(pick(g, "", "", "", "", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES"))
	return optional(" ", mode, " BETWEEN ", bounds[start](), " AND ", end(), exclude)
}
