// Package construct builds the expressions that SQL writes as syntax rather than as calls:
// each is a call of a function made on the spot, so that later stages need know only calls.
package construct

import (
	"fmt"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// call completes f and applies it. The name must tell apart all that the arguments and the result do not.
func call(f function.Function, postgres string, result types.Type, args ...plan.Expr) *plan.Call {
	f.Result = result.OID
	if postgres != "" {
		f.Spellings = map[string]string{function.Postgres: postgres}
	}
	return &plan.Call{Func: &f, Args: args, T: result}
}

// Row is ROW(…), with the given field names.
func Row(names []string, args []plan.Expr) plan.Expr {
	fields := make([]types.Field, len(args))
	for i, arg := range args {
		fields[i] = types.Field{Name: names[i], Type: arg.Type()}
	}
	eval := func(_ *function.Call, values []types.Datum) (types.Datum, error) {
		return append(types.Row{}, values...), nil
	}
	return call(function.Function{Name: rowName, Eval: eval}, "", types.RecordOf(fields...), args...)
}

const rowName = "ROW"

// RowArgs returns the fields of an expression that Row made.
func RowArgs(e plan.Expr) ([]plan.Expr, bool) {
	if c, ok := e.(*plan.Call); ok && c.Func.Name == rowName {
		return c.Args, true
	}
	return nil, false
}

// Field selects a field of a record by its index.
func Field(record plan.Expr, index int) plan.Expr {
	if args, ok := RowArgs(record); ok {
		return args[index]
	}
	f := function.Function{
		Name: fmt.Sprint("FIELD ", index+1), Strict: true,
		Eval: function.Pure1(func(row types.Row) types.Datum { return row[index] }),
	}
	return call(f, "", record.Type().Fields[index].Type, record)
}

// RecordIsNull is IS NULL or IS NOT NULL of a record, which asks the same of every field.
func RecordIsNull(record plan.Expr, not bool) plan.Expr {
	eval := func(_ *function.Call, args []types.Datum) (types.Datum, error) {
		if args[0] == nil {
			return !not, nil
		}
		for _, field := range args[0].(types.Row) {
			if (field == nil) == not {
				return false, nil
			}
		}
		return true, nil
	}
	name := "IS NULL"
	if not {
		name = "IS NOT NULL"
	}
	return call(function.Function{Name: name, Eval: eval}, "", types.Of(types.Bool), record)
}

// Same is IS NOT DISTINCT FROM, from the comparison of the same operands by =.
func Same(equal *plan.Call) plan.Expr {
	eval := func(c *function.Call, args []types.Datum) (types.Datum, error) {
		if args[0] == nil || args[1] == nil {
			return args[0] == nil && args[1] == nil, nil
		}
		return equal.Func.Eval(c, args)
	}
	f := function.Function{
		Name: "IS NOT DISTINCT FROM", Args: equal.Func.Args, Role: function.Same, Eval: eval,
		Volatility: equal.Func.Volatility, IgnoresCollation: true,
	}
	same := call(f, "($1 IS NOT DISTINCT FROM $2)", equal.T, equal.Args...)
	return whereEqual(equal, same, map[string]string{
		function.MySQL: "($1 <=> $2)", function.SQLite: "($1 IS $2)", function.Trino: "($1 IS NOT DISTINCT FROM $2)",
	})
}

// whereEqual gives a call its spellings in those of the dialects that can compare its operands.
func whereEqual(equal, e *plan.Call, spellings map[string]string) plan.Expr {
	for dialect, spelling := range spellings {
		if equal.Func.Spellings[dialect] != "" {
			e.Func.Spellings[dialect] = spelling
		}
	}
	return e
}

// NullIf is NULLIF, from the comparison of the same operands by =.
func NullIf(equal *plan.Call) plan.Expr {
	eval := func(c *function.Call, args []types.Datum) (types.Datum, error) {
		if args[0] == nil || args[1] == nil {
			return args[0], nil
		}
		if same, err := equal.Func.Eval(c, args); same == true || err != nil {
			return nil, err
		}
		return args[0], nil
	}
	f := function.Function{Name: "NULLIF", Args: equal.Func.Args, Eval: eval, Volatility: equal.Func.Volatility}
	const spelling = "NULLIF($1, $2)"
	return whereEqual(equal, call(f, spelling, equal.Args[0].Type(), equal.Args...), map[string]string{
		function.MySQL: spelling, function.SQLite: spelling,
		function.Trino: "IF(" + equal.Func.Spellings[function.Trino] + ", NULL, $1)", // its own takes NaN for unequal to NaN
	})
}

// Extreme is GREATEST or LEAST of arguments of type t.
func Extreme(greatest bool, t types.Type, args []plan.Expr) plan.Expr {
	name, role, sign, codec := "LEAST", function.Min, -1, t.Codec()
	if greatest {
		name, role, sign = "GREATEST", function.Max, 1
	}
	eval := func(_ *function.Call, values []types.Datum) (best types.Datum, _ error) {
		for _, v := range values {
			if v != nil && (best == nil || codec.Compare(v, best)*sign > 0) {
				best = v
			}
		}
		return best, nil
	}
	return call(function.Function{Name: name, Role: role, Eval: eval}, name+"($*)", t, args...)
}
