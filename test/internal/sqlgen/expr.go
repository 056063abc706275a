package sqlgen

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// generator makes one query.
type generator struct {
	*rand.Rand
	tables []string
	names  int
	// nested is how many more queries may go inside the outermost.
	nested int
	// ctes are the WITH queries in sight, and inner all the queries made so far.
	ctes  []relation
	inner []relation
}

// scope is what an expression may read.
type scope struct {
	// values are the columns of its own query, and outer those of the queries around it.
	values, outer []*node
	// computed, if set, makes an aggregate or a window function of a type, or returns nil.
	computed func(sqlType) *node
	// plainKeys are those of a group's values that are bare columns.
	plainKeys []*node
	// flat forbids subqueries.
	flat bool
}

func (s scope) all() []*node { return slices.Concat(s.values, s.outer) }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) name(prefix string) string {
	g.names++
	return prefix + strconv.Itoa(g.names)
}

func ofType(values []*node, t sqlType) []*node {
	return slices.DeleteFunc(slices.Clone(values), func(v *node) bool { return v.typ != t })
}

// someType returns a sortable type, mostly one that the scope has a value of.
func (g *generator) someType(s scope) sqlType {
	t := pick(g, sortable...)
	for try := 0; try < 6 && len(ofType(s.values, t)) == 0; try++ {
		t = pick(g, sortable...)
	}
	return t
}

func (g *generator) expr(s scope, t sqlType, depth int) *node {
	if s.computed != nil && g.chance(55) {
		if e := s.computed(t); e != nil {
			return e
		}
	}
	switch {
	case depth <= 0 || t != boolean && g.chance(30):
		return g.leaf(s, t)
	case !s.flat && g.nested > 0 && t != "json" && g.chance(map[bool]int{false: 5, true: 18}[t == boolean]):
		return g.subquery(s, t)
	}
	return g.from("expression", s, t, depth-1)
}

func (g *generator) leaf(s scope, t sqlType) *node {
	values := ofType(s.values, t)
	if outer := ofType(s.outer, t); len(outer) > 0 && (len(values) == 0 || g.chance(25)) {
		values = outer
	}
	switch {
	case len(values) > 0 && g.chance(80):
		return typed(t, seq(pick(g, values...)))
	case g.chance(4):
		return t.null()
	}
	return g.from("constant", s, t, 0)
}

// from fills in a template from a section of the grammar. It returns nil if none gives the type.
func (g *generator) from(section string, s scope, t sqlType, depth int) *node {
	templates := grammar()[section][t]
	if t != "json" {
		templates = slices.Concat(templates, grammar()[section]["any"])
	}
	if len(templates) == 0 {
		return nil
	}
	template, e := pick(g, templates...), typed(t)
	variables, shared, end := map[sqlType]sqlType{"R": t, "T": g.someType(s)}, map[string]*node{}, 0
	for _, match := range placeholder.FindAllStringSubmatchIndex(template, -1) {
		e.parts, end = append(e.parts, template[end:match[0]]), match[1]
		whole := template[match[0]:end]
		if strings.HasPrefix(whole, "<<") {
			e.parts = append(e.parts, pick(g, strings.Split(template[match[6]:match[7]], ",")...))
			continue
		}
		mark, wanted := template[match[2]:match[3]], sqlType(template[match[4]:match[5]])
		if actual, ok := variables[wanted]; ok {
			wanted = actual
		}
		if mark == "" || shared[whole] == nil {
			if shared[whole] = g.expr(s, wanted, depth); mark == "~" {
				shared[whole] = seq(canonical(shared[whole]))
			}
		}
		e.parts = append(e.parts, shared[whole])
	}
	e.parts = append(e.parts, template[end:])
	if section == "expression" && strings.HasPrefix(template, "CASE") {
		return typed(t, "(", seq(e.parts...), ")")
	}
	return e
}

// subquery returns an expression that runs a query, which may read the scope.
func (g *generator) subquery(s scope, t sqlType) *node {
	outer := s.all()
	if s.computed != nil { // in a subquery, PostgreSQL recognizes no other keys of a group
		outer = slices.Concat(s.outer, s.plainKeys)
	}
	if t == boolean && g.chance(90) {
		compared := []sqlType{g.someType(s)}
		left, not := g.expr(s, compared[0], 1), pick(g, "", "NOT ")
		switch g.IntN(7) {
		case 0, 1, 2:
			return typed(t, "(", not, "EXISTS (", g.query(outer, compared).sql, "))")
		case 3, 4:
			return typed(t, "(", left, " ", not, "IN (", g.query(outer, compared).sql, "))")
		case 5:
			return typed(t, "(", left, pick(g, " = ", " <> ", " < ", " >= "), pick(g, "ANY", "ALL"), " (", g.query(outer, compared).sql, "))")
		}
		return typed(t, "((", left, ", ", g.leaf(s, integer), ") ", not, "IN (", g.query(outer, append(compared, integer)).sql, "))")
	}
	if t == "int4[]" {
		return typed(t, "ARRAY(", g.query(outer, []sqlType{integer}).sql, " ORDER BY 1", g.direction(), ")")
	}
	g.nested--
	from, own := g.source(outer)
	if value := g.aggregate(own, t); value != nil && g.chance(60) {
		return typed(t, "(SELECT ", value, " FROM ", from.sql, g.where(own), ")")
	}
	value := g.expr(own, t, 1)
	if from.table && g.chance(50) {
		return typed(t, "(SELECT ", value, " FROM ", from.sql, " WHERE ", from.key[0], " = ", g.leaf(scope{outer: outer}, integer), ")")
	}
	if from.key != nil && g.chance(50) {
		return typed(t, "(SELECT ", value, " FROM ", from.sql, g.where(own), g.totalOrder(own, from.key), " LIMIT 1", pick(g, "", " OFFSET 1"), ")")
	}
	return canonical(typed(t, "(SELECT ", value, " FROM ", from.sql, g.where(own), " ORDER BY 1", g.direction(), " LIMIT 1)"))
}

func (g *generator) direction() *node {
	return optional(pick(g, "", "", " DESC"), pick(g, "", "", "", " NULLS FIRST", " NULLS LAST"))
}

// totalOrder sorts rows by some value, and then by their key.
func (g *generator) totalOrder(rows scope, key []*node) *node {
	// The CASE keeps a constant from being taken for a position.
	by := seq("CASE WHEN true THEN ", g.expr(rows, g.someType(rows), 1), " END")
	return seq(" ORDER BY ", optional(by, g.direction(), ", "), commas(key))
}

// condition mostly returns one that a fair share of the rows pass.
func (g *generator) condition(s scope) *node {
	if g.chance(30) {
		return typed(boolean, "(", g.expr(s, boolean, 2), " OR ", g.expr(s, boolean, 1), ")")
	}
	return g.expr(s, boolean, 1+g.IntN(2))
}

// link compares a value of one list with one of another, as a join does. It returns nil if it finds none that fit.
func (g *generator) link(left, right []*node, operator string) *node {
	for range 12 {
		t := pick(g, sortable...)
		other := t
		if numbers := []sqlType{"int2", integer, bigint}; slices.Contains(numbers, t) {
			other = pick(g, append(numbers, integer, decimal)...)
		}
		if a, b := ofType(left, t), ofType(right, other); len(a) > 0 && len(b) > 0 {
			return typed(boolean, "(", pick(g, a...), " ", operator, " ", pick(g, b...), ")")
		}
	}
	return nil
}

func (g *generator) where(s scope) *node {
	var clause *node
	if link := g.link(s.values, s.outer, pick(g, "=", "=", "=", "<", "<>")); link != nil && g.chance(70) {
		clause = seq(" WHERE ", link)
	} else if g.chance(50) {
		return seq()
	} else {
		clause = seq(" WHERE ", g.condition(s))
	}
	if g.chance(20) {
		return optional(clause, optional(" AND ", g.condition(s)))
	}
	return optional(clause)
}
