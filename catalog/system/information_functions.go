package system

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// registerStandardHelpers adds the functions of information_schema, which have that name and a dot before their own.
func registerStandardHelpers(registry *function.Registry) {
	const prefix = catalog.InformationSchema + "._pg_"
	add := func(name string, volatility function.Volatility, eval function.Eval, result types.OID, args ...types.OID) {
		registry.Add(&function.Function{Name: prefix + name, Args: args, Result: result, Volatility: volatility, Strict: true, Eval: eval})
	}
	for name, fact := range typeFacts() {
		add(name, function.Immutable, func(c *function.Call, args []types.Datum) (types.Datum, error) {
			return datum(fact(types.Type{OID: types.OID(args[0].(int64)), Mod: int32(args[1].(int64))}), c.Result), nil
		}, choose(strings.HasSuffix(name, "_type"), types.Text, types.Int4), types.ObjectID, types.Int4)
	}
	add("truetypid", function.Immutable, belowDomain("atttypid", "typbasetype"), types.ObjectID, types.Record, types.Record)
	add("truetypmod", function.Immutable, belowDomain("atttypmod", "typtypmod"), types.Int4, types.Record, types.Record)
	add("index_position", function.Stable, ofClass(indexPosition).eval, types.Int4, types.ObjectID, types.Int2)
	registry.Add(&function.Function{
		Kind: function.SetReturning, Name: prefix + "expandarray", Args: []types.OID{types.AnyArray}, Result: types.Record, Strict: true,
		Out: []types.Field{{Name: "x", Type: types.Of(types.AnyElement)}, {Name: "n", Type: types.Of(types.Int4)}}, Rows: rowsOf(expandArray),
	})
}

// belowDomain reads a column of a row of pg_attribute or, for a domain, one of its row of pg_type.
func belowDomain(ofAttribute, ofType string) function.Eval {
	columns := func(table string) []plan.TableColumn {
		return Find(plan.TableName{Namespace: catalog.PGCatalog, Table: table}).Schema().Columns
	}
	field := func(row types.Row, table, name string) types.Datum {
		return row[slices.IndexFunc(columns(table), func(c plan.TableColumn) bool { return c.Name == name })]
	}
	return func(c *function.Call, args []types.Datum) (types.Datum, error) {
		for i, table := range []string{"pg_attribute", "pg_type"} {
			if !slices.EqualFunc(c.Args[i].Fields, columns(table), func(f types.Field, c plan.TableColumn) bool { return f.Type.OID == c.Type.OID }) {
				return nil, sqlerr.New(sqlerr.CannotCoerce, "cannot cast type record to %s", table)
			}
		}
		if t := args[1].(types.Row); field(t, "pg_type", "typtype") == byte('d') {
			return field(t, "pg_type", ofType), nil
		}
		return field(args[0].(types.Row), "pg_attribute", ofAttribute), nil
	}
}

func indexPosition(c call, found *class) any {
	if !found.isIndex {
		return nil
	}
	position := 1 + slices.Index(indexColumnNumbers(found.index()), int(c.args[1].(int64)))
	return when(position > 0, position)
}

func expandArray(c call) (rows [][]types.Datum) {
	if array := c.args[0].(*types.Array); len(array.Dims) > 0 {
		for i := range array.Dims[0].Len {
			rows = append(rows, []types.Datum{when(len(array.Dims) == 1, array.Elems[i]), int64(i + 1)})
		}
	}
	return rows
}
