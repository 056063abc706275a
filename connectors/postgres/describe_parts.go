package postgres

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
)

// relationPart reads some detail of the relations whose oids are $1. Each row starts with one of those.
type relationPart struct {
	detail catalog.Detail
	sql    string
	add    func(r *catalog.Relation, row []string)
}

// relationParts lists the parts in order: some complete the indexes that an earlier one has added.
func relationParts() []relationPart {
	return []relationPart{
		{catalog.WithColumns, describeColumnsSQL, addColumn},
		{catalog.WithIndexNames, describeIndexNamesSQL, addIndexName},
		{catalog.WithKeys, describeIndexKeysSQL, addIndexKey},
		{catalog.WithKeys, describeConstraintsSQL, addConstraint},
		{catalog.WithKeys, describeReferrersSQL, func(r *catalog.Relation, row []string) {
			r.ReferencedBy = append(r.ReferencedBy, relationName(row))
		}},
		{catalog.WithDependencies, describeReadsSQL, func(r *catalog.Relation, row []string) {
			r.Reads = append(r.Reads, catalog.Dependency{RelationName: relationName(row), Columns: columnNumbers(row[3])})
		}},
		{catalog.WithDependencies, describeSequencesSQL, addSequence},
		{catalog.WithQuery, describeQueriesSQL, func(r *catalog.Relation, row []string) { r.Query = expression(row) }},
		{catalog.WithSize, describeSizesSQL, addSize},
	}
}

func expression(row []string) catalog.Expression {
	return catalog.Expression{SQL: row[0], Pretty: row[1]}
}

// describeColumnsSQL follows types as columnsSQL does, but once for each type.
const describeColumnsSQL = `
WITH RECURSIVE col AS (
  SELECT * FROM pg_catalog.pg_attribute WHERE attrelid = ANY ($1) AND attnum > 0 AND NOT attisdropped
), step (declared, depth, type, mod, in_array) AS (
  SELECT DISTINCT atttypid, 0, atttypid, -1, false FROM col
  UNION ALL
  SELECT declared, depth + 1, CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END,
    greatest(mod, typtypmod), in_array OR typtype <> 'd'
  FROM step, LATERAL (SELECT * FROM pg_catalog.pg_type WHERE oid = type OFFSET 0) t
  WHERE typtype = 'd' OR NOT in_array AND t.oid = (SELECT typarray FROM pg_catalog.pg_type e WHERE e.oid = t.typelem)
)
SELECT attrelid, attnum, attname, type, greatest(mod, atttypmod), in_array, attnotnull,
  pg_catalog.pg_get_expr(adbin, adrelid), pg_catalog.pg_get_expr(adbin, adrelid, true),
  CASE WHEN atthasdef THEN to_json(col) ->> 'attgenerated' END, attidentity, description
FROM col JOIN (SELECT DISTINCT ON (declared) * FROM step ORDER BY declared, depth DESC) base ON declared = atttypid
  LEFT JOIN pg_catalog.pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
  LEFT JOIN pg_catalog.pg_description ON (objoid, classoid, objsubid) = (attrelid, 'pg_catalog.pg_class'::regclass, attnum)
ORDER BY attrelid, attnum`

func addColumn(r *catalog.Relation, row []string) {
	base := types.Type{OID: types.OID(integer(row[2])), Mod: int32(integer(row[3]))}
	r.Columns = append(r.Columns, catalog.Column{
		Number: int(integer(row[0])), Name: row[1], Type: remoteColumn{base: base, inArray: row[4] == "t"}.describe().Type,
		NotNull: row[5] == "t", Default: expression(row[6:]), Generated: row[8] != "",
		Identity: map[string]ddl.Numbering{"a": ddl.Always, "d": ddl.ByDefault}[row[9]], Comment: row[10],
	})
}

const describeIndexNamesSQL = `
SELECT indrelid, indexrelid, relname, amname, description
FROM pg_catalog.pg_index JOIN pg_catalog.pg_class c ON c.oid = indexrelid JOIN pg_catalog.pg_am am ON am.oid = relam
  LEFT JOIN pg_catalog.pg_description ON (objoid, classoid, objsubid) = (c.oid, c.tableoid, 0)
WHERE indrelid = ANY ($1) AND indisvalid ORDER BY indexrelid`

func addIndexName(r *catalog.Relation, row []string) {
	r.Indexes = append(r.Indexes, catalog.Index{ID: objectID(row[0]), Name: row[1], Method: row[2], Comment: row[3]})
}

// indexOf returns an index that addIndexName has added, or else one that is thrown away.
func indexOf(r *catalog.Relation, oid string) *catalog.Index {
	if i := slices.IndexFunc(r.Indexes, func(i catalog.Index) bool { return i.ID == objectID(oid) }); i >= 0 {
		return &r.Indexes[i]
	}
	return &catalog.Index{}
}

const describeIndexKeysSQL = `
SELECT indrelid, indexrelid, indisunique, indisprimary, CASE WHEN indisunique THEN to_json(i) ->> 'indnullsnotdistinct' END,
  pg_catalog.pg_get_expr(indpred, indrelid), pg_catalog.pg_get_expr(indpred, indrelid, true),
  indkey[attnum - 1], indoption[attnum - 1], attname, atttypid,
  (SELECT opcname FROM pg_catalog.pg_opclass WHERE oid = indclass[attnum - 1] AND NOT opcdefault),
  CASE indkey[attnum - 1] WHEN 0 THEN pg_catalog.pg_get_indexdef(indexrelid, attnum, false) END,
  CASE indkey[attnum - 1] WHEN 0 THEN pg_catalog.pg_get_indexdef(indexrelid, attnum, true) END
FROM pg_catalog.pg_index i JOIN pg_catalog.pg_attribute ON attrelid = indexrelid
WHERE indrelid = ANY ($1) AND attnum > 0 ORDER BY indexrelid, attnum`

func addIndexKey(r *catalog.Relation, row []string) {
	index, number := indexOf(r, row[0]), int(integer(row[6]))
	index.Unique, index.Primary, index.NullsNotDistinct, index.Where = row[1] == "t", row[2] == "t", row[3] == "true", expression(row[4:])
	if row[7] == "" { // only a key has options
		index.Include = append(index.Include, number)
		return
	}
	// pg_get_indexdef adds parentheses to all but a function call.
	unwrap := func(sql string) string {
		if inner, wrapped := strings.CutPrefix(sql, "("); wrapped {
			return strings.TrimSuffix(inner, ")")
		}
		return sql
	}
	options := integer(row[7])
	index.Keys = append(index.Keys, catalog.IndexKey{
		Number: number, Name: row[8], Type: types.Of(types.OID(integer(row[9]))), Class: row[10],
		Expression: catalog.Expression{SQL: unwrap(row[11]), Pretty: unwrap(row[12])},
		Direction:  function.Direction{Descending: options&1 != 0, NullsFirst: options&2 != 0},
	})
}

const describeConstraintsSQL = `
SELECT conrelid, contype, conname, description, conkey,
  pg_catalog.pg_get_expr(conbin, conrelid), pg_catalog.pg_get_expr(conbin, conrelid, true),
  i.relname, convalidated, condeferrable, condeferred, confrelid, nspname, f.relname, confkey, confmatchtype, confdeltype, confupdtype, k.oid
FROM pg_catalog.pg_constraint k LEFT JOIN pg_catalog.pg_class i ON i.oid = conindid
  LEFT JOIN pg_catalog.pg_class f ON f.oid = confrelid LEFT JOIN pg_catalog.pg_namespace n ON n.oid = f.relnamespace
  LEFT JOIN pg_catalog.pg_description ON (objoid, classoid, objsubid) = (k.oid, k.tableoid, 0)
WHERE conrelid = ANY ($1) AND contype IN ('c', 'p', 'u', 'f') ORDER BY k.oid`

func addConstraint(r *catalog.Relation, row []string) {
	kinds := map[string]ddl.ConstraintKind{"c": ddl.Check, "p": ddl.PrimaryKey, "u": ddl.Unique, "f": ddl.ForeignKey}
	reactions := map[string]ddl.Reaction{"a": ddl.NoAction, "r": ddl.Restrict, "c": ddl.Cascade, "n": ddl.SetNull, "d": ddl.SetDefault}
	r.Constraints = append(r.Constraints, catalog.Constraint{
		ID: objectID(row[17]), Kind: kinds[row[0]], Name: row[1], Comment: row[2], Columns: columnNumbers(row[3]), Check: expression(row[4:]),
		Index: row[6], NotValid: row[7] == "f", Deferrable: row[8] == "t", Deferred: row[9] == "t",
		References: relationName(row[10:]), Referenced: columnNumbers(row[13]), MatchFull: row[14] == "f",
		OnDelete: reactions[row[15]], OnUpdate: reactions[row[16]],
	})
}

const describeReferrersSQL = `
SELECT DISTINCT confrelid, c.oid, nspname, relname
FROM pg_catalog.pg_constraint JOIN pg_catalog.pg_class c ON c.oid = conrelid JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
WHERE confrelid = ANY ($1)`

const describeReadsSQL = `
SELECT ev_class, c.oid, nspname, relname, array_agg(DISTINCT refobjsubid) FILTER (WHERE refobjsubid > 0)
FROM pg_catalog.pg_rewrite r JOIN pg_catalog.pg_depend ON (classid, objid) = (r.tableoid, r.oid)
  JOIN pg_catalog.pg_class c ON (refclassid, refobjid) = (c.tableoid, c.oid) JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
WHERE ev_class = ANY ($1) AND ev_type = '1' AND c.oid <> ev_class AND ` + userNamespace + ` GROUP BY 1, 2, 3, 4`

const describeSequencesSQL = `
SELECT seqrelid, seqtypid, seqstart, seqincrement, seqmin, seqmax, seqcache, seqcycle,
  CASE WHEN pg_catalog.has_sequence_privilege(seqrelid, 'SELECT, USAGE') THEN pg_catalog.pg_sequence_last_value(seqrelid) END,
  c.oid, nspname, relname, refobjsubid, deptype
FROM pg_catalog.pg_sequence LEFT JOIN pg_catalog.pg_depend
    ON (classid, objid, refclassid) = ('pg_catalog.pg_class'::regclass, seqrelid, classid) AND deptype IN ('a', 'i')
  LEFT JOIN pg_catalog.pg_class c ON c.oid = refobjid LEFT JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
WHERE seqrelid = ANY ($1)`

func addSequence(r *catalog.Relation, row []string) {
	r.Sequence = &catalog.SequenceDescription{
		Type: types.OID(integer(row[0])), Start: integer(row[1]), Increment: integer(row[2]),
		Min: integer(row[3]), Max: integer(row[4]), Cache: integer(row[5]), Cycle: row[6] == "t",
		Owner: relationName(row[8:]), OwnerColumn: int(integer(row[11])), Identity: row[12] == "i",
	}
	if row[7] != "" {
		r.Sequence.Last = new(integer(row[7]))
	}
}

const describeQueriesSQL = `
SELECT oid, pg_catalog.pg_get_viewdef(oid), pg_catalog.pg_get_viewdef(oid, true)
FROM pg_catalog.pg_class WHERE oid = ANY ($1) AND relkind IN ('v', 'm')`

const describeSizesSQL = `
SELECT oid, NULL, pg_catalog.pg_table_size(oid) FROM pg_catalog.pg_class WHERE oid = ANY ($1)
UNION ALL
SELECT indrelid, indexrelid, pg_catalog.pg_table_size(indexrelid) FROM pg_catalog.pg_index WHERE indrelid = ANY ($1)`

func addSize(r *catalog.Relation, row []string) {
	if row[0] == "" {
		r.Bytes = integer(row[1])
	} else {
		indexOf(r, row[0]).Bytes = integer(row[1])
	}
}
