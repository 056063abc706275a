package analyzer

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func (s *scope) join(j *pg.JoinExpr) relation {
	keepsLeft := j.Jointype == pg.JoinType_JOIN_LEFT || j.Jointype == pg.JoinType_JOIN_FULL
	keepsRight := j.Jointype == pg.JoinType_JOIN_RIGHT || j.Jointype == pg.JoinType_JOIN_FULL
	left := s.fromEntry(j.Larg)
	lateral := changedItems(left.items, func(it *item) { it.forbidden = keepsRight })
	right := s.seeing(slices.Concat(s.items, lateral)).fromEntry(j.Rarg)
	checkDistinctNames(left.items, right.items)

	own, cond := &item{}, plan.Expr(plan.Bool(true))
	leftFields, rightFields := slices.Clone(left.own().fields), slices.Clone(right.own().fields)
	for _, name := range usingNames(j, leftFields, rightFields) {
		l, r := takeField(&leftFields, name, "left"), takeField(&rightFields, name, "right")
		cond = plan.And(cond, s.condition(s.operator("=", l, r, nil), "JOIN/USING", nil))
		sides := []plan.Expr{l, r}
		s.recording.reads(sides...)
		t := s.unify("JOIN/USING", sides, nil)
		merged := map[pg.JoinType]plan.Expr{
			pg.JoinType_JOIN_INNER: sides[0], pg.JoinType_JOIN_LEFT: sides[0],
			pg.JoinType_JOIN_RIGHT: sides[1], pg.JoinType_JOIN_FULL: &plan.Coalesce{Args: sides, T: t},
		}[j.Jointype]
		own.fields = append(own.fields, field{name: name, expr: s.constrain(merged, t)})
		s.transcribeUsing(j, own.fields[len(own.fields)-1], l, r)
	}
	if j.Quals != nil {
		cond = s.seeing(slices.Concat(left.items, right.items)).predicate(j.Quals, "JOIN conditions", "JOIN/ON")
	}
	if keepsLeft {
		right = s.nullable(right)
	}
	if keepsRight {
		left = s.nullable(left)
	}

	items := changedItems(slices.Concat(left.items, right.items), func(it *item) { it.qualifiedOnly = true })
	if j.JoinUsingAlias != nil {
		using := []*item{{name: j.JoinUsingAlias.Aliasname, fields: slices.Clone(own.fields), qualifiedOnly: true}}
		checkDistinctNames(items, using)
		items = append(items, using...)
	}
	own.fields = slices.Concat(own.fields, leftFields, rightFields)
	if own.rename(j.Alias); j.Alias != nil {
		items = nil
	}
	node := &plan.Join{Left: left.node, Right: right.node, Cond: cond}
	switch {
	case keepsLeft && keepsRight:
		node.Kind = plan.FullJoin
	case keepsLeft:
		node.Kind = plan.LeftJoin
	case keepsRight:
		node.Kind, node.Left, node.Right = plan.LeftJoin, right.node, left.node
	}
	return relation{node: node, items: append(items, own)}
}

func changedItems(items []*item, change func(*item)) []*item {
	copies := make([]*item, len(items))
	for i, it := range items {
		copies[i] = new(*it)
		change(copies[i])
	}
	return copies
}

// nullable adds the column by which a whole-row reference tells a missing row from a row of NULLs.
// It is pruned when nothing reads it.
func (s *scope) nullable(r relation) relation {
	present := s.names.Output("present", plan.Bool(true))
	s.owners[present.ID] = s.level
	return relation{
		node: &plan.Project{Input: r.node, Outputs: append(plan.PassThrough(r.node.Columns()), present)},
		items: changedItems(r.items, func(it *item) {
			if it.present == nil {
				it.present = present.Ref()
			}
		}),
	}
}

func usingNames(j *pg.JoinExpr, left, right []field) []string {
	names := words(j.UsingClause)
	for _, l := range left {
		if j.IsNatural && slices.ContainsFunc(right, func(r field) bool { return r.name == l.name }) {
			names = append(names, l.name)
		}
	}
	for i, name := range names {
		if !j.IsNatural && slices.Contains(names[:i], name) {
			fail(nil, sqlerr.DuplicateColumn, "column name %q appears more than once in USING clause", name)
		}
	}
	return names
}

// takeField removes the one field of that name, and returns its value.
func takeField(fields *[]field, name, side string) plan.Expr {
	named := func(f field) bool { return f.name == name }
	i := slices.IndexFunc(*fields, named)
	if i < 0 {
		i = slices.IndexFunc(*fields, func(f field) bool { return f.foldsTo(name) })
	}
	if i < 0 {
		fail(nil, sqlerr.UndefinedColumn, "column %q specified in USING clause does not exist in %s table", name, side)
	}
	e := (*fields)[i].expr
	if *fields = slices.Delete(*fields, i, i+1); slices.ContainsFunc(*fields, named) {
		fail(nil, sqlerr.AmbiguousColumn, "common column name %q appears more than once in %s table", name, side)
	}
	return e
}
