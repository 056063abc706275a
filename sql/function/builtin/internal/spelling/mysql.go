package spelling

import (
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
)

func mysql() source {
	const (
		// An unsigned operand would make a negative result an error.
		a, b = "CAST($1 AS SIGNED)", "CAST($2 AS SIGNED)"
		// MySQL gives NULL for a division by zero. EXP overflows instead, with an error that quotes its argument.
		divisor = "IF(EXP(SIGN(LENGTH('division by zero')) * 1000 * ($2 = 0 AND $1 IS NOT NULL)), " + b + ", NULL)"
		// A first operand that is a decimal keeps two integers from being computed as such.
		zero, one = "CAST(0 AS DECIMAL(1))", "CAST(1 AS DECIMAL(1))"
	)
	// CONCAT gives NULL for a result beyond max_allowed_packet, so a NULL is looked into, and may raise an error in the same way.
	concat := func(left, right string) string {
		tooLong := "LENGTH(" + left + ") + LENGTH(" + right + ") > @@max_allowed_packet"
		return "COALESCE(CONCAT(" + left + ", " + right + "), IF(EXP(SIGN(LENGTH('long text')) * 1000 * (" + tooLong + ")), '', NULL))"
	}
	return source{
		dialect: function.MySQL,
		comparable: [][]types.OID{
			integers, {types.Float4, types.Float8}, {types.Numeric}, {types.Bool}, {types.Text}, {types.Bpchar}, {types.Bytea},
			{types.Date, types.Timestamp}, {types.Timestamptz}, {types.Time},
		},
		extremes: "int2 int4 int8 float4 float8 numeric text date time timestamp timestamptz",
		integers: map[string]string{
			"+": "(" + a + " + " + b + ")", "*": "(" + a + " * " + b + ")", "/": "(" + a + " DIV " + divisor + ")",
			"-": "((CAST($1 AS DECIMAL(19)) - $2) DIV 1)", // MariaDB misses the overflow of 0 minus the least bigint
		},
		integer: map[string]string{"-(T)": "(" + a + " * -1)", "@(T) abs(T)": "ABS(" + a + ")", "%(T,T) mod(T,T)": "(" + a + " MOD " + divisor + ")"},
		// Every integer has 64 bits, so a narrower one overflows when it is moved to the top of those.
		narrow: map[types.OID]string{
			types.Int2: "(CAST($1 AS SIGNED) * 281474976710656 DIV 281474976710656)",
			types.Int4: "(CAST($1 AS SIGNED) * 4294967296 DIV 4294967296)", types.Int8: "$1",
		},
		exact: map[string]string{
			"count() count(any)": "count", "sum(int2) sum(int4) sum(int8) sum(numeric)": "sum",
			"bool_and(bool) every(bool)": "min", "bool_or(bool)": "max",

			"varchar::text text::varchar bpchar::text bpchar::varchar float4::float8 bool::int4": "$1",
			"int2::numeric int4::numeric int8::numeric":                                          "$1",
			"int2::float8 int4::float8 int8::float8":                                             "($1 * 1e0)",
			"int4::bool":                                                                         "($1 <> 0)", "text::bpchar varchar::bpchar": "RTRIM($1)",
			"date::timestamp": "CAST($1 AS DATETIME)", "timestamp::date": "DATE($1)",

			"+(numeric,numeric)": "(" + zero + " + $1 + $2)", "-(numeric,numeric)": "(" + zero + " + $1 - $2)",
			"*(numeric,numeric)": "(" + one + " * $1 * $2)", "-(numeric)": "(" + zero + " - $1)",
			"@(numeric) abs(numeric)": "ABS(" + zero + " + $1)",

			"~~(text,text)": "($1 LIKE $p2)", "!~~(text,text)": "($1 NOT LIKE $p2)",
			"||(text,text)": concat("$1", "$2"), "||(text,anynonarray)": concat("$1", "$s2"), "||(anynonarray,text)": concat("$s1", "$2"),
			"length(text) char_length(text) character_length(text) length(bpchar)": "CHAR_LENGTH($1)",
			"octet_length(text) length(bytea) octet_length(bytea)":                 "LENGTH($1)",
			"btrim(text)": "TRIM($1)", "ltrim(text)": "LTRIM($1)", "rtrim(text)": "RTRIM($1)",
		},
		stored: map[string]string{
			"now() transaction_timestamp() statement_timestamp()": "NOW(6)",
			"timestamptz::timestamp":                              "$1", "timestamptz::date": "DATE($1)",

			// A definition cannot read a variable, and need not: in a write, a result that is too long is an error.
			"||(text,text)": "CONCAT($1, $2)", "||(text,anynonarray)": "CONCAT($1, $s2)", "||(anynonarray,text)": "CONCAT($s1, $2)",
		},
	}
}
