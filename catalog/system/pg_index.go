package system

import (
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system/internal/stock"
	"github.com/pgweir/pgweir/sql/types"
)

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
