package dialect

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// PostgresServer holds the facts about a PostgreSQL source that decide what it may be sent.
type PostgresServer struct {
	// Version is server_version_num.
	Version int
	// UTF8 says that the database's encoding is UTF8.
	UTF8 bool
	// CollationC says that the database's collation and character classes are both C.
	CollationC bool
}

// Postgres returns the dialect of a PostgreSQL source.
func Postgres(server PostgresServer) *Dialect {
	d := &Dialect{
		name: function.Postgres, features: append(sharedFeatures(), arrays, writes, definitions, upserts, namedArbiters, defaultValues,
			overriding, insertReturning, updateReturning, deleteReturning, joinedReturning, foreignReturning, targetAliases, deleteUsing,
			selfReadingUpdates, selfReadingDeletes, simultaneousSets),
		text: collatedBytes, temporary: "pg_temp.",
		// A source forgets the field names of a row that it builds, and cannot read one back from text.
		computes: func(t types.Type) bool { return t.Scalar().OID != types.Record && t.OID != types.Void && t.Supported() },
		lacks:    func(f *function.Function) bool { return server.Version < postgresSince(f) },
		typeName: postgresType, literal: postgresLiteral, inherits: true,
	}
	if !server.UTF8 {
		d.text = neverBytes
	} else if server.CollationC {
		d.text = defaultBytes
	}
	if server.Version >= 150000 {
		d.features = append(d.features, merges)
	}
	if server.Version < 120000 {
		d.features = []feature{filters, joins, projections, conditionals, aggregates, sorting, limits, arrays, nullsOrder, nestedOrder}
	}
	return d
}

// postgresSince returns the first version from which a function gives what version 16 does.
func postgresSince(f *function.Function) int {
	switch f.Name {
	case "any_value", "date_add", "date_subtract", "erf", "erfc", "pg_input_is_valid",
		"json_agg_strict", "jsonb_agg_strict", "json_object_agg_strict", "jsonb_object_agg_strict",
		"json_object_agg_unique", "jsonb_object_agg_unique", "json_object_agg_unique_strict", "jsonb_object_agg_unique_strict":
		return 160000
	case "regexp_count", "regexp_instr", "regexp_like", "regexp_substr", "regexp_replace":
		return 150000
	}
	if f.Role == function.NoRole {
		return 140000
	}
	return 0
}

func postgresType(t types.Type) string {
	if t.Scalar().OID == types.Bpchar && t.Mod == types.NoMod {
		return strings.Replace(t.String(), "character", "bpchar", 1) // a bare "character" has length 1
	}
	return t.String()
}

func postgresLiteral(t types.Type, value types.Datum) string {
	if n, ok := value.(int64); ok && t.OID == types.Int4 && n >= 0 {
		return strconv.FormatInt(n, 10)
	}
	// The default format is ISO with offsets, which reads the same under any setting.
	text := string(t.Codec().AppendText(nil, value, types.DefaultFormat()))
	if v, ok := value.(datetime.Interval); ok && v.Micros == math.MinInt64 { // PostgreSQL cannot read how it prints this one
		text = fmt.Sprintf("%+d mons %+d days %d us", v.Months, v.Days, v.Micros)
	}
	return "CAST(" + quoteText(text) + " AS " + postgresType(t) + ")"
}
