package system

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system/internal/stock"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Table is a system relation of one catalog.
type Table struct {
	name plan.TableName
	*shape
}

// Want is what a query is going to ask of a column. The zero value takes any row.
type Want struct {
	// Values, unless nil, lists the wanted values. They are names, text, numbers, "char"s or Booleans.
	Values []types.Datum
	// Test, unless nil, accepts every wanted value.
	Test func(types.Datum) bool
}

// definition says where the rows of a system relation come from.
type definition struct {
	// each yields an item for each row, or more of them: the query filters again.
	each func(q *query, yield func(item))
	// fields has the values of columns, several of which may share an entry: a constant or a func(item) any.
	// Any other column is that of the item's built-in row or record, or else NULL or, if it cannot be that, zero.
	fields fields
	keys   keys
	// rows is a guess at the number of rows, by which joins are ordered.
	rows float64
}

type fields map[string]any

// keys names the columns by which each can find rows, several to an entry.
type keys struct {
	// class has oids of relations or indexes, and name their names.
	class, name string
	// space has the oids of their namespaces, and spaceName the names.
	space, spaceName string
	// other columns are known to the definition's own each.
	other string
}

type shape struct {
	definition
	schema  *plan.Schema
	getters []func(item) types.Datum
}

// item is the thing that a row describes. A definition fills in the parts that its fields read.
type item struct {
	*query
	space      *space
	class      *class
	column     *catalog.Column
	constraint *catalog.Constraint
	grant      Grant
	role       Role
	// position counts the parts of a key, from 1.
	position int
	builtin  stock.Row
	record   fields
}

var shapes = sync.OnceValue(func() map[[2]string]func() *shape {
	defined := map[string]map[string]definition{catalog.PGCatalog: {}, catalog.InformationSchema: informationSchema()}
	for _, group := range []map[string]definition{relationTables(), relationViews(), objectTables(), serverTables()} {
		maps.Copy(defined[catalog.PGCatalog], group)
	}
	all := map[[2]string]func() *shape{}
	for _, r := range stock.Relations() {
		namespace := systemSchemaName(r.Namespace)
		all[[2]string{namespace, r.Name}] = sync.OnceValue(func() *shape { return newShape(r, defined[namespace][r.Name]) })
	}
	for name, view := range gatewayViews() {
		all[[2]string{catalog.PGCatalog, name}] = func() *shape { return view }
	}
	return all
})

// Find returns a system relation, or nil. It is the System of a catalog.ManagerConfig.
func Find(name plan.TableName) plan.Table {
	if shape := shapes()[[2]string{name.Namespace, name.Table}]; shape != nil {
		return &Table{name, shape()}
	}
	return nil
}

func newShape(r *stock.Relation, d definition) *shape {
	s := &shape{definition: d, schema: &plan.Schema{ID: r.OID, Columns: slices.Clone(r.Columns), Rows: max(d.rows, 1)}}
	if r.View {
		s.schema.Kind = "view"
	}
	// A look-up by an object finds a few rows, and one by a namespace still many.
	distinct := map[string]float64{}
	for columns, count := range map[string]float64{d.keys.class + " " + d.keys.name + " " + d.keys.other: min(s.schema.Rows, 1000), d.keys.space + " " + d.keys.spaceName: 5} {
		for column := range strings.FieldsSeq(columns) {
			distinct[column] = count
		}
	}
	byColumn := fields{}
	for columns, value := range d.fields {
		for column := range strings.FieldsSeq(columns) {
			byColumn[column] = value
		}
	}
	for i, c := range s.schema.Columns {
		s.schema.Columns[i].Stats = plan.ColumnStats{Indexed: distinct[c.Name] > 0, Distinct: distinct[c.Name]}
		s.getters = append(s.getters, getter(c, byColumn[c.Name]))
	}
	return s
}

func getter(c plan.TableColumn, field any) func(item) types.Datum {
	var zero types.Datum
	if c.NotNull {
		zero = map[types.OID]types.Datum{types.Bool: false, types.Char: byte(0), types.Float4: 0.0, types.Name: "", types.Text: ""}[c.Type.OID]
		if zero == nil {
			zero = int64(0)
		}
	}
	compute, computed := field.(func(item) any)
	return func(it item) types.Datum {
		if value, found := it.builtin.Get(c.Name); found {
			if sql, given := value.(string); given && c.Type.OID == types.NodeTree {
				return nodeTree(catalog.Expression{SQL: sql})
			}
			return value
		}
		value, recorded := it.record[c.Name]
		if !recorded && computed {
			value = compute(it)
		} else if !recorded {
			value = field
		}
		if value == nil {
			return zero
		}
		return datum(value, c.Type)
	}
}

func (t *Table) Name() plan.TableName { return t.name }
func (t *Table) Schema() *plan.Schema { return t.schema }

// Rows returns some columns of at least the wanted rows. wants has an entry for each of the columns.
// A Want saves work above all where the schema calls its column Indexed.
func (t *Table) Rows(env function.Env, ordinals []int, wants []Want) (rows [][]types.Datum, err error) {
	if t.each == nil {
		return nil, nil
	}
	err = readIn(env, func(s *snapshot) {
		q := &query{snapshot: s, table: t, viewer: t.name.Catalog, wants: map[string]Want{}}
		for i, ordinal := range ordinals {
			q.wants[t.schema.Columns[ordinal].Name] = wants[i]
		}
		t.each(q, func(it item) {
			if it.query = q; it.class != nil && it.space == nil {
				it.space = it.class.space
			}
			row := make([]types.Datum, len(ordinals))
			for i, ordinal := range ordinals {
				row[i] = t.getters[ordinal](it)
			}
			rows = append(rows, row)
		})
	})
	return rows, err
}

// unknown defines a relation that would have rows here, which the gateway cannot tell.
func unknown() definition {
	return definition{each: func(q *query, _ func(item)) {
		panic(failure{sqlerr.Unsupported("reading %s.%s", q.table.name.Namespace, q.table.name.Table)})
	}}
}
