package system

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system/internal/stock"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/types"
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

// columnsOf returns the columns of a relation or an index.
func (s *snapshot) columnsOf(c *class) (columns []catalog.Column) {
	x := c.index()
	if x == nil {
		return c.with(catalog.WithColumns).Columns
	}
	keys := slices.Clone(x.Keys)
	for _, number := range x.Include {
		keys = append(keys, catalog.IndexKey{Number: number})
	}
	for i, key := range keys {
		column := c.column(key.Number)
		if key.Number == 0 {
			printed := s.print(c.relation, key.Expression, types.Type{})
			column = catalog.Column{Name: "expr", Type: choose(key.Expression.Written, printed.t, key.Type)}
		}
		given := cmp.Or(key.Name, column.Name)
		name := given
		for n := 1; slices.ContainsFunc(columns, func(c catalog.Column) bool { return c.Name == name }); n++ {
			name = given + strconv.Itoa(n)
		}
		columns = append(columns, catalog.Column{Number: i + 1, Name: name, Type: column.Type})
	}
	return columns
}

func collationOf(t types.Type) uint32 {
	row, _ := stock.Of("pg_type").ByOID(uint32(t.OID))
	return row.OID("typcollation")
}

func pgAttribute() definition {
	each := func(q *query, yield func(item)) {
		classes := q.classesOf(q.oids("attrelid"), q.viewer)
		relations := q.relations(catalog.WithColumns | catalog.WithIndexNames)
		if q.oids("attrelid") == nil {
			for _, r := range relations {
				classes = append(append(classes, r.own()), r.indexClasses()...)
			}
		}
		for _, c := range classes {
			if !c.space.isIn(q.viewer) && q.viewer != catalog.BuiltinName {
				continue
			}
			columns := q.columnsOf(c)
			for i := range columns {
				yield(item{class: c, column: &columns[i]})
			}
		}
	}
	ofType := func(column string) func(item) any {
		return func(it item) any {
			row, _ := stock.Of("pg_type").ByOID(uint32(it.column.Type.OID))
			value, _ := row.Get(column)
			return value
		}
	}
	return definition{rows: 10000, keys: keys{class: "attrelid"}, each: each, fields: fields{
		"attrelid": classOID, "attname": columnName, "attnum": columnNumber, "attcacheoff attstattarget": -1, "attislocal": true,
		"attlen": ofType("typlen"), "attbyval": ofType("typbyval"), "attalign": ofType("typalign"), "attstorage": ofType("typstorage"),
		"attcollation": func(it item) any {
			included := it.class.isIndex && it.column.Number > len(it.class.index().Keys)
			return when(!included, choose(it.space.isSystem() && it.column.Type.Collatable(), cCollationOID, collationOf(it.column.Type)))
		},
		"atttypid":   func(it item) any { return it.column.Type.OID },
		"atttypmod":  func(it item) any { return it.column.Type.Mod },
		"attndims":   func(it item) any { return when(it.column.Type.IsArray() && it.class.kind() == 'r', 1) },
		"attnotnull": func(it item) any { return it.column.NotNull },
		"atthasdef":  func(it item) any { return it.column.Default.SQL != "" },
		"attidentity": func(it item) any {
			return when(it.column.Identity != "", choose(it.column.Identity == ddl.Always, 'a', 'd'))
		},
		"attgenerated": func(it item) any { return when(it.column.Generated, 's') },
		"attacl":       func(it item) any { return when(!it.class.isIndex, it.acl(it.class.columnObject(it.column.Name))) },
	}}
}

func eachDefault(q *query, yield func(item)) {
	for _, r := range q.relations(catalog.WithColumns) {
		for i, c := range r.Columns {
			if c.Default.SQL != "" && q.accepts("adnum", int64(c.Number)) {
				yield(item{class: r.own(), column: &r.Columns[i]})
			}
		}
	}
}

// defaultOID is a hash, since nothing is ever found by it.
func defaultOID(r *relation, c *catalog.Column) uint32 {
	return 3<<30 | crc32.ChecksumIEEE([]byte(strconv.Itoa(int(r.oid))+"."+strconv.Itoa(c.Number)))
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

func pgIndex() definition {
	perKey := func(value func(it item, key catalog.IndexKey, t types.Type) uint32) func(item) any {
		return func(it item) any {
			var values []uint32
			columns := it.columnsOf(it.class)
			for i, key := range it.class.index().Keys {
				values = append(values, value(it, key, columns[i].Type))
			}
			return values
		}
	}
	return definition{rows: 1000, keys: keys{class: "indexrelid indrelid"}, each: eachIndex, fields: fields{
		"indexrelid": classOID, "indrelid": tableOID, "indimmediate indisvalid indisready indislive": true,
		"indnatts":            func(it item) any { return len(it.class.index().Keys) + len(it.class.index().Include) },
		"indnkeyatts":         func(it item) any { return len(it.class.index().Keys) },
		"indisunique":         func(it item) any { return it.class.index().Unique },
		"indnullsnotdistinct": func(it item) any { return it.class.index().NullsNotDistinct },
		"indisprimary":        func(it item) any { return it.class.index().Primary },
		"indkey":              func(it item) any { return indexColumnNumbers(it.class.index()) },
		"indcollation":        perKey(func(_ item, _ catalog.IndexKey, t types.Type) uint32 { return collationOf(t) }),
		"indclass": perKey(func(it item, key catalog.IndexKey, t types.Type) uint32 {
			return operatorClass(it.class.method(), key.Class, t)
		}),
		"indoption": perKey(func(_ item, key catalog.IndexKey, _ types.Type) uint32 {
			return choose[uint32](key.Descending, 1, 0) | choose[uint32](key.NullsFirst, 2, 0)
		}),
		"indpred": func(it item) any {
			return nodeTree(it.print(it.class.relation, it.class.index().Where, types.Type{}).Expression)
		},
		"indexprs": func(it item) any {
			var plain, pretty []string
			for _, key := range it.class.index().Keys {
				if key.Number == 0 {
					e := it.print(it.class.relation, key.Expression, types.Type{})
					plain, pretty = append(plain, e.text(false)), append(pretty, e.text(true))
				}
			}
			return nodeTree(catalog.Expression{SQL: strings.Join(plain, ", "), Pretty: strings.Join(pretty, ", ")})
		},
	}}
}

func indexColumnNumbers(x *catalog.Index) []int { return append(keyNumbers(x), x.Include...) }

func keyNumbers(x *catalog.Index) (numbers []int) {
	for _, key := range x.Keys {
		numbers = append(numbers, key.Number)
	}
	return numbers
}

// comparedAs returns the type whose operators compare the values of t.
func comparedAs(t types.Type) int64 {
	switch {
	case t.OID == types.Varchar:
		return int64(types.Text)
	case t.IsArray():
		return int64(types.AnyArray)
	}
	return int64(t.OID)
}

// operatorClass returns the class of an index method with a name or, if that is empty, the default for a type.
func operatorClass(method uint32, name string, t types.Type) uint32 {
	rows := stock.Of("pg_opclass").Where("opcname", name)
	if name == "" {
		rows = stock.Of("pg_opclass").Where("opcintype", comparedAs(t))
	}
	for _, row := range rows {
		if row.OID("opcmethod") == method && (name != "" || row.Is("opcdefault")) {
			return row.OID("oid")
		}
	}
	return 0
}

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
func isDeferrable(it item) any   { return it.constraint.Deferrable }
func isDeferred(it item) any     { return it.constraint.Deferred }
