package system

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system/internal/stock"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// call is a call of a function that reads the catalogs. No argument is NULL.
type call struct {
	*snapshot
	args []types.Datum
}

// implementation computes all overloads of a name. Its result is converted as a field's is.
type implementation func(call) any

func (c call) oidAt(i int) uint32 { return uint32(c.args[i].(int64)) }
func (c call) text(i int) string  { return c.args[i].(string) }

// flag returns an optional Boolean argument.
func (c call) flag(i int) bool { return i < len(c.args) && c.args[i] == true }

// Register implements the functions that read the catalogs, none of which is ever sent to a source.
func Register(registry *function.Registry) {
	all := informationFunctions()
	maps.Copy(all, privilegeFunctions())
	maps.Copy(all, sizeFunctions())
	registerStandardHelpers(registry)
	for names, implement := range all {
		for name := range strings.FieldsSeq(names) {
			for _, f := range registry.Functions(name) {
				f.Eval = implement.eval
			}
		}
	}
	for name, list := range setFunctions() {
		for _, f := range registry.Functions(name) {
			f.Rows, f.Volatility = rowsOf(list), min(f.Volatility, function.Stable) // a statement sees one snapshot
		}
	}
}

func (implement implementation) eval(c *function.Call, args []types.Datum) (result types.Datum, err error) {
	if slices.ContainsFunc(args, func(arg types.Datum) bool { return arg == nil }) {
		return nil, nil
	}
	err = readIn(c.Env, func(s *snapshot) { result = datum(implement(call{s, args}), c.Result) })
	return result, err
}

func rowsOf(list func(call) [][]types.Datum) func(*function.Call, []types.Datum) iter.Seq2[[]types.Datum, error] {
	return func(c *function.Call, args []types.Datum) iter.Seq2[[]types.Datum, error] {
		return func(yield func([]types.Datum, error) bool) {
			var rows [][]types.Datum
			if err := readIn(c.Env, func(s *snapshot) { rows = list(call{s, args}) }); err != nil {
				yield(nil, err)
			}
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
		}
	}
}

// ofClass gives NULL unless the first argument is a relation or an index.
func ofClass(f func(call, *class) any) implementation {
	return func(c call) any {
		if found := c.classAt(0); found != nil {
			return f(c, found)
		}
		return nil
	}
}

// ofBuiltin gives NULL unless the first argument is the oid of a built-in row.
func ofBuiltin(relation string, f func(call, stock.Row) any) implementation {
	return func(c call) any {
		if row, found := stock.Of(relation).ByOID(c.oidAt(0)); found {
			return f(c, row)
		}
		return nil
	}
}

func builtinIsVisible(relation, schemaColumn string) implementation {
	return ofBuiltin(relation, func(c call, row stock.Row) any { return c.qualifier(row.OID(schemaColumn)) == "" })
}

func informationFunctions() map[string]implementation {
	return map[string]implementation{
		"pg_table_is_visible":     ofClass(func(c call, found *class) any { return c.isVisible(found) }),
		"pg_type_is_visible":      typeIsVisible,
		"pg_function_is_visible":  builtinIsVisible("pg_proc", "pronamespace"),
		"pg_operator_is_visible":  builtinIsVisible("pg_operator", "oprnamespace"),
		"pg_opclass_is_visible":   builtinIsVisible("pg_opclass", "opcnamespace"),
		"pg_opfamily_is_visible":  builtinIsVisible("pg_opfamily", "opfnamespace"),
		"pg_collation_is_visible": builtinIsVisible("pg_collation", "collnamespace"),
		"pg_is_other_temp_schema": func(call) any { return false },
		"pg_my_temp_schema":       temporarySchemaOID,

		"obj_description": description,
		"col_description": ofClass(func(c call, found *class) any {
			return nullIfEmpty(choose(c.oidAt(1) == 0, found.comment(), choose(found.isIndex, "", found.column(int(c.oidAt(1))).Comment)))
		}),

		"pg_get_expr": func(c call) any { return expressionIn(c.text(0), c.flag(2)) },
		"pg_get_viewdef": ofClass(func(c call, found *class) any {
			return when(!found.isIndex, c.viewDefinition(found.relation, len(c.args) > 1 && c.args[1] != false))
		}),
		"pg_get_ruledef":  func(c call) any { return c.ruleDefinition(c.oidAt(0), c.flag(1)) },
		"pg_get_indexdef": ofClass(indexDefinition), "pg_get_constraintdef": constraintDefinition,
		"pg_get_serial_sequence": ofClass(serialSequence), "pg_get_userbyid": userName,
		"pg_sequence_last_value": ofClass(func(c call, found *class) any {
			if !c.maySeeValue(found.relation) {
				fail(sqlerr.InsufficientPrivilege, "permission denied for sequence %s", found.className)
			}
			return lastValue(found.relation)
		}),

		"pg_get_function_arguments":          ofBuiltin("pg_proc", func(c call, f stock.Row) any { return c.argumentList(f, true) }),
		"pg_get_function_identity_arguments": ofBuiltin("pg_proc", func(c call, f stock.Row) any { return c.argumentList(f, false) }),
		"pg_get_function_result":             ofBuiltin("pg_proc", func(c call, f stock.Row) any { return c.resultOf(f) }),
		"pg_get_function_arg_default":        ofBuiltin("pg_proc", argumentDefault),
		"pg_get_functiondef": ofBuiltin("pg_proc", func(call, stock.Row) any {
			panic(failure{sqlerr.Unsupported("the definition of a built-in function")})
		}),
		"oidvectortypes": typeList,

		"pg_relation_is_publishable": ofClass(func(_ call, found *class) any {
			return found.kind() == 'r' && !found.space.isSystem() && !found.space.isTemporary()
		}),
		"pg_relation_is_updatable":                   ofClass(func(_ call, found *class) any { return choose(found.kind() == 'r', 28, 0) }),
		"pg_column_is_updatable":                     ofClass(func(_ call, found *class) any { return found.kind() == 'r' }),
		"row_security_active":                        ofClass(func(call, *class) any { return false }),
		"pg_is_in_recovery":                          func(call) any { return false },
		"pg_postmaster_start_time pg_conf_load_time": func(c call) any { return c.started },
		"pg_tablespace_location":                     func(call) any { return "" },
		"pg_encoding_to_char":                        encodingName, "pg_char_to_encoding": encodingNumber,
		"pg_encoding_max_length": func(c call) any { return when(c.oidAt(0) == utf8Encoding, 4) },
		"acldefault":             defaultACL,

		// No oid is that of such an object, or has such a part.
		`pg_get_triggerdef pg_get_partkeydef pg_get_partition_constraintdef pg_partition_root pg_get_replica_identity_index
		pg_get_statisticsobjdef pg_get_statisticsobjdef_columns pg_get_statisticsobjdef_expressions pg_get_function_sqlbody shobj_description
		pg_relation_filepath pg_conversion_is_visible pg_statistics_obj_is_visible
		pg_ts_config_is_visible pg_ts_dict_is_visible pg_ts_parser_is_visible pg_ts_template_is_visible`: func(call) any { return nil },
	}
}

func typeIsVisible(c call) any {
	if found := c.classOfType(c.oidAt(0)); found != nil {
		return c.isVisible(found)
	}
	return builtinIsVisible("pg_type", "typnamespace")(c)
}

func temporarySchemaOID(c call) any {
	if n := c.source(catalog.BuiltinName, c.current()).space(ddl.TemporarySchema); n != nil {
		return n.oid
	}
	return 0
}

// description is obj_description, which without the name of a table of pg_catalog tries each.
func description(c call) any {
	oid, in := c.oidAt(0), func(table string) bool { return len(c.args) == 1 || c.args[1] == table }
	if in("pg_class") && c.class(oid) != nil {
		return nullIfEmpty(c.class(oid).comment())
	}
	if in("pg_namespace") && c.spaceOf(oid) != nil {
		return nullIfEmpty(c.spaceOf(oid).comment())
	}
	if in("pg_constraint") {
		if constraint, _ := c.constraint(oid); constraint != nil {
			return nullIfEmpty(constraint.Comment)
		}
	}
	return nil
}

func indexDefinition(c call, found *class) any {
	if !found.isIndex {
		return nil
	}
	column := int64(0)
	if len(c.args) > 1 {
		column = c.args[1].(int64)
	}
	return c.indexDefinition(found, int(column), c.flag(2))
}

func constraintDefinition(c call) any {
	if constraint, r := c.constraint(c.oidAt(0)); constraint != nil {
		return c.constraintDefinition(r, constraint, c.flag(1))
	}
	return nil
}

func serialSequence(c call, table *class) any {
	for _, column := range c.columnsOf(table) {
		if column.Name != c.text(1) {
			continue
		}
		if owned := table.ownedSequence(column.Number); owned != nil {
			return parser.QuoteName(owned.space.nameIn(c.current())) + "." + parser.QuoteName(owned.Name)
		}
		return nil
	}
	panic(failure{sqlerr.New(sqlerr.UndefinedColumn, `column "%s" of relation "%s" does not exist`, c.text(1), table.className)})
}

func userName(c call) any {
	if role, found := c.roleOf(c.oidAt(0)); found {
		return role.Name
	}
	return fmt.Sprintf("unknown (OID=%d)", c.oidAt(0))
}

func argumentDefault(c call, f stock.Row) any {
	if all, n := parametersOf(f), int(c.args[1].(int64)); n >= 1 && n <= len(all) {
		return nullIfEmpty(all[n-1].byDefault)
	}
	return nil
}

func typeList(c call) any {
	var names []string
	for _, t := range c.args[0].(*types.Array).Elems {
		name := c.typeName(uint32(t.(int64)))
		names = append(names, choose(name != "", name, choose(t == int64(0), "-", "???")))
	}
	return strings.Join(names, ", ")
}

func defaultACL(c call) any {
	kind, known := map[byte]string{
		'c': "", 'r': "TABLE", 's': "SEQUENCE", 'd': "DATABASE", 'f': "FUNCTION", 'l': "LANGUAGE", 'n': "SCHEMA", 't': "TABLESPACE", 'T': "TYPE",
	}[c.args[0].(byte)]
	if !known {
		panic(failure{sqlerr.Unsupported("acldefault for the kind of object %q", c.args[0])})
	}
	role, found := c.roleOf(c.oidAt(1))
	return aclItems(defaultGrants(kind, choose(found, role.Name, fmt.Sprint(c.oidAt(1)))))
}

func setFunctions() map[string]func(call) [][]types.Datum {
	none := func(call) [][]types.Datum { return nil }
	return map[string]func(call) [][]types.Datum{
		"pg_partition_ancestors": none, "pg_partition_tree": none,
		"pg_get_keywords": func(call) (rows [][]types.Datum) {
			for _, f := range stock.Keywords() {
				rows = append(rows, []types.Datum{f[0], f[1][0], f[2] == "t", f[3], f[4]})
			}
			return rows
		},
		"pg_options_to_table": func(c call) (rows [][]types.Datum) {
			for _, option := range c.args[0].(*types.Array).Elems {
				text, _ := option.(string)
				name, value, given := strings.Cut(text, "=")
				rows = append(rows, []types.Datum{name, when(given, value)})
			}
			return rows
		},
		"aclexplode": func(c call) (rows [][]types.Datum) {
			for _, item := range c.args[0].(*types.Array).Elems {
				text, _ := item.(string)
				for _, g := range grantsIn(text) {
					grantee := choose(g.Grantee == "", 0, c.owner(g.Grantee).OID)
					rows = append(rows, []types.Datum{int64(c.owner(g.Grantor).OID), int64(grantee), g.Privilege, g.Grantable})
				}
			}
			return rows
		},
	}
}
