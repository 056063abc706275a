package system

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/types"
)

// informationSchema defines the views of information_schema that have rows.
func informationSchema() map[string]definition {
	ofTable := keys{name: "table_name", spaceName: "table_schema"}
	view := func(rows float64, k keys, each func(*query, func(item)), own ...fields) definition {
		all := fields{
			"catalog_name table_catalog constraint_catalog view_catalog sequence_catalog object_catalog udt_catalog": viewerName,
			"schema_name table_schema constraint_schema view_schema sequence_schema object_schema":                   spaceName,
			"table_name view_name sequence_name object_name":                                                         tableName,
			"column_name": columnName, "constraint_name": constraintName,
		}
		for _, more := range own {
			for columns, value := range more {
				for column := range strings.FieldsSeq(columns) {
					all[column] = value
				}
			}
		}
		return definition{rows: rows, keys: k, each: each, fields: all}
	}
	ofView := keys{name: "view_name", spaceName: "view_schema"}
	ofConstraint := keys{spaceName: "constraint_schema"}
	views := map[string]definition{
		"information_schema_catalog_name": view(1, keys{}, func(_ *query, yield func(item)) { yield(item{}) }),
		"schemata":                        view(5, keys{spaceName: "schema_name"}, eachSpace, fields{"schema_owner": func(it item) any { return it.owner(it.space.Owner).Name }}),
		"tables": view(1000, ofTable, eachOfKind(0, ddl.Table, ddl.View), fields{
			"is_insertable_into": func(it item) any { return it.class.Kind == ddl.Table }, "is_typed": false,
			"table_type": func(it item) any {
				return choose(it.space.isTemporary(), "LOCAL TEMPORARY", choose(it.class.Kind == ddl.View, "VIEW", "BASE TABLE"))
			},
		}),
		"views": view(1000, ofTable, eachOfKind(0, ddl.View), fields{
			"view_definition": viewDefinition, "check_option": "NONE",
			"is_updatable is_insertable_into is_trigger_updatable is_trigger_deletable is_trigger_insertable_into": false,
		}),
		"columns":          view(10000, ofTable, eachColumn, typeFields(columnType), columnFields()),
		"column_udt_usage": view(10000, ofTable, eachColumn, typeFields(columnType)),
		"element_types": view(1000, keys{name: "object_name", spaceName: "object_schema"}, eachArrayColumn,
			typeFields(func(it item) types.Type { return it.column.Type.Elem().Unconstrained() }), fields{
				"character_octet_length numeric_precision numeric_precision_radix numeric_scale datetime_precision": nil,
				"object_type": "TABLE", "collection_type_identifier": func(it item) any { return strconv.Itoa(it.column.Number) },
				"dtd_identifier": func(it item) any { return "a" + strconv.Itoa(it.column.Number) },
			}),
		"sequences": view(1000, keys{name: "sequence_name", spaceName: "sequence_schema"}, eachPlainSequence,
			typeFields(func(it item) types.Type { return types.Of(it.class.Sequence.Type) }), sequenceTexts()),
		"view_table_usage":  view(1000, ofView, eachRead(false)),
		"view_column_usage": view(5000, ofView, eachRead(true)),

		"table_constraints": view(2000, ofTable, eachConstraintOrNotNull, fields{
			"constraint_type": func(it item) any { return string(it.constraint.Kind) },
			"is_deferrable":   isDeferrable, "initially_deferred": isDeferred, "enforced": true,
			"nulls_distinct": func(it item) any {
				x := it.class.keyIndex(it.constraint)
				return when(it.constraint.Kind == ddl.Unique, x == nil || !x.index().NullsNotDistinct)
			},
		}),
		"check_constraints":       view(2000, ofConstraint, eachCheck),
		"key_column_usage":        view(2000, ofTable, eachKeyColumn, fields{"ordinal_position": func(it item) any { return it.position }}),
		"referential_constraints": view(1000, ofConstraint, eachForeignKey),
		"constraint_table_usage":  view(2000, ofConstraint, eachConstraintTarget(false)),
		"constraint_column_usage": view(2000, ofConstraint, eachConstraintTarget(true)),

		"table_privileges":  view(7000, ofTable, eachTableGrant, grantFields()),
		"column_privileges": view(40000, ofTable, eachColumnGrant, grantFields()),
		"enabled_roles":     records(enabledRoles), "applicable_roles": records(applicableRoles),
		"routines": routines(), "parameters": parameters(),
		"character_sets": records(characterSets), "collations": records(collations), "collation_character_set_applicability": records(collations),
	}
	views["role_table_grants"], views["role_column_grants"] = views["table_privileges"], views["column_privileges"]
	for name := range strings.FieldsSeq(`column_column_usage data_type_privileges role_routine_grants role_udt_grants role_usage_grants
		routine_privileges sql_features sql_implementation_info sql_parts sql_sizing udt_privileges usage_privileges`) {
		views[name] = unknown()
	}
	return views
}

func columnType(it item) types.Type { return it.column.Type }

func eachColumn(q *query, yield func(item)) {
	for _, r := range q.ofKind(catalog.WithColumns, ddl.Table, ddl.View) {
		for i := range r.Columns {
			yield(item{class: r.own(), column: &r.Columns[i]})
		}
	}
}

func eachArrayColumn(q *query, yield func(item)) {
	eachColumn(q, func(it item) {
		if it.column.Type.IsArray() {
			yield(it)
		}
	})
}

func columnFields() fields {
	ofIdentity := func(value func(*catalog.SequenceDescription) any) func(item) any {
		return func(it item) any {
			if it.column.Identity != "" {
				if owned := it.class.ownedSequence(it.column.Number); owned != nil {
					return value(owned.Sequence)
				}
			}
			return nil
		}
	}
	expression := func(generated bool) func(item) any {
		return func(it item) any {
			return when(it.column.Generated == generated, nullIfEmpty(it.defaultOf(it.class.relation, it.column).SQL))
		}
	}
	cycles := ofIdentity(func(q *catalog.SequenceDescription) any { return q.Cycle })
	return fields{
		"ordinal_position": columnNumber, "column_default": expression(false), "generation_expression": expression(true), "is_self_referencing": false,
		"is_nullable":         func(it item) any { return !it.column.NotNull },
		"dtd_identifier":      func(it item) any { return strconv.Itoa(it.column.Number) },
		"is_identity":         func(it item) any { return it.column.Identity != "" },
		"identity_generation": func(it item) any { return nullIfEmpty(string(it.column.Identity)) },
		"identity_start":      ofIdentity(func(q *catalog.SequenceDescription) any { return fmt.Sprint(q.Start) }),
		"identity_increment":  ofIdentity(func(q *catalog.SequenceDescription) any { return fmt.Sprint(q.Increment) }),
		"identity_maximum":    ofIdentity(func(q *catalog.SequenceDescription) any { return fmt.Sprint(q.Max) }),
		"identity_minimum":    ofIdentity(func(q *catalog.SequenceDescription) any { return fmt.Sprint(q.Min) }),
		"identity_cycle":      func(it item) any { return cycles(it) == true },
		"is_generated":        func(it item) any { return choose(it.column.Generated, "ALWAYS", "NEVER") },
		"is_updatable":        func(it item) any { return it.class.Kind == ddl.Table },
	}
}

// ownedSequence returns the sequence that a column owns, which lies in the table's namespace, or nil.
func (r *relation) ownedSequence(number int) *relation {
	n := r.space
	if n.owned == nil {
		sequences := slices.DeleteFunc(n.source.find([]*space{n}, nil, 0), func(r *relation) bool { return r.Kind != ddl.Sequence })
		load(sequences, catalog.WithDependencies)
		n.owned = map[ownerColumn]*relation{}
		for _, owned := range slices.Backward(sequences) {
			if q := owned.Sequence; q != nil {
				n.owned[ownerColumn{q.Owner.Name, q.OwnerColumn}] = owned
			}
		}
	}
	return n.owned[ownerColumn{r.Name, number}]
}

type ownerColumn struct {
	table  string
	number int
}

func eachPlainSequence(q *query, yield func(item)) {
	eachSequence(q, func(it item) {
		if !it.class.Sequence.Identity {
			yield(it)
		}
	})
}

func sequenceTexts() fields {
	texts := sequenceFields(fields{}, "", "start_value", "increment", "minimum_value", "maximum_value")
	for name, number := range texts {
		texts[name] = func(it item) any { return fmt.Sprint(number.(func(item) any)(it)) }
	}
	texts["cycle_option"] = func(it item) any { return it.class.Sequence.Cycle }
	return texts
}

// about yields an item with the names of another relation, for each of some columns or else once.
func (q *query) about(it item, r *relation, columns []int, perColumn bool, yield func(item)) {
	if r == nil {
		return
	}
	for _, number := range choose(perColumn, columns, []int{0}) {
		it.record = fields{"table_schema": r.space.nameIn(q.viewer), "table_name": r.Name}
		if perColumn {
			it.record["column_name"] = r.column(number).Name
		}
		yield(it)
	}
}

func eachRead(perColumn bool) func(*query, func(item)) {
	return func(q *query, yield func(item)) {
		for _, r := range q.ofKind(catalog.WithDependencies, ddl.View) {
			for _, read := range r.Reads {
				if used := r.related(read.RelationName); used != nil && used.Kind != ddl.MaterializedView {
					q.about(item{class: r.own()}, used, read.Columns, perColumn, yield)
				}
			}
		}
	}
}

func characterSets(q *query) []fields {
	return []fields{{
		"character_set_name": "UTF8", "character_repertoire": "UCS", "form_of_use": "UTF8",
		"default_collate_catalog": q.viewer, "default_collate_schema": catalog.PGCatalog, "default_collate_name": "ucs_basic",
	}}
}

func collations(q *query) (rows []fields) {
	for _, row := range q.builtinRows("pg_collation") {
		rows = append(rows, fields{
			"collation_catalog": q.viewer, "collation_schema": catalog.PGCatalog, "collation_name": row.Text("collname"),
			"pad_attribute": "NO PAD", "character_set_name": "UTF8",
		})
	}
	return rows
}
