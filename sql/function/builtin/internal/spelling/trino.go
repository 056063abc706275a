package spelling

import (
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/internal/spell"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// trino raises an error by fail, with a SQLSTATE before the message.
func trino() source {
	const (
		// Every integer is computed as a bigint, whatever its type there, and then cast to the size that it must fit.
		wide           = "CAST($1 AS BIGINT)"
		lower, upper   = "'abcdefghijklmnopqrstuvwxyz'", "'ABCDEFGHIJKLMNOPQRSTUVWXYZ'"
		negativeLength = "fail('" + string(sqlerr.SubstringError) + ": negative substring length not allowed')"
	)
	s := source{
		dialect: function.Trino,
		comparable: [][]types.OID{
			integers, {types.Numeric}, {types.Bool}, {types.Text}, {types.Bpchar}, {types.Bytea}, {types.UUID},
			{types.Date, types.Timestamp}, {types.Timestamptz}, {types.Time},
		},
		extremes: "int2 int4 int8 numeric text date time timestamp timestamptz",
		integers: map[string]string{"+": wide + " + $2", "-": wide + " - $2", "*": wide + " * $2", "/": wide + " / $2"},
		integer:  map[string]string{"-(T)": wide + " * -1", "@(T) abs(T)": "abs(" + wide + ")", "%(T,T) mod(T,T)": wide + " % $2"},
		narrow:   map[types.OID]string{types.Int2: "CAST($1 AS SMALLINT)", types.Int4: "CAST($1 AS INTEGER)", types.Int8: "($1)"},
		exact: map[string]string{
			"count() count(any)": "count", "sum(int2) sum(int4) sum(numeric)": "sum", "sum(int8)": "sum CAST($1 AS DECIMAL(19))",
			"avg(numeric)": spell.Quotient, "avg(int2) avg(int4) avg(int8)": spell.Quotient + " CAST($1 AS DECIMAL(19))",
			"bool_and(bool) every(bool)": "bool_and", "bool_or(bool)": "bool_or",

			"row_number()": "row_number", "rank()": "rank", "dense_rank()": "dense_rank", "percent_rank()": "percent_rank",
			"cume_dist()": "cume_dist", "ntile(int4)": "ntile", "nth_value(anyelement,int4)": "nth_value",
			"first_value(anyelement)": "first_value", "last_value(anyelement)": "last_value",
			"lag(anyelement) lag(anyelement,int4) lag(anycompatible,int4,anycompatible)":    "lag",
			"lead(anyelement) lead(anyelement,int4) lead(anycompatible,int4,anycompatible)": "lead",

			"varchar::text text::varchar bpchar::text bpchar::varchar": "$1", "text::bpchar varchar::bpchar": "rtrim($1, ' ')",
			"int2::numeric int4::numeric int8::numeric":                                            "CAST($1 AS DECIMAL(19))",
			"int2::float8 int4::float8 int8::float8 float4::float8":                                "CAST($1 AS DOUBLE)",
			"numeric::int2 numeric::int4 numeric::int8 bool::int4 date::timestamp timestamp::date": "CAST($1 AS $t)",
			"int4::bool": "($1 <> 0)",

			"+(numeric,numeric)": "($1 + $2)", "-(numeric,numeric)": "($1 - $2)", "*(numeric,numeric)": "($1 * $2)",
			"/(numeric,numeric)": spell.Quotient, "-(numeric)": "(- $1)", "@(numeric) abs(numeric)": "abs($1)",
			"-(date,date)": "date_diff('day', $2, $1)",

			"~~(text,text)": `($1 LIKE $p2 ESCAPE '\')`, "!~~(text,text)": `($1 NOT LIKE $p2 ESCAPE '\')`,
			"||(text,text)": "($1 || $2)", "||(text,anynonarray)": "($1 || $s2)", "||(anynonarray,text)": "($s1 || $2)",
			"length(text) char_length(text) character_length(text) length(bpchar) length(bytea) octet_length(bytea)": "length($1)",
			"octet_length(text)": "length(to_utf8($1))", "strpos(text,text) position(text,text)": "strpos($1, $2)",
			"starts_with(text,text)": "starts_with($1, $2)", "reverse(text)": "reverse($1)",
			"replace(text,text,text)": "IF($2 = '' AND $3 IS NOT NULL, $1, replace($1, $2, $3))",
			// Collation C knows the case of ASCII alone.
			"lower(text)": "translate($1, " + upper + ", " + lower + ")", "upper(text)": "translate($1, " + lower + ", " + upper + ")",
			"btrim(text)": "ltrim(rtrim($1, ' '), ' ')", "ltrim(text)": "ltrim($1, ' ')", "rtrim(text)": "rtrim($1, ' ')",
			// Trino counts a start below 1 from the end.
			"substr(text,int4) substring(text,int4)": "substr($1, greatest($2, 1))",
			"substr(text,int4,int4) substring(text,int4,int4)": "IF($3 < 0 AND $2 IS NOT NULL AND $1 IS NOT NULL, " + negativeLength +
				", substr($1, greatest($2, 1), greatest(CAST($3 AS BIGINT) + least($2, 1) - 1, 0)))",
		},
		byField: map[string]map[string]string{},
	}
	spellTrinoFloats(s.exact)
	const ofDates, ofTimestamps = "extract(text,date) extract(text,timestamp)", "extract(text,timestamp)"
	for field, of := range map[string][2]string{
		"year":    {ofDates, "IF(year($2) > 0, year($2), year($2) - 1)"}, // PostgreSQL has no year 0
		"quarter": {ofDates, "quarter($2)"}, "month": {ofDates, "month($2)"}, "week": {ofDates, "week($2)"}, "day": {ofDates, "day($2)"},
		"dow": {ofDates, "day_of_week($2) % 7"}, "isodow": {ofDates, "day_of_week($2)"}, "doy": {ofDates, "day_of_year($2)"},
		"hour": {ofTimestamps, "hour($2)"}, "minute": {ofTimestamps, "minute($2)"},
	} {
		s.byField[field] = map[string]string{of[0]: "CAST(" + of[1] + " AS DECIMAL(12))"}
	}
	for unit := range strings.FieldsSeq("year quarter month week day hour minute") {
		s.byField[unit]["date_trunc(text,timestamp)"] = "date_trunc('" + unit + "', $2)"
	}
	return s
}

// spellTrinoFloats has NaN equal itself and exceed every number.
func spellTrinoFloats(exact map[string]string) {
	const equal = "($1 = $2 OR is_nan($1) AND is_nan($2))"
	const less, greater = "($1 < $2 OR is_nan($2) AND NOT is_nan($1))", "($1 > $2 OR is_nan($1) AND NOT is_nan($2))"
	for symbol, template := range map[string]string{
		"=": equal, "<": less, ">": greater, "<>": "(NOT " + equal + ")", ">=": "(NOT " + less + ")", "<=": "(NOT " + greater + ")",
	} {
		exact[strings.ReplaceAll("?(float4,float4) ?(float4,float8) ?(float8,float4) ?(float8,float8)", "?", symbol)] = template
	}
}
