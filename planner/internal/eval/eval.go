// Package eval computes expressions in Go, a row at a time. It defines what an expression means:
// constant folding uses it, and the local engine calls it for all that it does not compute exactly itself.
package eval

import (
	"context"
	"sync/atomic"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Scope is the running statement.
type Scope struct {
	Context context.Context
	Env     function.Env
	// Special, unless nil, is offered each expression first, and returns nil for one that it leaves to this package.
	Special func(plan.Expr) Func
	// Effects, unless nil, is set once a volatile function has been called.
	Effects *atomic.Bool
}

// Func computes an expression for one row. One goroutine uses it at a time.
type Func func(row []types.Datum) (types.Datum, error)

// Compile prepares e for rows that hold the given columns.
func (s Scope) Compile(e plan.Expr, columns []plan.ColumnID) Func {
	return s.compiler(columns).compile(e)
}

func (s Scope) compiler(columns []plan.ColumnID) compiler {
	c := compiler{Scope: s, columns: map[plan.ColumnID]Func{}}
	for i, id := range columns {
		c.columns[id] = func(row []types.Datum) (types.Datum, error) { return row[i], nil }
	}
	return c
}

// Value computes an expression that reads no columns.
func (s Scope) Value(e plan.Expr) (value types.Datum, err error) {
	defer sqlerr.Recover(&err, "a function")
	return s.Compile(e, nil)(nil)
}

// Site returns a new call site for a function of these arguments.
func (s Scope) Site(args []plan.Expr, result types.Type) *function.Call {
	site := &function.Call{Context: s.Context, Env: s.Env, Result: result}
	for _, arg := range args {
		site.Args = append(site.Args, arg.Type())
	}
	return site
}

type compiler struct {
	Scope
	columns map[plan.ColumnID]Func
}

func (c compiler) compile(e plan.Expr) Func {
	if c.Special != nil {
		if f := c.Special(e); f != nil {
			return f
		}
	}
	switch e := e.(type) {
	case *plan.Const:
		return func([]types.Datum) (types.Datum, error) { return e.Value, nil }
	case *plan.ColumnRef:
		if read := c.columns[e.ID]; read != nil {
			return read
		}
	case *plan.Call:
		return c.call(e)
	case *plan.Logic:
		return logic(e.Or, c.all(e.Args))
	case *plan.Not:
		return then(c.compile(e.Arg), func(v types.Datum) types.Datum {
			if v == nil {
				return nil
			}
			return v == false
		})
	case *plan.IsNull:
		return then(c.compile(e.Arg), func(v types.Datum) types.Datum { return v == nil })
	case *plan.Case:
		return choose(c.all(e.Args))
	case *plan.Coalesce:
		return coalesce(c.all(e.Args))
	case *plan.Quantified:
		return c.quantified(e)
	case *plan.Let:
		return c.let(e)
	}
	return func([]types.Datum) (types.Datum, error) {
		return nil, sqlerr.New(sqlerr.InternalError, "cannot compute a %T here", e)
	}
}

func (c compiler) all(exprs []plan.Expr) []Func {
	funcs := make([]Func, len(exprs))
	for i, e := range exprs {
		funcs[i] = c.compile(e)
	}
	return funcs
}

// arguments returns a function that computes a call's arguments, and whether the function must be called.
func (c compiler) arguments(e *plan.Call) func(row []types.Datum) ([]types.Datum, bool, error) {
	args, values := c.all(e.Args), make([]types.Datum, len(e.Args))
	return func(row []types.Datum) (_ []types.Datum, wanted bool, err error) {
		wanted = true
		for i, arg := range args {
			if values[i], err = arg(row); err != nil {
				return nil, false, err
			}
			wanted = wanted && (values[i] != nil || !e.Func.Strict)
		}
		return values, wanted, nil
	}
}

func (c compiler) call(e *plan.Call) Func {
	arguments, site := c.arguments(e), c.Site(e.Args, e.T)
	site.Spread = e.Spread
	return func(row []types.Datum) (types.Datum, error) {
		values, wanted, err := arguments(row)
		if !wanted {
			return nil, err
		}
		c.noteCall(e.Func)
		result, err := e.Func.Eval(site, values)
		if text, ok := result.(string); ok && len(text) > longText && err == nil {
			err = c.checkLong(text)
		}
		return result, err
	}
}

func (s Scope) noteCall(f *function.Function) {
	if s.Effects != nil && f.Volatility == function.Volatile && !s.Effects.Load() { // a store alone would contend
		s.Effects.Store(true)
	}
}

// longText is the size from which one value may take noticeable time to compute.
const longText = 1 << 20

// checkLong ends a nest of calls that each double their text, as quoting does.
func (s Scope) checkLong(text string) error {
	if len(text) > types.MaxValueBytes {
		return types.ValueTooLarge()
	}
	return context.Cause(s.Context)
}

func then(f Func, next func(types.Datum) types.Datum) Func {
	return func(row []types.Datum) (types.Datum, error) {
		v, err := f(row)
		return next(v), err
	}
}

func logic(or bool, args []Func) Func {
	return func(row []types.Datum) (types.Datum, error) {
		return fold(or, len(args), func(i int) (types.Datum, error) { return args[i](row) })
	}
}

// fold is the OR, or the AND, of n truth values. It stops at the first that decides.
func fold(or bool, n int, term func(i int) (types.Datum, error)) (types.Datum, error) {
	var result types.Datum = !or
	for i := range n {
		v, err := term(i)
		if err != nil || v == or {
			return v, err
		}
		if v == nil {
			result = nil
		}
	}
	return result, nil
}

func choose(args []Func) Func {
	return func(row []types.Datum) (types.Datum, error) {
		for i := 0; i+1 < len(args); i += 2 {
			cond, err := args[i](row)
			if err != nil {
				return nil, err
			}
			if cond == true {
				return args[i+1](row)
			}
		}
		return args[len(args)-1](row)
	}
}

func coalesce(args []Func) Func {
	return func(row []types.Datum) (types.Datum, error) {
		for _, arg := range args {
			if v, err := arg(row); v != nil || err != nil {
				return v, err
			}
		}
		return nil, nil
	}
}

func (c compiler) quantified(e *plan.Quantified) Func {
	left, array := c.compile(e.Left), c.compile(e.Array)
	site := c.Site([]plan.Expr{e.Left, plan.Null(e.Array.Type().Elem())}, e.Type())
	pair := make([]types.Datum, 2)
	return func(row []types.Datum) (types.Datum, error) {
		value, err := left(row)
		if err != nil {
			return nil, err
		}
		list, err := array(row)
		if list == nil || err != nil {
			return nil, err
		}
		elems := list.(*types.Array).Elems
		return fold(!e.All, len(elems), func(i int) (types.Datum, error) {
			if e.Op.Strict && (value == nil || elems[i] == nil) {
				return nil, nil
			}
			pair[0], pair[1] = value, elems[i]
			return e.Op.Eval(site, pair)
		})
	}
}

func (c compiler) let(e *plan.Let) Func {
	var held types.Datum
	c.columns[e.ID] = func([]types.Datum) (types.Datum, error) { return held, nil }
	value, body := c.compile(e.Value), c.compile(e.Body)
	return func(row []types.Datum) (_ types.Datum, err error) {
		if held, err = value(row); err != nil {
			return nil, err
		}
		return body(row)
	}
}
