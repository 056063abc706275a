package text

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// maxNameBytes is the length at which a name is cut.
const maxNameBytes = 63

func registerCasts(t define.Table) {
	// cast also implements the function that some casts have, such as text(name).
	cast := func(from, to types.OID, eval function.Eval) define.Entry {
		for _, f := range t.Functions(to.Name()) {
			if slices.Equal(f.Args, []types.OID{from}) {
				define.Implement(f, eval).IgnoresCollation()
			}
		}
		return t.Cast(from, to, eval).IgnoresCollation()
	}
	same := func(_ *function.Call, args []types.Datum) (types.Datum, error) { return args[0], nil }
	for _, pair := range [][2]types.OID{
		{types.Varchar, types.Text}, {types.Text, types.Varchar}, {types.Name, types.Text}, {types.Name, types.Varchar},
	} {
		cast(pair[0], pair[1], same).Role(function.Widen).Spell(function.DuckDB, "$1")
	}
	for _, other := range []types.OID{types.Text, types.Varchar} {
		cast(other, types.Bpchar, same).Spell(function.DuckDB, "$1")
		cast(types.Bpchar, other, function.Pure1(unpad)).Spell(function.DuckDB, "rtrim($1, ' ')")
		cast(other, types.Name, function.Pure1(toName))
	}
	cast(types.Name, types.Bpchar, same)
	cast(types.Bpchar, types.Name, function.Pure1(func(s string) string { return unpad(toName(s)) }))
	for _, other := range []types.OID{types.Text, types.Varchar, types.Bpchar} {
		cast(types.Bool, other, function.Pure1(strconv.FormatBool))
		cast(other, types.Char, function.Pure1(toChar))
		cast(types.Char, other, function.Pure1(fromChar))
	}
	cast(types.Char, types.Int4, function.Pure1(func(c byte) int64 { return int64(int8(c)) }))
	cast(types.Int4, types.Char, function.Of1(func(n int64) (byte, error) {
		if n < math.MinInt8 || n > math.MaxInt8 {
			return 0, sqlerr.New(sqlerr.NumericValueOutOfRange, `"char" out of range`)
		}
		return byte(n), nil
	}))
}

func unpad(s string) string { return strings.TrimRight(s, " ") }

func toName(s string) string {
	if len(s) <= maxNameBytes {
		return s
	}
	end := maxNameBytes
	for !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end]
}

func toChar(s string) byte {
	if len(s) == 4 && s[0] == '\\' {
		if n, err := strconv.ParseUint(s[1:], 8, 16); err == nil {
			return byte(n)
		}
	}
	if s == "" {
		return 0
	}
	return s[0]
}

func fromChar(c byte) string {
	switch {
	case c == 0:
		return ""
	case c >= utf8.RuneSelf:
		return fmt.Sprintf(`\%03o`, c)
	}
	return string(rune(c))
}

// castToText differs from the output function for the two types that have a cast of their own.
func castToText(c *function.Call, t types.Type, d types.Datum) string {
	switch t.OID {
	case types.Bool:
		return strconv.FormatBool(d.(bool))
	case types.Bpchar:
		return unpad(d.(string))
	}
	return value.Text(c, t, d)
}

func checkInt4(n int64) (int64, error) {
	if n < math.MinInt32 || n > math.MaxInt32 {
		return 0, sqlerr.New(sqlerr.NumericValueOutOfRange, "integer out of range")
	}
	return n, nil
}
