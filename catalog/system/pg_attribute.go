package system

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strconv"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system/internal/stock"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/types"
)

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
