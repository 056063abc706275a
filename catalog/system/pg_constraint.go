package system

import (
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/types"
)

var (
	contypes  = map[ddl.ConstraintKind]rune{ddl.Check: 'c', ddl.PrimaryKey: 'p', ddl.Unique: 'u', ddl.ForeignKey: 'f'}
	reactions = map[ddl.Reaction]rune{"": 'a', ddl.NoAction: 'a', ddl.Restrict: 'r', ddl.Cascade: 'c', ddl.SetNull: 'n', ddl.SetDefault: 'd'}
)

// constrained returns the tables that have the wanted constraints.
func (q *query) constrained() (tables []*relation) {
	add := func(r *relation) {
		if r != nil && !slices.Contains(tables, r) {
			tables = append(tables, r)
		}
	}
	switch own, referenced := q.oids("oid"), q.oids("confrelid"); {
	case q.oids("conrelid") == nil && referenced != nil && len(referenced) <= maxSelected && !slices.Contains(referenced, 0):
		for _, r := range q.relationsAmong(referenced, catalog.WithKeys) {
			for _, name := range r.ReferencedBy {
				add(r.related(name))
			}
		}
	case q.oids("conrelid") == nil && own != nil && len(own) <= maxSelected:
		for _, oid := range own {
			_, r := q.constraint(oid)
			add(r)
		}
	default:
		return q.ofKind(catalog.WithKeys, ddl.Table)
	}
	require(tables, catalog.WithKeys)
	return tables
}

func eachConstraint(q *query, yield func(item)) {
	for _, r := range q.constrained() {
		for i := range r.Constraints {
			yield(item{class: r.own(), constraint: &r.Constraints[i]})
		}
	}
}

// keyIndex returns the index of a key, or of the key that a foreign key refers to, or nil.
func (r *relation) keyIndex(c *catalog.Constraint) *class {
	if c.Kind == ddl.ForeignKey {
		r = r.related(c.References)
	}
	if r == nil || c.Index == "" {
		return nil
	}
	return r.with(catalog.WithKeys).space.named[c.Index]
}

func pgConstraint() definition {
	ofForeignKey := func(value func(*catalog.Constraint) rune) func(item) any {
		return func(it item) any { return choose(it.constraint.Kind == ddl.ForeignKey, value(it.constraint), ' ') }
	}
	return definition{rows: 2000, keys: keys{class: "conrelid", space: "connamespace", other: "oid confrelid"}, each: eachConstraint, fields: fields{
		"connamespace": spaceOID, "conrelid": tableOID, "conislocal": true, "conname": constraintName,
		"oid":           func(it item) any { return it.class.constraintOID(it.constraint) },
		"contype":       func(it item) any { return contypes[it.constraint.Kind] },
		"condeferrable": isDeferrable, "condeferred": isDeferred,
		"convalidated":  func(it item) any { return !it.constraint.NotValid },
		"connoinherit":  func(it item) any { return it.constraint.Kind != ddl.Check },
		"confrelid":     func(it item) any { return it.class.oidOf(it.constraint.References) },
		"confupdtype":   ofForeignKey(func(c *catalog.Constraint) rune { return reactions[c.OnUpdate] }),
		"confdeltype":   ofForeignKey(func(c *catalog.Constraint) rune { return reactions[c.OnDelete] }),
		"confmatchtype": ofForeignKey(func(c *catalog.Constraint) rune { return choose(c.MatchFull, 'f', 's') }),
		"conkey":        func(it item) any { return it.constraint.Columns },
		"confkey":       func(it item) any { return it.constraint.Referenced },
		"conbin": func(it item) any {
			return nodeTree(it.print(it.class.relation, it.constraint.Check, types.Type{}).Expression)
		},
		"conindid": func(it item) any {
			if x := it.class.keyIndex(it.constraint); x != nil {
				return x.classOID
			}
			return 0
		},
	}}
}

func constraintName(it item) any { return it.constraint.Name }

func isDeferrable(it item) any { return it.constraint.Deferrable }

func isDeferred(it item) any { return it.constraint.Deferred }
