package system

import (
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system/internal/stock"
	"github.com/pgweir/pgweir/sql/ddl"
)

// The access method of every table, and the collation of the system relations.
const (
	heapOID       = 2
	cCollationOID = 950
)

// relationTables defines the tables of pg_catalog that describe relations and their parts.
func relationTables() map[string]definition {
	return map[string]definition{
		"pg_namespace": {rows: 5, keys: keys{space: "oid", spaceName: "nspname"}, each: eachSpace, fields: fields{
			"oid": spaceOID, "nspname": spaceName, "nspowner": func(it item) any { return it.owner(it.space.Owner).OID },
			"nspacl": func(it item) any { return it.acl(it.space.object()) },
		}},
		"pg_class":      pgClass(),
		"pg_attribute":  pgAttribute(),
		"pg_index":      pgIndex(),
		"pg_constraint": pgConstraint(),
		"pg_attrdef": {rows: 2000, keys: keys{class: "adrelid"}, each: eachDefault, fields: fields{
			"oid": func(it item) any { return defaultOID(it.class.relation, it.column) }, "adrelid": tableOID, "adnum": columnNumber,
			"adbin": func(it item) any { return nodeTree(it.defaultOf(it.class.relation, it.column)) },
		}},
		"pg_sequence": {rows: 1000, keys: keys{class: "seqrelid"}, each: eachSequence, fields: sequenceFields(fields{"seqrelid": tableOID},
			"seqtypid", "seqstart", "seqincrement", "seqmin", "seqmax", "seqcache", "seqcycle")},
		"pg_rewrite": {rows: 1000, keys: keys{class: "ev_class"}, each: eachOfKind(0, ddl.View, ddl.MaterializedView), fields: fields{
			"oid": func(it item) any { return it.class.oid + derived }, "rulename": "_RETURN", "ev_class": tableOID,
			"ev_type": '1', "ev_enabled": 'O', "is_instead": true, "ev_qual ev_action": "<>",
		}},
		"pg_description": {rows: 5000, keys: keys{other: "objoid"}, each: eachDescription},
		"pg_depend":      {rows: 5000, keys: keys{other: "objid"}, each: eachDependency},
	}
}

func eachSpace(q *query, yield func(item)) {
	for _, n := range q.wantedSpaces() {
		yield(item{space: n})
	}
}

func (c *class) kind() byte {
	if c.isIndex {
		return 'i'
	}
	return relkinds[c.Kind]
}

var relkinds = map[ddl.Kind]byte{ddl.Table: 'r', ddl.View: 'v', ddl.MaterializedView: 'm', ddl.Sequence: 'S'}

func (c *class) holdsRows() bool { return c.kind() == 'r' || c.kind() == 'm' }

func (c *class) rowType() uint32 {
	switch {
	case c.isIndex || c.Kind == ddl.Sequence:
		return 0
	case c.space.isSystem():
		return stock.Of("pg_type").Where("typrelid", int64(c.oid))[0].OID("oid")
	}
	return c.oid + derived
}

func (c *class) method() uint32 {
	if !c.isIndex {
		return choose[uint32](c.holdsRows(), heapOID, 0)
	}
	methods := stock.Of("pg_am")
	return slices.Concat(methods.Where("amname", c.listedIndex().Method), methods.Where("amname", "btree"))[0].OID("oid")
}

func (c *class) count(kind ddl.ConstraintKind) (count int) {
	if c.kind() != 'r' {
		return 0
	}
	for _, constraint := range c.with(catalog.WithKeys).Constraints {
		if constraint.Kind == kind {
			count++
		}
	}
	return count
}

// hasIndex asks twice, since a table that has to be opened tells of its indexes only with its keys.
func hasIndex(it item) any {
	return it.class.holdsRows() && (len(it.class.with(catalog.WithIndexNames).Indexes) > 0 || len(it.class.with(catalog.WithKeys).Indexes) > 0)
}

// hasTriggers is true where PostgreSQL would have the triggers of a foreign key. psql asks for those keys only then.
func hasTriggers(it item) any {
	return it.class.count(ddl.ForeignKey) > 0 || it.class.kind() == 'r' && len(it.class.ReferencedBy) > 0
}

func isPopulated(it item) any { return it.class.isIndex || !it.class.Unpopulated }

func pgClass() definition {
	each := func(q *query, yield func(item)) {
		indexes := q.accepts("relkind", byte('i'))
		for _, r := range q.relations(choose(indexes, catalog.WithIndexNames, 0)) {
			if q.accepts("relkind", relkinds[r.Kind]) {
				yield(item{class: r.own()})
			}
			for _, c := range choose(indexes, r.indexClasses(), nil) {
				yield(item{class: c})
			}
		}
	}
	return definition{rows: 1000, keys: keys{class: "oid", name: "relname", space: "relnamespace"}, each: each, fields: fields{
		"oid": classOID, "relname": className, "relnamespace": spaceOID, "relowner": ownerOID,
		"reltype":        func(it item) any { return it.class.rowType() },
		"relam":          func(it item) any { return it.class.method() },
		"relfilenode":    func(it item) any { return when(it.class.kind() != 'v', it.class.classOID) },
		"reltuples":      func(it item) any { return float64(float32(it.class.Rows)) },
		"relpersistence": func(it item) any { return choose(it.space.isTemporary(), 't', 'p') },
		"relkind":        func(it item) any { return it.class.kind() },
		"relchecks":      func(it item) any { return it.class.count(ddl.Check) },
		"relhasrules":    func(it item) any { return it.class.kind() == 'v' || it.class.kind() == 'm' },
		"relreplident":   func(it item) any { return choose(it.class.holdsRows() && !it.space.isSystem(), 'd', 'n') },
		"relacl":         func(it item) any { return when(!it.class.isIndex, it.acl(it.class.object())) },
		"relhasindex":    hasIndex, "relhastriggers": hasTriggers, "relispopulated": isPopulated,
		"relnatts": func(it item) any {
			if columns := it.columnsOf(it.class); len(columns) > 0 {
				return columns[len(columns)-1].Number
			}
			return 0
		},
	}}
}

func eachSequence(q *query, yield func(item)) {
	for _, r := range q.ofKind(catalog.WithDependencies, ddl.Sequence) {
		if r.Sequence != nil {
			yield(item{class: r.own()})
		}
	}
}

// sequenceFields adds a sequence's type, start, increment, minimum, maximum, cache and cycle under these names.
func sequenceFields(to fields, names ...string) fields {
	for i, name := range names {
		to[name] = func(it item) any {
			q := it.class.Sequence
			return []any{q.Type, q.Start, q.Increment, q.Min, q.Max, q.Cache, q.Cycle}[i]
		}
	}
	return to
}
