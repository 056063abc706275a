package lower

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// ordersItself reports whether DuckDB orders the values of a held type as PostgreSQL does.
func ordersItself(t types.Type) bool {
	switch t.OID {
	case types.Numeric:
		_, ok := digitsOf(t)
		return ok
	case types.Bpchar, types.Interval, types.JSONB, types.Record:
		return false
	}
	return !t.IsArray()
}

// groupsItself reports whether DuckDB finds the same values of a held type equal as PostgreSQL does.
func groupsItself(t types.Type) bool { return ordersItself(t) || optimizer.EqualMeansSame(t) }

// key returns a value that DuckDB orders as PostgreSQL orders a lowered one.
func (l *lowerer) key(e plan.Expr) plan.Expr {
	t := e.Type()
	switch _, constant := e.(*plan.Const); {
	case ordersItself(t):
		return e
	case t.OID == types.Bpchar && constant:
		return l.mapValue(e, types.Of(types.Text), func(d types.Datum) (types.Datum, error) { return strings.TrimRight(d.(string), " "), nil })
	case t.OID == types.Bpchar:
		return native("rtrim($1, ' ')", types.Of(types.Text), e)
	}
	return l.byteKey(e)
}

// sortKey is key for rows that DuckDB sorts, as it also does for a window.
func (l *lowerer) sortKey(e plan.Expr) plan.Expr {
	if _, constant := e.(*plan.Const); !constant && isFloat(e.Type()) {
		// DuckDB rebuilds a column that is itself a key from the sorted bytes, in which -0 is 0.
		return native("+($1)", e.Type(), e)
	}
	return l.key(e)
}

func isFloat(t types.Type) bool { return t.OID == types.Float4 || t.OID == types.Float8 }

func (l *lowerer) byteKey(e plan.Expr) plan.Expr {
	codec := e.Type().Codec()
	return l.mapValue(e, types.Of(types.Bytea), func(d types.Datum) (types.Datum, error) { return codec.AppendKey(nil, d), nil })
}

// groupKey returns a value that DuckDB groups as PostgreSQL groups a lowered one.
func (l *lowerer) groupKey(e plan.Expr) plan.Expr {
	if groupsItself(e.Type()) {
		return e
	}
	return l.key(e)
}

func (l *lowerer) sortKeys(keys []plan.SortKey) []plan.SortKey {
	lowered := slices.Clone(keys)
	for i, key := range keys {
		lowered[i].Expr = l.sortKey(l.expr(key.Expr))
	}
	return lowered
}

// sameFamily reports whether DuckDB can compare the keys of two types with each other.
func sameFamily(a, b types.Type) bool {
	family := func(t types.Type) types.OID {
		switch t.OID {
		case types.Int2, types.Int4:
			return types.Int8
		case types.Float4:
			return types.Float8
		case types.Name:
			return types.Text
		}
		return t.OID
	}
	return family(a) == family(b)
}

func (l *lowerer) comparison(e *plan.Call) plan.Expr {
	if !sameFamily(e.Args[0].Type(), e.Args[1].Type()) {
		return nil
	}
	args := l.exprs(e.Args)
	a, leftDecimal := digitsOf(args[0].Type())
	b, rightDecimal := digitsOf(args[1].Type())
	common := a.cover(b).asType()
	_, fits := digitsOf(common)
	for i, arg := range args {
		switch oid := arg.Type().OID; {
		case leftDecimal && rightDecimal && fits:
			args[i] = l.convert(arg, common)
		case oid == types.Numeric:
			args[i] = l.byteKey(arg)
		case oid == types.Float4:
			args[i] = cast(arg, types.Of(types.Float8))
		case isArithmetic(e.Args[i]) && optimizer.IsInteger(arg.Type()):
			args[i] = native("+($1)", arg.Type(), arg) // or DuckDB makes x > 4 of x + 1 > 5, which cannot overflow
		default:
			args[i] = l.key(arg)
		}
	}
	return &plan.Call{Func: operator(e.Func), Args: args, T: e.T}
}

func isArithmetic(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	return ok && call.Func.Role >= function.Add && call.Func.Role <= function.Negate
}

// operator returns DuckDB's own comparison of the same name.
func operator(f *function.Function) *function.Function {
	return &function.Function{Name: f.Name, Role: f.Role, Spellings: map[string]string{function.DuckDB: "($1 " + f.Name + " $2)"}}
}

func (l *lowerer) inList(e *plan.Quantified) plan.Expr {
	items, ok := e.InList()
	elem, held := e.Array.Type().Elem().Unconstrained(), l.heldType(e.Left)
	if !ok || !sameFamily(held, elem) || held.OID == types.Float4 {
		return nil
	}
	left := l.expr(e.Left)
	key := l.key
	if d, ok := digitsOf(held); ok && !slices.ContainsFunc(items, func(item types.Datum) bool { return !d.holds(item) }) {
		elem = held
	} else if held.OID == types.Numeric {
		key = l.byteKey
	}
	keys := make([]types.Datum, len(items))
	var keyType types.Type
	for i, item := range items {
		constant := key(&plan.Const{Value: item, T: elem}).(*plan.Const)
		keys[i], keyType = constant.Value, constant.T
	}
	list := &plan.Const{Value: types.NewArray(keys), T: keyType.Array()}
	return &plan.Quantified{Op: operator(e.Op), Left: key(left), Array: list, All: e.All}
}

// holds reports whether a native decimal has room for a numeric or NULL.
func (d digits) holds(value types.Datum) bool {
	v, ok := value.(numeric.Value)
	if !ok || v.IsNaN() {
		return true
	}
	n, exact := batch.ToDecimal(v, d.scale)
	return exact && n.FitsInPrecision(int32(max(1, d.whole+d.scale)))
}
