package system

import (
	"fmt"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system/internal/stock"
	"github.com/pgweir/pgweir/sql/types"
)

// typeFacts has what information_schema tells of a type, by the name of its function _pg_NAME.
func typeFacts() map[string]func(types.Type) any {
	bits := map[types.OID]int{types.Int2: 16, types.Int4: 32, types.Int8: 64, types.Float4: 24, types.Float8: 53}
	return map[string]func(types.Type) any{
		"char_max_length": func(t types.Type) any {
			n, ok := t.Length()
			return when(ok, n)
		},
		"char_octet_length": func(t types.Type) any {
			const widestCharacter, longestText = 4, 1 << 30
			n, ok := t.Length()
			return when(t.OID == types.Text || t.OID == types.Varchar || t.OID == types.Bpchar, choose(ok, n*widestCharacter, longestText))
		},
		"numeric_precision": func(t types.Type) any {
			precision, _, ok := t.Digits()
			return when(ok || bits[t.OID] > 0, choose(ok, precision, bits[t.OID]))
		},
		"numeric_precision_radix": func(t types.Type) any {
			return when(t.OID == types.Numeric || bits[t.OID] > 0, choose(t.OID == types.Numeric, 10, 2))
		},
		"numeric_scale": func(t types.Type) any {
			_, scale, ok := t.Digits()
			return when(ok || t.OID == types.Int2 || t.OID == types.Int4 || t.OID == types.Int8, scale&0x7ff)
		},
		"datetime_precision": func(t types.Type) any {
			const full = 0xffff
			category := t.OID.Category()
			return when(category == types.CategoryDateTime || category == types.CategoryTimespan,
				choose(t.OID == types.Date, 0, choose(t.Mod&full == full, 6, int(t.Mod&full))))
		},
		"interval_type": func(t types.Type) any {
			limited, ok := strings.CutPrefix(t.String(), "interval ")
			return when(ok && t.OID == types.Interval, strings.ToUpper(limited))
		},
	}
}

// typeFields returns the columns that describe an item's type.
func typeFields(of func(item) types.Type) fields {
	all := fields{
		"data_type":  func(it item) any { return choose(of(it).IsArray(), "ARRAY", of(it).OID.String()) },
		"udt_schema": catalog.PGCatalog, "udt_name": func(it item) any { return of(it).OID.Name() },
	}
	for name, fact := range typeFacts() {
		column := strings.NewReplacer("char_max", "character_maximum", "char_", "character_").Replace(name)
		all[column] = func(it item) any { return fact(of(it)) }
	}
	return all
}

func specificName(it item) any {
	return fmt.Sprintf("%s_%d", it.builtin.Text("proname"), it.builtin.OID("oid"))
}

func routineSchema(it item) any { return systemSchemaName(it.builtin.OID("pronamespace")) }

// eachRoutine yields the functions, all of which are built in.
func eachRoutine(q *query, yield func(item)) {
	if !q.accepts("routine_schema specific_schema", catalog.PGCatalog) && !q.accepts("routine_schema specific_schema", catalog.InformationSchema) {
		return
	}
	for _, row := range q.builtinRows("pg_proc", "routine_name", "proname") {
		yield(item{builtin: row})
	}
}

func routines() definition {
	result := typeFields(func(it item) types.Type { return types.Of(types.OID(it.builtin.OID("prorettype"))) })
	return definition{rows: 3000, keys: keys{other: "routine_name"}, each: eachRoutine, fields: fields{
		"specific_catalog routine_catalog type_udt_catalog": viewerName, "specific_schema routine_schema": routineSchema, "specific_name": specificName,
		"data_type": result["data_type"], "type_udt_schema": catalog.PGCatalog, "type_udt_name": result["udt_name"], "dtd_identifier": "0",
		"routine_body": "EXTERNAL", "external_language": "INTERNAL", "parameter_style": "GENERAL", "sql_data_access": "MODIFIES",
		"schema_level_routine": true, "max_dynamic_result_sets": 0, "security_type": "INVOKER", "as_locator is_udt_dependent": false,
		"routine_name":     func(it item) any { return it.builtin.Text("proname") },
		"routine_type":     func(it item) any { return when(it.builtin.Char("prokind") == 'f', "FUNCTION") },
		"is_deterministic": func(it item) any { return it.builtin.Char("provolatile") == 'i' },
		"is_null_call":     func(it item) any { return it.builtin.Is("proisstrict") },
	}}
}

func parameters() definition {
	each := func(q *query, yield func(item)) {
		eachRoutine(q, func(it item) {
			for i, p := range parametersOf(it.builtin) {
				it.column = &catalog.Column{Number: i + 1, Type: types.Of(p.t)}
				it.record = fields{
					"parameter_mode": choose(p.isOutput(), "OUT", "IN"), "parameter_name": nullIfEmpty(p.name),
					"parameter_default": nullIfEmpty(p.byDefault), "dtd_identifier": fmt.Sprint(i + 1),
				}
				yield(it)
			}
		})
	}
	t := typeFields(columnType)
	return definition{rows: 6000, each: each, fields: fields{
		"specific_catalog udt_catalog": viewerName, "specific_schema": routineSchema, "specific_name": specificName, "ordinal_position": columnNumber,
		"is_result as_locator": false, "data_type": t["data_type"], "udt_schema": catalog.PGCatalog, "udt_name": t["udt_name"],
	}}
}

// parameter is a parameter of a function. Its mode is as in pg_proc.
type parameter struct {
	mode            byte
	name, byDefault string
	t               types.OID
}

func (p parameter) isOutput() bool { return p.mode == 'o' || p.mode == 't' }

func parametersOf(function stock.Row) (all []parameter) {
	declared, modes, names := function.List("proallargtypes"), function.List("proargmodes"), function.List("proargnames")
	if declared == nil {
		declared = function.List("proargtypes")
	}
	defaults, firstDefault := strings.Split(function.Text("proargdefaults"), ", "), int(function.OID("pronargs")-function.OID("pronargdefaults"))
	inputs := 0
	for i, t := range declared {
		p := parameter{mode: 'i', t: types.OID(t.(int64))}
		if i < len(modes) {
			p.mode = modes[i].(byte)
		}
		if i < len(names) {
			p.name = names[i].(string)
		}
		if !p.isOutput() {
			if inputs++; inputs > firstDefault {
				p.byDefault = defaults[inputs-firstDefault-1]
			}
		}
		all = append(all, p)
	}
	return all
}
