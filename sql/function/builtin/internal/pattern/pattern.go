// Package pattern implements LIKE, SIMILAR TO and the functions of regular expressions.
package pattern

import (
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/types"
)

// Register defines the family.
func Register(t define.Table) {
	operator := func(symbol string, eval function.Eval) define.Entry {
		return t.Func(symbol+"(text,text) "+symbol+"(bpchar,text) "+symbol+"(name,text)", eval).Role(function.Match)
	}
	for not, want := range map[string]bool{"": true, "!": false} {
		operator(not+"~~", like(want, asIs)).IgnoresCollation()
		operator(not+"~~*", like(want, value.Lower))
		operator(not+"~", test(want, ""))
		operator(not+"~*", test(want, "i"))
		t.Func(not+"~~(bytea,bytea)", like(want, bytesAsText)).Role(function.Match)
	}
	t.Func("like(text,text) like(name,text)", like(true, asIs)).IgnoresCollation()
	t.Func("notlike(text,text) notlike(name,text)", like(false, asIs)).IgnoresCollation()
	t.Func("like_escape(text,text)", function.Of2(likeEscape)).IgnoresCollation()
	t.Func("like_escape(bytea,bytea)", function.Of2(likeEscapeBytes))
	t.Func("similar_to_escape(text) similar_to_escape(text,text)", func(_ *function.Call, args []types.Datum) (types.Datum, error) {
		return similarToRegex(args[0].(string), value.Optional(args, 1, `\`))
	}).IgnoresCollation()
	t.Func("substring(text,text)", substring)
	t.Func("substring(text,text,text)", func(c *function.Call, args []types.Datum) (types.Datum, error) {
		pattern, err := similarToRegex(args[1].(string), args[2].(string))
		if err != nil {
			return nil, err
		}
		return substring(c, []types.Datum{args[0], pattern})
	})

	t.Func(withOptional("regexp_like(text,text", "text"), regexpLike)
	t.Func(withOptional("regexp_match(text,text", "text"), regexpMatch)
	t.Rows(withOptional("regexp_matches(text,text", "text"), value.Table(1, regexpMatches))
	t.Func(withOptional("regexp_count(text,text", "int4", "text"), regexpCount)
	t.Func(withOptional("regexp_instr(text,text", "int4", "int4", "int4", "text", "int4"), regexpInstr)
	t.Func(withOptional("regexp_substr(text,text", "int4", "int4", "text", "int4"), regexpSubstr)
	t.Func(withOptional("regexp_replace(text,text,text", "int4", "int4", "text"), regexpReplace)
	t.Func("regexp_replace(text,text,text,text)", regexpReplaceWithFlags)
	t.Func(withOptional("regexp_split_to_array(text,text", "text"), func(c *function.Call, args []types.Datum) (types.Datum, error) {
		parts, err := regexpSplit(c, args, "regexp_split_to_array")
		return types.NewArray(parts), err
	})
	t.Rows(withOptional("regexp_split_to_table(text,text", "text"), value.Table(1, func(c *function.Call, args []types.Datum) ([]types.Datum, error) {
		return regexpSplit(c, args, "regexp_split_to_table")
	}))
}

// withOptional returns the signatures that add each further argument to an unclosed one.
func withOptional(signature string, optional ...string) string {
	signatures := signature + ")"
	for _, arg := range optional {
		signature += "," + arg
		signatures += " " + signature + ")"
	}
	return signatures
}
