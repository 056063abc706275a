package system

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
)

// eachConstraintOrNotNull also shows each NOT NULL as a check, which has its column.
func eachConstraintOrNotNull(q *query, yield func(item)) {
	eachConstraint(q, yield)
	if !q.accepts("constraint_type", string(ddl.Check)) {
		return
	}
	for _, r := range q.constrained() {
		for i, c := range r.Columns {
			if c.NotNull {
				check := &catalog.Constraint{Kind: ddl.Check, Name: fmt.Sprintf("%d_%d_%d_not_null", r.space.oid, r.oid, c.Number)}
				yield(item{class: r.own(), constraint: check, column: &r.Columns[i]})
			}
		}
	}
}

func eachCheck(q *query, yield func(item)) {
	eachConstraintOrNotNull(q, func(it item) {
		if it.column != nil {
			it.record = fields{"check_clause": it.column.Name + " IS NOT NULL"}
		} else if it.constraint.Kind == ddl.Check {
			it.record = fields{"check_clause": strings.TrimPrefix(q.constraintDefinition(it.class.relation, it.constraint, false), "CHECK ")}
		}
		if it.record != nil {
			yield(it)
		}
	})
}

func eachKeyColumn(q *query, yield func(item)) {
	eachConstraint(q, func(it item) {
		c := it.constraint
		for i, number := range choose(c.Kind == ddl.Check, nil, c.Columns) {
			it.column, it.position = new(it.class.column(number)), i+1
			if x := it.class.keyIndex(c); x != nil && c.Kind == ddl.ForeignKey {
				it.record = fields{"position_in_unique_constraint": 1 + slices.Index(keyNumbers(x.index()), c.Referenced[i])}
			}
			yield(it)
		}
	})
}

func eachForeignKey(q *query, yield func(item)) {
	eachConstraint(q, func(it item) {
		c := it.constraint
		if c.Kind != ddl.ForeignKey {
			return
		}
		it.record = fields{
			"match_option": choose(c.MatchFull, "FULL", "NONE"),
			"update_rule":  string(cmp.Or(c.OnUpdate, ddl.NoAction)), "delete_rule": string(cmp.Or(c.OnDelete, ddl.NoAction)),
		}
		if x := it.class.keyIndex(c); x != nil {
			for _, key := range x.Constraints {
				if key.Kind != ddl.ForeignKey && key.Index == x.className {
					maps.Copy(it.record, fields{
						"unique_constraint_catalog": q.viewer, "unique_constraint_schema": x.space.nameIn(q.viewer), "unique_constraint_name": key.Name,
					})
				}
			}
		}
		yield(it)
	})
}

// eachConstraintTarget yields what a constraint is about, which for a foreign key is what it refers to.
func eachConstraintTarget(perColumn bool) func(*query, func(item)) {
	return func(q *query, yield func(item)) {
		eachConstraint(q, func(it item) {
			if c := it.constraint; c.Kind == ddl.ForeignKey {
				q.about(it, it.class.related(c.References), c.Referenced, perColumn, yield)
			} else if c.Kind != ddl.Check || perColumn {
				q.about(it, it.class.relation, c.Columns, perColumn, yield)
			}
		})
	}
}
