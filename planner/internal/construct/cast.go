package construct

import (
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

const castSpelling = "CAST($1 AS $t)"

// ViaText returns the cast that prints a value and reads the text as another type.
func ViaText(from, to types.Type) *function.Function {
	source, target := from.Codec(), to.Unconstrained().Codec()
	eval := func(c *function.Call, args []types.Datum) (types.Datum, error) {
		format := c.Env.Format()
		return target.Parse(string(source.AppendText(nil, args[0], format)), format)
	}
	if TextIsFixed(from) && TextIsFixed(to) {
		f := cast("through text", from, to, function.Immutable, eval)
		if to.OID == types.Text || to.OID == types.Varchar {
			f.Spellings[function.MySQL], f.Spellings[function.SQLite], f.Spellings[function.Trino] = "$s1", "$s1", "$s1"
		}
		return f
	}
	return cast("through text", from, to, function.Stable, eval)
}

// TextIsFixed reports whether a type is printed and read alike under all settings.
func TextIsFixed(t types.Type) bool {
	switch t.OID {
	case types.Bool, types.Int2, types.Int4, types.Int8, types.Float4, types.Float8, types.Numeric, types.UUID, types.JSON, types.JSONB:
		return true // a float is so by PostgreSQL's word, though extra_float_digits can round it
	}
	return t.OID.Category() == types.CategoryString
}

// EachElement returns the cast of an array that applies a cast to its elements.
func EachElement(from, to types.Type, elem *function.Function) *function.Function {
	eval := func(c *function.Call, args []types.Datum) (_ types.Datum, err error) {
		if c.Cache == nil {
			c.Cache = &function.Call{Context: c.Context, Env: c.Env, Args: []types.Type{from.Elem()}, Result: to.Elem()}
		}
		array := args[0].(*types.Array)
		elems := make([]types.Datum, len(array.Elems))
		for i, value := range array.Elems {
			if value == nil {
				continue
			}
			if elems[i], err = elem.Eval(c.Cache.(*function.Call), array.Elems[i:i+1]); err != nil {
				return nil, err
			}
		}
		return &types.Array{Dims: array.Dims, Elems: elems}, nil
	}
	return cast("each element", from, to, elem.Volatility, eval)
}

// Constrain gives a value the modifier of t, or takes its modifier away.
func Constrain(e plan.Expr, t types.Type) plan.Expr {
	eval := func(_ *function.Call, args []types.Datum) (types.Datum, error) { return t.Constrain(args[0], true) }
	f := cast("modifier", e.Type(), t, function.Immutable, eval)
	if t.Mod == types.NoMod {
		f.Role, f.Spellings[function.MySQL], f.Spellings[function.SQLite], f.Spellings[function.Trino] = function.Widen, "$1", "$1", "$1"
	} else if t.OID == types.Numeric {
		f.Spellings[function.Trino] = castSpelling
	}
	return &plan.Call{Func: f, Args: []plan.Expr{e}, T: t}
}

func cast(how string, from, to types.Type, volatility function.Volatility, eval function.Eval) *function.Function {
	return &function.Function{
		Kind: function.Cast, Name: how, Args: []types.OID{from.OID}, Result: to.OID, Strict: true,
		Volatility: volatility, IgnoresCollation: true, Eval: eval,
		Spellings: map[string]string{function.Postgres: castSpelling},
	}
}
