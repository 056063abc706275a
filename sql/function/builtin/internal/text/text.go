// Package text implements the functions of character and binary strings, as under collation C.
package text

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/types"
)

// Register defines the family.
func Register(t define.Table) {
	registerCasts(t)
	registerMeasures(t)
	registerEdits(t)
	registerFormatting(t)
	registerBytea(t)
	registerEncodings(t)
}

func registerMeasures(t define.Table) {
	length := func(s string) int64 { return int64(utf8.RuneCountInString(s)) }
	t.Func("length(text) char_length(text) character_length(text) textlen(text)", function.Pure1(length)).
		IgnoresCollation().Spell(function.DuckDB, "CAST(length($1) AS INTEGER)")
	t.Func("length(bpchar) char_length(bpchar) character_length(bpchar)",
		function.Pure1(func(s string) int64 { return length(unpad(s)) })).IgnoresCollation()
	t.Func("octet_length(text) octet_length(bpchar)", function.Pure1(func(s string) int64 { return int64(len(s)) })).IgnoresCollation()
	t.Func("bit_length(text)", function.Of1(func(s string) (int64, error) { return checkInt4(8 * int64(len(s))) })).IgnoresCollation()
	t.Func("strpos(text,text) position(text,text)", function.Pure2(func(s, sought string) int64 {
		if i := strings.Index(s, sought); i >= 0 {
			return length(s[:i]) + 1
		}
		return 0
	})).IgnoresCollation().Spell(function.DuckDB, "CAST(strpos($1, $2) AS INTEGER)")
	t.Func("starts_with(text,text) ^@(text,text)", function.Pure2(strings.HasPrefix)).
		IgnoresCollation().Spell(function.DuckDB, "starts_with($1, $2)")
	t.Func("ascii(text)", function.Pure1(func(s string) int64 {
		for _, r := range s {
			return int64(r)
		}
		return 0
	})).IgnoresCollation()
	for symbol, holds := range map[string]func(a, b string) bool{
		"~<~": func(a, b string) bool { return a < b }, "~<=~": func(a, b string) bool { return a <= b },
		"~>~": func(a, b string) bool { return a > b }, "~>=~": func(a, b string) bool { return a >= b },
	} {
		t.Func(symbol+"(text,text)", function.Pure2(holds)).IgnoresCollation()
		t.Func(symbol+"(bpchar,bpchar)", function.Pure2(func(a, b string) bool { return holds(unpad(a), unpad(b)) })).IgnoresCollation()
	}
}

func registerEdits(t define.Table) {
	t.Func("lower(text)", function.Pure1(value.Lower))
	t.Func("upper(text)", function.Pure1(value.Upper))
	t.Func("initcap(text)", function.Pure1(initcap))
	for signatures, eval := range map[string]function.Eval{
		"substring(text,int4) substring(text,int4,int4) substr(text,int4) substr(text,int4,int4)": substring,
		"overlay(text,text,int4) overlay(text,text,int4,int4)":                                    overlay,

		"lpad(text,int4) lpad(text,int4,text)": pad(true),
		"rpad(text,int4) rpad(text,int4,text)": pad(false),
		"btrim(text) btrim(text,text)":         trim(strings.Trim),
		"ltrim(text) ltrim(text,text)":         trim(strings.TrimLeft),
		"rtrim(text) rtrim(text,text)":         trim(strings.TrimRight),
		"left(text,int4)":                      function.Pure2(left),
		"right(text,int4)":                     function.Pure2(right),
		"repeat(text,int4)":                    function.Of2(repeat),
		"replace(text,text,text)":              function.Of3(replace),
		"reverse(text)":                        function.Pure1(reverse),
		"translate(text,text,text)":            function.Of3(translate),
		"split_part(text,text,int4)":           function.Of3(splitPart),

		"string_to_array(text,text) string_to_array(text,text,text)": stringToArray,
	} {
		t.Func(signatures, eval).IgnoresCollation()
	}
	t.Rows("string_to_table(text,text) string_to_table(text,text,text)", value.Table(1, split)).IgnoresCollation()
	t.Func("||(text,text) textcat(text,text)", function.Of2(func(a, b string) (string, error) { return join(a, b) })).
		IgnoresCollation().Spell(function.DuckDB, "($1 || $2)")
	t.Func("||(anynonarray,text) ||(text,anynonarray)", func(c *function.Call, args []types.Datum) (types.Datum, error) {
		return join(castToText(c, c.Args[0], args[0]), castToText(c, c.Args[1], args[1]))
	}).IgnoresCollation()
}

func registerFormatting(t define.Table) {
	for signatures, eval := range map[string]function.Eval{
		"concat(any)":                   concat,
		"concat_ws(text,any)":           concatWithSeparator,
		"format(text) format(text,any)": format,
		"quote_ident(text)":             function.Pure1(quoteIdent),
		"parse_ident(text,bool)":        function.Of2(parseIdent),

		"quote_literal(text) quote_literal(anyelement) quote_nullable(text) quote_nullable(anyelement)": quoteNullable,
	} {
		t.Func(signatures, eval).IgnoresCollation()
	}
	t.Func("to_hex(int4)", function.Pure1(func(n int64) string { return strconv.FormatUint(uint64(uint32(n)), 16) }))
	t.Func("to_hex(int8)", function.Pure1(func(n int64) string { return strconv.FormatUint(uint64(n), 16) }))
}
