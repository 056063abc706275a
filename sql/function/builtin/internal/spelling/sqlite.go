package spelling

import (
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
)

// sqlite calls functions that the connector registers. Left alone, SQLite turns an integer that overflows into a float,
// and a division by zero into NULL.
func sqlite() source {
	const divisor = "coalesce(nullif($2, 0), pgweir_zero_divisor($1, $2))"
	return source{
		dialect: function.SQLite,
		comparable: [][]types.OID{
			integers, {types.Float8}, {types.Bool}, {types.Text}, {types.Bytea}, {types.Date}, {types.Timestamp}, {types.Timestamptz},
		},
		extremes: "int2 int4 int8 float8 text date timestamp timestamptz",
		integers: map[string]string{"+": "$1 + $2", "-": "$1 - $2", "*": "$1 * $2", "/": "$1 / " + divisor},
		integer:  map[string]string{"-(T)": "$1 * -1", "@(T) abs(T)": "abs($1)", "%(T,T) mod(T,T)": "$1 % " + divisor},
		narrow:   map[types.OID]string{types.Int2: "pgweir_integer($1, 16)", types.Int4: "pgweir_integer($1, 32)", types.Int8: "pgweir_integer($1, 64)"},
		exact: map[string]string{
			"count() count(any)": "count", "sum(int2) sum(int4)": "sum", "sum(int8)": "pgweir_sum",
			"bool_and(bool) every(bool)": "min", "bool_or(bool)": "max",

			"varchar::text text::varchar bool::int4": "$1", "int4::bool": "($1 <> 0)",
			"int2::float8 int4::float8 int8::float8": "CAST($1 AS REAL)",
			"date::timestamp":                        "($1 || ' 00:00:00')", "timestamp::date": "substr($1, 1, 10)",

			"~~(text,text)": "($1 GLOB $p2)", "!~~(text,text)": "($1 NOT GLOB $p2)",
			"||(text,text)": "($1 || $2)", "||(text,anynonarray)": "($1 || $s2)", "||(anynonarray,text)": "($s1 || $2)",
			"length(text) char_length(text) character_length(text) length(bytea) octet_length(bytea)": "length($1)",
			"strpos(text,text) position(text,text)":                                                   "instr($1, $2)",
			// Like collation C, SQLite knows the case of ASCII alone.
			"lower(text)": "lower($1)", "upper(text)": "upper($1)",
			"btrim(text)": "trim($1)", "ltrim(text)": "ltrim($1)", "rtrim(text)": "rtrim($1)",
		},
		stored: map[string]string{
			"now() transaction_timestamp() statement_timestamp()": "strftime('%Y-%m-%d %H:%M:%f', 'now')",
			"timestamptz::timestamp":                              "$1", "timestamptz::date": "substr($1, 1, 10)",
		},
	}
}
